"""The review page on the pairs of `dedupe`."""

from pathlib import Path

import polars as pl
from playwright.sync_api import expect

import graphkin
from benchmarks.harness.threaded import serving
from graphkin.api.deduplicating import prepare_duplicates
from graphkin.web.review.changes import Change, Decision
from graphkin.web.review.decisions import DecisionFile
from graphkin.web.review.server import review_app
from graphkin.web.review.session import Review

CUSTOMERS = pl.read_csv(Path(__file__).parents[3] / "examples/customers.csv")
ROWS = pl.concat([CUSTOMERS, CUSTOMERS.filter(id=3).with_columns(pl.col("id") + 10)])


def reviewed(folder):
    pairs = graphkin.find_duplicates(ROWS).pairs()
    return Review(prepare_duplicates(ROWS)[0], pairs, DecisionFile(folder / "decisions.sssom.tsv"), "pairs")


def test_decisions_part_and_join_clusters_in_the_page_and_in_a_later_run(tmp_path):
    review = reviewed(tmp_path)
    review.decide([Change("13", "3", None, Decision("!=")), Change("5", "9", None, Decision("="))])
    review.rematch()
    pairs = set(review.alignment().frame.select("source", "target").rows())
    assert {("2", "6"), ("5", "9")} <= pairs
    assert ("13", "3") not in pairs
    clusters = dict(graphkin.dedupe(ROWS, known=tmp_path / "decisions.sssom.tsv")["id", "cluster"].rows())
    assert clusters[5] == clusters[9]
    assert clusters[3] != clusters[13]


def test_the_page_shows_both_rows_and_why_they_are_together(tmp_path, visit):
    with serving(review_app(reviewed(tmp_path))) as url:
        tab = visit(url)
        tab.get_by_text("Priya Raman").first.click()
        expect(tab.get_by_text("They are identical.")).to_be_visible()
        expect(tab.get_by_text("88 Quay Street")).to_have_count(2)
