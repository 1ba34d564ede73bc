"""Aligns the attributes of accepted pairs, and weighs how far the values of other pairs agree."""

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.pairs import in_places, sample, summable
from graphkin.index.vectors import Space, sides

ATTRIBUTES = pl.Schema({"property": pl.UInt32, "property_right": pl.UInt32, "agreement": pl.Float32})
# This many accepted pairs tell which attributes correspond as well as all of them would.
SAMPLE = 2000
# Every value meets every other in the sample, so of a very wide table fewer rows are taken.
MOST_COMPARISONS = 500_000
# Unrelated attributes agree this well by chance.
LEAST_AGREEMENT = 0.1
# Degrees of likeness whose worth is learnt one by one for each attribute.
LEVELS = [0.1, 0.3, 0.5, 0.7, 0.85, 0.99]
# Learnt shares start from so many imagined right and wrong pairs. These shares of the right ones have
# values that are close, and equal; so until the data say otherwise, a different value counts against a pair.
RIGHT_PRIOR, WRONG_PRIOR = 15.0, 3.0
AGREEING = (0.15, 0.7)
# Right pairs are learnt from by this power of their confidence, which leaves only the surest.
SURENESS = 10
# No one attribute moves the log odds further than this.
MOST_WORTH = 6


def aligned_attributes(task: Task, anchors: pl.DataFrame) -> pl.DataFrame:
    """How well the values of a `property` and a `property_right` agree on accepted pairs."""
    source, target = (index.cells.frame.select("cell", "entity", "property") for index in task.indexes)
    if source.is_empty() or target.is_empty():
        return ATTRIBUTES.to_frame()
    counts = [cells.group_by("entity").len() for cells in (source, target)]
    anchors = anchors.join(counts[0], left_on="source", right_on="entity").join(
        counts[1], left_on="target", right_on="entity"
    )
    anchors = anchors.with_columns(cost=pl.col("len").cast(pl.Int64) * pl.col("len_right")).filter(
        pl.col("cost") < MOST_COMPARISONS
    )
    affordable = MOST_COMPARISONS * len(anchors) // max(int(anchors["cost"].sum()), 1)
    cells = (
        sample(anchors, min(SAMPLE, affordable))
        .select("source", "target", "confidence")
        .with_row_index("anchor")
        .join(source, left_on="source", right_on="entity")
        .join(target, left_on="target", right_on="entity")
    )
    best = (
        cells.with_columns(cell_likeness(task, cells))
        .group_by("anchor", "property", "property_right")
        .agg(pl.col("likeness", "confidence").max())
    )
    uses = pl.col("anchor").n_unique()
    best = best.with_columns(uses=(uses.over("property") + 0.5) * (uses.over("property_right") + 0.5))
    agreement = summable(pl.col("likeness") ** 2 * pl.col("confidence")).sum() / pl.col("uses").first().sqrt()
    return best.group_by("property", "property_right").agg(agreement=agreement.cast(pl.Float32))


def attribute_signal(task: Task, candidates: pl.DataFrame, attributes: pl.DataFrame) -> pl.Series:
    """The log odds that agreeing and differing values add: accepted pairs set against their close rivals."""
    agreement = pl.col("agreement")
    best = (agreement == agreement.max().over(side) for side in ("property", "property_right"))
    attributes = attributes.filter(agreement > LEAST_AGREEMENT, *best).sort("property", "property_right")
    worth = np.zeros(len(candidates), np.float32)
    compared = np.zeros(len(candidates), bool)
    if not attributes.is_empty():
        pairs = candidates.select("source", "target").with_row_index("pair")
        right, wrong = candidates["confidence"].to_numpy() ** SURENESS, _rivalry(candidates)
    for ours, theirs in attributes.select("property", "property_right").rows():
        source, target = (
            index.cells.frame.filter(pl.col("property") == column).select("cell", "entity", "is_name")
            for index, column in zip(task.indexes, (ours, theirs), strict=True)
        )
        if source["is_name"].all() and target["is_name"].all():
            continue
        cells = pairs.join(source, left_on="source", right_on="entity").join(
            target, left_on="target", right_on="entity"
        )
        likeness = np.full(len(candidates), -1, np.float32)
        np.maximum.at(likeness, cells["pair"].to_numpy(), cell_likeness(task, cells).to_numpy())
        rows = np.flatnonzero(likeness >= 0)
        levels = np.searchsorted(LEVELS, likeness[rows])
        worth[rows] += _worth(levels, right[rows], wrong[rows])
        compared[rows] = True
    return pl.Series("attributes", np.where(compared, worth, np.float32("nan")), nan_to_null=True)


def cell_likeness(task: Task, cells: pl.DataFrame) -> pl.Series:
    """From 0 to 1 for each `cell` and `cell_right`: by ratio for numbers, else by spelling."""
    left = task.source.cells.frame["number"].gather(cells["cell"])
    right = task.target.cells.frame["number"].gather(cells["cell_right"])
    ratio = 1 - (left - right).abs() / (left.abs() + right.abs())
    # Close is never equal: the next year is another year.
    likeness = (
        pl.select(likeness=pl.when(left == right).then(1.0).otherwise(0.98 * ratio**3))
        .to_series()
        .cast(pl.Float32)
    )
    texts = likeness.is_null().arg_true()
    (ours, these), (theirs, those) = (
        np.unique(cells[cell].to_numpy()[texts], return_inverse=True) for cell in ("cell", "cell_right")
    )
    space = Space.of(task.source.cells.trigrams(ours), task.target.cells.trigrams(theirs)).tfidf()
    return likeness.scatter(texts, space.products(these, those))


def _rivalry(candidates: pl.DataFrame) -> np.ndarray:
    """How far each candidate is a wrong pair among the best three of one of its entities."""
    odds = candidates["odds"].fill_null(-999).to_numpy().round(3)
    close = np.zeros(len(odds), bool)
    for entities in sides(candidates):
        close |= odds >= in_places(entities, odds, (2,))[0][entities]
    return np.asarray(close * (1 - candidates["confidence"].to_numpy()))


def _worth(levels: np.ndarray, right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """For each pair, the log ratio of its level's share among other right pairs to that among wrong ones."""
    counts = np.bincount(levels, minlength=len(LEVELS) + 1) + 1e-3
    usual = counts / counts.sum()
    expected = RIGHT_PRIOR * ((1 - sum(AGREEING)) * usual + np.pad(AGREEING, (len(usual) - len(AGREEING), 0)))
    among_right, among_wrong = (
        ((np.bincount(levels, weights, len(counts)) + prior)[levels] - weights).clip(1e-9)
        / (weights.sum() - weights + prior.sum())
        for weights, prior in ((right, expected), (wrong, WRONG_PRIOR * usual))
    )
    return np.asarray(np.log(among_right / among_wrong).clip(-MOST_WORTH, MOST_WORTH))
