"""Scores, worked out on paper."""

import polars as pl
import pytest

import graphkin
from graphkin.alignment import Alignment
from graphkin.formats.tables import read_table
from graphkin.results.evaluation import Scores, evaluate


def pairs(text, **columns):
    """An alignment from text such as "a = x, b != -", where "-" is no partner."""
    rows = [[None if word == "-" else word for word in pair.split()] for pair in text.split(",")]
    sources, relations, targets = zip(*rows, strict=True)
    return Alignment.of({"source": sources, "target": targets, "relation": relations, **columns})


def counts(scores):
    return scores.correct, scores.judged, scores.expected


def test_each_pair_counts_once_and_the_errors_are_listed():
    result = evaluate(pairs("a = x, a = x, b = z"), pairs("a = x, b = y, c = z"))
    assert (result.precision, result.recall, result.f1) == (1 / 2, 1 / 3, 0.4)
    assert result.errors.select("source", "target", "error").rows() == [
        ("b", "y", "missed"),
        ("c", "z", "missed"),
        ("b", "z", "wrong"),
    ]


def test_unknown_pairs_are_neither_right_nor_wrong_and_refusals_are_not_expected():
    assert counts(evaluate(pairs("a = x, b = y, e != v"), pairs("a = x, b ? y, c ? z, d != w"))) == (1, 1, 1)


def test_a_partial_reference_judges_only_what_it_speaks_of():
    found = pairs("a = x, a = y, b = x, c = z, d = w, e = v, d = u")
    assert counts(evaluate(found, pairs("a = x, d != w, e != -"), partial=True)) == (1, 5, 1)


def test_subsumptions_are_scored_apart():
    result = evaluate(pairs("a = x, b < y, c = z"), pairs("a = x, b < y, c < z"))
    assert counts(result) == (1, 2, 1)
    assert result.by_relation == {"<": Scores(1, 1, 2)}


def test_a_missed_pair_takes_its_kind_from_the_alignment_or_the_input():
    found, reference = pairs("a = x, p = r", kind=["class", "property"]), pairs("a = x, p = q, 7 = z")
    result = evaluate(found, reference, source=read_table(pl.DataFrame({"id": ["7"], "name": ["Pot"]})))
    assert result.by_kind == {
        "class": Scores(1, 1, 1),
        "property": Scores(0, 1, 1),
        "instance": Scores(0, 0, 1),
    }
    assert result.errors["source_label"][0] == "Pot"


def test_no_kind_gets_a_recall_while_a_missed_pair_may_be_of_any():
    result = evaluate(pairs("a = x, c = z", kind=["class", "class"]), pairs("a = x, b = y"))
    assert result.by_kind["class"].cells() == ["0.500", "-", "-", "1", "2", "-"]
    assert result.to_dict()["by_kind"]["class"]["recall"] is None
    assert (result.recall, result.by_kind["unknown"].expected) == (0.5, 1)
    assert "--source" in result.notes[0]


def test_no_kind_gets_a_precision_while_a_wrong_pair_may_be_of_any():
    assert evaluate(pairs("a = x, c = z"), pairs("a = x", kind=["class"])).by_kind == {}


def test_ranked_candidates_get_hits_and_mrr():
    found = pairs("a = x, a = y, b = x, b = y, c = x", rank=[1, 2, 1, 2, 1])
    result = evaluate(found, pairs("a = x, a = y, b = y, c = z, d = w"))
    assert result.hits == {1: 0.25, 5: 0.5, 10: 0.5}
    assert result.mrr == (1 + 1 / 2) / 4
    assert counts(result) == (1, 3, 5)


def test_nothing_found_scores_zero():
    result = evaluate(Alignment.of(), pairs("a = x"))
    assert (result.precision, result.recall, result.f1, result.mrr) == (0, 0, 0, None)


@pytest.mark.parametrize(("reference", "hint"), [("x = a", "swapped"), ("A:1 = B:1", "no id in common")])
def test_a_score_of_zero_is_explained(reference, hint):
    assert hint in evaluate(pairs("a = x"), pairs(reference)).notes[0]


def test_files_are_read(tmp_path):
    (tmp_path / "right.csv").write_text("source,target\na,x\nb,y\n")
    assert counts(graphkin.evaluate(pairs("a = x"), tmp_path / "right.csv")) == (1, 1, 2)
