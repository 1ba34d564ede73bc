"""How alike the values of two entities are, and which attributes hold values that are."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkin import text
from graphkin.alignment import PAIR
from graphkin.compare.fields.agreement import agreements
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.cells import SPELLED_LENGTH
from graphkin.index.pairs import crossed
from graphkin.index.runs import located
from graphkin.index.trigrams import spelled_alike
from graphkin.index.vectors import Scores, pair_keys, sides


def aligned_attributes(task: Task, anchors: pl.DataFrame, executor: Executor = LOCAL) -> pl.DataFrame:
    """How well the values of a `property` and a `property_right` agree on accepted pairs."""
    found = agreements(task, anchors, executor)
    return found.select("property", "property_right", agreement=pl.col("usage").cast(pl.Float32))


def value_likeness(
    task: Task, pairs: pl.DataFrame, ours: int, theirs: int, executor: Executor = LOCAL
) -> Scores:
    """For each pair, the likeness of its closest values of these two properties.

    It is -1 where either has none, and where both properties only hold the names.
    """
    likeness = np.full(len(pairs), -1, np.float32)
    if task.source.cells.holds_names(ours) and task.target.cells.holds_names(theirs):
        return likeness
    wanted = pair_keys(pairs)
    keys, known = task.statistics.likenesses.get((ours, theirs), (wanted[:0], likeness[:0]))
    old, places = located(wanted, keys)
    likeness[old], new = known[places], ~old
    if new.any():
        cells = executor.on_pairs(
            task, _compared, pairs.select(PAIR).with_row_index("pair").filter(new), (ours, theirs)
        )
        np.maximum.at(likeness, cells["pair"].to_numpy(), cells["likeness"].to_numpy())
        order = (keys := np.append(keys, wanted[new])).argsort(kind="stable")
        task.statistics.likenesses[ours, theirs] = keys[order], np.append(known, likeness[new])[order]
    return likeness


def _compared(
    task: Task, pairs: pl.DataFrame, properties: Sequence[int | None] = (None, None)
) -> pl.DataFrame:
    """Each pair with each value of its source and each of its target, or those of two properties.

    Their `likeness` is from 0 to 1: by ratio for numbers, else by spelling.
    """
    (ours, left), (theirs, right) = (
        index.cells.spans(entities, wanted)
        for index, entities, wanted in zip(task.indexes, sides(pairs), properties, strict=True)
    )
    rows, *places = crossed(left, right)
    these, those = (
        index.cells.frame.select("property", "text", "number")[cells[at]]
        for index, cells, at in zip(task.indexes, (ours, theirs), places, strict=True)
    )
    return pairs.drop(PAIR)[rows].with_columns(
        property=these["property"], property_right=those["property"], likeness=_likeness(these, those)
    )


def _likeness(these: pl.DataFrame, those: pl.DataFrame) -> pl.Series:
    left, right = these["number"], those["number"]
    ratio = 1 - (left - right).abs() / (left.abs() + right.abs())
    equal = (these["text"] == those["text"]) | (left == right)
    # Close is never equal: the next year is another year.
    likeness = pl.select(pl.when(equal).then(1.0).otherwise(0.98 * ratio**3).cast(pl.Float32)).to_series()
    texts = likeness.is_null().arg_true()
    starts = (side["text"].gather(texts).str.head(SPELLED_LENGTH) for side in (these, those))
    return likeness.scatter(texts, spelled_alike(*map(text.spelling, starts)))
