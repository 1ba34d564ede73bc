"""Why two entities of one input share a cluster, or do not."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError
from graphkin.explanation.lookup import find
from graphkin.explanation.pair import Entity, Explanation, explain
from graphkin.results.clustering import IDENTICAL, Clustering
from graphkin.results.run import Run


def explain_duplicates(run: Clustering, first_id: str, second_id: str | None = None) -> Explanation:
    """Explain a pair; without `second_id`, the first's closest duplicate or else its best candidate."""
    graph = run.task.source.graph
    first = find(graph, first_id)
    copies = (each for each in np.flatnonzero(run.distinct == run.distinct[first]) if each != first)
    second = next(map(int, copies), None) if second_id is None else find(graph, second_id)
    if first == second:
        raise GraphkinError(f'"{first_id}" and "{second_id}" are one entity. Name two, or only one.')

    if second is not None and run.distinct[first] == run.distinct[second]:
        both = Entity.of(graph, first), Entity.of(graph, second)
        return Explanation(*both, None, "They are identical.", confidence=1.0, evidence=IDENTICAL)
    iris = run.weighed.task.source.graph.entities["iri"]
    found = explain(
        _both_ways(run.weighed), *(iris[int(run.distinct[at])] for at in (first, second) if at is not None)
    )
    if found.target is None:
        return replace(found, verdict=found.verdict.replace("No target", "Nothing"))
    second = find(graph, found.target.iri) if second is None else second
    lost, verdict = _outcome(run, first, second, found)
    return replace(
        found, source=Entity.of(graph, first), target=Entity.of(graph, second), lost=lost, verdict=verdict
    )


def _both_ways(run: Run) -> Run:
    """The run as one of two inputs, in which each entity has all its candidates on either side."""
    pairs = run.candidates
    others = {
        name: name.replace(a, b, 1)
        for a, b in (("source", "target"), ("target", "source"))
        for name in pairs.columns
        if name.startswith(a)
    }
    return replace(run, candidates=pl.concat([pairs, pairs.rename(others)], how="diagonal"))


def _outcome(run: Clustering, first: int, second: int, pair: Explanation) -> tuple[str | None, str]:
    ours, theirs = (run.clusters == run.clusters[at] for at in (first, second))
    if ours[second]:
        together = f"They share a cluster of {ours.sum():,}"
        if pair.confidence is None or pair.confidence < run.threshold:
            return None, f"{together} through its other members, though their own evidence is not enough."
        return None, f"{together}."
    refused = run.task.known.filter(~pl.col("known")).drop_nulls()
    source, target = refused["source"].to_numpy(), refused["target"].to_numpy()
    if len(refused := refused.filter(ours[source] & theirs[target] | theirs[source] & ours[target])):
        names = " and ".join(
            run.task.source.graph.entities["iri"].gather([refused[side][0] for side in PAIR])
        )
        return "refused", f"One cluster would hold {names}, which the known pairs refuse."
    if pair.lost == "cluster" and ours.sum() == theirs.sum() == 1:
        return "cluster", "The pair would pass alone, but their input has hardly any duplicates of its own."
    if pair.lost == "cluster":
        sizes = f"{ours.sum():,} and {theirs.sum():,}"
        return (
            "cluster",
            f"The pair would pass alone, but their clusters of {sizes} are too unlike as a whole.",
        )
    if pair.lost in ("threshold", "rival"):
        return "threshold", "Its confidence is below the threshold."
    return pair.lost, pair.verdict
