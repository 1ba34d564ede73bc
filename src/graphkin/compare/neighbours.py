"""What accepted pairs say about their neighbours."""

from functools import partial

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.execution.threads import once, parallel_map
from graphkin.index import Task
from graphkin.index.pairs import sample, summable
from graphkin.index.vectors import Bag, Space, sides

# A relation keeps the partners that agree with it at least this well beside its best, and at all.
RELATION_SHARE, LEAST_AGREEMENT = 0.3, 0.05
# The weight of a common neighbour as such, whatever relations lead to it.
ANY_RELATION = 0.5
# As if each entity had one more neighbour, of this weight, so that one common parent is no perfect fit.
SLACK = 4.0
# The links of this many anchors tell which relations correspond as well as all of them would.
SAMPLE = 50_000
# Two entities that more relations than this join say nothing about any two of them.
MOST_PARALLEL = 100


def are_namesakes(task: Task, pairs: pl.DataFrame) -> pl.Series:
    """Whether the two entities of each pair have the same words in their main names."""
    ours, theirs = (
        index.names.main_keys(pairs[side].to_numpy()) for index, side in zip(task.indexes, PAIR, strict=True)
    )
    return pl.Series(ours == theirs)


class Neighbourhood:
    """Entities described by the anchors next to them, and by the relations that lead there."""

    def __init__(self, task: Task, anchors: pl.DataFrame) -> None:
        self._task = task
        anchors = anchors.sort(PAIR).with_row_index("anchor")
        self._anchors = anchors.with_columns(namesakes=are_namesakes(task, anchors))

    def signals(self, pairs: pl.DataFrame) -> list[pl.Series]:
        """How alike the `neighbours` of each pair are, and how much `support` points at this pair alone."""
        these, those = self._features.frequencies
        specific = self._features.scaled((np.maximum(these * those, 1) ** -0.25).astype(np.float32))
        return [
            pl.Series("neighbours", self.space.cosines(*sides(pairs)), nan_to_null=True),
            pl.Series("support", np.log1p(specific.products(*sides(pairs)))),
        ]

    @once
    def space(self) -> Space:
        return self._features.tfidf(SLACK)

    @once
    def relations(self) -> pl.DataFrame:
        """How often a `relation` and a `relation_right` join the same two anchors, from 0 to 1."""
        starts = sample(self._anchors, SAMPLE).rename({"anchor": "start", "confidence": "sure"})
        source, target = (
            self._steps(side, starts)
            .filter(pl.len().over("start", "anchor") <= MOST_PARALLEL)
            .with_columns(weight=summable(pl.col("weight") * pl.col("confidence") * pl.col("sure")))
            .select("start", "anchor", "relation", "weight", uses=pl.col("weight").sum().over("relation") + 1)
            for side in PAIR
        )
        together = pl.min_horizontal("weight", "weight_right").sum()
        agreement = together / (pl.col("uses").first() * pl.col("uses_right").first()).sqrt()
        both = source.join(target, on=["start", "anchor"]).group_by("relation", "relation_right")
        return both.agg(agreement=agreement.cast(pl.Float32)).filter(pl.col("agreement") > LEAST_AGREEMENT)

    def _steps(self, side: str, starts: pl.DataFrame | None = None) -> pl.DataFrame:
        """The edges of one side that end at an anchor, and begin at one of `starts` if those are given."""
        edges = self._task.indexes[PAIR.index(side)].edges.drop("property", "forward")
        if starts is not None:
            edges = edges.join(starts.select("start", "sure", node=side), on="node")
        steps = edges.join(
            self._anchors.select("anchor", "confidence", "namesakes", neighbour=side), on="neighbour"
        )
        # Two mirrored pairs with names that are only alike would vouch for each other.
        return steps.filter(~pl.col("mirror") | pl.col("namesakes")).drop("neighbour", "mirror", "namesakes")

    def _aligned_relations(self) -> pl.DataFrame:
        """Numbered from 1: the relations that are the same, are matched as properties, or agree in use."""
        source, target = (index.relations for index in self._task.indexes)
        same = source.join(target, on="relation").select("relation", relation_right="relation", agreement=1.0)
        matched = (
            source.join(self._anchors, left_on="property", right_on="source")
            .join(target, left_on=["target", "forward"], right_on=["property", "forward"])
            .select("relation", "relation_right", agreement="confidence")
        )
        agreement = pl.col("agreement")
        best = pl.min_horizontal(agreement.max().over("relation"), agreement.max().over("relation_right"))
        seen = self.relations.filter(agreement >= RELATION_SHARE * best)
        aligned = pl.concat([same, matched, seen], how="vertical_relaxed").group_by(
            "relation", "relation_right"
        )
        return aligned.agg(agreement.max()).sort("relation", "relation_right").with_row_index("via", offset=1)

    @once
    def _features(self) -> Space:
        """A feature is an anchor together with an aligned pair of relations, or with any."""
        aligned = self._aligned_relations()
        both = ("source", aligned), ("target", aligned.with_columns(relation="relation_right"))
        return Space.of(*parallel_map((partial(self._bag, *side) for side in both), not self._task.is_small))

    def _bag(self, side: str, aligned: pl.DataFrame) -> Bag:
        steps = self._steps(side).lazy()
        typed = steps.join(aligned.lazy().select("via", "agreement", "relation"), on="relation")
        untyped = steps.group_by("node", "anchor").agg(pl.col("weight", "confidence").max())
        untyped = untyped.with_columns(via=pl.lit(0, pl.UInt32), agreement=ANY_RELATION)
        feature = pl.col("anchor").cast(pl.UInt64) * 2**32 + pl.col("via")
        amount = (pl.col("weight") * (pl.col("confidence") * pl.col("agreement")).sqrt()).cast(pl.Float32)
        both = pl.concat(
            [part.select("node", feature=feature.hash(), amount=amount) for part in (typed, untyped)]
        ).collect()
        return Bag.of(
            both["node"], both["feature"], len(self._task.indexes[PAIR.index(side)].graph), both["amount"]
        )
