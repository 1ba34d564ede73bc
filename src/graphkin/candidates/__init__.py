"""Proposes the few pairs that are worth measuring."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.dense import dense_nearest
from graphkin.index.vectors import Ids, Space, id_pairs

PAIR = ["source", "target"]
NEAREST = 5
NEAREST_BY_MEANING = 3
# A pool with no more pairs than this is measured whole.
FEW_PAIRS = 2_500
# A name that more entities than this share on both sides proposes none of them.
MOST_NAMESAKES = 50
# An entity in a pair this sure looks no further.
SETTLED = 0.9


def propose(task: Task) -> pl.DataFrame:
    """Pairs (source, target, pool): equal names, shared identifiers, and nearest neighbours both ways."""
    found = [task.identifiers, task.bridges, task.known.drop_nulls(), equal_names(task)]
    for pool in task.shared_pools:
        found.extend(nearest(task, pool, *task.members(pool)))
    return task.in_pools(pl.concat(pairs.select(PAIR) for pairs in found).unique()).sort(PAIR)


def equal_names(task: Task) -> pl.DataFrame:
    """The pairs of entities that have a name in common."""
    source, target = (index.names.frame.select("entity", "key") for index in task.indexes)
    counts = source.group_by("key").len().join(target.group_by("key").len(), on="key")
    keys = counts.filter(pl.col("len").cast(pl.Int64) * pl.col("len_right") <= MOST_NAMESAKES**2)
    return source.join(keys, on="key").join(target, on="key").select(source="entity", target="entity_right")


def nearest(task: Task, pool: str, sources: Ids, targets: Ids) -> Iterator[pl.DataFrame]:
    """The closest of these targets to each of these sources, and the reverse, in every space."""
    if len(sources) * len(targets) <= FEW_PAIRS:
        yield id_pairs(np.repeat(sources, len(targets)), np.tile(targets, len(sources)))
        return
    count = max(NEAREST, task.settings.top or 0)
    these, those = task.source.names.of(sources), task.target.names.of(targets)
    for space in (task.letters, task.word_cosines):
        names = space.nearest(these["name"].to_numpy(), those["name"].to_numpy(), count)
        yield id_pairs(
            *(
                index.names.frame["entity"].to_numpy()[names[side]]
                for index, side in zip(task.indexes, PAIR, strict=True)
            )
        )
    for space in (task.definitions, task.values, task.instance_words):
        yield space.nearest(sources, targets, count)
    if task.encodes(pool):
        yield _by_meaning(task, these.unique("entity", keep="first"), those.unique("entity", keep="first"))


def among_free(task: Task, space: Space, candidates: pl.DataFrame) -> pl.DataFrame:
    """Nearest neighbours in a space of entities, among those that have no sure partner yet."""
    settled = candidates.filter(pl.col("confidence") > SETTLED)
    found = [candidates.select(PAIR).clear()]
    for pool in task.shared_pools:
        sources, targets = (
            np.setdiff1d(ids, settled[side]) for ids, side in zip(task.members(pool), PAIR, strict=True)
        )
        found.append(space.nearest(sources, targets, NEAREST, floor=0.05))
    return pl.concat(found)


def _by_meaning(task: Task, these: pl.DataFrame, those: pl.DataFrame) -> pl.DataFrame:
    source, target = (
        vectors[rows]
        for vectors, rows in (
            task.source.embed(these["text"], task.settings.model),
            task.target.embed(those["text"], task.settings.model),
        )
    )
    rows, columns = dense_nearest(source, target, NEAREST_BY_MEANING)
    back_columns, back_rows = dense_nearest(target, source, NEAREST_BY_MEANING)
    return id_pairs(
        these["entity"].to_numpy()[np.r_[rows, back_rows]],
        those["entity"].to_numpy()[np.r_[columns, back_columns]],
    )
