"""Proposes the few pairs that are worth measuring."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.dense import dense_neighbours
from graphkin.index.vectors import Ids, Space, id_pairs, sides

PAIR = ["source", "target"]
NEAREST = 5
# Records come in crowds of near duplicates, and a small pool of them has time for a deeper search.
DEEP, SMALL_POOL = 12, 5_000
NEAREST_BY_MEANING, NEAREST_BY_DEFINITION = 3, 2
LEAST_MEANING = 0.4
# A pool with no more pairs than this is measured whole.
FEW_PAIRS = 2_500
# A name that more entities than this share on both sides proposes none of them.
MOST_NAMESAKES = 50
# Two names that are only alike stand for at most this many pairs.
MOST_NEAR_NAMESAKES = 100
# Below this, two names share little but common endings.
LEAST_LIKENESS = 0.15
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
    count = max(
        DEEP if task.of_tables and max(len(sources), len(targets)) < SMALL_POOL else NEAREST,
        task.settings.top or 0,
    )
    these, those = task.source.names.of(sources), task.target.names.of(targets)
    yield _by_name(task, these, those, count)
    yield task.definitions.nearest(sources, targets, NEAREST_BY_DEFINITION, floor=0.2)
    for space in (task.values, task.instance_words):
        yield space.nearest(sources, targets, count)
    if task.translator:
        yield _by_translation(
            task,
            sources[task.translator.covers(0, sources)],
            targets[task.translator.covers(1, targets)],
        )
    if task.encodes(pool):
        yield _by_meaning(task, these.unique("entity", keep="first"), those.unique("entity", keep="first"))


def by_neighbours(task: Task, space: Space, candidates: pl.DataFrame | None = None) -> pl.DataFrame:
    """The pairs with the most alike neighbours; given `candidates`, among entities without a sure partner."""
    found = [id_pairs(np.empty(0, int), np.empty(0, int))]
    for pool in task.shared_pools:
        sources, targets = task.members(pool)
        if candidates is not None:
            settled = candidates.filter(pl.col("confidence") > SETTLED)
            sources, targets = (
                ids[~np.isin(ids, settled[side], kind="table")]
                for ids, side in ((sources, "source"), (targets, "target"))
            )
        found.append(space.nearest(sources, targets, NEAREST, floor=0.05))
    return pl.concat(found)


def _by_name(task: Task, these: pl.DataFrame, those: pl.DataFrame, count: int) -> pl.DataFrame:
    """Each distinct name finds its closest names, and each entity keeps the best that its names found."""
    space = task.letters.beside(task.word_cosines)
    source, target = (
        names.select(
            "entity", "weight", pl.col("name").min().over("spelling"), holders=pl.len().over("spelling")
        )
        for names in (these, those)
    )
    ours, theirs = (side["name"].unique().sort().to_numpy() for side in (source, target))
    names = space.nearest(ours, theirs, count)
    names = names.with_columns(score=space.products(*sides(names))).filter(pl.col("score") > LEAST_LIKENESS)
    holders = [side.select("name", "holders").unique() for side in (source, target)]
    names = names.join(holders[0], left_on="source", right_on="name").join(
        holders[1], left_on="target", right_on="name"
    )
    pairs = (
        names.filter(pl.col("holders").cast(pl.Int64) * pl.col("holders_right") <= MOST_NEAR_NAMESAKES)
        .select("source", "target", "score")
        .join(source.drop("holders"), left_on="source", right_on="name")
        .join(target.drop("holders"), left_on="target", right_on="name")
        .group_by(source="entity", target="entity_right")
        .agg(score=(pl.col("score") * pl.col("weight") * pl.col("weight_right")).max().round(4))
    )
    places = (pl.col("score").rank("dense", descending=True).over(side) for side in PAIR)
    return pairs.filter(pl.min_horizontal(places) <= count).select(PAIR)


def _by_translation(task: Task, sources: Ids, targets: Ids) -> pl.DataFrame:
    source, target = (
        vectors[rows] for vectors, rows in (task.translated(0, sources), task.translated(1, targets))
    )
    rows, columns = dense_neighbours(source, target, NEAREST, LEAST_MEANING)
    return id_pairs(sources[rows], targets[columns])


def _by_meaning(task: Task, these: pl.DataFrame, those: pl.DataFrame) -> pl.DataFrame:
    source, target = (
        vectors[rows]
        for vectors, rows in (
            task.source.embed(these["text"], task.settings.model),
            task.target.embed(those["text"], task.settings.model),
        )
    )
    rows, columns = dense_neighbours(source, target, NEAREST_BY_MEANING, LEAST_MEANING)
    return id_pairs(these["entity"].to_numpy()[rows], those["entity"].to_numpy()[columns])
