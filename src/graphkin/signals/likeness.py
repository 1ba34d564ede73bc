"""How alike the values of two entities are, and which attributes hold values that are."""

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.pairs import sample, summable
from graphkin.index.vectors import Scores, Space

ATTRIBUTES = pl.Schema({"property": pl.UInt32, "property_right": pl.UInt32, "agreement": pl.Float32})
# This many accepted pairs tell which attributes correspond as well as all of them would.
SAMPLE = 2000
# Every value meets every other in the sample, so of a very wide table fewer rows are taken.
MOST_COMPARISONS = 500_000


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


def value_likeness(task: Task, pairs: pl.DataFrame, ours: int, theirs: int) -> Scores:
    """For each pair, the likeness of its closest values of these two properties.

    It is -1 where either has none, and where both properties only hold the names.
    """
    likeness = np.full(len(pairs), -1, np.float32)
    source, target = (
        index.cells.frame.filter(pl.col("property") == column).select("cell", "entity", "is_name")
        for index, column in zip(task.indexes, (ours, theirs), strict=True)
    )
    if source["is_name"].all() and target["is_name"].all():
        return likeness
    cells = (
        pairs.select("source", "target")
        .with_row_index("pair")
        .join(source, left_on="source", right_on="entity")
        .join(target, left_on="target", right_on="entity")
    )
    np.maximum.at(likeness, cells["pair"].to_numpy(), cell_likeness(task, cells).to_numpy())
    return likeness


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
