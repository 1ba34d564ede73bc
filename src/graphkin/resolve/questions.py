"""Which pair to ask about next: the one whose answer should remove the most errors."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.model.answers import Lesson, by_content, log_odds
from graphkin.model.competition import Floats
from graphkin.model.scorer import chance

# A budget: the effect of an answer on its kind is worked out among this many of the most doubtful pairs.
REACHED = 400


def worth(pairs: pl.DataFrame, chances: Floats, lesson: Lesson, several: Sequence[float]) -> Floats:
    """For each pair, the errors that an answer on it should remove: its own, its rivals' and its kind's.

    The pairs have labels, and are `included` or not, and `open` to a question or not.
    `chances` are their confidences as the answers so far revise them.
    """
    included, is_open = pairs["included"].to_numpy(), pairs["open"].to_numpy()
    risks = risk(chances, included) * is_open
    # Accepting a pair lets its doubtful rivals go, which then need no answer of their own.
    endangered = pairs.select(*PAIR, risk=risks * included)
    rivals = endangered.select(
        pl.sum_horizontal(
            (pl.col("risk").sum().over(side) - pl.col("risk")) * (1 - share)
            for side, share in zip(PAIR, several, strict=True)
        )
    )
    errors = (risks + chances * rivals.to_series().to_numpy()) * is_open
    rows = np.flatnonzero((lesson.places >= 0) & is_open)
    rows = rows[by_content(pairs[rows], -errors[rows])][:REACHED]
    errors[rows] += _gains_in_kind(lesson.covariance(rows, rows), chances[rows], included[rows])
    return np.asarray(errors)


def risk(chances: Floats, included: np.ndarray) -> Floats:
    """The chance of being on the wrong side."""
    return np.where(included, 1 - chances, chances)


def _gains_in_kind(covariance: Floats, chances: Floats, included: np.ndarray) -> Floats:
    """The errors among other pairs that an answer on each should remove by turning them.

    This is the knowledge gradient, with one Newton step for the effect of either answer.
    """
    # MacKay's moderated output: the less is known of a kind, the less sure are its pairs.
    chances = chance(log_odds(chances) / np.sqrt(1 + np.pi / 8 * covariance.diagonal()))
    asked = chances[:, None]
    reach = covariance / (1 + covariance.diagonal()[:, None] * asked * (1 - asked))
    np.fill_diagonal(reach, 0)

    def gained(shifts: Floats | float) -> Floats:
        return (2 * risk(chance(log_odds(chances) + shifts), included) - 1).clip(0)

    gains = asked * gained(reach * (1 - asked)) + (1 - asked) * gained(-reach * asked) - gained(0)
    return np.asarray(gains.sum(axis=1).clip(0))
