"""Calibrates the candidates within one graph by transitivity: a duplicate's duplicate is a duplicate.

The scorer knows entities with about one partner. In groups, the same evidence is right more often. How much
more shows in pairs whose entities have other likely partners: those of a right pair are the same.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkin.index.pairs import crossed
from graphkin.index.runs import Spans, located
from graphkin.index.vectors import Ids, Keys, Mask, Scores, sides
from graphkin.model.answers import log_odds
from graphkin.model.competition import Floats
from graphkin.model.scorer import chance

# Budgets: the pairs that are learnt from, the rounds of self-training, and Newton's steps in each.
SAMPLE, ROUNDS, STEPS = 20_000, 6, 8
# The prior of the coefficients, which is that the scorer's log odds hold as they are, and its precision.
EXPECTED, PRIOR = (0.0, 1.0, 0.0, 0.0), 10.0


def fit_groups(candidates: pl.DataFrame, hashes: Keys, entities: int) -> list[float]:
    """The coefficients for `in_groups`, by logistic regression.

    The `hashes` of the entities' content choose a sample.
    """
    (these, those), features = sides(candidates), _features(candidates)
    lots = (hashes[these] + hashes[those]) % np.uint64(len(candidates) // SAMPLE + 1)
    sample, weights = np.flatnonzero(lots == 0), np.array(EXPECTED)
    for _ in range(ROUNDS):
        likely = (features[-1] > 0) | (weights.astype(np.float32) @ features > 0)
        judged, closed = _closed((these, those), likely, sample)
        weights = _regression(features[:, sample[judged]].astype(float), closed[judged])
        # Or each round would join groups that the last made alike. The prior grows only as the groups do.
        weights[0] = min(weights[0], np.log1p(2 * likely.sum() / max(entities, 1)))
        weights[1] += max(1 - weights[1:].sum(), 0)  # However odd the sample, a pair's evidence counts.
    return [float(each) for each in weights.round(3)]


def in_groups(candidates: pl.DataFrame, weights: Sequence[float]) -> Scores:
    """The chance that each candidate is right, from its `odds`, its `attributes` and its `confidence`."""
    return chance(np.array(weights, np.float32) @ _features(candidates))


def _features(candidates: pl.DataFrame) -> Scores:
    """One, and the log odds by the signals, by the columns and among rivals, long tails drawn in."""
    odds = candidates["odds"] / 3
    columns = candidates["attributes"].fill_null(odds) if "attributes" in candidates else odds
    contested = log_odds(candidates["confidence"].to_numpy()) / 3
    drawn_in = 3 * np.arcsinh([odds.to_numpy(), columns.to_numpy(), contested], dtype=np.float32)
    return np.vstack([np.ones(len(odds), np.float32), drawn_in])


def _closed(ends: tuple[Ids, Ids], likely: Mask, sample: Ids) -> tuple[Mask, Mask]:
    """Whether an end of each sampled pair has other partners; and whether the end with fewer shares most."""
    ours, theirs = (side[likely].astype(np.uint64) for side in ends)
    links = np.sort(np.r_[ours << 32 | theirs, theirs << 32 | ours])
    spans, (these, those) = Spans((links >> 32).astype(np.uint32)), (side[sample] for side in ends)
    turned = spans.of(these)[1] > spans.of(those)[1]
    fewer, more = np.where(turned, (those, these), (these, those))
    rows, places, _ = crossed(spans.of(fewer), (np.zeros(len(fewer), int), np.ones(len(fewer), int)))
    shared = located(more[rows].astype(np.uint64) << 32 | links[places] & 0xFFFFFFFF, links)[0]
    least, most = (spans.of(side)[1] - likely[sample] for side in (fewer, more))
    return most > 0, 2 * np.bincount(rows, shared, len(sample)) > least


def _regression(features: Floats, labels: Mask) -> Floats:
    """Log odds that would count against a pair are left out, and the others are fitted again."""
    weights, used = np.zeros(len(features)), np.arange(len(features))
    while True:
        some, expected, fitted = features[used], np.array(EXPECTED)[used], np.zeros(len(used))
        for _ in range(STEPS):
            chances = chance((fitted @ some).astype(np.float32))
            curvature = (some * chances * (1 - chances)) @ some.T + PRIOR * np.eye(len(used))
            fitted += np.linalg.solve(curvature, some @ (labels - chances) + PRIOR * (expected - fitted))
        if (fitted[1:] >= 0).all():
            weights[used] = fitted
            return weights
        used = np.delete(used, fitted[1:].argmin() + 1)
