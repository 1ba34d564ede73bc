"""The signals that depend on which other pairs are accepted."""

from collections.abc import Iterator
from functools import cached_property

import polars as pl
from scipy.sparse import csr_array

from graphkin.compare.analogy import analogy
from graphkin.compare.ancestry import ancestry, is_layered
from graphkin.compare.fields.agreement import agreements
from graphkin.compare.neighbours import Neighbourhood
from graphkin.compare.signature import signature
from graphkin.compare.translation import prominence
from graphkin.compare.types import type_clash
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.vectors import sides

# Two properties that agree on less than this share of their uses do so by chance.
LEAST_USAGE = 0.05


class Context:
    """What a set of anchors (source, target, confidence) says about any other pair."""

    def __init__(self, task: Task, anchors: pl.DataFrame, executor: Executor = LOCAL) -> None:
        self._task, self._anchors, self._executor = task, anchors, executor
        self.neighbourhood = Neighbourhood(task, anchors)
        # No two columns of one table are duplicates.
        useful = anchors.clear() if task.within_one and task.of_tables else anchors
        self._attributes = agreements(task, useful, executor).select(
            "property", "property_right", agreement=pl.col("usage").cast(pl.Float32)
        )

    @cached_property
    def usage(self) -> pl.DataFrame:
        """The pairs of properties that give accepted pairs the same values or neighbours, and how often."""
        both = self._attributes
        if self._task.has_links:
            source, target = (index.relations.filter("forward") for index in self._task.indexes)
            relations = self.neighbourhood.relations.join(source, on="relation")
            relations = relations.join(target, left_on="relation_right", right_on="relation")
            both = pl.concat([both, relations.select(both.columns).drop_nulls()])
        usage = both.group_by(source="property", target="property_right").agg(usage=pl.col("agreement").max())
        return usage.filter(pl.col("usage") > LEAST_USAGE)

    def measure(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """The candidates, which have a `confidence` and `odds` so far, with the signals of this context."""
        task, signals = self._task, [analogy(self._task, candidates, self._executor)]
        if task.translator:
            signals.append(prominence(candidates))
        if task.has_links:
            signals += self.neighbourhood.signals(candidates)
            signals.append(type_clash(task, candidates, self._anchors))
            signals += self._by_schema(candidates)
        return candidates.with_columns(signals).join(
            self.usage, on=["source", "target"], how="left", maintain_order="left"
        )

    def _by_schema(self, candidates: pl.DataFrame) -> Iterator[pl.Series]:
        task, anchors = self._task, self._anchors
        if set(task.shared_pools) <= {"instance"}:
            return
        shape = len(task.source.graph), len(task.target.graph)
        partners = csr_array((anchors["confidence"].to_numpy(), sides(anchors)), shape=shape)
        hierarchies = [index.hierarchy for index in task.indexes]
        if all(map(is_layered, task.indexes)):
            yield ancestry(task, candidates, partners)
        if "property" in task.shared_pools and all(
            each.domains.nnz + each.ranges.nnz for each in hierarchies
        ):
            yield from signature(task, candidates, partners)
