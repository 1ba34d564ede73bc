"""Fields of text whose few values repeat, such as regions or colours."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.fields.agreement import SAMPLE
from graphkin.compare.fields.field import Field, read
from graphkin.compare.values import DIFFERENT, LOOSE, VARIANT, Levels
from graphkin.compare.values.text import same_letters
from graphkin.execution.executor import Executor
from graphkin.imports import process_restored
from graphkin.index import Task
from graphkin.index.pairs import sample

# A slip may be repeated, but not in this share of the rows.
LEAST_SHARE = 0.01
# The significance level for two values that go together, before Bonferroni's correction.
SIGNIFICANCE = 0.01

_KEYS = ["ours", "theirs"]


def with_categories(task: Task, field: Field, anchors: pl.DataFrame, executor: Executor) -> Field:
    """With the categories that both inputs have, and those that the anchors show to be worded otherwise."""
    if field.type != "text" or field.holds_names:
        return field
    ours, theirs = (
        read(index.cells, field.properties(side), "text", field.formats[side], sampled=True)["text"].hash()
        for side, index in enumerate(task.indexes)
    )
    common = _repeated(ours), _repeated(theirs)
    if LOOSE not in field.formats[0] | field.formats[1]:
        field = replace(field, vocabulary=tuple(sorted(common[0] & common[1])))
    own = common[0] - set(theirs), common[1] - set(ours)
    if not all(own) or anchors.is_empty():
        return field
    anchors = sample(anchors.filter(pl.col("confidence") > 0.5).select(PAIR), SAMPLE)
    together = _going_together(executor.on_pairs(task, _keys, anchors, field))
    return replace(
        field, synonyms=tuple(pair for pair in together if pair[0] in own[0] and pair[1] in own[1])
    )


def graded(field: Field, levels: Levels, left: pl.Series, right: pl.Series) -> Levels:
    """Amends the levels of unequal values: "Eastmark" is no slip for a usual "Westmark"."""
    if not field.vocabulary and not field.synonyms:
        return levels
    ours, theirs = left.hash().to_numpy(), right.hash().to_numpy()
    if field.vocabulary:
        known = np.array(field.vocabulary, np.uint64)
        levels[np.isin(ours, known) & np.isin(theirs, known) & ~same_letters(left, right).to_numpy()] = (
            DIFFERENT
        )
    for one, other in np.array(field.synonyms, np.uint64):
        levels[(ours == one) & (theirs == other)] = VARIANT
    return levels


def _repeated(keys: pl.Series) -> set[int]:
    counts = keys.alias("key").value_counts()
    return set(counts.filter(pl.col("count") >= max(2, LEAST_SHARE * len(keys)))["key"])


def _keys(task: Task, anchors: pl.DataFrame, field: Field) -> pl.DataFrame:
    """The key of each value of an anchor's source with that of each of its target's."""
    for side, index in enumerate(task.indexes):
        values = read(index.cells, field.properties(side), "text", field.formats[side])
        anchors = anchors.join(values, left_on=PAIR[side], right_on="entity").rename({"text": _KEYS[side]})
    return anchors.select(pl.col(_KEYS).hash())


def _going_together(keys: pl.DataFrame) -> list[tuple[int, int]]:
    """The pairs of values that each mostly come with the other, more often than chance allows."""
    with process_restored():
        from scipy.special import bdtrc

    counts = keys.group_by(_KEYS).len()
    both, ours, theirs = (
        counts.select(count.cast(pl.Int64)).to_series().to_numpy()
        for count in (pl.col("len"), *(pl.col("len").sum().over(side) for side in _KEYS))
    )
    # The upper tail of the binomial distribution, taken from whichever side makes it larger.
    chance = np.maximum(bdtrc(both - 1, ours, theirs / len(keys)), bdtrc(both - 1, theirs, ours / len(keys)))
    sure = (2 * both > np.maximum(ours, theirs)) & (chance * len(counts) < SIGNIFICANCE)
    return counts.filter(sure).select(_KEYS).sort(_KEYS).rows()
