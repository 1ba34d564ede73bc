"""Candidates compete for their entities: odds become probabilities under a cardinality."""

from dataclasses import dataclass
from functools import partial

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
        # In large tables most candidates have no rival, and need no rounds.
        self._lone = ~(_shared(sources) | _shared(targets))
        self._rivals = np.flatnonzero(~self._lone) if self._lone.any() else slice(None)
        self._sources, self._targets = (_renumbered(side[self._rivals]) for side in (sources, targets))
        self._strictness = np.exp(-tolerance.source), np.exp(-tolerance.target)
        self.spare = tolerance.spare
        self._target_is_free: Floats = np.ones(len(self._sources))

    def probabilities(self, log_odds: Floats, rounds: int) -> Floats:
        """The chance that each candidate is right, given the others."""
        all_odds = np.exp(np.clip(log_odds, -CERTAIN, CERTAIN, dtype=np.float64))
        odds = all_odds[self._rivals]
        of_sources = partial(_free, self._sources, self._strictness[0], self.spare[0])
        for _ in range(rounds):
            source_is_free = of_sources(odds * self._target_is_free)
            self._target_is_free = _free(
                self._targets, self._strictness[1], self.spare[1], odds * source_is_free
            )
        claims = odds * self._target_is_free
        all_odds[self._rivals] = claims * np.minimum(of_sources(claims), source_is_free)
        return np.asarray(all_odds / (1 + all_odds))

    def partnered(self, probabilities: Floats) -> tuple[float, float]:
        """The expected numbers of sources and of targets that have a partner."""
        lone, rivals = np.einsum("i,i", probabilities, self._lone), probabilities[self._rivals]
        sources, targets = (
            np.bincount(side, rivals).clip(max=1).sum() for side in (self._sources, self._targets)
        )
        return float(lone + sources), float(lone + targets)


def _renumbered(entities: Ids) -> Ids:
    """Without gaps, so that a sum for each entity costs no more than there are candidates."""
    return np.asarray((np.cumsum(np.bincount(entities) > 0) - 1)[entities])


def _shared(entities: Ids) -> NDArray[np.bool_]:
    return np.asarray(np.bincount(entities)[entities] > 1)


def _free(entities: Ids, strictness: float, spare: float, claims: Floats) -> Floats:
    """The chance that the other claims leave each candidate's entity to it."""
    others = np.bincount(entities, claims).astype(np.float64, copy=False)[entities]
    others -= claims
    np.maximum(others, 0, out=others)
    others *= strictness
    others += 1
    free = np.reciprocal(others, out=others)
    return np.maximum(free, spare, out=free) if spare else free
