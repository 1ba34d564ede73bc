"""Fits the weights of the signals to one pair of inputs, without labels.

A wrong pair is as likely as any other to lose its entities to better pairs; a right one never does. So
the competition tells which kinds of evidence go with being right. Expectation maximisation alternates
between it and a logistic regression on its outcome, held near the default weights by a prior.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkin.decision.cardinality import infer_tolerance, without_duplicates
from graphkin.decision.competition import CERTAIN, Competition, Floats, Tolerance
from graphkin.decision.odds import default_weights, log_odds, terms
from graphkin.settings import Settings

STEPS = 10
P = dict(tol=10, nm={"sparseness": 0.0}, late=True)
# The prior lets a weight stray by about this share of its default, and the bias by one.
STRAY = 0.25
# The gain from a full overlap, in log odds, stops here: some entity always lacks a partner.
MOST_GAIN = 8.0
# Right pairs have a longer tail of weak evidence than a linear model gives them, the more so the larger
# the overlap. Allowing for it inside the fit would feed on itself, so it is added once, afterwards.
TAIL, TAIL_PER_GAIN = 1.0, 1.0
# A model fitted to its own decisions is too sure of them by about this factor.
HUMILITY = 0.7


@dataclass(frozen=True)
class Calibration:
    """What was learnt about one pool of entities."""

    weights: Mapping[str, float]
    gain: float = 0.0
    """Log odds for two entities that are both still free, which grow as fewer are."""
    tolerance: Tolerance = Tolerance()  # noqa: RUF009

    @property
    def offset(self) -> float:
        """What is added to the weighted signals of every candidate."""
        return self.gain + TAIL + TAIL_PER_GAIN * min(self.gain, MOST_GAIN / 2)


def fit(
    candidates: pl.DataFrame, sizes: tuple[int, int], settings: Settings, start: Calibration | None = None
) -> Calibration:
    """Learn from the candidates of one pool, which holds `sizes` sources and targets."""
    defaults = default_weights(settings.weights)
    candidates = candidates.with_columns(odds=log_odds(candidates, defaults))
    tolerance = infer_tolerance(candidates, settings.cardinality)
    if min(tolerance.source, tolerance.target) > 1.5:
        return Calibration(defaults | (P["nm"] if "attributes" in candidates else {"sparseness":0}), 0.0, Tolerance(P["tol"], P["tol"]))
    candidates, sizes = without_duplicates(candidates, sizes, tolerance)
    late = candidates["late"].to_numpy() * P["late"]
    distances = terms(candidates)
    design = distances.to_numpy(order="fortran")
    prior = np.array([defaults[name] for name in distances.columns])
    spread = np.r_[np.maximum(np.abs(prior[:-1]) * STRAY, 1e-3), 1.0]
    weights = np.array([(start.weights if start else defaults)[name] for name in distances.columns])
    gain = start.gain if start else 0.0
    competition = Competition(candidates["source"].to_numpy(), candidates["target"].to_numpy(), Tolerance())
    verdicts = _verdicts(candidates)
    for _ in range(STEPS):
        odds = np.einsum("ij,j", design, weights.astype(np.float32))
        chances = competition.probabilities(_bounded(odds + gain, verdicts), rounds=3)
        partnered = competition.partnered(chances)
        gain = min(
            -sum(np.log1p(-count / (size + 3)) for count, size in zip(partnered, sizes, strict=True)),
            MOST_GAIN,
        )
        weights = _regression_step(design, odds + late * np.float32(gain), chances, weights, prior, spread)
    return Calibration(
        defaults | dict(zip(distances.columns, weights.tolist(), strict=True)), float(gain), tolerance
    )


def apply(candidates: pl.DataFrame, calibration: Calibration) -> pl.DataFrame:
    """The candidates of one pool with their `odds` (log, before competition) and `confidence`."""
    odds = log_odds(candidates, calibration.weights) + np.float32(calibration.offset)
    competition = Competition(
        candidates["source"].to_numpy(), candidates["target"].to_numpy(), calibration.tolerance
    )
    chances = competition.probabilities(_bounded(odds, _verdicts(candidates)), rounds=15)
    humble = chances**HUMILITY / (chances**HUMILITY + (1 - chances) ** HUMILITY)
    confidence = pl.coalesce(pl.col("known").cast(pl.Float32), pl.Series(humble, dtype=pl.Float32))
    return candidates.with_columns(odds=odds, confidence=confidence)


def _verdicts(candidates: pl.DataFrame) -> Floats:
    return (candidates["known"].cast(pl.Float32) * 2 - 1).fill_null(0).to_numpy()


def _bounded(odds: Floats, verdicts: Floats) -> Floats:
    """Log odds that approach those of a known pair without reaching them, and keep their order."""
    soft = np.minimum(odds, CERTAIN * 0.6 + (odds - CERTAIN * 0.6) * 0.2)
    return np.where(verdicts == 0, np.minimum(soft, CERTAIN - 4), verdicts * CERTAIN)


def _regression_step(
    design: Floats, odds: Floats, labels: Floats, weights: Floats, prior: Floats, spread: Floats
) -> Floats:
    """One damped Newton step of logistic regression. No signal may come to mean its opposite."""
    predicted = 1 / (1 + np.exp(-np.clip(odds, -CERTAIN, CERTAIN)))
    gradient = np.einsum("ij,i", design, labels.astype(np.float32) - predicted) - (weights - prior) / spread**2
    doubt = predicted * (1 - predicted)
    doubtful = np.flatnonzero(doubt > 1e-3)
    # einsum, because a threaded BLAS spends longer waking up than multiplying matrices this narrow.
    rows = np.asfortranarray(design[doubtful] * np.sqrt(doubt[doubtful, None]))
    curvature = np.einsum("ij,ik", rows, rows) + np.diag(spread**-2)
    stuck = np.r_[(weights * prior <= 0)[:-1] & (gradient * prior <= 0)[:-1], False]
    step = np.zeros_like(weights)
    step[~stuck] = np.linalg.solve(curvature[np.ix_(~stuck, ~stuck)], gradient[~stuck])
    weights = weights + step / max(1, np.abs(step).max() / 3)
    return np.append(np.where(weights * prior < 0, 0, weights)[:-1], weights[-1])
