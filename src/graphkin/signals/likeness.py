"""How alike the values of two entities are, and which attributes hold values that are."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.index import Task, text
from graphkin.index.cells import SPELLED_LENGTH
from graphkin.index.pairs import sample, summable
from graphkin.index.runs import located
from graphkin.index.trigrams import spelled_alike
from graphkin.index.vectors import Scores, pair_keys, sides

ATTRIBUTES = pl.Schema({"property": pl.UInt32, "property_right": pl.UInt32, "agreement": pl.Float32})
# This many accepted pairs tell which attributes correspond as well as all of them would.
SAMPLE = 2000
# Every value meets every other in the sample, so of a very wide table fewer rows are taken.
MOST_COMPARISONS = 500_000


def aligned_attributes(task: Task, anchors: pl.DataFrame) -> pl.DataFrame:
    """How well the values of a `property` and a `property_right` agree on accepted pairs."""
    if any(index.cells.frame.is_empty() for index in task.indexes):
        return ATTRIBUTES.to_frame()
    anchors = task.on_pairs(_with_costs, sample(anchors.select(*PAIR, "confidence"), 10 * SAMPLE))
    affordable = MOST_COMPARISONS * len(anchors) // max(int(anchors["cost"].sum()), 1)
    best = task.on_pairs(_closest_values, sample(anchors, min(SAMPLE, affordable)).with_row_index("anchor"))
    uses = pl.col("anchor").n_unique()
    best = best.with_columns(uses=(uses.over("property") + 0.5) * (uses.over("property_right") + 0.5))
    agreement = summable(pl.col("likeness") ** 2 * pl.col("confidence")).sum() / pl.col("uses").first().sqrt()
    return best.group_by("property", "property_right").agg(agreement=agreement.cast(pl.Float32))


def value_likeness(task: Task, pairs: pl.DataFrame, ours: int, theirs: int) -> Scores:
    """For each pair, the likeness of its closest values of these two properties.

    It is -1 where either has none, and where both properties only hold the names.
    """
    likeness = np.full(len(pairs), -1, np.float32)
    if task.source.cells.holds_names(ours) and task.target.cells.holds_names(theirs):
        return likeness
    wanted = pair_keys(pairs)
    keys, known = task.likenesses.get((ours, theirs), (wanted[:0], likeness[:0]))
    old, places = located(wanted, keys)
    likeness[old], new = known[places], ~old
    if new.any():
        cells = task.on_pairs(
            _value_pairs, pairs.select(PAIR).with_row_index("pair").filter(new), ours, theirs
        )
        np.maximum.at(likeness, cells["pair"].to_numpy(), cells["likeness"].to_numpy())
        order = (keys := np.append(keys, wanted[new])).argsort(kind="stable")
        task.likenesses[ours, theirs] = keys[order], np.append(known, likeness[new])[order]
    return likeness


def cell_likeness(task: Task, cells: pl.DataFrame) -> pl.Series:
    """From 0 to 1 for each `cell` and `cell_right`: by ratio for numbers, else by spelling."""
    these, those = (
        index.cells.frame.select("text", "number")[cells[cell]]
        for index, cell in zip(task.indexes, ("cell", "cell_right"), strict=True)
    )
    left, right = these["number"], those["number"]
    ratio = 1 - (left - right).abs() / (left.abs() + right.abs())
    equal = (these["text"] == those["text"]) | (left == right)
    # Close is never equal: the next year is another year.
    likeness = pl.select(likeness=pl.when(equal).then(1.0).otherwise(0.98 * ratio**3).cast(pl.Float32))[:, 0]
    texts = likeness.is_null().arg_true()
    starts = (side["text"].gather(texts).str.head(SPELLED_LENGTH) for side in (these, those))
    return likeness.scatter(texts, spelled_alike(*map(text.spelling, starts)))


def cell_pairs(
    task: Task, pairs: pl.DataFrame, ours: int | None = None, theirs: int | None = None
) -> pl.DataFrame:
    """Each pair with each `cell` of its source and `cell_right` of its target, or those of two properties."""
    source, target = (
        index.cells.frame.lazy()
        .select("cell", "entity", "property")
        .filter(wanted is None or pl.col("property") == wanted)
        for index, wanted in zip(task.indexes, (ours, theirs), strict=True)
    )
    cells = pairs.lazy().join(source, left_on="source", right_on="entity")
    return cells.join(target, left_on="target", right_on="entity").collect()


def _with_costs(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs that have values to compare, and not too many, with the `cost` of doing so."""
    ours, theirs = (
        np.bincount(index.cells.frame["entity"].to_numpy(), minlength=len(index.graph))[entities]
        for index, entities in zip(task.indexes, sides(pairs), strict=True)
    )
    return pairs.with_columns(cost=ours * theirs).filter(pl.col("cost").is_between(1, MOST_COMPARISONS - 1))


def _closest_values(task: Task, anchors: pl.DataFrame) -> pl.DataFrame:
    cells = cell_pairs(task, anchors)
    by_properties = cells.with_columns(cell_likeness(task, cells)).group_by(
        "anchor", "property", "property_right"
    )
    return by_properties.agg(pl.col("likeness", "confidence").max())


def _value_pairs(task: Task, pairs: pl.DataFrame, ours: int, theirs: int) -> pl.DataFrame:
    cells = cell_pairs(task, pairs, ours, theirs)
    return cells.select("pair", cell_likeness(task, cells))
