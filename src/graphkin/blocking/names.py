"""Proposes the pairs whose names are equal or spelled alike."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.names import Names
from graphkin.index.runs import firsts, ordered
from graphkin.index.vectors import Ids, Scores, sides

# Budgets. Namesakes add at most this many pairs, or one for each name of a side: they grow as the square of
# an input. Two names that are only alike stand for at most this many.
SPARE_PAIRS, MOST_NEAR_NAMESAKES = 100_000, 100
# Linked inputs get this share of that budget, since their neighbours propose the right ones of a crowd.
LINKED_SHARE = 0.1
# Below this, two names share little but common endings.
LEAST_LIKENESS = 0.15
# Among this many names few trigrams are rare, and names of this many words keep one spelled right.
MANY_NAMES, ENOUGH_WORDS = 50_000, 3


def equal_names(task: Task) -> pl.DataFrame:
    """The pairs of entities that have a name in common."""
    source, target = (index.names.frame.select("entity", "key") for index in task.indexes)
    counts = source.group_by("key").len().join(target.group_by("key").len(), on="key")
    # A name that one side has once costs no more than its holders on the other.
    lone = pl.min_horizontal("len", "len_right") == 1
    keys = pl.concat(
        [counts.filter(lone), _affordable(task, counts.filter(~lone), SPARE_PAIRS, len(source) + len(target))]
    )
    return source.join(keys, on="key").join(target, on="key").select(source="entity", target="entity_right")


def by_name(task: Task, sources: Ids, targets: Ids, count: int, executor: Executor = LOCAL) -> pl.DataFrame:
    """Each distinct name finds its closest names, and each entity keeps the best that its names found."""
    source, target = _namesakes(task.source.names, sources), _namesakes(task.target.names, targets)
    ours, theirs = (side["name"].unique().sort().to_numpy() for side in (source, target))
    names = pl.concat(executor.in_parts(task, _close_names, ours, theirs, count))
    for holders, side in zip((source, target), PAIR, strict=True):
        names = names.join(holders.group_by(pl.col("name").alias(side)).len(), on=side)
    pairs = (
        _affordable(task, names, MOST_NEAR_NAMESAKES, len(source) + len(target))
        .join(source, left_on="source", right_on="name")
        .join(target, left_on="target", right_on="name")
        .group_by(source="entity", target="entity_right")
        .agg(score=(pl.col("score") * pl.col("weight") * pl.col("weight_right")).max())
    )
    if all(side["entity"].is_unique().all() for side in (source, target)):
        return pairs.select(PAIR)
    places = (_places(entities, pairs["score"].to_numpy()) for entities in sides(pairs))
    return pairs.select(PAIR).filter(np.minimum(*places) < count)


def _places(entities: Ids, scores: Scores) -> Ids:
    """For each row, how many different higher scores its entity has. Scores are at most 1."""
    falling = np.rint((1 - scores).clip(0) * 10**4).astype(np.uint64)
    order, keys = ordered(entities.astype(np.uint64) << 36 | falling << 22)
    steps, places = firsts(keys).cumsum(), np.empty(len(keys), np.intp)
    places[order] = steps - np.maximum.accumulate(steps * firsts(keys >> 36))
    return places


def _affordable(task: Task, names: pl.DataFrame, most: int, total: int) -> pl.DataFrame:
    """The pairs of names, with `len` and `len_right` holders, less the most crowded of them."""
    pairs = (names["len"].cast(pl.Int64) * names["len_right"]).clip(upper_bound=most + 1).to_numpy()
    extra = np.bincount(pairs, pairs - 1, most + 1)[: most + 1].cumsum()
    budget = max(total // 2, SPARE_PAIRS) * (LINKED_SHARE if task.has_links else 1)
    return names.filter(pairs < np.searchsorted(extra, budget, side="right"))


def _namesakes(names: Names, entities: Ids) -> pl.DataFrame:
    """These entities' names, each as the first `name` that is spelled like it."""
    return names.of(entities).select("entity", "weight", pl.col("name").min().over("joined"))


def _close_names(task: Task, ours: Ids, theirs: Ids, count: int, part: slice) -> pl.DataFrame:
    wordy = all(
        len(names) > MANY_NAMES and words.nnz >= ENOUGH_WORDS * words.shape[0]
        for names, words in ((ours, task.statistics.words.source), (theirs, task.statistics.words.target))
    )
    space = (
        task.statistics.word_cosines
        if wordy
        else task.statistics.letters.beside(task.statistics.word_cosines)
    )
    names = space.nearest(ours, theirs, count, part=part)
    score = (
        task.statistics.letters.products(*sides(names)) + task.statistics.word_cosines.products(*sides(names))
    ) / 2
    return names.with_columns(score=score).filter(score > LEAST_LIKENESS)
