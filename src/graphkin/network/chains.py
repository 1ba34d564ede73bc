"""Joins equivalences into clusters, and breaks the chains that would merge two entities of one input."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.alignment import PAIR
from graphkin.index.vectors import Ids, row_products, sides
from graphkin.network.inputs import Network
from graphkin.resolve.clusters import components

# Most clusters are sound down to one of these confidences, and need not be grown link by link that far.
LEVELS = (1.0, 0.99, 0.95, 0.8, 0.6, 0.0)

Members = tuple[Ids, Ids]
"""For each entity, its input and its group of duplicates."""


def consistent_clusters(network: Network, links: pl.DataFrame) -> Ids:
    """The cluster of each entity, from links with the network's numbers and a `confidence`.

    Clusters grow along the surest links first, and never take in a second entity of one input, nor both
    ends of a refused pair. A link between two clusters is thus the weakest of a faulty chain. Shared IRIs
    and known pairs are always joined.
    """
    size, accepted = len(network.nodes), sides(network.verdicts.filter("known"))
    cluster = components(np.r_[np.arange(size), accepted[0]], np.r_[network.nodes, accepted[1]], size)
    members = network.owners, _duplicates(network, links, cluster)
    refused = sides(network.verdicts.filter(~pl.col("known")))
    for level in LEVELS:
        cluster = _joined_where_sound(links.filter(pl.col("confidence") >= level), cluster, members, refused)
    content = network.entities.select(pl.struct("label", "kind").hash() // 2, pl.col("iri").hash() // 2)
    edges = links.select(
        *PAIR,
        best="confidence",
        total="confidence",
        **{each.name: each.gather(links["source"]) + each.gather(links["target"]) for each in content},
    )
    while True:
        edges = _between(edges, cluster)
        edges = edges.filter(_compatible(edges, cluster, members, refused))
        if edges.is_empty():
            return cluster
        these, those = (cluster[side] for side in sides(edges))
        # An edge that is the first of both its clusters would also be taken first one by one.
        places, first = np.arange(len(edges)), np.full(size, len(edges))
        np.minimum.at(first, np.r_[these, those], np.r_[places, places])
        leading = (first[these] == places) & (first[those] == places)
        merged = np.arange(size)
        merged[these[leading]] = those[leading]
        cluster = merged[cluster]


def _duplicates(network: Network, links: pl.DataFrame, given: Ids) -> Ids:
    """Groups the duplicates of an input: entities that one pair's run, or the user, gave one partner."""
    size, (source, target) = len(given), sides(links)
    entities = np.r_[source, target, np.arange(size)]
    claims = pl.DataFrame(
        {
            "entity": entities,
            "input": network.owners[entities],
            "partner": np.r_[target, source, given + size],
        }
    )
    claims = claims.select("entity", group=pl.col("entity").min().over("input", "partner"))
    return components(claims["entity"].to_numpy(), claims["group"].to_numpy(), size)


def _joined_where_sound(links: pl.DataFrame, cluster: Ids, members: Members, refused: tuple[Ids, Ids]) -> Ids:
    """Join in one go each group of linked clusters in which no chain is faulty."""
    source, target = sides(links)
    group = components(cluster[source], cluster[target], len(cluster))[cluster]
    inputs, groups = (np.diff(_incidence(group, each).indptr) for each in members)
    faulty = inputs != groups
    faulty[group[refused[0]][group[refused[0]] == group[refused[1]]]] = True
    return np.unique(np.where(faulty[group], cluster, group + len(cluster)), return_inverse=True)[1]


def _between(edges: pl.DataFrame, cluster: Ids) -> pl.DataFrame:
    """One edge for each two clusters that are linked, the surest first."""
    these, those = (cluster[side] for side in sides(edges))
    return (
        edges.with_columns(ends=_unordered(these, those))
        .filter(these != those)
        .group_by("ends")
        .agg(pl.col(PAIR).first(), pl.col("best", "label", "iri").max(), pl.col("total").sum().round(6))
        .sort("best", "total", "label", "iri", descending=True)
    )


def _compatible(edges: pl.DataFrame, cluster: Ids, members: Members, refused: tuple[Ids, Ids]) -> np.ndarray:
    """Whether every input that both clusters of an edge draw on gives them one entity or its copies."""
    these, those = (cluster[side] for side in sides(edges))
    incidences = (_incidence(cluster, each) for each in members)
    inputs, groups = (row_products(each, these, each, those) for each in incidences)
    barred = np.isin(edges["ends"].to_numpy(), _unordered(cluster[refused[0]], cluster[refused[1]]))
    return np.asarray((inputs == groups) & ~barred)


def _incidence(cluster: Ids, groups: Ids) -> csr_array:
    """A one where the cluster of a row has an entity in the group of a column."""
    return csr_array((np.ones(len(cluster), bool), (cluster, groups))).astype(np.float32)


def _unordered(these: Ids, those: Ids) -> Ids:
    return np.asarray(np.minimum(these, those).astype(np.int64) << 32 | np.maximum(these, those))
