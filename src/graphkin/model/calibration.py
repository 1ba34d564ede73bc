"""Fits the weights of the signals to one pair of inputs, without labels.

A wrong pair is as likely as any other to lose its entities to better pairs; a right one never does. So
the competition tells which kinds of evidence go with being right. Expectation maximisation alternates
between it and a logistic regression on its outcome, held near the default weights by a prior.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from graphkin.index.vectors import sides
from graphkin.model.cardinality import FULL_TOLERANCE, infer_tolerance, repeat_rates, without_duplicates
from graphkin.model.competition import CERTAIN, Competition, Floats, Tolerance
from graphkin.model.lookalikes import lookalikes
from graphkin.model.odds import TERMS, default_weights, log_odds, terms

# Steps of a first fit, and of one that goes on from an earlier one.
FIRST_STEPS, LATER_STEPS = 10, 6
# Candidates with lower log odds than this neither teach nor compete.
HOPELESS = -10.0
# The prior lets a weight stray by about this share of its default, and the bias by one.
STRAY = 0.25
# With this many expected pairs it is half as loose: a few pairs teach little but their own accidents.
FEW_PAIRS = 50
# The signals whose top value stands for equal names.
NAME_SIGNALS = ("words", "letters", "meaning", "translation")
# The gain from a full overlap, in log odds, stops here: some entity always lacks a partner.
MOST_GAIN = 8.0
# Imagined entities without a partner, so that a tiny input never counts as fully matched.
SPARE_ENTITIES = 3
# Right pairs have a longer tail of weak evidence than a linear model gives them. Allowing for it inside the
# fit would feed on itself, so it is added once, afterwards.
TAIL = 0.8
# That holds where this share of the sure pairs differ in name; with fewer, it shrinks in proportion.
USUAL_NOISE, LEAST_NOISE = 0.08, 0.15
# For classes and properties the tail grows between these with the sure pairs, as the fit gets steeper.
TERM_TAILS = 0.2, 1.1
# A pair with this chance counts as sure there.
SURE = 0.85
# Without competition, other neighbours must outweigh an equal name by themselves.
LONE_NEIGHBOURS = 20.0
# A model fitted to its own decisions is too sure of them by about this factor.
HUMILITY = 0.7
# Where an entity has copies, a pair further behind its best than this has lost.
COPY_MARGIN = 3.0


@dataclass(frozen=True)
class Calibration:
    """What was learnt about one pool of entities."""

    weights: Mapping[str, float]
    gain: float = 0.0
    """Log odds for two entities that are both still free, which grow as fewer are."""
    tolerance: Tolerance = field(default_factory=Tolerance)
    tail: float = TAIL

    @property
    def offset(self) -> float:
        """What is added to the weighted signals of every candidate."""
        return self.gain + self.tail

    def reweighed(self, factors: Mapping[str, float]) -> Self:
        """With the user's factors on the weights."""
        return replace(
            self, weights={name: weight * factors.get(name, 1.0) for name, weight in self.weights.items()}
        )


def fit(
    candidates: pl.DataFrame, sizes: tuple[int, int], cardinality: str, start: Calibration | None = None
) -> Calibration:
    """Learn from the shortlisted candidates of one pool, which holds `sizes` sources and targets."""
    defaults = default_weights({})
    tolerance = infer_tolerance(candidates, cardinality)
    if min(tolerance.source, tolerance.target) == FULL_TOLERANCE:
        return Calibration(_without_competition(defaults, candidates), 0.0, tolerance)
    rates = repeat_rates(candidates, sizes, cardinality)
    if any(rates):
        # These duplicates explain the ties that would have earned a little tolerance.
        source, target = (each * (each == FULL_TOLERANCE) for each in (tolerance.source, tolerance.target))
        tolerance = Tolerance(source, target)
    else:
        candidates, sizes = without_duplicates(candidates, sizes, tolerance)
    # A fit that took duplicates for wrong pairs has learnt to distrust every signal.
    start = start if start and start.gain and any(start.tolerance.spare) >= any(rates) else None
    steps = LATER_STEPS if start else FIRST_STEPS
    start = Calibration(start.weights if start else defaults, start.gain if start else 0.0, tolerance)
    needed = [name for name in ("source", "target", "known", "late", *TERMS) if name in candidates]
    hopeful = candidates.select(needed).filter(
        (log_odds(candidates, start.weights) + start.gain > HOPELESS) | (verdict_signs(candidates) != 0)
    )
    if hopeful.is_empty():
        return start
    fitted, chances = _maximise(hopeful, sizes, rates, start, steps)
    # The sure pairs of two vocabularies nearly always share some synonym, which says nothing about the rest.
    sure = hopeful.filter(chances > SURE)
    of_terms = float(np.interp(len(sure) / (len(sure) + FEW_PAIRS), (0, 1), TERM_TAILS))
    tail = _tail(sure) if candidates["pool"][0] == "instance" else of_terms
    return replace(fitted, tail=tail)


