"""How far a judge can be trusted, from its verdicts on pairs whose chances are known beforehand.

This is the annotator model of Dawid and Skene (1979), with a posterior over a grid in place of their EM.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from graphkin.model.competition import Floats

# The rates at which a judge may be right, on matches and on other pairs. Doubtful pairs are harder than those
# that test it, so it is never taken to be flawless.
RATES = np.linspace(0.025, 0.975, 39)
# The prior chance that its verdicts have nothing to do with the truth.
USELESS = 0.5

_SENSITIVITY, _SPECIFICITY = (each.ravel() for each in np.meshgrid(RATES, RATES))
# Youden's index: 0 for a judge that guesses, 1 for a flawless one.
_SKILL = (_SENSITIVITY + _SPECIFICITY - 1).round(6)
# A judge that does better than chance mostly does far better: by this prior, it is right 85% of the time.
_GUESSING, _ABLE = _SKILL == 0, _SKILL.clip(0) ** 4
_PRIOR = USELESS * _GUESSING / _GUESSING.sum() + (1 - USELESS) * _ABLE / _ABLE.sum()


@dataclass(frozen=True)
class Reliability:
    sensitivity: float
    """How often it says "same" of a match."""
    specificity: float
    """How often it says "different" of another pair."""
    useless: float
    """The chance that it only guesses."""

    @classmethod
    def of(cls, verdicts: Floats, chances: Floats) -> Self:
        """`verdicts` are the judge's probabilities, and `chances` those of the same pairs without it.

        >>> truth = np.array([1.0, 0.0] * 10)
        >>> Reliability.of(truth, truth).useless < 0.01, Reliability.of(np.ones(20), truth).useless > 0.6
        (True, True)
        """
        if_same, if_not = _likelihoods(verdicts[:, None], _SENSITIVITY, _SPECIFICITY)
        fit = np.log(chances[:, None] * if_same + (1 - chances[:, None]) * if_not).sum(axis=0)
        posterior = _PRIOR * np.exp(fit - fit[_PRIOR > 0].max(), where=_PRIOR > 0, out=np.zeros(len(fit)))
        posterior /= posterior.sum()
        rates = (float(posterior @ each) for each in (_SENSITIVITY, _SPECIFICITY, _GUESSING))
        return cls(*rates)

    def weights(self, verdicts: Floats) -> Floats:
        """What each verdict adds to the log odds of its pair."""
        if_same, if_not = _likelihoods(verdicts, self.sensitivity, self.specificity)
        return np.asarray(np.log(if_same / if_not))


def _likelihoods(verdicts: Floats, sensitivity: Floats | float, specificity: Floats | float) -> list[Floats]:
    """Of the verdicts, if their pairs are the same and if not. A probability is a yes and a no in parts."""
    return [verdicts * rate + (1 - verdicts) * (1 - rate) for rate in (sensitivity, 1 - specificity)]
