"""`dedupe` and `join` as commands, and the other commands on duplicates."""

import json
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from graphkin.cli.program import cli

FILES = {
    "shop.csv": "id;name;price\n007;Copper pot;89,50\n=2;<b>Steamer</b>;14,90\n=3;<b>Steamer</b>;14,90\n",
    "stock.csv": "sku,title\n-5,Egg timer\nB2,Copper pot\n",
    "truth.csv": "id,cluster\n007,a\n=2,b\n=3,b\n",
    "refused.csv": "source,relation,target\n=3,!=,=2\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    done = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def test_join_writes_tsv_to_a_pipe_with_the_cells_as_typed():
    rows = pl.read_csv(run("join shop.csv stock.csv").stdout_bytes, separator="\t", infer_schema=False)
    assert rows.select("id", "price", "target_sku").rows()[:2] == [
        ("007", "89,50", "B2"),
        ("'=2", "14,90", None),
    ]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet", "xlsx"])
def test_a_result_in_any_format_can_be_scored_and_carried_on(suffix):
    run(f"dedupe shop.csv -o first.{suffix} --golden golden.{suffix} --pairs pairs.sssom.tsv")
    for found in (f"first.{suffix}", "pairs.sssom.tsv"):
        scores = json.loads(run(f"evaluate {found} truth.csv --json").stdout)
        assert scores["f1"] == scores["b_cubed"]["f1"] == 1
    assert "0 new rows, 2 kept ids" in run(f"dedupe shop.csv --previous first.{suffix}").stderr


def test_no_output_may_be_an_input_or_another_output():
    assert "overwrite" in run("dedupe shop.csv --golden shop.csv", 1).stderr
    assert "two outputs" in run("dedupe shop.csv -o a.csv --pairs a.csv", 1).stderr
    assert "overwrite" in run("join shop.csv stock.csv --pairs refused.csv -o refused.csv", 1).stderr


def test_the_reports_show_cells_as_text():
    run("dedupe shop.csv -o report.html --pairs pairs.csv")
    assert "<td>&lt;b&gt;Steamer&lt;/b&gt;</td>" in Path("report.html").read_text()
    run("evaluate pairs.csv truth.csv -o scores.html")
    assert "B-cubed" in Path("scores.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("shop.csv shop.csv =3", "They are identical."),
        ("shop.csv shop.csv =2 =3 --known refused.csv", "the known pairs refuse"),
        ("shop.csv shop.csv =3 007", "Not matched"),
        ("shop.csv stock.csv B2 --dedupe", "They share a cluster of 2."),
    ],
)
def test_explain_speaks_of_clusters(arguments, said):
    assert said in run(f"explain {arguments}").stdout


def test_match_with_one_file_on_both_sides_points_to_dedupe():
    assert "use dedupe" in run("match shop.csv ./shop.csv").stderr
