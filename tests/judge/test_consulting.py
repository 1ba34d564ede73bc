"""Runs with a function as the judge."""

import random

import numpy as np
import polars as pl
import pytest

import graphkin
from graphkin.alignment import CORRESPONDENCES
from graphkin.errors import GraphkinError
from graphkin.judge.hearing import MOST_TESTS
from tests.matching import summary


@pytest.fixture
def run(lists):
    return lambda judge, **options: graphkin.match(lists.source, lists.target, judge=judge, **options)


def recording(judge, asked):
    return lambda pairs: asked.append(pairs) or judge(pairs)


def test_a_function_gets_plain_rows_in_rounds_and_no_pair_twice(lists, run):
    rounds = []
    run(recording(lists.oracle, rounds), questions=30)
    asked = pl.concat(rounds)
    assert asked.schema == CORRESPONDENCES
    assert len(rounds) > 2
    assert len(asked) == asked.n_unique(["source", "target"]) <= 30


def test_the_questions_do_not_depend_on_the_order_of_the_rows(lists):
    def asked(order):
        rounds = []
        judge = recording(lists.oracle, rounds)
        graphkin.match(order(lists.source), order(lists.target), judge=judge, questions=20)
        return set(pl.concat(rounds).select("source", "target").rows())

    assert asked(pl.DataFrame.clone) == asked(pl.DataFrame.reverse)


@pytest.mark.parametrize("silence", [lambda pairs: None, lambda pairs: np.full(len(pairs), np.nan)])
def test_a_judge_without_an_opinion_changes_nothing(run, silence):
    assert run(silence).frame.equals(run(None).frame)


@pytest.mark.parametrize("habit", ["yes", "no", "contrary"])
def test_a_judge_with_a_habit_is_found_out_and_dismissed(lists, run, habit):
    def judge(pairs):
        return [{"yes": 1, "no": 0, "contrary": not right}[habit] for right in lists.oracle(pairs)]

    rounds = []
    found = run(recording(judge, rounds))
    assert "seems to guess" in summary(found)
    assert sum(map(len, rounds)) <= MOST_TESTS
    assert found.frame[:, :4].equals(run(None).frame[:, :4])


def test_a_judge_that_guesses_does_no_harm_as_a_rule(lists, run):
    generators = map(random.Random, range(10))
    errors = [
        lists.errors(run(lambda pairs, rng=rng: rng.choices([0, 1], k=len(pairs)))) for rng in generators
    ]
    assert np.mean(errors) <= lists.errors(run(None)) + 2


def test_known_pairs_are_neither_asked_nor_overruled(lists, run):
    rounds = []
    found = run(recording(lists.oracle, rounds), known=[("s2", "t12")])
    assert ("s2", "t12") in found.frame.select("source", "target").rows()
    assert ("s2", "t12") not in pl.concat(rounds).select("source", "target").rows()


def test_duplicates_are_asked_about_once_and_follow_the_verdicts(lists):
    table, rounds = pl.concat([lists.source, lists.target]), []

    def weighed(**options):
        return graphkin.find_duplicates(table, **options).clustering.candidates

    def judge(pairs):
        return [tuple(sorted(pair)) in lists.answers for pair in pairs.select("source", "target").rows()]

    both = weighed(judge=recording(judge, rounds)).join(weighed(), on=["source", "target"])
    gains = both.drop_nulls("judge").select(
        (pl.col("confidence") - pl.col("confidence_right")) * (pl.col("judge") - 0.5)
    )
    assert gains.to_series().mean() > 0.01
    asked = pl.concat(rounds).select("source", "target").rows()
    assert len(asked) == len(set(map(frozenset, asked)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judge": lambda pairs: [1] * 999}, "returned 999 values"),
        ({"judge": lambda pairs: ["yes"] * len(pairs)}, "returned 'yes', but must return a probability"),
        ({"judge": lambda pairs: [2] * len(pairs)}, "returned 2"),
        ({"judge": 5}, "must be a URL or a function"),
        ({"judge": print, "questions": -1}, "must be a whole number"),
        ({"judge": print, "method": "kgmatcher"}, "kgmatcher takes no judge"),
    ],
)
def test_what_is_no_judge_is_refused(run, options, message):
    with pytest.raises(GraphkinError, match=message):
        run(**options)


def test_commands_that_would_not_ask_say_so(lists):
    with pytest.raises(GraphkinError, match="takes no judge"):
        graphkin.match_network({"ours": lists.source, "theirs": lists.target}, judge=lists.oracle)
    with pytest.raises(GraphkinError, match="takes no judge"):
        graphkin.tune(lists.source, lists.target, judge=lists.oracle)
