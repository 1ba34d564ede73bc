"""No command writes over what it reads, or reports success for output that is cut off."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from graphkin.cli import cli

PREFIXES = "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
FILES = {
    "ours/main.ttl": PREFIXES
    + "<http://a.example/> a owl:Ontology ; owl:imports <http://a.example/part>, <http://a.example/far> ."
    + "<http://a.example/Anvil> a owl:Class .",
    "ours/part.ttl": PREFIXES
    + "<http://a.example/part> a owl:Ontology . <http://a.example/Tongs> a owl:Class .",
    "ours/catalog-v001.xml": '<catalog><uri name="http://a.example/far" uri="../far.ttl"/></catalog>',
    "far.ttl": PREFIXES + "<http://a.example/Bellows> a owl:Class .",
    "theirs.ttl": PREFIXES + "<http://b.example/Anvil> a owl:Class .",
    "pairs.tsv": "source\ttarget\nhttp://a.example/Anvil\thttp://b.example/Anvil\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ours").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "words",
    [
        "match ours/main.ttl theirs.ttl -o ours/part.ttl",
        "match theirs.ttl ours/main.ttl -o far.ttl",
        "match ours/main.ttl theirs.ttl -o ours/catalog-v001.xml",
        "match ours theirs.ttl -o far.ttl",
        "match ours theirs.ttl -o ours/part.ttl",
        "match theirs.ttl theirs.ttl --background ours/main.ttl -o far.ttl",
        "network ours/main.ttl theirs.ttl --shared far.ttl",
        "repair ours/main.ttl theirs.ttl pairs.tsv -o far.ttl",
        "tune ours/main.ttl theirs.ttl -o far.ttl",
    ],
)
def test_a_file_that_an_input_brings_along_is_not_overwritten(words):
    done = CliRunner().invoke(cli, words.split())
    assert done.exit_code == 1
    assert "would overwrite the input" in done.stderr
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_an_earlier_result_beside_the_input_is_replaced_though_it_was_tried_as_an_import():
    Path("ours/part.rdf").write_text("old")
    done = CliRunner().invoke(cli, ["match", "ours/main.ttl", "theirs.ttl", "-o", "ours/part.rdf"])
    assert done.exit_code == 0, done.stderr
    # The next command may read it.
    assert "b.example/Anvil" in CliRunner().invoke(cli, ["convert", "ours/part.rdf"]).stdout


def convert_many(unbuffered, **streams):
    Path("many.csv").write_text("source,target\n" + "".join(f"a{n},b{n}\n" for n in range(20_000)))
    return subprocess.Popen(
        [sys.executable, "-B", "-m", "graphkin", "convert", "many.csv"],
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        stderr=subprocess.PIPE,
        **streams,
    )


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_standard_output_that_is_cut_off_is_an_error(unbuffered):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    with Path("out.tsv").open("w") as out, convert_many(unbuffered, stdout=out, preexec_fn=small_disk) as run:
        assert run.stderr.read().startswith(b"error: standard output is cut off")
        assert run.wait() == 1


def test_a_pipe_that_does_not_block_gets_every_line():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with convert_many("1", stdout=writer) as run, os.fdopen(reader, "rb") as lines:
        os.close(writer)
        assert (len(lines.readlines()), run.wait()) == (20_001, 0)
