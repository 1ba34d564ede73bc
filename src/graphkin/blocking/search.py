"""Proposes the few pairs that are worth measuring."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.acronyms import by_initials
from graphkin.blocking.dense import by_meaning, by_translation
from graphkin.blocking.keys import by_keys
from graphkin.blocking.names import by_name, equal_names
from graphkin.execution.executor import LOCAL, Executor
from graphkin.execution.threads import parallel_map
from graphkin.index import Task
from graphkin.index.pairs import both_ways
from graphkin.index.vectors import Ids, Mask, Space, distinct_pairs, id_pairs, sides

# Budgets: how many neighbours an entity gets from each search. Records come in crowds of near duplicates, and
# a small table has time for them all; in a huge pool, the first few leave enough to choose from.
DEEP, USUAL, SHALLOW = 12, 5, 2
POOL_SIZES = 3_000, 10_000, 40_000, 80_000
# A pool with no more pairs than this is measured whole.
FEW_PAIRS = 2_500
# Searching by meaning compares every name with every other, which takes seconds at this many pairs.
MOST_DENSE_PAIRS = 4 * 10**8
# Definitions find only what is worded almost alike; below this cosine they share a topic at most.
LEAST_DEFINITION = 0.2
# Below this cosine, two entities share no more than a hub.
LEAST_NEIGHBOURS = 0.05
# An entity in a pair this sure looks no further.
SETTLED = 0.9
# A budget: in a huge pool, its rivals by neighbours are weighed only from this share of its best cosine on.
LEAST_RIVAL = 0.5


def propose(task: Task, executor: Executor = LOCAL) -> pl.DataFrame:
    """Pairs (source, target, pool): equal names, shared identifiers or keys, and nearest neighbours."""
    found, statistics = [task.known.drop_nulls()], task.statistics
    if task.keyed:
        found += [by_keys(task)] if task.within_one else [by_keys(task), of_columns(task)]
    if task.searched:
        found += [statistics.identifiers, statistics.bridges, equal_names(task), by_initials(task)]
        for pool in task.shared_pools:
            sources, targets = task.members(pool)
            found += nearest(task, pool, _some(task, sources), targets, executor)
    return task.in_pools(distinct_pairs(*found))


def _some(task: Task, sources: Ids) -> Ids:
    """The share of these sources that is searched for, chosen by their names."""
    if task.searched == 1:
        return sources
    return sources[task.source.graph.labels.gather(sources).hash().to_numpy() < task.searched * 2.0**64]


def of_columns(task: Task) -> pl.DataFrame:
    """The pairs of columns of two large tables, for which their samples will do."""
    small = Task(task.samples[0], task.samples[1], replace(task.settings, model="none"))
    return distinct_pairs(*nearest(small, "property", *small.members("property")))


def nearest(
    task: Task, pool: str, sources: Ids, targets: Ids, executor: Executor = LOCAL
) -> list[pl.DataFrame]:
    """The closest of these targets to each of these sources, and the reverse, in every space."""
    if len(sources) * len(targets) <= FEW_PAIRS:
        return [id_pairs(np.repeat(sources, len(targets)), np.tile(targets, len(sources)))]
    count = _depth(task, pool)
    searches: list[Callable[[], pl.DataFrame]] = [
        partial(by_name, task, sources, targets, count, executor),
        lambda: pl.concat(executor.in_parts(task, _by_documents, sources, targets, count)),
    ]
    if task.translator:
        searches.append(partial(by_translation, task, sources, targets, count))
    if task.encodes(pool) and len(sources) * len(targets) <= MOST_DENSE_PAIRS:
        searches.append(partial(by_meaning, task, sources, targets))
    return parallel_map(searches, not task.is_small)


def settled(task: Task, candidates: pl.DataFrame) -> list[Mask]:
    """For each side, by id, whether an entity has a sure partner."""
    sure = candidates.select(PAIR).filter(candidates["confidence"] > SETTLED)
    ends = sides(both_ways(sure) if task.within_one else sure)
    return [
        np.bincount(ids, minlength=len(index.graph)) > 0
        for ids, index in zip(ends, task.indexes, strict=True)
    ]


def by_neighbours(task: Task, space: Space, done: Sequence[Mask], widely: bool) -> pl.DataFrame:
    """The pairs with the most alike neighbours among entities that are not `done`.

    If `widely`, those that are done also look for rivals among all.
    """
    found = [id_pairs(np.empty(0, int), np.empty(0, int))]
    for pool in task.shared_pools:
        (sources, targets), count = task.members(pool), min(_depth(task, pool), USUAL)
        ours, theirs = done[0][sources], done[1][targets]
        found.append(space.nearest(sources[~ours], targets[~theirs], count, LEAST_NEIGHBOURS))
        if widely:
            rivals = space.nearest(sources, targets, count, LEAST_NEIGHBOURS, (ours, theirs))
            share = np.interp(_size(task, pool), POOL_SIZES, [0, 0, 0, LEAST_RIVAL])
            found.append(_serious(rivals, space, done, share) if share else rivals)
    return pl.concat(found)


def _serious(rivals: pl.DataFrame, space: Space, done: Sequence[Mask], share: float) -> pl.DataFrame:
    """The pairs with this share of the best cosine of each of their entities that is `done`."""
    cosines, serious = space.products(*sides(rivals)), np.ones(len(rivals), bool)
    for entities, is_done in zip(sides(rivals), done, strict=True):
        best = np.zeros(len(is_done), np.float32)
        np.maximum.at(best, entities, cosines)
        serious &= cosines >= share * (best * is_done)[entities]
    return rivals.filter(serious)


def _size(task: Task, pool: str) -> float:
    return float(np.sqrt(np.prod(task.sizes(pool), dtype=float)))


def _depth(task: Task, pool: str) -> int:
    deep = DEEP if task.of_tables else USUAL
    depth = np.interp(_size(task, pool), POOL_SIZES, [deep, USUAL, USUAL, SHALLOW])
    return max(round(depth), task.settings.top or 0) + task.within_one


def _by_documents(task: Task, sources: Ids, targets: Ids, count: int, part: slice) -> pl.DataFrame:
    return pl.concat(
        [
            task.statistics.definitions.nearest(sources, targets, SHALLOW, LEAST_DEFINITION, part),
            task.statistics.values.nearest(sources, targets, count, part=part),
            task.statistics.instance_words.nearest(sources, targets, count, part=part),
        ]
    )
