"""Pairwise and B-cubed scores."""

from itertools import combinations
from statistics import mean

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphkin
from tests.matching import examples


def clusters(letters):
    return pl.DataFrame({"id": range(len(letters)), "cluster": list(letters)})


@examples(40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("wxyz")), min_size=1, max_size=9))
def test_the_scores_are_those_of_their_definitions(rows):
    found, truth = zip(*rows, strict=True)
    result = graphkin.evaluate(clusters(found), clusters(truth))
    counts = [sum(a == b for a, b in combinations(each, 2)) for each in (rows, found, truth)]
    assert [result.correct, result.judged, result.expected] == counts
    assert result.b_cubed.precision == pytest.approx(mean(rows.count(r) / found.count(r[0]) for r in rows))
    assert result.b_cubed.recall == pytest.approx(mean(rows.count(r) / truth.count(r[1]) for r in rows))


def test_a_list_of_pairs_stays_one_though_it_has_a_column_of_clusters():
    pairs = pl.DataFrame({"left_id": ["a", "b"], "right_id": ["x", "y"], "cluster": [1, 1]})
    result = graphkin.evaluate(pairs, [("a", "x")])
    assert (result.correct, result.judged, result.expected) == (1, 2, 1)


def test_pairs_stand_for_the_clusters_that_they_connect():
    assert graphkin.evaluate([(0, 1), (2, 1)], clusters("aaab")).f1 == 1
    assert graphkin.evaluate(clusters("aaabb"), [(0, 1), (2, 1)]).precision == 0.75
    assert graphkin.evaluate(clusters("aaabb"), [(0, 1), (2, 1)], partial=True).precision == 1


def test_the_errors_name_each_stray_part():
    errors = graphkin.evaluate(clusters("aaab"), clusters("xxyy").rename({"cluster": "person"})).errors
    assert errors.rows() == [("0", "2", 1, "wrong"), ("2", "3", 1, "missed")]


def test_ids_that_several_inputs_share_are_told_apart_by_their_input():
    found = pl.DataFrame({"id": [1, 1, 2], "cluster": [1, 1, 2], "input": ["a.csv", "b.csv", "b.csv"]})
    assert graphkin.evaluate(found, found).f1 == graphkin.evaluate(found, [("a.csv:1", "b.csv:1")]).f1 == 1


def test_tables_with_no_id_in_common_are_refused():
    with pytest.raises(graphkin.GraphkinError, match="no id is in both"):
        graphkin.evaluate(clusters("ab"), clusters("ab").with_columns(pl.col("id") + 5))
