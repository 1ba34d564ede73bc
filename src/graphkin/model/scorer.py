"""The trained scorer: a small network and three regressions. `training/` writes them to `scorer.json`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np
import polars as pl

from graphkin.index.vectors import Scores
from graphkin.model.competition import Floats
from graphkin.model.factors import combined, term
from graphkin.model.network import Network
from graphkin.model.signals import SIGNALS, check_weights
from graphkin.settings import KINDS

Columns = dict[str, Scores | float]


@dataclass(frozen=True, eq=False)
class Scorer:
    """Gives a pair log odds from its own signals, and then a probability from how it stands among rivals."""

    by_signals: Network
    by_standing: Mapping[str, Mapping[str, float]]
    """For each factor of the probability, the weights of its terms."""
    factors: Mapping[str, float] = field(default_factory=dict)
    """The user's factors on the shares of signals."""

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        return cls(Network.of(stored["by_signals"]), stored["by_standing"])

    def to_json(self) -> str:
        stored = {"by_signals": self.by_signals.stored(), "by_standing": self.by_standing}
        return json.dumps(stored, separators=(",", ":")).replace("],", "],\n") + "\n"

    def weighted(self, factors: Mapping[str, float]) -> Self:
        check_weights(factors)
        return replace(self, factors=factors)

    def base(self, pool: str) -> float:
        """The log odds of a candidate of which nothing is known."""
        return float(self.by_signals({pool: 1.0}, 1)[0])

    def odds(self, candidates: pl.DataFrame, pool: str) -> Scores:
        """The log odds of each candidate of a pool, before its rivals are heard."""
        if self.factors:
            return (self.shares(candidates, pool).sum_horizontal() + self.base(pool)).to_numpy()
        return self.by_signals(signal_inputs(candidates, pool), len(candidates))

    def shares(self, candidates: pl.DataFrame, pool: str) -> pl.DataFrame:
        """What each signal adds to the `base`, for each candidate of a pool."""
        height = len(candidates)
        inputs = signal_inputs(candidates, pool)
        inputs |= {name: np.broadcast_to(np.float32(inputs[name]), height) for name in inputs.keys() - KINDS}
        shares = {name: np.zeros(height, np.float32) for name in SIGNALS}
        for name, slope in self.by_signals.slopes(inputs, height).items():
            signal = name.removeprefix("has_")
            shares[signal] += slope * inputs[name] * np.float32(self.factors.get(signal, 1))
        return pl.DataFrame(shares)

    def probabilities(self, standing: Sequence[Columns], stated: Sequence[Scores | None]) -> Scores:
        """From the standing of candidates as their sources see it, and as their targets do.

        For each side, a `stated` chance of a further partner replaces the learnt one.
        """

        def factor(name: str, inputs: Columns) -> Scores:
            terms = (term(each, inputs) * weight for each, weight in self.by_standing[name].items())
            return chance(sum(terms, np.zeros_like(inputs["odds"])))

        preferred = np.array([factor("preferred", side) for side in standing])
        several = [
            factor("several", side) if given is None else given
            for side, given in zip(standing, stated, strict=True)
        ]
        return np.asarray(combined(factor("plausible", standing[0]), preferred, np.array(several)))


@cache
def shipped() -> Scorer:
    """The scorer that comes with graphkin."""
    return Scorer.from_json(files(__package__).joinpath("scorer.json").read_text(encoding="utf-8"))


def signal_inputs(candidates: pl.DataFrame, pool: str) -> Columns:
    """Each signal, `compressed`, and whether a pair has it."""
    inputs: Columns = {pool: 1.0}
    for signal in candidates.get_columns():
        if signal.name in SIGNALS and signal.null_count() < len(signal):
            values = signal.to_numpy().astype(np.float32, copy=False)
            missing = np.isnan(values) if signal.null_count() else None
            inputs[signal.name] = compressed(values if missing is None else np.where(missing, 0, values))
            inputs[f"has_{signal.name}"] = 1.0 if missing is None else (~missing).astype(np.float32)
    return inputs


def compressed(values: Scores) -> Scores:
    """The inverse hyperbolic sine, which shortens long tails. Numpy's own takes several times as long."""
    return np.asarray(np.copysign(np.log(np.abs(values) + np.sqrt(values * values + 1)), values))


def chance(odds: Floats) -> Scores:
    """The probability of these log odds."""
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
