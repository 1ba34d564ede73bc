"""A run of one input against itself: copies are set aside, the rest is matched, and pairs become clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Index, Task
from graphkin.index.copies import fingerprints, originals
from graphkin.index.stacking import restricted
from graphkin.index.vectors import Ids, sides
from graphkin.progress import stage
from graphkin.resolve.clusters import cluster
from graphkin.results.run import Run

# More likely than not.
THRESHOLD = 0.5


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering(Run):
    """`task` has no copies, and `candidates` has each pair once. Those within a cluster are kept.

    A pair that would pass on its own, but whose clusters are too unlike, is lost to "cluster".
    """

    whole: Task
    """The task with all entities. The arrays below follow its ids."""
    distinct: Ids
    """The entity of `task` that stands for each."""
    clusters: Ids
    """A number that the members of a cluster share."""
    threshold: float

    def confidences(self) -> pl.Series:
        """How sure each entity's place is: its best pair in its cluster; if alone, that it has none."""
        pairs = self.candidates.filter(pl.col("lost").ne_missing("refused"))
        best = np.zeros((2, len(self.task.source.graph)))
        for side in sides(pairs):
            np.maximum.at(
                best, (pairs["lost"].is_null().cast(int).to_numpy(), side), pairs["confidence"].to_numpy()
            )
        outside, inside = best[:, self.distinct]
        alone = np.bincount(self.clusters)[self.clusters] == 1
        only_copies = np.bincount(self.distinct)[self.distinct] == np.bincount(self.clusters)[self.clusters]
        return pl.Series(np.select([alone, only_copies], [1 - outside, 1.0], inside)).round(3)

    def alignment(self, keep: Sequence[str] = (), executor: Executor = LOCAL) -> Alignment:
        """The weighed pairs within clusters, and each copy with the entity that it repeats."""
        graph = self.whole.source.graph
        first = np.unique(self.distinct, return_index=True)[1][self.distinct]
        ids = np.flatnonzero(first != np.arange(len(first)))
        copies = pl.DataFrame({"source": first[ids], "target": ids}).with_columns(confidence=1.0)
        copies = Run(self.whole, copies).correspondences(copies).with_columns(evidence=pl.lit("identical"))
        weighed = self.correspondences(self.explained(self.kept))
        rows = pl.concat([weighed, copies], how="diagonal_relaxed").filter(
            pl.col("kind").is_in(self.task.kinds)
        )
        name = graph.iri or graph.origin
        return Alignment.of(
            rows.sort(-pl.col("confidence"), *PAIR), source=name, target=name, notes=self.notes
        )


def find_clusters(task: Task, match: Callable[[Task], Run]) -> Clustering:
    """The duplicates in a task whose source is its target. `match` weighs the pairs of such a task."""
    graph = task.source.graph
    with stage("copies"):
        hashes = fingerprints(graph)
        refused = task.known.filter(~pl.col("known"))
        first = originals(graph, hashes, apart=pl.concat([refused[side] for side in PAIR]).drop_nulls())
        kept = first == np.arange(len(graph))
        distinct = (kept.cumsum() - 1)[first]
        index = task.source if kept.all() else Index(restricted(graph, pl.Series(kept)))
    known = _both_ways(task.known, distinct)
    settings = replace(task.settings, repair=False)
    run = match(
        replace(
            task,
            source=index,
            target=index,
            settings=settings,
            known=known,
            subsumptions=task.subsumptions.clear(),
        )
    )
    threshold = THRESHOLD if settings.threshold is None else settings.threshold
    with stage("cluster"):
        pairs = _one_way(run.candidates, known, index)
        clusters = cluster(pairs, hashes[kept], threshold)
    source, target = sides(pairs)
    lost = (
        pl.when(pl.lit(pl.Series(clusters[source] == clusters[target])))
        .then(None)
        .when(~pl.col("known"))
        .then(pl.lit("refused"))
        .when(pl.col("confidence") < threshold)
        .then(pl.lit("threshold"))
        .otherwise(pl.lit("cluster"))
    )
    run = replace(run, candidates=pairs.with_columns(lost=lost))
    parts = {field.name: getattr(run, field.name) for field in fields(run)}
    return Clustering(
        **parts, whole=task, distinct=distinct, clusters=clusters[distinct], threshold=threshold
    )


def _both_ways(known: pl.DataFrame, distinct: Ids) -> pl.DataFrame:
    """The known pairs among distinct entities. A refusal in either direction wins."""
    known = known.select(
        "known", *(pl.Series(side, distinct, pl.UInt32).gather(known[side]) for side in PAIR)
    )
    both = pl.concat([known, known.select("known", source="target", target="source")])
    both = both.filter(pl.col("source").ne_missing(pl.col("target")))
    return both.group_by(PAIR).agg(pl.col("known").all()).sort(PAIR)


def _one_way(candidates: pl.DataFrame, known: pl.DataFrame, index: Index) -> pl.DataFrame:
    """Each candidate and known pair once. The columns of a table are no duplicates."""
    forward = pl.col("source") < pl.col("target")
    pairs = candidates.filter(forward).drop("known", strict=False)
    pairs = pairs.join(known.filter(forward), on=PAIR, how="full", coalesce=True, maintain_order="left_right")
    is_column = (index.graph.entities["detail"] == "column").fill_null(False)
    sure = pl.when("known").then(1).otherwise(pl.col("confidence").fill_null(0))
    return pairs.filter(~is_column.gather(pairs["source"])).with_columns(confidence=sure.cast(pl.Float32))
