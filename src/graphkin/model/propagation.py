"""Accepted pairs vouch for their neighbours, until the decisions stop changing."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.search import by_neighbours
from graphkin.compare.context import Context
from graphkin.compare.measure import measure
from graphkin.compare.types import type_clash
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.runs import located
from graphkin.index.vectors import distinct_pairs, pair_keys
from graphkin.model.calibration import Calibration, apply, discounted, fit
from graphkin.model.shortlist import shortlist
from graphkin.progress import stage

MOST_ROUNDS = 20
# Pairs near the threshold keep trading places. A round that changes no more than this share of the accepted
# pairs is the last, unless it has moved their number by more than STABLE.
CHURN, STABLE = 0.05, 0.005
# In the first rounds this will do: the names had settled nearly everything.
FIRST_ROUNDS, SOON_STABLE = 2, 0.02
# Pairs above this confidence lend support, in proportion to it.
ANCHOR = 0.1
# Settled entities look for rivals again each time the alignment has grown by this factor.
GROWTH = 1.3

Calibrations = Mapping[str, Calibration]


def decide(
    task: Task, candidates: pl.DataFrame, start: Calibrations, cardinality: str | None = None
) -> tuple[pl.DataFrame, Calibrations]:
    """Fit each pool, and give its best candidates their `odds` and `confidence`."""
    calibrations, decided = {}, []
    for (pool,), members in candidates.partition_by("pool", as_dict=True).items():
        members, name = shortlist(members, task.settings.top), str(pool)
        calibrations[name] = fit(
            members, task.sizes(name), cardinality or task.settings.cardinality, start.get(name)
        )
        # Along links, weak pairs are the front from which the alignment grows.
        if not task.has_links:
            members = discounted(members, task.sizes(name), calibrations[name])
        decided.append(apply(members, calibrations[name]))
    added = (pl.lit(0, pl.Float32).alias(name) for name in ("odds", "sparseness", "confidence"))
    return pl.concat(decided or [candidates.with_columns(added)]), calibrations


def propagate(
    task: Task, measured: pl.DataFrame, executor: Executor = LOCAL, grow: bool = True
) -> tuple[pl.DataFrame, Calibrations]:
    """Decide measured candidates, with what they say about each other. New ones appear on the way.

    Unless they may `grow`, links propose no candidates, and are weighed in a single round.
    """
    with stage("decide"):
        candidates, calibrations = _first_decision(task, measured)
    measured, accepted, searched_at = _sorted(measured), _accepted(candidates), -1
    earlier: list[pl.DataFrame] = []
    for number in range((MOST_ROUNDS if grow else 1) if task.has_context else 0):
        widely = len(accepted) > GROWTH * searched_at
        searched_at = len(accepted) if widely else searched_at
        with stage("propagate"):
            candidates, measured = _grow(task, candidates, measured, widely, executor, grow)
        with stage("decide"):
            candidates, calibrations = decide(task, candidates, calibrations)
        accepted, earlier = _accepted(candidates), [accepted, *earlier[:1]]
        stable = SOON_STABLE if number < FIRST_ROUNDS else STABLE
        # Close rivals may take turns for ever, so the round before last counts too.
        if any(_is_settled(before, accepted, stable) for before in earlier):
            break
    return candidates, calibrations


def anchors(task: Task, candidates: pl.DataFrame) -> pl.DataFrame:
    """The pairs that lend support: shared IRIs, and candidates in good standing."""
    shared = task.shared.select(*PAIR, confidence=pl.lit(1, pl.Float32))
    return pl.concat([shared, candidates.filter(pl.col("confidence") > ANCHOR).select(shared.columns)])


def _first_decision(task: Task, measured: pl.DataFrame) -> tuple[pl.DataFrame, Calibrations]:
    if not task.has_context:
        return decide(task, measured, {})
    # Links and attributes may yet tell apart what names cannot, so no tie is a duplicate yet.
    shared = task.shared.select(*PAIR, confidence=1.0)
    return decide(task, measured.with_columns(type_clash(task, measured, shared)), {}, cardinality="1:1")


def _accepted(candidates: pl.DataFrame) -> pl.DataFrame:
    return candidates.filter(pl.col("confidence") > 0.55).select(PAIR)


def _is_settled(before: pl.DataFrame, after: pl.DataFrame, stable: float) -> bool:
    changes = len(before) + len(after) - 2 * len(before.join(after, on=PAIR))
    return changes <= CHURN * len(after) and abs(len(after) - len(before)) <= stable * len(after)


def _grow(
    task: Task, candidates: pl.DataFrame, measured: pl.DataFrame, widely: bool, executor: Executor, grow: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The candidates and those that their context proposes, with its signals; and all pairs measured.

    A pair is `late` while only a search among entities without a partner has found it.
    """
    context = Context(task, anchors(task, candidates), executor)
    found = [context.usage.select(*PAIR, late=False)]
    if task.has_links and grow:
        found.append(by_neighbours(task, context.neighbourhood.space, candidates).with_columns(late=True))
    if task.has_links and grow and widely:
        found.append(by_neighbours(task, context.neighbourhood.space).with_columns(late=False))
    sought = task.in_pools(pl.concat(found))
    pairs = distinct_pairs(candidates, sought)
    keys = pair_keys(pairs)
    new = task.in_pools(pairs.filter(~located(keys, pair_keys(measured))[0]))
    if not new.is_empty():
        measured = _sorted(pl.concat([measured, measure(task, new, executor)]))
    old = np.searchsorted(keys, pair_keys(candidates))
    late = np.ones(len(pairs), bool)
    late[old] = candidates["late"].to_numpy() if "late" in candidates else False
    late[np.searchsorted(keys, pair_keys(sought.filter(~pl.col("late"))))] = False
    grown = measured[np.searchsorted(pair_keys(measured), keys)].with_columns(
        odds=pl.repeat(None, len(pairs), dtype=pl.Float32, eager=True).scatter(old, candidates["odds"]),
        confidence=pl.zeros(len(pairs), pl.Float32, eager=True).scatter(old, candidates["confidence"]),
        late=late,
    )
    return context.measure(grown), measured


def _sorted(pairs: pl.DataFrame) -> pl.DataFrame:
    """A stable sort merges rows that are mostly in order in linear time."""
    return pairs[pair_keys(pairs).argsort(kind="stable")]
