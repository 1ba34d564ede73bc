"""Timing processes, and scoring tasks by their rules."""

import sys

import click
import pytest

from benchmarks.harness import Case, read_track, run_process, time_process
from graphkin import Alignment
from graphkin.results.evaluation import Scores

FOUND = Alignment.of({"source": list("abcde"), "target": list("vxxyz"), "relation": list("====<")})


@pytest.fixture
def reference(tmp_path):
    path = tmp_path / "reference.tsv"
    path.write_text("source\ttarget\trelation\na\tv\t=\nb\tw\t=\nc\tx\t?\n")
    return path


def test_only_equivalences_count_and_unknown_pairs_are_not_judged(reference):
    assert Case("", None, None, reference).score(FOUND) == Scores(correct=1, judged=3, expected=2)


def test_a_partial_reference_judges_only_pairs_that_touch_it(reference):
    assert Case("", None, None, reference, partial=True).score(FOUND) == Scores(1, 2, 2)


def test_a_scope_limits_the_sources_that_are_judged(reference, tmp_path):
    (tmp_path / "scope.txt").write_text("a\nc\n")
    assert Case("", None, None, reference, scope=tmp_path / "scope.txt").score(FOUND) == Scores(1, 1, 2)


def test_a_missing_track_is_named(tmp_path):
    with pytest.raises(click.ClickException, match='no track or task "birds"'):
        read_track(tmp_path, "birds")


def test_peak_memory_is_the_childs_own_however_large_the_parent_is():
    ballast = b"x" * 300 * 2**20
    cost = time_process([sys.executable, "-c", "b'x' * 100 * 2**20"])
    assert 100 < cost.megabytes < len(ballast) / 2**20 / 2


def test_a_failed_process_is_an_error_that_quotes_it():
    with pytest.raises(click.ClickException, match=r"(?s)no luck\n.*exit status 1"):
        run_process([sys.executable, "-c", "raise SystemExit('no ' + 'luck')"])
