"""Discounts the pairs that are no better than a crowd of near misses.

A near miss whose entities have no partner meets no rival, so the competition lets it through. Candidates are
therefore counted by their log odds, and each level keeps only as many matches as there is a reason to expect
in it: its pairs lose less often than wrong ones would, speak for themselves, or trail a level of right ones.
"""

import numpy as np
import polars as pl

from graphkin.index.vectors import Ids, sides
from graphkin.model.competition import Floats

# The levels of log odds. Pairs below the first hardly ever win, and those above the last are beyond doubt.
STEP = 0.25
LEVELS = np.arange(-8, 24, STEP)
# Pairs about this far apart in log odds are counted together.
WIDTH = 1.0
# At these default log odds, half of any number of pairs are believed.
SELF_EVIDENT = 5.5
# Default log odds count up to this much above the fitted ones.
LEEWAY = 2.0
# Half are also believed at this cosine of all their values, and each step above it adds one log odds.
SAME_VALUES, VALUES_STEP = 0.93, 0.015
# The log odds that a pair with an undisputed equal name is believed.
SAME_NAME = 2.0
# Every level may hold this many right pairs, so that a small input keeps its own.
FEW = 0.5
# The best pairs of all may be weak and still right, where few entities have a partner. So a level may hold
# this many more, which fade with this many right pairs above it.
FIRST_PAIRS, FADING = 5.0, 15.0
# Near misses come in families, and so lose more often than chance has it. A lack of losses then shows only
# about one in this many of the right pairs.
HIDDEN_RIGHT = 6.0
# So many standard deviations of that lack are put down to luck.
LUCK = 0.75
# A level lies beyond a gap where the right pairs this far above it are under this share of those further up.
GAP_SHARE, GAP = 0.3, (2, 7)
# What one level may hold depends on the others; this many passes settle it.
PASSES = 4

# Each row weighs the levels as seen from one of them.
_ABOVE = LEVELS - LEVELS[:, None]
_AROUND = np.exp(-0.5 * (_ABOVE / WIDTH) ** 2)
_JUST_ABOVE = np.where(_ABOVE > WIDTH, np.exp(1 - _ABOVE / WIDTH), 0)
_PAST_GAP = (GAP[1] < _ABOVE) * 1.0
_IN_GAP = (GAP[0] < _ABOVE) - _PAST_GAP


def lookalikes(
    candidates: pl.DataFrame, odds: Floats, sizes: tuple[int, int], margins: tuple[float, float]
) -> pl.Series:
    """By how much each candidate's fitted log `odds` exceed what its level bears out.

    A pair has lost its source or its target if another is better by more than that side's margin.
    """
    belief = _belief(candidates, odds)
    counted = candidates.select("source", "target", "known", belief=belief, odds=odds)
    counted = counted.filter(pl.col("known").fill_null(pl.col("odds") > LEVELS[0]))
    known, own_levels = counted["known"].is_not_null().to_numpy(), _level(counted["odds"].to_numpy())
    # A known pair beats every rival, and is believed at its own level.
    levels = np.where(known, len(LEVELS) - 1, own_levels)
    believed = _by_level(own_levels, np.where(known, 1, counted["belief"]))
    ceiling = _ceiling(_by_level(levels), believed, *_contest(levels, sides(counted), sizes, margins), sizes)
    # Where a level holds near misses, so do all below it.
    excess = np.maximum.accumulate((LEVELS - ceiling).clip(0)[::-1])[::-1]
    return pl.Series("lookalikes", np.interp(odds, LEVELS, excess) * (1 - belief), pl.Float32)


