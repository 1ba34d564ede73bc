"""Rounds of questions to a judge, whose verdicts are weighed by how reliable it proves."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.index.vectors import Ids, sides
from graphkin.judge.reliability import Reliability
from graphkin.model.answers import Learner, by_content, revised
from graphkin.model.competition import Floats
from graphkin.resolve.questions import worth
from graphkin.resolve.selection import best_threshold

# A budget: the questions are asked in this many rounds, each of which learns from those before.
ROUNDS = 12
# A pair is sure enough to test the judge if it is wrong, or right, at most this often.
TEST_DOUBT = 0.03
# Pairs are asked because the model may be wrong on them, so none counts against the judge as surer than this.
OTHER_DOUBT = 0.1
# Budgets: tests take at most this share of the questions, and end once fewer than so many questions are
# expected to be wasted on a judge that guesses.
TEST_SHARE, WASTED = 0.25, 3
# A budget: no question is asked that should remove fewer errors than this.
LEAST_WORTH = 0.02
# A judge that is this likely to be guessing is asked no more.
DISMISSED = 0.9


class Hearing:
    """Candidates as `Kinds` takes them, and the verdicts on them so far.

    `several` is the share of the sources, and of the targets, that may have a further partner.
    """

    def __init__(self, pairs: pl.DataFrame, several: Sequence[float], threshold: float | None) -> None:
        self.pairs, self._several, self._threshold = pairs, several, threshold
        self._prior = pairs["confidence"].cast(pl.Float64).to_numpy()
        self._learner = Learner(pairs)
        self.asked, self._is_test = np.zeros((2, len(pairs)), bool)
        self.verdicts = np.full(len(pairs), np.nan)
        """The judge's probability for each pair; NaN where it gave none."""
        self._weigh()

    def hold(self, ask: Callable[[pl.DataFrame], Floats], questions: int) -> None:
        """Ask until no question is left or worth asking. `ask` gives the verdicts on some of the pairs."""
        tests, size = self._tests(int(questions * TEST_SHARE) // 2), math.ceil(questions / ROUNDS)
        while self.reliability.useless < DISMISSED and (left := questions - int(self.asked.sum())):
            if not len(rows := self._next(min(size, left))):
                break
            if tests and self.reliability.useless * left > WASTED and len(test := tests.pop(0)):
                rows = test[~self.asked[test]] if not self.asked[test].all() else rows
                self._is_test[test] = True
            self.asked[rows], self.verdicts[rows] = True, ask(self.pairs[rows])
            self._weigh()

    def passed(self) -> tuple[int, int]:
        """On how many of the tests the judge agreed, and on how many it gave a verdict."""
        rows = self._is_test & ~np.isnan(self.verdicts)
        return int(((self.verdicts - 0.5) * (self._prior - 0.5) > 0)[rows].sum()), int(rows.sum())

    def _tests(self, each_way: int) -> list[Ids]:
        """Each is a typical sure match, and one of the most alike pairs that are surely none."""
        order = by_content(self.pairs, self.pairs["odds"].to_numpy())
        right, wrong = order[self._prior[order] > 1 - TEST_DOUBT], order[self._prior[order] < TEST_DOUBT]
        right, wrong = right[len(right) // 2 :], wrong[::-1]
        return [np.r_[right[place : place + 1], wrong[place : place + 1]] for place in range(each_way)]

    def _next(self, size: int) -> Ids:
        """The best questions, one for each entity, since its answer may settle the others."""
        threshold = best_threshold(pl.Series(self.chances)) if self._threshold is None else self._threshold
        pairs = self.pairs.select(
            *PAIR, "source_label", "target_label", included=self.chances >= threshold, open=~self.asked
        )
        errors = worth(pairs, self.chances, self._lesson, self._several)
        order = by_content(pairs, -errors)
        best = pairs.select(PAIR).with_row_index("row")[order[errors[order] >= LEAST_WORTH]]
        return best.filter(pl.all_horizontal(pl.col(PAIR).is_first_distinct()))["row"].head(size).to_numpy()

    def _weigh(self) -> None:
        heard, evidence = ~np.isnan(self.verdicts), np.zeros(len(self.pairs))
        doubt = np.where(self._is_test, TEST_DOUBT / 3, OTHER_DOUBT)
        self.reliability = Reliability.of(self.verdicts[heard], self._prior.clip(doubt, 1 - doubt)[heard])
        evidence[heard] = self.reliability.weights(self.verdicts[heard])
        self._lesson = self._learner.learn(evidence)
        shifts = self._lesson.corrections() + evidence
        self.chances = revised(sides(self.pairs), self._prior, shifts, self._several)
