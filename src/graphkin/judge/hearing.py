"""Rounds of questions to a judge, whose verdicts are weighed by how reliable it proves."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.index.vectors import Ids, sides
from graphkin.judge.reliability import USELESS, Reliability
from graphkin.model.answers import FAINT, Learner, by_content, revised
from graphkin.model.competition import Floats
from graphkin.resolve.questions import worth
from graphkin.resolve.selection import best_threshold

# A budget: the questions are asked in this many rounds, each of which learns from those before.
ROUNDS = 12
# A pair may test the judge if it is this sure either way. None counts as surer than the second.
SURE_ENOUGH, SUREST = 0.9, 0.98
# Budgets: tests take at most this share of the questions and this number, and end once fewer than so many
# questions are expected to be wasted on a judge that guesses.
TEST_SHARE, MOST_TESTS, WASTED = 0.25, 24, 3
# A budget: no question is asked that should remove fewer errors than this.
LEAST_WORTH = 0.02
# Verdicts reach beyond their own pairs and rivals only if the judge is less likely than this to be guessing.
PROVEN = 0.1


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
        """Test the judge, and ask until no question is left or worth asking. `ask` gives the verdicts."""

        def left() -> int:
            return questions - int(self.asked.sum())

        def put(rows: Ids) -> None:
            self.asked[rows], self.verdicts[rows] = True, ask(self.pairs[rows])
            self._weigh()

        for rows in self._tests(questions) if len(self._next(1)) else ():
            if len(rows) and self.reliability.useless * left() > WASTED:
                self._is_test[rows] = True
                put(rows)
        while (
            left()
            and not self.dismissed
            and len(rows := self._next(min(math.ceil(questions / ROUNDS), left())))
        ):
            put(rows)

    @property
    def dismissed(self) -> bool:
        """Whether the tests speak for its guessing. Its verdicts then count for nothing."""
        return round(self.reliability.useless, 6) > USELESS

    def passed(self) -> tuple[int, int]:
        """On how many of the tests the judge agreed, and on how many it gave a verdict."""
        rows = self._is_test & ~np.isnan(self.verdicts)
        return int(((self.verdicts - 0.5) * (self._prior - 0.5) > 0)[rows].sum()), int(rows.sum())

    def _tests(self, questions: int) -> list[Ids]:
        """Each is one of the surer matches, and one of the most alike pairs that are surely none."""
        order = by_content(self.pairs, self.pairs["odds"].to_numpy())
        right, wrong = order[self._prior[order] > SURE_ENOUGH], order[self._prior[order] <= FAINT]
        each_way = min(int(questions * TEST_SHARE), MOST_TESTS) // 2
        # Drawn from the surer half, since neighbours in this order tend to be of one kind.
        right, wrong = np.random.default_rng(0).permutation(right[len(right) // 2 :]), wrong[::-1]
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
        # Only the tests tell: on the other pairs, it may well be the model that is wrong.
        tested = heard & self._is_test
        self.reliability = Reliability.of(self.verdicts[tested], self._prior[tested].clip(1 - SUREST, SUREST))
        evidence[heard] = self.reliability.weights(self.verdicts[heard]) * (not self.dismissed)
        self._lesson = self._learner.learn(evidence * (self.reliability.useless < PROVEN))
        shifts = self._lesson.corrections() + evidence
        self.chances = revised(sides(self.pairs), self._prior, shifts, self._several)
