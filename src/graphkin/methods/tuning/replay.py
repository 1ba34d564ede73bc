"""Decides the candidates of finished runs again under other weights, without measuring anything."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.index.vectors import Ids
from graphkin.methods.sagan import Point
from graphkin.methods.tuning.answers import Answers, as_scores
from graphkin.model.calibration import confidences, verdict_signs
from graphkin.model.competition import Competition, Floats, Tolerance
from graphkin.model.odds import TERMS, shares
from graphkin.resolve.selection import DECIMALS, best_threshold
from graphkin.results.evaluation import Scores
from graphkin.results.run import Run

# Confidences crowd near 1, so the threshold is searched in log odds: these are 0.02 and 0.9997.
THRESHOLD_ODDS = (-4, 8)


@dataclass(frozen=True)
class _Group:
    """The candidates of all pools that share a tolerance, which can then compete in one go."""

    tolerance: Tolerance
    ends: tuple[Ids, Ids]
    odds: Floats
    shares: Floats
    verdicts: Floats
    marks: Floats

    def counts(self, factors: Floats, threshold: float) -> Floats:
        """The numbers of correct and of judged pairs among those that would be kept."""
        odds = self.odds + np.einsum("ij,j", self.shares, factors - 1)
        confidence = confidences(Competition(*self.ends, self.tolerance), odds, self.verdicts).round(DECIMALS)
        rows = np.flatnonzero(confidence >= threshold)
        # One round of greedy selection: after the competition, few rivals are left above any threshold.
        leads = np.ones(len(rows), bool)
        for side, tolerance in zip(self.ends, (self.tolerance.source, self.tolerance.target), strict=True):
            if not tolerance:
                leads &= sole_best(side[rows], confidence[rows])
        return np.asarray(self.marks[:, rows[leads]].sum(axis=1))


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
        pools, cuts = defaultdict(list), []
        for number, (run, known) in enumerate(zip(runs, answers, strict=True)):
            weighed = run.correspondences(run.candidates, "lost")
            self._fixed += known.counts(Alignment(run.alignment().frame.join(weighed, on=PAIR, how="anti")))
            right, judged = _marks(weighed, known, run.task.kinds)
            marked = run.candidates.with_columns(right=right, judged=judged, run=pl.lit(number))
            marked = marked.filter(weighed["relation"] == "=") if "relation" in weighed else marked
            for (pool,), members in marked.partition_by("pool", as_dict=True).items():
                calibration = run.calibrations[str(pool)]
                added = shares(members, calibration.weights)
                members = members.select("run", *PAIR, "odds", "known", "right", "judged", "confidence")
                pools[calibration.tolerance].append(members.hstack(added))
                cuts.append(best_threshold(members["confidence"]))
        frames = {tolerance: pl.concat(each, how="diagonal") for tolerance, each in pools.items()}
        self.size = sum(map(len, frames.values()))
        self.signals = [
            name for name in TERMS if any(name in f and (f[name] != 0).any() for f in frames.values())
        ]
        self._groups = [self._group(*item) for item in frames.items()]
        cut = np.mean(cuts or [0.5])
        place = np.interp(np.log(cut / (1 - cut)), THRESHOLD_ODDS, (0, 1))
        self.start: Point = np.append(np.full(len(self.signals), 0.5), place)
        """The default weights, and about the default threshold."""

    def __call__(self, point: Point) -> Scores:
        factors, threshold = self.factors(point), self.threshold(point)
        counts = sum((group.counts(factors, threshold) for group in self._groups), np.zeros(2))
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

    def _group(self, tolerance: Tolerance, frame: pl.DataFrame) -> _Group:
        sources, targets = (
            frame.select(pl.struct("run", side).rank("dense")).to_series().to_numpy() for side in PAIR
        )
        added = [frame[name].fill_null(0) if name in frame else np.zeros(len(frame)) for name in self.signals]
        return _Group(
            tolerance,
            (sources, targets),
            frame["odds"].to_numpy(),
            np.array(added, np.float64).reshape(len(self.signals), len(frame)).T,
            verdict_signs(frame),
            frame.select("right", "judged").to_numpy().T,
        )
