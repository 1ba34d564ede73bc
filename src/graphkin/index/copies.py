"""Finds the entities that are described identically, so that only one of each needs matching."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.graph import Graph
from graphkin.index.vectors import Ids

Hashes = NDArray[np.uint64]


def fingerprints(graph: Graph) -> Hashes:
    """For each entity a hash of its kind and of all that is said of it, in any order; 0 if nothing is."""
    iris = graph.entities["iri"].hash()
    links = graph.links.select(
        "role", "quantifier", "cardinality", property=iris.gather(graph.links["property"])
    )
    values = _evidence(graph)
    statements = [
        (graph.names["entity"], graph.names.select("text", "language", "role")),
        (values["entity"], values.select("text", "language", property=iris.gather(values["property"]))),
        (graph.links["subject"], links.with_columns(other=iris.gather(graph.links["object"]), out=True)),
        (graph.links["object"], links.with_columns(other=iris.gather(graph.links["subject"]), out=False)),
    ]
    sums = np.zeros(len(graph), np.uint64)
    for entities, said in statements:
        np.add.at(sums, entities.to_numpy(), said.hash_rows().to_numpy())
    return np.asarray(sums * (2 * graph.entities["kind"].to_physical().to_numpy().astype(np.uint64) + 1))


def originals(graph: Graph, hashes: Hashes, apart: pl.Series) -> Ids:
    """For each entity, the first that has its fingerprint. The entities `apart` are copies of none.

    >>> from graphkin.formats import read
    >>> graph = read(pl.DataFrame({"id": [1, 2, 3], "name": ["Saw", "File", "Saw"]}))
    >>> originals(graph, fingerprints(graph), pl.Series([], dtype=pl.UInt32)).tolist()
    [0, 1, 2, 1]
    """
    entities = graph.entities.with_columns(hash=hashes).filter(
        "matchable", pl.col("kind") != "property", pl.col("hash") != 0, ~pl.col("id").is_in(apart.implode())
    )
    entities = entities.select("id", original=pl.col("id").min().over("hash"))
    copies = entities.filter(pl.col("id") != pl.col("original"))
    first = np.arange(len(graph))
    if len(copies):
        vague = _vague(graph, entities["original"].unique(), copies["original"].unique())
        copies = copies.filter(~pl.col("original").is_in(vague.implode()))
        first[copies["id"].to_numpy()] = copies["original"].to_numpy()
    return first


def _evidence(graph: Graph) -> pl.DataFrame:
    """In a table, an annotation is a running number. In a graph, it may tell two things apart."""
    return graph.values.filter(pl.col("role") != "annotation") if graph.local_ids else graph.values


def _vague(graph: Graph, distinct: pl.Series, repeated: pl.Series) -> pl.Series:
    """The `repeated` rows with gaps whose few values another row is expected to have by chance.

    Two rows that only say "John" and "male" are identical, and yet need not be one person.
    """
    values = _evidence(graph).select("entity", "property", pl.col("text").hash())
    values = values.filter(pl.col("entity").is_in(distinct.implode()))
    usual = values["entity"].unique_counts().median()
    others = max(len(distinct) - 1, 1)
    own = values.filter(pl.col("entity").is_in(repeated.implode())).filter(pl.len().over("entity") < usual)
    counts = values.filter(pl.col("text").is_in(own["text"].implode())).group_by("property", "text").len()
    values = own.join(counts, on=["property", "text"])
    rows = values.group_by("entity").agg(by_chance=others * ((pl.col("len") - 1) / others).product())
    return rows.filter(pl.col("by_chance") >= 1)["entity"]
