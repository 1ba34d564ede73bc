"""The commands as a user runs them: whole processes, with files, pipes and terminals."""

import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

GRAPHKIN = [sys.executable, "-m", "graphkin"]
MATCH = ["match", "shop.csv", "stock.csv", "--model", "none"]
FILES = {
    "shop.csv": "id;name;price\n007;Copper pot;89,50\n012;Bamboo steamer;14,90\n030;Linen apron;19,00\n",
    "stock.csv": "sku,title,price\n-5,Bamboo steamer,14.90\n=B2,Copper pot,89.50\n9,Egg timer,7.45\n",
    "found.tsv": "source\ttarget\tsource_label\na\tx\t[red]Saw\x1b[2J\nb\tz\t\n",
    "reference.csv": "source,target\na,x\nb,y\nc,w\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def run(*arguments, **environment):
    return subprocess.run(
        [*GRAPHKIN, *arguments], capture_output=True, text=True, env=os.environ | environment
    )


def on_terminal(*arguments):
    screen, device = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    shown = b""
    with subprocess.Popen([*GRAPHKIN, *arguments], stdout=device, stderr=device, env=environment) as process:
        os.close(device)
        with suppress(OSError):  # Linux reports the end of a terminal's output as an error.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode()


def test_match_writes_tsv_to_a_pipe_and_its_summary_apart():
    done = run(*MATCH, "--keep", "price")
    rows = list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))
    assert {(row["source"], row["relation"], row["target"]) for row in rows} == {
        ("007", "=", "'=B2"),
        ("012", "=", "-5"),
    }
    assert {"89,50", "89.50"} <= {cell for row in rows for cell in row.values()}
    assert 'ids from column "sku"' in done.stderr


def test_an_option_overrides_the_settings_file_and_leaves_the_rest_of_it():
    Path("settings.toml").write_text('top = 1\nmodel = "absent/model"\n')
    done = run(*MATCH, "--settings", "settings.toml")
    assert "rank" in done.stdout.splitlines()[0], done.stderr


def test_a_terminal_gets_progress_and_a_readable_table():
    shown = on_terminal(*MATCH)
    assert "0:00:0" in shown
    assert "Copper pot (007)" in shown


def test_text_cannot_steer_the_terminal():
    assert "[red]Saw\\x1b[2J (a)" in on_terminal("convert", "found.tsv")


def test_evaluate_gives_scores_and_errors_in_any_format():
    assert run("convert", "reference.csv", "-o", "reference.rdf").returncode == 0
    scores = json.loads(
        run("evaluate", "found.tsv", "reference.rdf", "--json", "--errors", "errors.csv").stdout
    )
    assert [scores[key] for key in ("precision", "recall", "f1")] == [1 / 2, 1 / 3, 0.4]
    errors = csv.DictReader(Path("errors.csv").read_text().splitlines())
    assert [(row["target"], row["error"]) for row in errors] == [
        ("y", "missed"),
        ("w", "missed"),
        ("z", "wrong"),
    ]
    assert run("evaluate", "found.tsv", "reference.csv").stdout.split()[6:] == [
        "all",
        "0.500",
        "0.333",
        "0.400",
        "1",
        "2",
        "3",
    ]


def test_inspect_says_what_was_read():
    shown = run("inspect", "shop.csv").stdout
    assert "instance 3, property 2" in shown
    assert 'ids from column "id"; names from "name"' in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["match", "absent.owl", "stock.csv", "-o", "out.tsv"], "absent.owl: no such file"),
        ([*MATCH, "--source-id", "sku", "-o", "out.tsv"], 'shop.csv: there is no column "sku"'),
        (
            ["match", "absent.owl", "stock.csv", "-o", "out.docx"],
            "out.docx: the suffix names no output format",
        ),
        ([*MATCH, "-o", "./stock.csv"], "would overwrite the input"),
        ([*MATCH, "--known", "reference.csv", "-o", "reference.csv"], "would overwrite the input"),
        (["evaluate", "found.tsv", "reference.csv", "--errors", "found.tsv"], "would overwrite the input"),
        (["convert", "shop.csv", "-o", "found.tsv"], "shop.csv: cannot tell the source and the target"),
    ],
)
def test_bad_input_ends_with_one_message_and_changes_no_file(arguments, cause):
    done = run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("error: ")
    assert cause in done.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_recognised_behind_a_link(link):
    link("found.tsv", "other.tsv")
    assert "would overwrite the input" in run("convert", "found.tsv", "-o", "other.tsv").stderr


@pytest.mark.parametrize("arguments", [["match", "shop.csv"], [*MATCH, "--threshold", "2"], ["mach"]])
def test_bad_usage_ends_with_status_2(arguments):
    assert run(*arguments).returncode == 2


def test_a_closed_pipe_ends_the_run_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*GRAPHKIN, "convert", "found.tsv"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_interrupted_run_leaves_the_old_output():
    os.mkfifo("slow.csv")
    with subprocess.Popen(
        [*GRAPHKIN, "convert", "slow.csv", "-o", "found.tsv"],
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        with Path("slow.csv").open("w"):  # Returns once the command is reading.
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"interrupted\n", 130)
    assert Path("found.tsv").read_text() == FILES["found.tsv"]


def test_help_has_examples_and_imports_nothing_heavy():
    done = run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "graphkin match ours.owl" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"polars", "numpy", "rich"}


@pytest.mark.parametrize(
    ("line", "offered"), [("graphkin ma", "match"), ("graphkin match --kind p", "property")]
)
def test_the_shell_is_offered_completions(line, offered):
    done = run(_GRAPHKIN_COMPLETE="bash_complete", COMP_WORDS=line, COMP_CWORD=str(line.count(" ")))
    assert done.stdout == f"plain,{offered}\n"