def _belief(candidates: pl.DataFrame, fitted: Floats) -> Floats:
    """The chance that each pair is right, however many are like it."""
    values, exact = (
        pl.col(name) if name in candidates else pl.lit(None, pl.Float32) for name in ("values", "exact")
    )
    # Before attributes have been compared, any values might dispute a name.
    undisputed = pl.col("attributes").fill_null(0) >= 0 if "attributes" in candidates else values.is_null()
    odds = pl.max_horizontal(
        pl.min_horizontal("odds", pl.Series(fitted + LEEWAY)) - SELF_EVIDENT,
        (values - SAME_VALUES) / VALUES_STEP,
        pl.when(exact > 0.5, undisputed).then(SAME_NAME),
    )
    return _chance(candidates.select(odds).to_series().to_numpy())


def _contest(
    levels: Ids, ends: tuple[Ids, Ids], sizes: tuple[int, int], margins: tuple[float, float]
) -> tuple[Floats, Floats]:
    """By level, how many pairs are the best of their entities, and the chance that a wrong pair is not."""
    leads, free = np.ones(len(levels)), np.ones(len(LEVELS))
    for entities, size, margin in zip(ends, sizes, margins, strict=True):
        best = np.zeros(entities.max(initial=0) + 1, levels.dtype)
        np.maximum.at(best, entities, levels)
        behind, held = best[entities] - levels, _by_level(best[best > 0])
        lead = behind * STEP <= margin
        # Without a margin, the pairs of one level share the lead.
        leads *= lead if margin else lead / np.bincount(entities, lead)[entities]
        taken = _summed((margin < _ABOVE) + (_ABOVE == 0) * (margin == 0) / 2, held)
        free *= 1 - taken / (size + 1)
    return _by_level(levels, leads), 1 - free


def _ceiling(
    counts: Floats, believed: Floats, leaders: Floats, at_risk: Floats, sizes: tuple[int, int]
) -> Floats:
    """By level, the highest log odds that the right pairs to be expected in it allow."""
    lossless = _lossless(counts, leaders, at_risk)
    around, right = _summed(_AROUND, counts) + 1e-9, np.minimum(believed, leaders)
    for _ in range(PASSES):
        # Beyond a gap, pairs are of another kind than the right ones, even if none of them loses.
        near, far = (_summed(kernel, right) for kernel in (_IN_GAP, _PAST_GAP))
        shown = lossless * np.minimum((near + 1) / (far + 1) / GAP_SHARE, 1)
        expected = _summed(_AROUND, counts * shown + (1 - shown) * believed)
        allowed = FEW + FIRST_PAIRS * np.exp(-(near + far) / FADING)
        share = (expected + _summed(_JUST_ABOVE, right) + allowed) / around
        right = np.minimum(counts * share, leaders * _chance(LEVELS))
    gain = -np.log1p(-np.minimum(right.sum(), sizes) / np.add(sizes, 1)).sum()
    return np.asarray(np.log(share / (1 - share).clip(1e-30)) + gain)


def _lossless(counts: Floats, leaders: Floats, at_risk: Floats) -> Floats:
    """By level, the share of pairs that must be right, as too few lose at that level or a lower one."""

    def share(kernel: Floats) -> Floats:
        due, lost = _summed(kernel, counts * at_risk), _summed(kernel, counts - leaders)
        luck = LUCK * np.sqrt(_summed(kernel**2, counts * at_risk * (1 - at_risk)) + 1)
        return np.asarray(HIDDEN_RIGHT * (due - lost - luck) / (due + 1e-9))

    # A lack of losses is an accident unless the better pairs have it too.
    shown = np.minimum(share(_AROUND), share(np.maximum(_AROUND, _ABOVE > 0)))
    return np.maximum.accumulate(shown).clip(0, 1)


def _level(odds: Floats) -> Ids:
    steps = np.rint((odds - np.float32(LEVELS[0])) / STEP)
    return np.asarray(steps.clip(0, len(LEVELS) - 1), np.intp)


def _by_level(levels: Ids, amounts: Floats | None = None) -> Floats:
    return np.bincount(levels, amounts, len(LEVELS)).astype(np.float64)


def _summed(kernel: Floats, amounts: Floats) -> Floats:
    return np.asarray(np.einsum("ij,j", kernel, amounts))


def _chance(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
