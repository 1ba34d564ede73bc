"""Weighs what it says about a pair that its values agree or differ."""

import numpy as np
import polars as pl

from graphkin.compare.likeness import value_likeness
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.pairs import in_places
from graphkin.index.vectors import sides

# Unrelated attributes agree this well by chance.
LEAST_AGREEMENT = 0.1
# A column agrees this well with a longer one that includes it, as a title does a colour or a size.
LEAST_INCLUSION = 0.005
# Degrees of likeness whose worth is learnt one by one for each attribute.
LEVELS = [0.1, 0.3, 0.5, 0.7, 0.85, 0.99]
# Learnt shares start from so many imagined right and wrong pairs. These shares of the right ones have
# values that are close, and equal; so until the data say otherwise, a different value counts against a pair.
RIGHT_PRIOR, WRONG_PRIOR = 15.0, 3.0
AGREEING = (0.15, 0.7)
# Where one value only includes the other, right pairs are not known to be any closer, and fewer are imagined.
INCLUDED_PRIOR = 5.0
# Right pairs are learnt from by this power of their confidence, which leaves only the surest.
SURENESS = 10
# Where close rivals keep all confidences low, this quantile of the accepted pairs is raised to this.
SUREST, SURE = 0.6, 0.9
# No one attribute moves the log odds further than this.
MOST_WORTH = 6


def attribute_signal(
    task: Task, candidates: pl.DataFrame, attributes: pl.DataFrame, executor: Executor = LOCAL
) -> pl.Series:
    """The log odds that agreeing and differing values add: accepted pairs set against their close rivals."""
    attributes = _comparable(attributes, task.of_tables)
    worth = np.zeros(len(candidates), np.float32)
    compared = np.zeros(len(candidates), bool)
    if not attributes.is_empty():
        right, wrong = _sureness(candidates), _rivalry(candidates)
    for ours, theirs, whole in attributes.rows():
        likeness = value_likeness(task, candidates, ours, theirs, executor)
        rows = np.flatnonzero(likeness >= 0)
        levels = np.searchsorted(LEVELS, likeness[rows])
        worth[rows] += _worth(levels, right[rows], wrong[rows], whole)
        compared[rows] = True
    return pl.Series("attributes", np.where(compared, worth, np.float32("nan")), nan_to_null=True)


def _comparable(attributes: pl.DataFrame, of_tables: bool) -> pl.DataFrame:
    """The attributes that agree best with each other, and each other column with the one that includes it.

    A pair is `whole` if its values can be expected to be equal.
    """
    agreement, ends = pl.col("agreement"), ("property", "property_right")
    best = {end: agreement == agreement.max().over(end) for end in ends}
    paired = attributes.filter(agreement > LEAST_AGREEMENT, *best.values())
    left_over = (best[end] & ~pl.col(end).is_in(paired[end].implode()) for end in ends)
    included = attributes.filter(of_tables, agreement > LEAST_INCLUSION, pl.any_horizontal(left_over))
    whole = pl.all_horizontal(~pl.col(end).is_in(included[end].implode()) for end in ends)
    return pl.concat([paired, included]).select(*ends, whole=whole).sort(ends)


def _sureness(candidates: pl.DataFrame) -> np.ndarray:
    """How far each candidate is one of the surest pairs."""
    confidence = candidates["confidence"].to_numpy()
    surest = float(np.quantile(np.append(confidence[confidence > 0.5], 1), SUREST))
    return np.asarray(np.minimum(confidence * max(SURE / surest, 1), 1) ** SURENESS)


def _rivalry(candidates: pl.DataFrame) -> np.ndarray:
    """How far each candidate is a wrong pair among the best three of one of its entities."""
    odds = candidates["odds"].fill_null(-999).to_numpy().round(3)
    close = np.zeros(len(odds), bool)
    for entities in sides(candidates):
        close |= odds >= in_places(entities, odds, (2,))[0][entities]
    return np.asarray(close * (1 - candidates["confidence"].to_numpy()))


def _worth(levels: np.ndarray, right: np.ndarray, wrong: np.ndarray, whole: bool) -> np.ndarray:
    """For each pair, the log ratio of its level's share among other right pairs to that among wrong ones."""
    counts = np.bincount(levels, minlength=len(LEVELS) + 1) + 1e-3
    usual = counts / counts.sum()
    expected = RIGHT_PRIOR * ((1 - sum(AGREEING)) * usual + np.pad(AGREEING, (len(usual) - len(AGREEING), 0)))
    expected = expected if whole else INCLUDED_PRIOR * usual
    among_right, among_wrong = (
        ((np.bincount(levels, weights, len(counts)) + prior)[levels] - weights).clip(1e-9)
        / (weights.sum() - weights + prior.sum())
        for weights, prior in ((right, expected), (wrong, WRONG_PRIOR * usual))
    )
    return np.asarray(np.log(among_right / among_wrong).clip(-MOST_WORTH, MOST_WORTH))
