"""What several inputs show about clusters: which seldom repeat a thing, and which share most things."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.graph import Graph
from graphkin.index.pairs import both_ways
from graphkin.index.vectors import Ids, sides

Floats = NDArray[np.float64]

# A budget: steps of expectation maximisation.
STEPS = 30
# Imagined duplicates that other inputs confirm, so that a few refuted ones do not make an input clean.
CONFIRMED = 3


@dataclass(frozen=True, eq=False)
class Sources:
    """Which inputs each entity is in, and what it costs two entities to be in the same."""

    held: NDArray[np.bool_]
    """A row for each entity, and a column for each input."""
    penalties: Floats
    """For each input, what to add to the log odds of a pair within it. None is above 0."""

    @classmethod
    def fitted(cls, graph: Graph, distinct: Ids, pairs: pl.DataFrame) -> Self:
        """From the `confidence` of pairs of `distinct` entities, which one prior gave to all.

        Each input's own prior is fitted as by Saerens, Latinne and Decaestecker (2002). It falls further if
        the other inputs refute most of its duplicates.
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
        likely = both_ways(pairs.select("source", "target", "confidence").filter(confidence > 0.5))
        penalties = np.zeros(held.shape[1])
        for number, own in enumerate(counts.T):
            within = held[these, number] & held[those, number]
            chances, repeats = confidence[within], 1.0 * own[these[within]] * own[those[within]]
            copies, expected = _pairs(1.0 * own).sum(), overall * _pairs(float(own.sum()))
            # Even of true duplicates, only most are confirmed.
            most = 2 * _confirmed_share(likely, held[:, number]) * (chances.sum() + 1)
            factor = 1.0
            for _ in range(STEPS):
                now = shifted(chances, np.log(factor))
                # One imagined duplicate keeps a small input from being taken for clean.
                factor = min(
                    (now @ repeats + copies + 1) / (expected + 1), factor * most / (now.sum() + 1), 1
                )
            penalties[number] = np.log(factor)
        return cls(held, penalties.round(3))

    def completing(self, pairs: pl.DataFrame, clusters: Ids, first_clusters: Ids) -> Floats:
        """What to add to the log odds of each pair between two clusters that have no input in common.

        Where most things are in most inputs, a cluster that lacks some is probably part of another. The odds
        of joining two go as the number of clusters with the inputs of both, over the numbers with those of
        each. The confidences have taken in that ratio only for two inputs, as the `first_clusters` show it.
        """
        held, before = self._of_clusters(clusters), self._of_clusters(first_clusters)
        ours, theirs = (held[clusters[side]] for side in sides(pairs))
        rows = np.flatnonzero(~(ours & theirs).any(axis=1))
        hashes = pl.int_range(held.shape[1], eager=True).hash().to_numpy()
        patterns, ends = np.sort(held @ hashes), [each[rows] @ hashes for each in (ours, theirs)]
        one, other, both = (
            np.searchsorted(patterns, each, "right") - np.searchsorted(patterns, each) + 1.0
            for each in (*ends, ends[0] + ends[1])
        )
        together = before.T.astype(float) @ before
        lacking = together.diagonal()[:, None] - together + 1
        pairwise = (together + 1) / lacking / lacking.T
        inputs = tuple(self.held[side[rows]].argmax(axis=1) for side in sides(pairs))
        shifts = np.zeros(len(pairs))
        shifts[rows] = np.log(both / one / other / pairwise[inputs]).clip(0)
        return shifts

    def _of_clusters(self, clusters: Ids) -> NDArray[np.bool_]:
        held = np.zeros_like(self.held)
        np.logical_or.at(held, clusters, self.held)
        return held


def shifted(chances: Floats, log_odds: Floats) -> Floats:
    """Probabilities after an addition to their log odds.

    >>> shifted(np.array([0.5, 1.0]), np.log(0.25)).tolist()
    [0.2, 1.0]
    """
    scaled = chances * np.exp(log_odds)
    return np.asarray(scaled / (scaled + (1 - chances)))


def _confirmed_share(likely: pl.DataFrame, own: NDArray[np.bool_]) -> float:
    """Of the likely pairs within an input, how often one end's best partner elsewhere is the other's too."""
    ours, theirs = (own[side] for side in sides(likely))
    outside = likely.filter(ours & ~theirs)
    best = outside.filter(pl.col("confidence") == pl.col("confidence").max().over("source"))
    witnessed = likely.filter(ours & theirs).join(best.select("source", witness="target"), on="source")
    confirmed = witnessed.join(
        outside, left_on=["target", "witness"], right_on=["source", "target"], how="semi"
    )
    return (len(confirmed) + CONFIRMED) / (len(witnessed) + CONFIRMED)


def _pairs(count: Any) -> Any:
    return count * (count - 1) / 2