def discounted(candidates: pl.DataFrame, sizes: tuple[int, int], calibration: Calibration) -> pl.DataFrame:
    """The shortlisted candidates of one pool with the signal `lookalikes`, which is taken after the fit."""
    tolerance = calibration.tolerance
    # Classes are left alone: few of them are told apart by more than a name, and their right pairs trail far.
    if candidates["pool"][0] != "instance" or min(tolerance.source, tolerance.target) == FULL_TOLERANCE:
        return candidates.with_columns(lookalikes=pl.lit(None, pl.Float32))
    source, target = (
        np.inf if spare else COPY_MARGIN * (margin == FULL_TOLERANCE)
        for margin, spare in zip((tolerance.source, tolerance.target), tolerance.spare, strict=True)
    )
    odds = log_odds(candidates, calibration.weights) + np.float32(calibration.offset)
    return candidates.with_columns(lookalikes(candidates, odds, sizes, (source, target)))


def apply(candidates: pl.DataFrame, calibration: Calibration) -> pl.DataFrame:
    """The candidates of one pool with their `odds` (log, before competition) and `confidence`."""
    odds = log_odds(candidates, calibration.weights) + np.float32(calibration.offset)
    verdicts = verdict_signs(candidates)
    hopeful = (odds > HOPELESS) | (verdicts != 0)
    sources, targets = sides(candidates)
    competition = Competition(sources[hopeful], targets[hopeful], calibration.tolerance)
    chances = pl.zeros(len(odds), pl.Float32, eager=True).scatter(
        np.flatnonzero(hopeful), confidences(competition, odds[hopeful], verdicts[hopeful])
    )
    return candidates.with_columns(
        odds=odds, confidence=pl.coalesce(pl.col("known").cast(pl.Float32), chances)
    )


def confidences(competition: Competition, odds: Floats, verdicts: Floats) -> Floats:
    """The chance that each candidate is right."""
    chances = competition.probabilities(_bounded(odds, verdicts), rounds=15)
    right, wrong = chances**HUMILITY, (1 - chances) ** HUMILITY
    return np.asarray(right / (right + wrong))


def _tail(sure: pl.DataFrame) -> float:
    """Where every sure pair has equal names, one that only comes close is probably another thing."""
    unequal = len(sure) - int((sure["exact"] > 0).sum())
    return TAIL + float(np.log(np.clip((unequal + 0.25) / (len(sure) + 1) / USUAL_NOISE, LEAST_NOISE, 1)))


def _without_competition(defaults: dict[str, float], candidates: pl.DataFrame) -> dict[str, float]:
    """Where rivals may all be right, nothing can be fitted, so no evidence may be counted twice."""
    aligned = "attributes" in candidates and candidates["attributes"].is_not_null().any()
    return (
        defaults
        | {"sparseness": 0.0, "neighbours": LONE_NEIGHBOURS}
        | ({"values": 0.0, "attributes": 1.0} if aligned else {})
    )


