"""The commands of the guide for curators, run as it prints them."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import polars as pl
from click.testing import CliRunner

from graphkin.cli import cli
from tests.sssom_files import content, validate

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/curating.md").read_text(encoding="utf-8")
VIOLIN = {
    "source": "https://example.org/orchestra#Violin",
    "target": "https://example.org/instruments/INS_03",
}


def review(arguments):
    """Start the page's server, and accept one pair as the page would."""
    command = [sys.executable, "-m", "graphkin", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+/", line)))
            change = VIOLIN | {"before": None, "after": {"relation": "=", "comment": "Four strings"}}
            httpx.post(f"{url}api/decide", json=[change], timeout=120, trust_env=False).raise_for_status()
        finally:
            server.terminate()


def test_the_guide_leads_from_a_first_run_to_a_second_release(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for arguments in map(shlex.split, re.findall(r"(?m)^    graphkin (.*)", GUIDE)):
        if arguments[0] == "review":
            review(arguments)
        else:
            done = CliRunner().invoke(cli, arguments)
            assert done.exit_code == 0, done.output
    changes = set(pl.read_csv("changes.tsv", separator="\t").select("change", "source_label").rows())
    told = set(re.findall(r"(?m)^\| `(\w+)` \| (\w+) \|", GUIDE)) - {("change", "Here")}
    assert len(told) == 5 and told <= changes
    header, rows = content(tmp_path / "release-2.sssom.tsv")
    assert header["mapping_set_title"] == "Orchestra to instruments"
    assert "Four strings" in [row["comment"] for row in rows]
    validate(tmp_path / "release-2.sssom.tsv")
    news = pl.read_csv("news.tsv", separator="\t").select("change", "source_label").rows()
    assert {("added", "BassClarinet"), ("removed", "CorAnglais")} <= set(news)
