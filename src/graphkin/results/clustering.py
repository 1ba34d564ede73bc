"""A run of one input against itself: copies are set aside, the rest is matched, and pairs become clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np
import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.compare.fields.required import broken_requirements
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Index, Task
from graphkin.index.copies import originals
from graphkin.index.stacking import restricted
from graphkin.index.vectors import Ids, id_pairs, sides
from graphkin.progress import stage
from graphkin.resolve.clusters import cluster
from graphkin.resolve.sources import Sources, shifted
from graphkin.results.run import Run

# More likely than not.
THRESHOLD = 0.5
# A budget: rounds of clustering.
ROUNDS = 8
IDENTICAL = "identical"


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering(Run):
    """`candidates` has each pair once, and each copy with its original. Those within a cluster are kept.

    A pair that would pass on its own, but whose clusters are too unlike, is lost to "cluster".
    """

    weighed: Run
    """The run of the task without its copies, under the ids that they have there."""
    distinct: Ids
    """For each entity, the one that stands for it in that run."""
    clusters: Ids
    """For each entity, a number that the members of its cluster share."""
    threshold: float

    def confidences(self) -> pl.Series:
        """How sure each entity's place is: its best pair in its cluster; if alone, that it has none."""
        pairs = self.candidates.filter(pl.col("lost").ne_missing("refused"))
        best, kept = np.zeros((2, len(self.clusters))), pairs["lost"].is_null().cast(int).to_numpy()
        for side in sides(pairs):
            np.maximum.at(best, (kept, side), pairs["confidence"].to_numpy().astype(float))
        alone = np.bincount(self.clusters)[self.clusters] == 1
        return pl.Series(np.where(alone, 1 - best[0], best[1])).round(3)

    def explained(self, pairs: pl.DataFrame) -> pl.DataFrame:
        source, target = (self.distinct[side] for side in sides(pairs))
        evidence, unlike = pl.repeat(IDENTICAL, len(pairs), eager=True), np.flatnonzero(source != target)
        if len(unlike):
            weighed = pairs.with_columns(id_pairs(source, target))[unlike]
            evidence.scatter(unlike, self.weighed.explained(weighed)["evidence"])
        return pairs.with_columns(evidence=evidence)

    def alignment(self, keep: Sequence[str] = (), executor: Executor = LOCAL) -> Alignment:
        """The kept pairs, surest first."""
        rows = self.correspondences(self.explained(self.kept)).filter(pl.col("kind").is_in(self.task.kinds))
        name = self.task.source.graph.iri or self.task.source.graph.origin
        return Alignment.of(
            rows.sort(-pl.col("confidence"), *PAIR), source=name, target=name, notes=self.notes
        )


def find_clusters(task: Task, match: Callable[[Task], Run]) -> Clustering:
    """The duplicates in a task whose source is its target. `match` weighs the pairs of such a task."""
    graph = task.source.graph
    with stage("copies"):
        hashes, refused = task.source.fingerprints, task.known.filter(~pl.col("known"))
        first = originals(graph, hashes, apart=pl.concat(refused[PAIR]).drop_nulls())
        kept = first == np.arange(len(graph))
        distinct = (kept.cumsum() - 1)[first]
        index = task.source
        if not kept.all():
            index = Index(restricted(graph, pl.Series(kept))).with_parts(fingerprints=hashes[kept])
    known, settings = (
        _both_ways(task.known, distinct),
        replace(task.settings, repair=False, cardinality="n:m"),
    )
    nothing = task.subsumptions.clear()
    run = match(
        replace(task, source=index, target=index, settings=settings, known=known, subsumptions=nothing)
    )
    threshold = THRESHOLD if settings.threshold is None else settings.threshold
    with stage("cluster"):
        pairs = _with_known(run.candidates, known, index)
        sources = Sources.fitted(graph, distinct, pairs)
        barred = partial(_break_a_requirement, run.task) if settings.require else None
        group = partial(cluster, hashes=hashes[kept], threshold=threshold, sources=sources, barred=barred)
        pairs, clusters = _completed(pairs, group, sources)
    run = replace(run, candidates=_with_outcomes(pairs, clusters, threshold))
    ids, copies = np.flatnonzero(kept), np.flatnonzero(~kept)
    candidates = [
        run.candidates.with_columns(id_pairs(*(ids[side] for side in sides(pairs)))),
        id_pairs(first[copies], copies).with_columns(confidence=pl.lit(1, pl.Float32)),
    ]
    parts = {field.name: getattr(run, field.name) for field in fields(run)}
    parts |= {"task": task, "candidates": pl.concat(candidates, how="diagonal")}
    return Clustering(
        **parts, weighed=run, distinct=distinct, clusters=clusters[distinct], threshold=threshold
    )


def _completed(
    pairs: pl.DataFrame, group: Callable[[pl.DataFrame], Ids], sources: Sources
) -> tuple[pl.DataFrame, Ids]:
    """The pairs and their clusters. Among three inputs or more, these change the confidences in turn."""
    first = clusters = group(pairs)
    given, shifts = pairs["confidence"].to_numpy().astype(float), np.zeros(len(pairs))
    for _ in range(ROUNDS if len(sources.penalties) > 2 else 0):
        shifts = np.maximum(shifts, sources.completing(pairs, clusters, first))
        pairs = pairs.with_columns(confidence=shifted(given, shifts).astype(np.float32))
        clusters, before = group(pairs), clusters
        if np.array_equal(clusters, before):
            break
    return pairs, clusters


def _both_ways(known: pl.DataFrame, distinct: Ids) -> pl.DataFrame:
    """The known pairs among distinct entities. A refusal in either direction wins."""
    known = known.select(
        "known", *(pl.Series(side, distinct, pl.UInt32).gather(known[side]) for side in PAIR)
    )
    both = pl.concat([known, known.select("known", source="target", target="source")])
    both = both.filter(pl.col("source").ne_missing(pl.col("target")))
    return both.group_by(PAIR).agg(pl.col("known").all()).sort(PAIR)


def _with_known(candidates: pl.DataFrame, known: pl.DataFrame, index: Index) -> pl.DataFrame:
    """The candidates and the known pairs. The columns of a table are no duplicates."""
    is_column = (index.graph.entities["detail"] == "column").fill_null(False)
    pairs = candidates.filter(~is_column.gather(candidates["source"]))
    known = known.filter(pl.col("source") < pl.col("target"))
    pairs = pl.concat([pairs, known.join(pairs, on=PAIR, how="anti")], how="diagonal")
    return pairs.with_columns(pl.coalesce(pl.col("known").cast(pl.Float32), "confidence").alias("confidence"))


def _break_a_requirement(task: Task, these: Ids, those: Ids) -> Ids:
    """The places of the pairs that do."""
    return broken_requirements(task, id_pairs(these, those)).is_not_null().arg_true().to_numpy()


def _with_outcomes(pairs: pl.DataFrame, clusters: Ids, threshold: float) -> pl.DataFrame:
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
    return pairs.with_columns(lost=lost)
