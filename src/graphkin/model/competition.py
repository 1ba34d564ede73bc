"""Candidates compete for their entities, which may take one partner or several."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphkin.index.vectors import Ids

Floats = NDArray[np.floating]

# The log odds of a known pair. Beyond this, sums of odds would lose their smaller parts.
CERTAIN = 30.0
# A budget: rounds of belief propagation.
ROUNDS = 8


class Competition:
    """Belief propagation over the matchings of a set of candidates. It resumes where it last stopped."""

    def __init__(self, sources: Ids, targets: Ids) -> None:
        self.ends = _renumbered(sources), _renumbered(targets)
        # In large tables most candidates have no rival, and need no rounds.
        self._rivals = np.flatnonzero(_shared(self.ends[0]) | _shared(self.ends[1]))
        self._rival_ends = [_renumbered(side[self._rivals]) for side in self.ends]
        self._target_is_free: Floats = np.ones(len(self._rivals))

    def messages(self, log_odds: Floats, spare: Sequence[float], rounds: int = ROUNDS) -> list[Floats]:
        """For each candidate, the chance that its source is free for it, and that its target is.

        `spare` is the share of the sources, and of the targets, that take a partner beside any others.
        """
        odds, (sources, targets) = _odds(log_odds[self._rivals]), self._rival_ends
        for _ in range(rounds):
            source_is_free = _free(sources, spare[0], odds * self._target_is_free)
            self._target_is_free = _free(targets, spare[1], odds * source_is_free)
        messages = np.ones((2, len(log_odds)))
        messages[:, self._rivals] = source_is_free, self._target_is_free
        return list(messages)

    def probabilities(self, log_odds: Floats, spare: Sequence[float], rounds: int = ROUNDS) -> Floats:
        """The chance that each candidate is right, given the others."""
        odds = _odds(log_odds) * np.multiply(*self.messages(log_odds, spare, rounds))
        return np.asarray(odds / (1 + odds))

    def surplus(self, log_odds: Floats) -> list[float]:
        """How many further partners a source has for its first, and how many a target has.

        Each entity of the other side chooses among its own candidates, whatever others choose. A near miss is
        seldom chosen, since it has a better partner, but a duplicate has none.
        """
        odds, surplus = _odds(log_odds), []
        for own, other in (self.ends, self.ends[::-1]):
            chosen = np.bincount(own, odds / (1 + np.bincount(other, odds))[other])
            surplus.append(float((chosen - 1).clip(0).sum() / (chosen.clip(max=1).sum() + 1)))
        return surplus


def spare_share(surplus: Sequence[float]) -> list[float]:
    """The chance of one more partner, if their number is geometric."""
    return [further / (1 + further) for further in surplus]


def _odds(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(log_odds.astype(np.float64).clip(-CERTAIN, CERTAIN)))


def _renumbered(entities: Ids) -> Ids:
    """Without gaps, so that a sum for each entity costs no more than there are candidates."""
    return np.asarray((np.cumsum(np.bincount(entities) > 0) - 1)[entities])


def _shared(entities: Ids) -> NDArray[np.bool_]:
    return np.asarray(np.bincount(entities)[entities] > 1)


def _free(entities: Ids, spare: float, claims: Floats) -> Floats:
    """The chance that the other claims leave each candidate's entity to it."""
    others = np.bincount(entities, claims).astype(np.float64, copy=False)[entities]
    others -= claims
    np.maximum(others, 0, out=others)
    others += 1
    return np.asarray(spare + (1 - spare) / others)
