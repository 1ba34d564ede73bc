"""Accepted pairs vouch for their neighbours and align the columns, until the decisions stop changing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.fields import by_fields
from graphkin.blocking.search import by_neighbours, settled
from graphkin.compare.attributes import compared_fields
from graphkin.compare.context import Context
from graphkin.compare.measure import measure
from graphkin.compare.types import type_clash
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.pairs import both_ways, in_places
from graphkin.index.runs import located
from graphkin.index.vectors import Keys, Mask, distinct_pairs, pair_keys, sides
from graphkin.model.decision import Fit, by_signals_alone, decide, with_columns_weighed
from graphkin.model.saved import saved_fields
from graphkin.model.scorer import Scorer
from graphkin.progress import stage

# A budget. So is the next: pairs near the threshold keep trading places, so a round that moves the number of
# accepted pairs by no more than STABLE, and changes no more than CHURN of them, is the last.
MOST_ROUNDS = 20
STABLE, CHURN = 0.01, 0.05
# A budget: pairs above this confidence lend support, in proportion to it.
ANCHOR = 0.1
# A budget: settled entities look for rivals again each time the alignment has grown by this factor.
GROWTH = 1.3
# A budget: below these log odds, a rival of a settled pair is not weighed again unless its neighbours ask.
BEATEN = -6.0


def propagate(
    task: Task, scorer: Scorer, measured: pl.DataFrame, executor: Executor = LOCAL, grow: bool = True
) -> tuple[pl.DataFrame, Fit]:
    """Decide measured candidates, with what they say about each other. New ones appear on the way.

    Unless they may `grow`, links propose no candidates, and are weighed in a single round.
    """
    with stage("decide"):
        clash = type_clash(task, measured, task.shared.select(*PAIR, confidence=1.0))
        first = by_signals_alone if task.within_one and not task.has_links else decide
        candidates, fit = first(task, Fit(scorer), measured.with_columns(clash))
    accepted, searched_at = _accepted(candidates), -1
    earlier: list[pl.DataFrame] = []
    # Without links, a second round would see nothing that the first did not.
    grow = grow and task.has_links
    for _ in range(MOST_ROUNDS if grow else 1):
        widely = len(accepted) > GROWTH * searched_at
        searched_at = len(accepted) if widely else searched_at
        with stage("propagate"):
            candidates, measured, fit = _grow(task, fit, candidates, measured, widely, executor, grow)
        with stage("decide"):
            candidates, fit = decide(task, fit, candidates)
        accepted, earlier = _accepted(candidates), [accepted, *earlier[:1]]
        # Close rivals may take turns for ever, so the round before last counts too.
        if any(_is_settled(before, accepted) for before in earlier):
            break
    return candidates, fit


def anchors(task: Task, candidates: pl.DataFrame) -> pl.DataFrame:
    """The pairs that lend support: shared IRIs, and candidates in good standing."""
    shared = task.shared.select(*PAIR, confidence=pl.lit(1, pl.Float32))
    likely = candidates.select(shared.columns).filter(pl.col("confidence") > ANCHOR)
    if task.within_one:  # Each entity is itself.
        own = task.source.graph.entities.select(source="id", target="id", confidence=pl.lit(1, pl.Float32))
        return pl.concat([own, both_ways(likely)])
    return pl.concat([shared, likely])


def _accepted(candidates: pl.DataFrame) -> pl.DataFrame:
    return candidates.filter(pl.col("confidence") > 0.5).select(PAIR)


def _is_settled(before: pl.DataFrame, after: pl.DataFrame) -> bool:
    changes = len(before) + len(after) - 2 * len(before.join(after, on=PAIR))
    return changes <= CHURN * len(after) and abs(len(after) - len(before)) <= STABLE * len(after)


def _grow(
    task: Task,
    fit: Fit,
    candidates: pl.DataFrame,
    measured: pl.DataFrame,
    widely: bool,
    executor: Executor,
    grow: bool,
) -> tuple[pl.DataFrame, pl.DataFrame, Fit]:
    """The candidates and those that their context proposes, with its signals; all measured pairs; the fit."""
    likely = anchors(task, candidates)
    context, fitted = Context(task, likely, executor), task.settings.fitted
    fields = (
        saved_fields(task, fitted, likely, executor) if fitted else compared_fields(task, likely, executor)
    )
    found = [context.usage]
    if widely:
        found.append(by_fields(task, fields, executor))
    if grow:
        done = settled(task, candidates)
        found.append(by_neighbours(task, context.neighbourhood.space, done, widely))
        candidates = candidates if task.settings.top else _still_open(candidates, done)
    # Columns may speak for a pair that its names did not get onto the shortlist.
    kept = measured if fields and not task.has_links else candidates
    pairs = distinct_pairs(kept, task.in_pools(pl.concat(each.select(PAIR) for each in found)))
    keys = pair_keys(pairs)
    new = task.in_pools(pairs.filter(~located(keys, np.sort(pair_keys(measured), kind="stable"))[0]))
    if not new.is_empty():
        measured = pl.concat([measured, measure(task, new, executor)])
    old, grown = np.searchsorted(keys, pair_keys(candidates)), _rows_of(measured, keys)
    grown = grown.with_columns(
        odds=pl.repeat(None, len(pairs), dtype=pl.Float32, eager=True).scatter(old, candidates["odds"]),
        confidence=pl.zeros(len(pairs), pl.Float32, eager=True).scatter(old, candidates["confidence"]),
    )
    grown, columns = with_columns_weighed(task, context.measure(grown), fields, likely, executor)
    return grown, measured, replace(fit, columns=columns)


def _still_open(candidates: pl.DataFrame, done: Sequence[Mask]) -> pl.DataFrame:
    """The ids and scores of all but the beaten rivals of settled pairs. Each entity keeps its best."""
    odds, (sources, targets) = candidates["odds"].to_numpy(), sides(candidates)
    keep = (
        (odds > BEATEN)
        | ~(done[0][sources] | done[1][targets])
        | (candidates["confidence"] > ANCHOR).to_numpy()
    )
    for entities in (sources, targets):
        keep |= odds >= in_places(entities, odds, (0,))[0][entities]
    return candidates.select(*PAIR, "odds", "confidence").filter(
        candidates["known"].is_not_null() | pl.Series(keep)
    )


def _rows_of(measured: pl.DataFrame, keys: Keys) -> pl.DataFrame:
    """The rows of these pairs. A stable sort merges keys that are mostly in order in linear time."""
    held = pair_keys(measured)
    if np.array_equal(held, keys):
        return measured
    order = held.argsort(kind="stable")
    return measured[order[np.searchsorted(held[order], keys)]]
