"""The pairs that tuning learns from, and those that it holds out."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.model.competition import Floats
from graphkin.results.evaluation import Scores, evaluate
from graphkin.results.run import Run

HELD_OUT = 0.3
# With fewer sources than this, three or less would be held out, and their score would be chance.
FEWEST_SOURCES = 12
# A pair this confident counts as right where there is no reference, and one this doubtful as wrong.
SURE = 0.9


@dataclass(frozen=True, eq=False)
class Answers:
    """A reference, in which the confidence of an equivalence is how much of a right pair it counts for."""

    frame: pl.DataFrame
    partial: bool
    sources: pl.Expr = dataclasses.field(default_factory=lambda: pl.lit(True))
    """Whose pairs are judged."""

    @classmethod
    def of(cls, reference: Alignment, found: Alignment, partial: bool | None) -> Self:
        """Unless told, a reference is partial if it is silent on most of the pairs that were `found`."""
        if partial is None:
            judged, all_ = (evaluate(found, reference, partial=rule).judged for rule in (True, False))
            partial = judged < all_ / 2
        return cls(reference.frame.with_columns(confidence=1.0), partial)

    @classmethod
    def estimated(cls, run: Run) -> Self:
        """The run's surest pairs. The doubtful ones count as far as it believes them."""
        likely = run.correspondences(run.candidates.filter(pl.col("confidence") > 1 - SURE))
        pairs = pl.concat([Alignment.of(likely).frame, run.alignment().frame], how="diagonal")
        confidence = pl.col("confidence")
        pairs = pairs.filter(pl.col("kind").is_in(run.task.kinds), relation="=")
        return cls(pairs.with_columns(confidence.clip(confidence.ge(SURE).cast(pl.Float64))), partial=False)

    def only(self, sources: pl.Expr) -> Self:
        """What is known of these sources alone."""
        return dataclasses.replace(self, frame=self.frame.filter(sources), sources=sources)

    @property
    def equivalences(self) -> pl.DataFrame:
        return self.frame.filter(relation="=").group_by(PAIR).agg(right=pl.col("confidence").max())

    def marks(self, pairs: pl.DataFrame) -> Floats:
        """For each pair of IRIs, how right it is, and whether it is judged at all."""
        pairs = pairs.select(PAIR)
        judged = Alignment.of(pairs.filter(self.sources))
        errors = evaluate(judged, Alignment(self.frame), partial=self.partial).errors
        wrong = errors.filter(error="wrong").select(*PAIR, right=0.0)
        right = pairs.join(pl.concat([self.equivalences, wrong]), on=PAIR, how="left", maintain_order="left")
        return np.stack([right["right"].fill_null(0), right["right"].is_not_null()]).astype(np.float64)

    def counts(self, found: Alignment) -> Floats:
        """The numbers of correct, judged and expected pairs."""
        marks = self.marks(found.frame.filter(relation="="))
        return np.append(marks.sum(axis=1), self.equivalences["right"].to_numpy().sum())


def as_scores(counts: Floats) -> Scores:
    """Whole numbers, so that no search chases a fraction of an estimated pair."""
    return Scores(*map(round, counts.tolist()))


def held_out(answers: Sequence[Answers], known: pl.Series, seed: int) -> pl.Expr:
    """Whether a source is held out, by a hash of its id. One that several tasks share is so in all or none.

    A `known` source never is, since any settings get it right.
    """
    lot, free = pl.col("source").hash(seed), ~pl.col("source").is_in(known.implode())
    sources = pl.concat(each.equivalences.select("source") for each in answers).unique().filter(free)
    if len(sources) < FEWEST_SOURCES:
        return pl.lit(False)
    cut = sources.select(lot.sort()).item(round(HELD_OUT * len(sources)), 0)
    return ((lot < pl.lit(cut, pl.UInt64)) & free).fill_null(False)
