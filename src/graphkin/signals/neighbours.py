"""What accepted pairs say about their neighbours."""

from functools import cached_property

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.vectors import Bag, Space, sides

# A relation keeps the partners that agree with it at least this well, beside its best.
RELATION_SHARE = 0.3
# The weight of a common neighbour as such, whatever relations lead to it.
ANY_RELATION = 0.5
# As if each entity had one more neighbour, of this weight, so that one common parent is no perfect fit.
SLACK = 4.0


class Neighbourhood:
    """Entities described by the accepted pairs next to them, and by the relations that lead there."""

    def __init__(self, task: Task, anchors: pl.DataFrame) -> None:
        self._task = task
        self._anchors = anchors.select("source", "target", "confidence").with_row_index("anchor")

    @cached_property
    def _steps(self) -> list[pl.DataFrame]:
        """For each side, the edges that end at an anchor."""
        return [
            index.edges.join(self._anchors.select("anchor", "confidence", neighbour=side), on="neighbour")
            for index, side in zip(self._task.indexes, ("source", "target"), strict=True)
        ]

    @cached_property
    def relations(self) -> pl.DataFrame:
        """How often two relations join the same two accepted pairs, from 0 to 1 (`agreement`)."""
        source, target = (
            steps.join(self._anchors.select(start="anchor", sure="confidence", node=side), on="node")
            .select(
                "start",
                "anchor",
                "relation",
                "property",
                "forward",
                weight=pl.col("weight") * pl.col("confidence") * pl.col("sure"),
            )
            .with_columns(uses=pl.col("weight").sum().over("relation"))
            for steps, side in zip(self._steps, ("source", "target"), strict=True)
        )
        together = pl.min_horizontal("weight", "weight_right").sum()
        return (
            source.join(target, on=["start", "anchor"])
            .group_by("relation", "relation_right")
            .agg(
                pl.col("property", "property_right", "forward", "forward_right").first(),
                agreement=together
                / ((pl.col("uses").first() + 1) * (pl.col("uses_right").first() + 1)).sqrt(),
            )
            .cast({"agreement": pl.Float32})
        )

    @cached_property
    def _aligned_relations(self) -> pl.DataFrame:
        source, target = (index.relations for index in self._task.indexes)
        same = source.join(target, on="relation").select(
            "relation", relation_right="relation", agreement=pl.lit(1.0, pl.Float32)
        )
        matched = (
            source.join(self._anchors.select("confidence", "target", property="source"), on="property")
            .join(target, left_on=["target", "forward"], right_on=["property", "forward"])
            .select("relation", "relation_right", agreement="confidence")
        )
        agreement = pl.col("agreement")
        best = pl.min_horizontal(agreement.max().over("relation"), agreement.max().over("relation_right"))
        seen = self.relations.filter(agreement >= RELATION_SHARE * best, agreement > 0.05).select(
            same.columns
        )
        return (
            pl.concat([same, matched, seen], how="vertical_relaxed")
            .group_by("relation", "relation_right")
            .agg(agreement.max())
            .with_row_index("via", offset=1)
        )

    @cached_property
    def _raw(self) -> Space:
        bags = []
        for steps, index, relation in zip(
            self._steps, self._task.indexes, ("relation", "relation_right"), strict=True
        ):
            aligned = self._aligned_relations.select("via", "agreement", relation=relation)
            typed = steps.join(aligned, on="relation").select(
                "node",
                "anchor",
                "via",
                amount=pl.col("weight") * (pl.col("confidence") * pl.col("agreement")).sqrt(),
            )
            untyped = steps.group_by("node", "anchor").agg(
                via=pl.lit(0, pl.UInt32),
                amount=(pl.col("weight") * (pl.col("confidence") * ANY_RELATION).sqrt()).max(),
            )
            both = pl.concat([typed, untyped], how="vertical_relaxed")
            features = both["anchor"].cast(pl.UInt64) * 2**32 + both["via"]
            bags.append(Bag.of(both["node"], features, len(index.graph), both["amount"]))
        return Space.of(*bags)

    @cached_property
    def space(self) -> Space:
        return self._raw.tfidf(SLACK)

    def signals(self, pairs: pl.DataFrame) -> list[pl.Series]:
        source, target = sides(pairs)
        these, those = self._raw.frequencies
        specific = self._raw.scaled((np.maximum(these * those, 1) ** -0.25).astype(np.float32))
        return [
            pl.Series("neighbours", self.space.cosines(source, target), nan_to_null=True),
            pl.Series("support", np.log1p(specific.products(source, target))),
        ]
