"""Decides the candidates of finished runs again under other weights, without measuring anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.index.vectors import Ids
from graphkin.methods.sagan import Point
from graphkin.methods.tuning.answers import Answers, as_scores
from graphkin.model.competition import Floats
from graphkin.model.decision import Rivals
from graphkin.model.namesakes import with_namesakes_matched
from graphkin.model.scorer import Scorer
from graphkin.model.signals import SIGNALS
from graphkin.model.standing import HOPELESS, Figures
from graphkin.resolve.selection import DECIMALS, FURTHER_PARTNER, best_threshold, single_sides
from graphkin.results.evaluation import Scores
from graphkin.results.run import Run

# Confidences crowd near 1, so the threshold is searched in log odds: these are 0.02 and 0.9997.
THRESHOLD_ODDS = (-4, 8)


@dataclass(frozen=True)
class _Pool:
    """The candidates of one pool of one run."""

    scorer: Scorer
    rivals: Rivals
    figures: Figures
    candidates: pl.DataFrame
    shares: pl.DataFrame
    marks: Floats

    def counts(self, factors: Mapping[str, float], threshold: float) -> Floats:
        """The numbers of correct and of judged pairs among those that would be kept."""
        shift = sum(self.shares[name].to_numpy() * (factor - 1) for name, factor in factors.items())
        odds = (self.candidates["odds"].to_numpy() + shift).round(3)
        confidence = self.rivals.confidences(
            self.scorer.weighted({**self.scorer.factors, **factors}), odds, self.figures
        )[0]
        confidence = with_namesakes_matched(self.candidates.with_columns(odds=odds), confidence, factors)
        confidence = confidence.round(DECIMALS)
        rows = np.flatnonzero(confidence >= threshold)
        # One round of greedy selection: after the competition, few rivals are left above any threshold.
        cardinality, kept = self.rivals.cardinality, np.ones(len(rows), bool)
        for side in single_sides(cardinality):
            kept &= sole_best(self.rivals.ends[PAIR.index(side)][rows], confidence[rows])
        kept |= (confidence[rows] > FURTHER_PARTNER) & (cardinality == "auto")
        return np.asarray(self.marks[:, rows[kept]].sum(axis=1))


def sole_best(entities: Ids, scores: Floats) -> np.ndarray:
    """Whether each score beats all others of its entity."""
    best = np.zeros(entities.max(initial=0) + 1)
    np.maximum.at(best, entities, scores)
    top = scores == best[entities]
    return np.asarray(top & (np.bincount(entities, top)[entities] == 1))


def _marks(weighed: pl.DataFrame, answers: Answers, kinds: Sequence[str]) -> Floats:
    """How much each candidate adds to the correct and to the judged pairs, if it is kept."""
    lost = pl.col("lost")
    # What a later stage dropped, such as repair, it would drop again.
    eligible = pl.col("kind").is_in(kinds) & (lost.is_null() | lost.is_in(["threshold", "rival", "tie"]))
    counted = weighed.select(eligible & answers.sources).to_series().to_numpy()
    right, judged = answers.marks(weighed) * counted
    if answers.partial:
        # A partial reference seldom lists entities without a partner, so a low threshold would look free.
        # Their new pairs are taken to be as wrong as the engine thinks, at the rate that it judges others.
        kept = weighed["lost"].is_null().to_numpy()
        coverage = judged[kept].sum() / max(counted[kept].sum(), 1)
        unlisted = counted & ~kept & (judged == 0)
        judged = judged + unlisted * coverage * (1 - weighed["confidence"].to_numpy())
    return np.stack([right, judged])


class Replay:
    """An objective over points of the unit cube: a coordinate for each of `signals`, then the threshold."""

    def __init__(self, runs: Sequence[Run], answers: Sequence[Answers], threshold: float | None = None):
        """A `threshold` that is given is kept as it is."""
        self._threshold = threshold
        self._fixed = np.zeros(3)
        self._pools: list[_Pool] = []
        cuts = []
        for run, known in zip(runs, answers, strict=True):
            weighed = run.correspondences(run.candidates, "lost")
            self._fixed += known.counts(Alignment(run.alignment().frame.join(weighed, on=PAIR, how="anti")))
            right, judged = _marks(weighed, known, run.task.kinds)
            marked = run.candidates.with_columns(right=right, judged=judged)
            marked = marked.filter(weighed["relation"] == "=") if "relation" in weighed else marked
            for (pool,), members in marked.partition_by("pool", as_dict=True).items():
                self._pools.append(_pool(run, str(pool), members))
                cuts.append(best_threshold(members["confidence"]))
        self.size = sum(len(pool.candidates) for pool in self._pools)
        self.signals = [
            name for name in SIGNALS if any((pool.shares[name] != 0).any() for pool in self._pools)
        ]
        cut = np.mean(cuts or [0.5])
        place = np.interp(np.log(cut / (1 - cut)), THRESHOLD_ODDS, (0, 1))
        self.start: Point = np.append(np.full(len(self.signals), 0.5), place)
        """The default weights, and about the default threshold."""

    def __call__(self, point: Point) -> Scores:
        factors, threshold = self.weights(point), self.threshold(point)
        counts = sum((pool.counts(factors, threshold) for pool in self._pools), np.zeros(2))
        return as_scores(self._fixed + np.append(counts, 0))

    def factors(self, point: Point) -> Floats:
        """From 0 to 4, with 1 in the middle; rounded as the settings file has them."""
        return ((2 * point[:-1]) ** 2).round(2)

    def weights(self, point: Point) -> dict[str, float]:
        """The factors that differ from 1, by signal."""
        factors = zip(self.signals, self.factors(point).tolist(), strict=True)
        return {name: factor for name, factor in factors if factor != 1}

    def threshold(self, point: Point) -> float:
        odds = np.interp(point[-1], (0, 1), THRESHOLD_ODDS)
        return round(float(1 / (1 + np.exp(-odds))), DECIMALS) if self._threshold is None else self._threshold


def _pool(run: Run, pool: str, members: pl.DataFrame) -> _Pool:
    assert run.fit
    task, scorer = run.task, run.fit.scorer
    # A pair that is far out of the running stays so, and would only cost time.
    members = members.filter((pl.col("odds") > HOPELESS) | pl.col("known").is_not_null())
    rivals = Rivals.of(members, pool, task.sizes(pool), task.curated, task.settings.cardinality)
    marks = members.select("right", "judged").to_numpy().T
    return _Pool(scorer, rivals, run.fit.pools[pool], members, scorer.shares(members, pool), marks)
