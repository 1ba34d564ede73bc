"""A simulated reviewer, who answers from the reference."""

from pathlib import Path

import polars as pl

from benchmarks.harness import Case
from graphkin.alignment import Alignment
from graphkin.index import Task
from graphkin.results.evaluation import Scores
from graphkin.web.review.changes import Change, Decision
from graphkin.web.review.decisions import DecisionFile
from graphkin.web.review.session import Review

Pair = tuple[str, str]


def errors(scores: Scores) -> int:
    """Wrong pairs and missed ones."""
    return scores.judged + scores.expected - 2 * scores.correct


class Reviewer:
    """One decision is one answer on one pair. A pair that the reference cannot judge is passed over."""

    def __init__(self, case: Case, task: Task, alignment: Alignment, decisions: Path) -> None:
        self._case, self._errors = case, errors(case.score(alignment))
        self._signs = {(source, target): sign for source, target, sign in case.expected().frame[:, :3].rows()}
        self._stale = False
        self.review = Review(task, alignment, DecisionFile(decisions), case.name)

    def can_judge(self, pair: Pair) -> bool:
        alone = Alignment.of({"source": [pair[0]], "target": [pair[1]]})
        return self._signs.get(pair) != "?" and len(self._case.judged(alone)) > 0

    def most_doubtful(self) -> tuple[float, Pair | None]:
        """The top of the page's list, and its doubt."""
        undecided = self.review.snapshot().pairs.filter(pl.col("verdict").is_null())
        rows = undecided.sort("doubt", descending=True, maintain_order=True).select(
            "doubt", "source", "target"
        )
        return next(((row[0], row[1:]) for row in rows.iter_rows() if self.can_judge(row[1:])), (-1.0, None))

    def decide(self, pair: Pair) -> None:
        self.review.decide([Change(*pair, None, Decision(self._signs.get(pair, "!=")), several=True)])
        self._stale = True

    def errors(self) -> int:
        """After matching again with the decisions so far."""
        if self._stale:
            self.review.rematch()
            self._errors, self._stale = errors(self._case.score(self.review.alignment())), False
        return self._errors
