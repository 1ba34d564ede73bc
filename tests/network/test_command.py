"""`graphkin network`, from its arguments to its files."""

import polars as pl
import pytest
from click.testing import CliRunner
from lxml import etree

from graphkin import read_alignment
from graphkin.cli import cli
from graphkin.formats.alignments import SUFFIXES


def network(*arguments):
    return CliRunner().invoke(cli, ["network", *map(str, arguments)])


def test_every_output_is_written(ontology, tmp_path):
    a, b = ontology("a", "Flute common:Drum"), ontology("b", "Flute common:Drum")
    odd = ontology("c", "Flute").rename(tmp_path / "<c&d>.ttl")
    files = {"-o": "pairs.csv", "--shared": "same.tsv", "--clusters": "sets.csv", "--picture": "map.svg"}
    done = network(
        a,
        "--with",
        b,
        "--with",
        odd,
        *(f"{flag}={tmp_path / name}".replace("-o=", "-o") for flag, name in files.items()),
    )
    assert done.exit_code == 0, done.output
    assert pl.read_csv(tmp_path / "pairs.csv")["target_input"].to_list() == ["b.ttl", "<c&d>.ttl"]
    assert read_alignment(tmp_path / "same.tsv").frame["evidence"].to_list() == ["same IRI"]
    assert pl.read_csv(tmp_path / "sets.csv")["cluster"].to_list() == [1, 1, 1, 2, 2]
    assert "<c&d>.ttl" in [text.text for text in etree.parse(tmp_path / "map.svg").iter("{*}text")]
    assert "Entities shared by IRI: 1." in done.stderr


@pytest.mark.parametrize("command", ["network", "match"])
def test_every_known_file_counts(ontology, tmp_path, command):
    a, b = ontology("a", "Fiddle Flute"), ontology("b", "Violin Flute")
    rows = {
        "yes.csv": "a#Fiddle,http://example.org/b#Violin,=",
        "no.csv": "a#Flute,http://example.org/b#Flute,!=",
    }
    for name, row in rows.items():
        (tmp_path / name).write_text(f"source,target,relation,é\nhttp://example.org/{row}\n", "cp1252")
    known = (f"--known={tmp_path / name}" for name in rows)
    done = CliRunner().invoke(cli, [command, str(a), str(b), *known, "--encoding=cp1252"])
    assert pl.read_csv(done.stdout_bytes, separator="\t")["source_label"].to_list() == ["Fiddle"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--with", "gone.owl", "-o", "out.tsv"], "gone.owl"),
        (["--shared", "a.ttl"], "would overwrite the input"),
        (["--picture", "map.png"], "Use .svg"),
        (["--clusters", "out.tsv", "-o", "out.tsv"], "two outputs"),
    ],
)
def test_a_fault_stops_the_run_and_nothing_is_written(ontology, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    done = network(ontology("a", "Flute"), ontology("b", "Flute"), *options)
    assert (done.exit_code, message in done.stderr) == (1, True)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.fixture
def tables(tmp_path):
    paths = [tmp_path / name for name in ("2024/stock.csv", "2025/stock.csv", "lager: öst|1.csv")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("id,name\nno 1,Spirit level\n")
    return paths


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_names_the_inputs_of_each_row(tables, tmp_path, suffix):
    output = tmp_path / f"pairs{suffix}"
    assert network(*tables, "-o", output).exit_code == 0
    assert read_alignment(output).frame.select("source_input", "source", "target_input", "target").rows() == [
        ("2024/stock.csv", "no 1", "2025/stock.csv", "no 1"),
        ("2024/stock.csv", "no 1", "lager: öst|1.csv", "no 1"),
        ("2025/stock.csv", "no 1", "lager: öst|1.csv", "no 1"),
    ]


def test_an_output_serves_as_the_known_pairs_of_the_next_run(tables, tmp_path):
    network(*tables, "-o", tmp_path / "pairs.rdf")
    assert network(*tables[::-1], "--known", tmp_path / "pairs.rdf").stdout.count("known pair") == 3


def test_other_tools_see_rows_of_different_tables_as_different_things(tables, tmp_path):
    from sssom import parsers

    network(*tables, "-o", tmp_path / "pairs.sssom.tsv")
    mappings = parsers.parse_sssom_table(tmp_path / "pairs.sssom.tsv").df
    for column in ("id", "source"):
        assert len({*mappings[f"subject_{column}"], *mappings[f"object_{column}"]}) == 3
