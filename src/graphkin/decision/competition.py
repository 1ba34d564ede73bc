"""Candidates compete for their entities: odds become probabilities under a cardinality."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphkin.index.vectors import Ids

Floats = NDArray[np.floating]

# The log odds of a known pair. Beyond this, sums of odds would lose their smaller parts.
CERTAIN = 30.0


@dataclass(frozen=True)
class Tolerance:
    """By how many log odds a rival must be better before it counts, among the pairs of a source or a target.

    Zero allows one partner. More allows duplicates, while a clearly better partner still wins.
    """

    source: float = 0.0
    target: float = 0.0
    spare: tuple[float, float] = (0.0, 0.0)
    """For a source and for a target, the share of its odds that a pair keeps however good its rivals are."""


class Competition:
    """Belief propagation over the matchings of a set of candidates. It resumes where it last stopped."""

    def __init__(self, sources: Ids, targets: Ids, tolerance: Tolerance) -> None:
        self._sources, self._targets = sources.astype(np.intp), targets.astype(np.intp)
        self._strictness = np.exp(-tolerance.source), np.exp(-tolerance.target)
        self.spare = tolerance.spare
        self._target_is_free: Floats = np.ones(len(sources))

    def probabilities(self, log_odds: Floats, rounds: int) -> Floats:
        """The chance that each candidate is right, given the others."""
        odds = np.exp(np.clip(log_odds, -CERTAIN, CERTAIN, dtype=np.float64))
        for _ in range(rounds):
            source_is_free = _free(
                self._sources, odds * self._target_is_free, self._strictness[0], self.spare[0]
            )
            self._target_is_free = _free(
                self._targets, odds * source_is_free, self._strictness[1], self.spare[1]
            )
        by_source = (
            odds
            * self._target_is_free
            * _free(self._sources, odds * self._target_is_free, self._strictness[0], self.spare[0])
        )
        by_target = odds * self._target_is_free * source_is_free
        least = np.minimum(by_source, by_target)
        return np.asarray(least / (1 + least))

    def partnered(self, probabilities: Floats) -> tuple[float, float]:
        """The expected numbers of sources and of targets that have a partner."""
        sources, targets = (
            np.bincount(side, probabilities).clip(max=1).sum() for side in (self._sources, self._targets)
        )
        return float(sources), float(targets)


def _free(entities: Ids, claims: Floats, strictness: float, spare: float) -> Floats:
    """The chance that the other claims leave each candidate's entity to it."""
    others = np.bincount(entities, claims).astype(np.float64, copy=False)[entities]
    others -= claims
    np.maximum(others, 0, out=others)
    others *= strictness
    others += 1
    free = np.reciprocal(others, out=others)
    return np.maximum(free, spare, out=free) if spare else free
