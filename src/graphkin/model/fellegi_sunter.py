"""What agreement in each field is worth for these two inputs, fitted without labels.

It is the model of Fellegi and Sunter (1969): a field's match weight is the log ratio of m, the chance of its
level among matches, to u, that among strangers. Expectation maximisation fits m and the number of matches.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkin.compare.attributes import Agreement
from graphkin.compare.fields import EQUAL, PARTIAL, VARIANT, Field
from graphkin.compare.values import CLOSE, DIFFERENT, FAINT
from graphkin.index.vectors import Ids, Mask, Scores
from graphkin.model.competition import CERTAIN, Competition, Floats, spare_share
from graphkin.model.near_misses import explained_by_errors, patterns
from graphkin.model.scorer import chance
from graphkin.model.standing import HOPELESS

# A thing keeps values of these types, while it may well change its address or its price.
IDENTIFYING = ("person", "date", "code", "email")
# A value of these types that is taken twice is as often only near as it is equal.
MEASURED = ("coordinates", "latitude", "longitude")
# The prior of m: so many imagined matches, of which these shares are unequal in an identifying field, in
# another firm one, and in a loose one. Most that are unequal in a firm field are only mistyped.
PRIOR_PAIRS = 10
UNEQUAL = 0.1, 0.2, 0.6
# A budget: steps of expectation maximisation.
STEPS = 8


@dataclass(frozen=True, eq=False)
class ColumnFit:
    """For each field, the chance of each level among matches (`m`) and among strangers (`u`)."""

    fields: Sequence[Field]
    m: Floats
    u: Floats
    prior: float
    """The log odds that a source and a target match, before they are compared."""


def unfitted(agreements: Sequence[Agreement], sizes: tuple[int, int]) -> ColumnFit:
    """Where a fit starts: with the prior of m, and a partner for half of the smaller side."""
    fields = [each.field for each in agreements]
    # Each level up is imagined to be a third as common.
    u = _shares(
        np.array([each.strangers for each in agreements])
        + PRIOR_PAIRS * _shares(3.0 ** -np.arange(EQUAL + 1))
    )
    return ColumnFit(fields, np.array(list(map(_expected_m, fields))), u, _prior(min(sizes) / 2, sizes))


def fit_columns(
    agreements: Sequence[Agreement],
    ends: tuple[Ids, Ids],
    verdicts: Floats,
    sizes: tuple[int, int],
    mirrored: bool = False,
) -> ColumnFit:
    """Fit to the candidates of a pool of so many sources and targets. `verdicts` are 1, -1 or 0.

    If they are `mirrored`, each candidate also stands for the one with its ends swapped.
    """
    fit = unfitted(agreements, sizes)
    fields, imagined, u = fit.fields, PRIOR_PAIRS * fit.m, fit.u
    rows = np.flatnonzero((_match_weight(fit, agreements) + fit.prior > HOPELESS) | (verdicts != 0))
    ends = ends[0][rows], ends[1][rows]
    if mirrored:
        rows, ends = np.tile(rows, 2), (np.concatenate(ends), np.concatenate(ends[::-1]))
    agreements = [
        Agreement(each.field, each.levels[rows], each.chances[rows], each.strangers) for each in agreements
    ]
    competition, verdicts = Competition(*ends), verdicts[rows]
    for _ in range(STEPS):
        odds = np.where(verdicts == 0, (_match_weight(fit, agreements) + fit.prior), verdicts * CERTAIN)
        odds = np.minimum(odds, CERTAIN / 2 + odds / 10 + verdicts * CERTAIN)
        right = competition.probabilities(odds, spare_share(competition.surplus(odds)), rounds=2)
        # Squared, or a crowd of unlikely namesakes would teach that birth dates may differ.
        teachers = right**2 * explained_by_errors(agreements, ends, right)
        m = _shares(_counts(fit, agreements, teachers) + imagined)
        fit = ColumnFit(fields, m, u, _prior(right.sum(), sizes))
    return fit


def column_signals(
    fit: ColumnFit, agreements: Sequence[Agreement], sizes: tuple[int, int]
) -> list[pl.Series]:
    """What the fit says of each pair; null where it has no field to compare."""
    weight, surprises = _match_weight(fit, agreements), _surprises(fit, agreements)
    odds, nothing = weight + np.float32(fit.prior), np.zeros(len(weight), np.float32)
    # A difference objects only where most matches agree. Loose texts and prices count in the weight alone.
    strictness = (2 * _agreeing(fit)).clip(max=1) ** 2
    identifying = [
        _identifies(field) or (field.type in IDENTIFYING and share > 1 - UNEQUAL[0])
        for field, share in zip(fit.fields, _agreeing(fit), strict=True)
    ]
    by_type = [
        (surprise * np.float32(1 if identifies else strict), identifies)
        for surprise, identifies, strict in zip(surprises, identifying, strictness, strict=True)
    ]
    signals = {
        "attributes": odds,
        "rarity": _match_weight(fit, agreements, strictly=True)
        - np.float32(np.log(np.prod(sizes, dtype=float)) / 2),
        "contradiction": sum((surprise for surprise, identifies in by_type if identifies), nothing),
        "disagreement": sum((surprise for surprise, identifies in by_type if not identifies), nothing),
        "near_miss": _excess(fit, agreements, odds),
    }
    compared = np.any([each.levels >= 0 for each in agreements], axis=0)
    return [
        pl.Series(name, np.where(compared, signal / 3, np.nan), pl.Float32, nan_to_null=True)
        for name, signal in signals.items()
    ]


def differences(fit: ColumnFit, agreements: Sequence[Agreement]) -> list[Mask]:
    """For each field, whether each pair differs in it although most matches do not."""
    return [
        (each.levels >= 0) & (each.levels <= PARTIAL) & (share > 0.5)
        for each, share in zip(agreements, _agreeing(fit), strict=True)
    ]


def _agreeing(fit: ColumnFit) -> Floats:
    """For each field, the share of the matches that agree in it. A close text is only worded alike."""
    least = [VARIANT if field.type == "text" else CLOSE for field in fit.fields]
    return np.array([m[level:].sum() for m, level in zip(fit.m, least, strict=True)])


def _match_weight(fit: ColumnFit, agreements: Sequence[Agreement], strictly: bool = False) -> Scores:
    """Summed over the fields. No level is worth more than equality, whose worth the frequency sets.

    Free texts fit the model badly, so `strictly` they count only where they are all but equal.
    """
    total = np.zeros(len(agreements[0].levels), np.float32)
    for each, m, u in zip(agreements, fit.m, fit.u, strict=True):
        *unequal, usual = _rising_weights(m, u)
        if strictly and each.field.type == "text" and not each.field.firm:
            unequal[:VARIANT] = [0.0] * VARIANT
        # Where matches are seldom equal, an equal value is still worth as much as a close one.
        equal = np.float32(max(np.log(m[EQUAL]), usual + np.log(u[EQUAL]))) - np.log(each.chances)
        total += np.minimum(np.array([*unequal, np.inf, 0], np.float32)[each.levels], equal.clip(0))
    return total


def _rising_weights(m: Floats, u: Floats) -> list[float]:
    """The log ratios, with adjacent levels pooled wherever more agreement would be worth less."""
    pools: list[Floats] = []
    for level in np.column_stack([m, u, np.ones(len(m))]):
        pools.append(level)
        while len(pools) > 1 and pools[-2][0] / pools[-2][1] > pools[-1][0] / pools[-1][1]:
            pools[-2:] = [pools[-2] + pools[-1]]
    return [float(np.log(m / u)) for m, u, count in pools for _ in range(int(count))]


def _surprises(fit: ColumnFit, agreements: Sequence[Agreement]) -> list[Scores]:
    """For each field where a pair differs, minus the log of the share of matches that differ as much."""
    tails = np.pad(-np.log(fit.m.cumsum(axis=1))[:, : PARTIAL + 1], ((0, 0), (0, EQUAL - PARTIAL + 1)))
    return [tail.astype(np.float32)[each.levels] for tail, each in zip(tails, agreements, strict=True)]


def _counts(fit: ColumnFit, agreements: Sequence[Agreement], right: Floats) -> Floats:
    """The expected matches at each level of each field, from the pairs that no other field contradicts.

    Errors strike fields one by one, whereas relatives differ in both name and birth date. They would
    otherwise teach that either may differ.
    """
    doubts = [
        surprise * _identifies(field)
        for surprise, field in zip(_surprises(fit, agreements), fit.fields, strict=True)
    ]
    total, counts = sum(doubts), []
    for each, own in zip(agreements, doubts, strict=True):
        weights = right * np.exp(2 * (own - total))
        weights *= right.sum() / max(weights.sum(), np.finfo(float).tiny)
        found = np.bincount(each.levels + 1, weights, EQUAL + 2)[1:]
        # One pair is left out, or in a short table a pair would excuse its own difference.
        for level in DIFFERENT, FAINT:
            found[level] -= weights.max(initial=0, where=each.levels == level)
        counts.append(found)
    return np.array(counts)


def _excess(fit: ColumnFit, agreements: Sequence[Agreement], odds: Scores) -> Scores:
    """The log ratio of the likely pairs that differ in the same fields to the matches expected to do so.

    A pair that differs in just one field counts as far as the others make it likely.
    """
    differing, rates = differences(fit, agreements), fit.m[:, : PARTIAL + 1].sum(axis=1)
    errors, pattern = np.log(rates / (1 - rates), dtype=np.float32) @ np.array(differing), patterns(differing)
    single, against = np.sum(differing, axis=0) == 1, np.zeros(len(odds), np.float32)
    for each, differs, m, u in zip(agreements, differing, fit.m, fit.u, strict=True):
        rows = np.flatnonzero(differs & single)
        against[rows] = np.minimum(_rising_weights(m, u), 0)[each.levels[rows]]
    likely = chance(odds - against)
    expected = likely[errors == 0].sum(dtype=float) * np.exp(errors)
    return np.asarray(np.log((np.bincount(pattern, likely)[pattern] / (expected + 1)).clip(1)), np.float32)


def _identifies(field: Field) -> bool:
    return field.firm and (field.type in IDENTIFYING or field.holds_names)


def _expected_m(field: Field) -> Floats:
    unequal = UNEQUAL[0 if _identifies(field) else 1 if field.firm or field.vocabulary else 2]
    m = np.append(unequal * _shares((1.5 if field.firm else 1) ** np.arange(EQUAL, dtype=float)), 1 - unequal)
    if field.type in MEASURED:
        m[VARIANT:] = m[VARIANT:].mean()
    return m


def _prior(matches: float, sizes: tuple[int, int]) -> float:
    return float(np.log((matches + 0.5) / (np.prod(sizes, dtype=float) + 1)))


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))
