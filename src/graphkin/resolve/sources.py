"""Learns of each of several inputs how rare duplicates are within it, beside those across inputs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.graph import Graph
from graphkin.index.vectors import Ids, sides

# A budget: steps of expectation maximisation.
STEPS = 30


@dataclass(frozen=True, eq=False)
class Sources:
    """Which inputs each entity is in, and what it costs two entities to be in the same."""

    held: NDArray[np.bool_]
    """A row for each entity, and a column for each input."""
    penalties: NDArray[np.float64]
    """For each input, what to add to the log odds of a pair within it. None is above 0."""

    @classmethod
    def fitted(cls, graph: Graph, distinct: Ids, pairs: pl.DataFrame) -> Self:
        """From the `confidence` of pairs of `distinct` entities, which one prior gave to all.

        Each input's own prior is fitted as by Saerens, Latinne and Decaestecker (2002).
        """
        size = int(distinct.max()) + 1
        if graph.inputs is None:
            return cls(np.zeros((size, 0), bool), np.zeros(0))
        entities = np.flatnonzero(
            (graph.entities["matchable"] & (graph.entities["detail"] != "column").fill_null(True)).to_numpy()
        )
        inputs = graph.inputs.to_numpy()[entities]
        counts = np.zeros((size, inputs.max(initial=0) + 1), np.uint32)
        np.add.at(counts, (distinct[entities], inputs), 1)
        (these, those), held = sides(pairs), counts > 0
        confidence = pairs["confidence"].to_numpy().astype(float)
        weights = counts.sum(axis=1, dtype=float)
        matches = confidence @ (weights[these] * weights[those]) + _pairs(weights).sum()
        overall = (matches + 1) / (_pairs(weights.sum()) + 1)
        penalties = np.zeros(held.shape[1])
        for number, own in enumerate(counts.T):
            within = held[these, number] & held[those, number]
            chances, repeats = confidence[within], 1.0 * own[these[within]] * own[those[within]]
            copies, expected, factor = _pairs(1.0 * own).sum(), overall * _pairs(float(own.sum())), 1.0
            for _ in range(STEPS):
                # One imagined duplicate keeps a small input from being taken for clean.
                factor = min((shifted(chances, np.log(factor)) @ repeats + copies + 1) / (expected + 1), 1)
            penalties[number] = np.log(factor)
        return cls(held, penalties.round(3))


def shifted(chances: NDArray[np.float64], log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Probabilities after an addition to their log odds.

    >>> shifted(np.array([0.5, 1.0]), np.log(0.25)).tolist()
    [0.2, 1.0]
    """
    scaled = chances * np.exp(log_odds)
    return np.asarray(scaled / (scaled + (1 - chances)))


def _pairs(count: Any) -> Any:
    return count * (count - 1) / 2
