"""What known pairs teach. The candidates are made up, so that no test depends on the trained scorer."""

from types import MappingProxyType

import numpy as np
import polars as pl
import pytest

import graphkin
from graphkin import api
from graphkin.execution.executor import LOCAL
from graphkin.model.decision import Fit
from graphkin.model.scorer import chance
from graphkin.model.teaching import taught

SIZE = 100


class Plain:
    """A scorer that gives each pair the chance of its own log odds."""

    factors = MappingProxyType({})

    def odds(self, candidates, pool):
        return candidates["odds"].to_numpy()

    def probabilities(self, standing, stated):
        return chance(3 * np.sinh(standing[0]["odds"]))


def teach(endings, confidences, answers):
    """A hundred pairs for each ending, in which their names differ. `answers` are by the pair's number."""
    stems = pl.int_range(SIZE * len(endings), eager=True).cast(pl.String)
    names = "item" + stems, "item" + stems + " " + pl.Series(np.repeat(endings, SIZE))
    known = [(str(row), str(row), "=" if answer else "!=") for row, answer in answers.items()]
    known = pl.DataFrame(known, ["source", "target", "relation"], orient="row")
    task = api.prepare(*(pl.DataFrame({"id": stems, "name": each}) for each in names), known=known)
    confidence = np.repeat(confidences, len(stems) // len(confidences)).astype(np.float32)
    pairs = pl.DataFrame(
        {
            "source": task.source.graph.ids(stems),
            "target": task.target.graph.ids(stems),
            "pool": "instance",
            "odds": np.log(confidence / (1 - confidence)),
            "confidence": confidence,
        }
    ).join(task.known, on=["source", "target"], how="left", maintain_order="left")
    pairs = pairs.with_columns(confidence=pl.coalesce(pl.col("known").cast(pl.Float32), "confidence"))
    after, notes = taught(task, pairs, Fit(Plain()), LOCAL)
    likely = (after["confidence"] > 0.5).to_numpy().reshape(-1, SIZE).sum(axis=1).tolist()
    return likely, after.equals(pairs), " ".join(notes)


def test_a_few_answers_of_both_sorts_settle_their_kinds():
    answers = dict.fromkeys(range(4), False) | dict.fromkeys(range(100, 104), True) | {200: True}
    likely, _, note = teach(["case", "pack", "new"], [0.7, 0.3, 0.9], answers)
    assert likely == [0, SIZE, SIZE]
    assert "96 to likely, and 96 to unlikely" in note


@pytest.mark.parametrize("confidence", [0.7, 0.99])
def test_twenty_refusals_of_one_kind_drop_all_of_it(confidence):
    likely, _, note = teach(["case", "new"], [confidence, 0.99], dict.fromkeys(range(20), False))
    assert likely == [0, SIZE]
    assert "Left out 80 pairs" in note


def test_two_refused_kinds_do_not_hide_each_other():
    answers = dict.fromkeys([*range(10), *range(100, 110)], False)
    assert teach(["case", "strap", "new"], [0.95], answers)[0] == [0, 0, SIZE]


def test_one_acceptance_keeps_its_kind():
    assert teach(["case", "new"], [0.99], dict.fromkeys(range(20), False) | {50: True})[1]


@pytest.mark.parametrize("seed", range(10))
def test_a_list_of_the_mistakes_that_the_model_expects_teaches_nothing(seed):
    rng = np.random.default_rng(seed)
    confidences = rng.beta(3, 1, 3 * SIZE).clip(0.02, 0.99)
    right = rng.random(3 * SIZE) < confidences
    mistakes = rng.permutation(np.flatnonzero(right != (confidences > 0.5)))[:30]
    assert teach(["case", "pack", "new"], confidences, {row: right[row] for row in mistakes})[1]


@pytest.mark.parametrize("refused", [[], [99, 199]])
def test_a_list_of_right_pairs_teaches_nothing(refused):
    answers = dict.fromkeys([*range(20), *range(100, 160)], True) | dict.fromkeys(refused, False)
    assert teach(["case", "new"], [0.3, 0.99], answers)[1]


@pytest.mark.parametrize("verb", ["match", "dedupe"])
def test_refused_pairs_that_differ_in_the_same_columns_settle_the_rest(verb):
    rng = np.random.default_rng(0)

    def words():
        return pl.Series(["".join(rng.choice(list("abdegiklmnoprstu"), 7)) for _ in range(2 * SIZE)])

    ours = pl.DataFrame({name: words() for name in ("name", "maker", "range", "town", "finish")})
    ours = ours.with_row_index("id").with_columns(pl.col("id").cast(pl.String))
    finish = pl.when(pl.int_range(pl.len()) < SIZE).then(words()).otherwise("finish")
    theirs = ours.with_columns(id="t" + pl.col("id"), finish=finish)
    # Copies would be set aside before any pair is weighed.
    theirs = theirs.with_columns(pl.col("town") + "s")
    refused = pl.DataFrame({"source": ours["id"][:20], "target": theirs["id"][:20], "relation": "!="})

    def found(**known):
        if verb == "match":
            return api.match(ours, theirs, **known).frame["source"]
        return graphkin.find_duplicates(pl.concat([ours, theirs]), **known).pairs().frame["source"]

    assert len(found()) > 1.8 * SIZE
    assert set(found(known=refused).str.strip_prefix("t")) == set(ours["id"][SIZE:])
