"""The log odds of a pair: a weighted sum of its signals."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkin.errors import GraphkinError
from graphkin.index.vectors import Scores


class Term(NamedTuple):
    """A signal speaks for a pair above `neutral`, and against it below, but no more than at `floor`."""

    weight: float
    neutral: float = 0.0
    floor: float = 0.0


# Where fitting starts, and where inputs too small to learn from stay. Equal labels alone give odds of
# about 90 to 1, and names with nothing in common about 1 to 7,000.
TERMS = {
    "words": Term(8, 0.65, 0.25),
    "letters": Term(3, 0.6, 0.2),
    "exact": Term(1.5),
    "meaning": Term(5, 0.7, 0.3),
    "translation": Term(24, 0.45, 0.3),
    "implied": Term(6),
    "modifier": Term(1.2, floor=-4),
    "variant": Term(4),
    "analogy": Term(5, floor=-1),
    "conflict": Term(-8),
    "description": Term(5, 0.2),
    "values": Term(10, 0.35),
    "attributes": Term(0.5, floor=-np.inf),
    "identifier": Term(5),
    "background": Term(5, floor=-1),
    "instances": Term(14, 0.1),
    "clash": Term(-4),
    "neighbours": Term(4, 0.25),
    "support": Term(4),
    "ancestry": Term(2.5, floor=-0.5),
    "signature": Term(19, 0.85),
    "usage": Term(10),
    "sparseness": Term(0.4, floor=-np.inf),
    "lookalikes": Term(-1),
}
BIAS = -2.5


def default_weights(factors: Mapping[str, float]) -> dict[str, float]:
    """The weight of each signal, times the user's factor on it, and the `bias`."""
    if unknown := sorted(set(factors) - set(TERMS)):
        raise GraphkinError(f'no signal is called "{unknown[0]}". Weigh any of: {", ".join(TERMS)}.')
    return {name: term.weight * factors.get(name, 1.0) for name, term in TERMS.items()} | {"bias": BIAS}


def terms(candidates: pl.DataFrame) -> pl.DataFrame:
    """Each signal that the candidates have as its distance from neutral, and a `bias` of ones."""
    distances = {name: _distance(candidates[name]) for name in _present(candidates)}
    return pl.DataFrame(distances | {"bias": np.ones(len(candidates), np.float32)})


def shares(candidates: pl.DataFrame, weights: Mapping[str, float]) -> pl.DataFrame:
    """What each signal adds to the log odds of each candidate."""
    distances = terms(candidates)
    return distances.select(pl.col(name) * weights[name] for name in distances.columns)


def log_odds(candidates: pl.DataFrame, weights: Mapping[str, float]) -> Scores:
    """The log odds of each candidate, before its rivals are heard."""
    odds = np.full(len(candidates), weights["bias"], np.float32)
    for name in _present(candidates):
        odds += np.float32(weights[name]) * _distance(candidates[name])
    return odds


def _present(candidates: pl.DataFrame) -> list[str]:
    columns = candidates.get_columns()
    filled = {column.name for column in columns if column.null_count() < len(column)}
    return [name for name in TERMS if name in filled]


def _distance(signal: pl.Series) -> Scores:
    _, neutral, floor = TERMS[signal.name]
    distance: Scores = np.maximum(signal.to_numpy(), floor, dtype=np.float32) - np.float32(neutral)
    distance[np.isnan(distance)] = 0
    return distance