def _maximise(
    candidates: pl.DataFrame,
    sizes: tuple[int, int],
    rates: tuple[float, float],
    start: Calibration,
    steps: int,
) -> tuple[Calibration, Floats]:
    distances, defaults, gain = terms(candidates), default_weights({}), start.gain
    design = distances.to_numpy(order="fortran")
    prior, weights = (
        np.array([each[name] for name in distances.columns]) for each in (defaults, start.weights)
    )
    # Measured from equal names, near misses that lose make the slope steeper and leave equal names be.
    pivot = np.array(
        [(1 - TERMS[name].neutral) * (name in NAME_SIGNALS) for name in distances.columns[:-1]] + [0],
        np.float32,
    )
    design = design - pivot
    prior[-1] += prior @ pivot
    weights[-1] += weights @ pivot
    competition = Competition(*sides(candidates), Tolerance(spare=rates))
    verdicts = verdict_signs(candidates)
    # A pair that was sought among free entities could not have lost, so its odds hold the gain already.
    late = candidates["late"].to_numpy() if "late" in candidates else False
    for _ in range(steps):
        odds = np.einsum("ij,j", design, weights.astype(np.float32))
        chances = competition.probabilities(_bounded(odds + gain, verdicts), rounds=3)
        taken = np.divide(competition.partnered(chances), np.add(sizes, SPARE_ENTITIES))
        gain = min(-float(np.log1p(-taken).sum()), MOST_GAIN)
        # A further partner is one of the duplicates of the taken entities, not one of the free entities.
        source, target = np.minimum(np.multiply(rates, (1 - taken) / (taken + 1e-9)), 1).tolist()
        competition.spare = source, target
        trust = (chances.sum() + 1) / (chances.sum() + FEW_PAIRS)
        weights = _regression_step(design, odds + late * np.float32(gain), chances, weights, prior, trust)
    weights[-1] -= weights @ pivot
    learnt = {**start.weights, **dict(zip(distances.columns, weights.tolist(), strict=True))}
    return Calibration(learnt, gain, replace(start.tolerance, spare=competition.spare)), chances


def verdict_signs(candidates: pl.DataFrame) -> Floats:
    """1 for each known pair, -1 for each refused one, else 0."""
    known = candidates["known"]
    return (
        (known.cast(pl.Float32) * 2 - 1).fill_null(0).to_numpy()
        if known.count()
        else np.zeros(len(known), np.float32)
    )


def _bounded(odds: Floats, verdicts: Floats) -> Floats:
    """Log odds that approach those of a known pair without reaching them, and keep their order."""
    soft = np.minimum(odds, CERTAIN * 0.6 + (odds - CERTAIN * 0.6) * 0.2)
    return np.where(verdicts == 0, np.minimum(soft, CERTAIN - 4), verdicts * CERTAIN)


def _regression_step(
    design: Floats, odds: Floats, labels: Floats, weights: Floats, prior: Floats, trust: float
) -> Floats:
    """One damped Newton step of logistic regression. No signal may come to mean its opposite."""
    spread = np.append(np.abs(prior[:-1]) * STRAY, 1.0) * trust
    predicted = 1 / (1 + np.exp(-np.clip(odds, -CERTAIN, CERTAIN)))
    gradient = (
        np.einsum("ij,i", design, labels.astype(np.float32) - predicted) - (weights - prior) / spread**2
    )
    doubt = predicted * (1 - predicted)
    doubtful = np.flatnonzero(doubt > 1e-3)
    # einsum, because a threaded BLAS spends longer waking up than multiplying matrices this narrow.
    rows = (design.T.take(doubtful, axis=1) * np.sqrt(doubt[doubtful])).T
    curvature = np.einsum("ij,ik", rows, rows) + np.diag(spread**-2)
    stuck = np.r_[(weights * prior <= 0)[:-1] & (gradient * prior <= 0)[:-1], False]
    step = np.zeros_like(weights)
    step[~stuck] = np.linalg.solve(curvature[np.ix_(~stuck, ~stuck)], gradient[~stuck])
    weights = weights + step / max(1, np.abs(step).max() / 3)
    return np.append(np.where(weights * prior < 0, 0, weights)[:-1], weights[-1])
