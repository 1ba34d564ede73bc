"""Answers on a few pairs correct the confidence of all pairs of their kind, and of their rivals.

An answer is `evidence`: what it adds to the log odds of its own pair. The correction for each kind is a
Gaussian process over the log odds, fitted to the answers by Laplace's method.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.index import Task
from graphkin.index.vectors import Ids
from graphkin.model.competition import Floats
from graphkin.model.kinds import Kinds
from graphkin.model.scorer import chance

# Confidences are written with three decimals, so none counts as surer than this.
SURE = 0.999
# A budget: pairs with a lower confidence neither teach nor are corrected.
FAINT = 0.01
# Budgets: the answers that one fit takes, its steps, and the covariances that are held at once.
MOST_ANSWERS, MOST_STEPS, BLOCK = 300, 20, 2**21
# The model fits some inputs far better than others. The answers choose one of these factors on the variances
# of `Kinds`, each with its prior chance.
SCALES = {0.25: 0.25, 1.0: 0.5, 4.0: 0.25}
# Even if a pair is wrong, a rival is right in its place at most this often.
SUREST_RIVAL = 0.9


def log_odds(chances: Floats) -> Floats:
    clipped = np.clip(chances, 1 - SURE, SURE, dtype=np.float64)
    return np.asarray(np.log(clipped / (1 - clipped)))


def shifted(chances: Floats, shifts: Floats) -> Floats:
    """The chances with their log odds shifted. Those beyond `SURE` keep their order."""
    odds = log_odds(chances)
    return np.asarray((chances + (chance(odds + shifts) - chance(odds))).clip(0, 1))


def by_content(pairs: pl.DataFrame, key: Floats) -> Ids:
    """The rows by rising `key`. Labels break ties, since ids and the order of rows mean nothing."""
    keys = pairs.select("source_label", "target_label", key=key.round(4))
    order = pl.arg_sort_by("key", "source_label", "target_label", maintain_order=True)
    return keys.select(order).to_series().to_numpy()


@dataclass(frozen=True, eq=False)
class Lesson:
    """What some answers teach. `places` has each pair's row among the `kinds`, or -1."""

    kinds: Kinds
    places: Ids
    answered: Ids
    scale: float
    coefficients: Floats
    precision: Floats

    def corrections(self) -> Floats:
        """What to add to the log odds of each pair."""
        corrections, rows = np.zeros(len(self.places)), np.flatnonzero(self.places >= 0)
        for block in np.array_split(rows, len(rows) * len(self.answered) // BLOCK + 1):
            corrections[block] = self.kinds.covariance(self.places[block], self.answered) @ self.coefficients
        return self.scale * corrections

    def among(self, rows: Ids, size: int) -> Self:
        """For a longer list of pairs, in which these are the `rows`."""
        places = np.full(size, -1)
        places[rows] = self.places
        return replace(self, places=places)

    def covariance(self, these: Ids, those: Ids) -> Floats:
        """What is still unknown of the corrections to two lists of pairs, which must have a place."""
        these, those, prior = self.places[these], self.places[those], self.kinds.covariance
        explained = prior(these, self.answered) @ self.precision @ prior(self.answered, those)
        return self.scale * (prior(these, those) - self.scale * explained)


class Learner:
    """Learns about the pairs, as `Kinds` takes them, whose `confidence` without answers is not faint."""

    def __init__(self, pairs: pl.DataFrame) -> None:
        chances = pairs["confidence"].fill_null(0).to_numpy()
        order = by_content(pairs, np.abs(log_odds(chances)))
        self._rows = order[chances[order] > FAINT]
        self._kinds, self._prior = Kinds(pairs[self._rows]), log_odds(chances[self._rows])
        self._places = np.full(len(pairs), -1)
        self._places[self._rows] = np.arange(len(self._rows))

    def learn(self, evidence: Floats) -> Lesson:
        """`evidence` is 0 for each pair without an answer."""
        answered = np.flatnonzero(evidence[self._rows])
        answered = answered[np.linspace(0, len(answered) - 1, min(len(answered), MOST_ANSWERS)).astype(int)]
        evidence, prior = evidence[self._rows[answered]], self._prior[answered]
        covariance, lessons = self._kinds.covariance(answered, answered), []
        for scale, share in SCALES.items():
            coefficients, precision, fit = _laplace(prior, evidence, scale * covariance)
            lesson = Lesson(self._kinds, self._places, answered, scale, coefficients, precision)
            lessons.append((fit + np.log(share), lesson))
        return max(lessons, key=lambda each: each[0])[1]


def _laplace(prior: Floats, evidence: Floats, covariance: Floats) -> tuple[Floats, Floats, float]:
    """The coefficients and precision of the posterior, and the log marginal likelihood."""
    corrections, skill = np.zeros(len(prior)), np.tanh(np.abs(evidence) / 2)
    for _ in range(MOST_STEPS):
        before, after = chance(prior + corrections), chance(prior + corrections + evidence)
        # Fisher scoring, in which an unreliable answer informs less. After a surprise it would overshoot.
        yes = (0.5 + skill * (before - 0.5)).clip(1 - SURE, SURE)
        information = (skill * before * (1 - before)) ** 2 / (yes * (1 - yes))
        root = np.sqrt(np.maximum(information, np.abs(after - before) / 4))
        roots = np.outer(root, root)
        system = np.eye(len(prior)) + roots * covariance
        precision, pull = roots * np.linalg.inv(system), root**2 * corrections + after - before
        coefficients = pull - precision @ (covariance @ pull)
        corrections, last = covariance @ coefficients, corrections
        if np.allclose(corrections, last, atol=0.01):
            break
    odds = prior + corrections
    likelihood = (np.logaddexp(0, odds + evidence) - np.logaddexp(0, odds)).sum()
    return (
        coefficients,
        precision,
        likelihood - (coefficients @ corrections + np.linalg.slogdet(system)[1]) / 2,
    )


def revised(ends: Sequence[Ids], chances: Floats, shifts: Floats, several: Sequence[float]) -> Floats:
    """The chances of pairs once the log odds of each, and of its rivals, are shifted.

    `several` is the share of the sources, and of the targets, that may have a further partner.

    >>> rivals = np.array([1, 1]), np.array([1, 2])
    >>> revised(rivals, np.array([0.4, 0.4]), np.array([-9.0, 0.0]), [0, 0]).round(2).tolist()
    [0.0, 0.67]
    """
    own, total = chances.clip(1 - SURE, SURE), shifts.copy()
    for entities, share in zip(ends, several, strict=True):
        rivals, gains = (
            np.bincount(entities, each)[entities] - each for each in (own, own * np.expm1(shifts))
        )
        gain, rival = (gains / rivals.clip(1 - SURE)).clip(-1), rivals.clip(max=SURE)
        # The chance of a rival if the pair is right, and if it is wrong. Two likely pairs may both be right.
        if_right = rival * np.clip(2 * (own + rival - 1), share, 1)
        if_wrong = (rival - own * if_right) / (1 - own)
        right, wrong = (np.log1p(gain * each.clip(max=SUREST_RIVAL)) for each in (if_right, if_wrong))
        total += right - wrong
    return shifted(chances, total)


def further_partners(task: Task, matches: pl.DataFrame) -> list[float]:
    """For each side, the share of these pairs whose entity has another. Duplicates never compete."""
    if task.within_one:
        return [1.0, 1.0]
    return [1 - matches[side].n_unique() / len(matches) if len(matches) else 0.0 for side in PAIR]
