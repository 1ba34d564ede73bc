"""The links of one input as steps from each entity to its neighbours, in both directions."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.graph import Graph
from graphkin.index.runs import distinct
from graphkin.index.vectors import Ids, Mask, grouped, merged

# Hierarchies differ in depth, so a grandparent stands in for a parent at this weight.
SECOND_STEP = 0.5
# Siblings are often all disjoint, so two wrong pairs among them would vouch for each other.
DISJOINT = 0.3
# Paths through a blank node with more links than this would multiply beyond use.
MOST_BLANK_LINKS = 30

ANY = 0
"""The number of the relation that every edge has beside its own."""


def edges(graph: Graph) -> pl.DataFrame:
    """Rows of node, neighbour, weight, `relation`, `forward`, and the `property` that was followed, if any.

    Relations are numbered from 1. The built-in roles and shared properties have one `key` in all inputs.
    A neighbour is a `mirror` if it only restates its node: it is its inverse, or has the same label.
    """
    role = pl.col("role")
    by_property = role.is_in(["fact", "restriction"])
    iris = graph.entities["iri"].hash().gather(graph.links["property"])
    links = graph.links.with_columns(
        relation=pl.when(by_property).then(iris).otherwise(role.cast(pl.String).hash()),
        property=pl.when(by_property).then("property"),
        weight=pl.when(role == "disjoint").then(DISJOINT).otherwise(1.0).cast(pl.Float32),
    )
    columns = ["subject", "object", "weight", "relation", "property"]
    restrictions = links.filter(role == "restriction")
    bound = pl.format("{} {}", pl.col("quantifier").cast(pl.String), pl.col("cardinality").fill_null(0))
    parts = [
        links,
        _grandparents(links),
        _through_blanks(links.filter(role == "fact").select(columns), graph),
        restrictions.with_columns(object="property", relation=bound.hash(), property=None),
        restrictions.with_columns(subject="property", relation=pl.lit("range").hash(), property=None),
        links.filter(role.is_in(["inverse", "disjoint", "equivalent"])).with_columns(
            subject="object", object="subject"
        ),
    ]
    steps = pl.concat([part.select(columns) for part in parts], how="vertical_relaxed")
    steps = steps.filter(pl.col("subject") != pl.col("object"))
    steps = steps.group_by("subject", "object", "relation").agg(pl.col("weight", "property").max())
    labels = graph.labels.hash()
    namesakes = (labels.gather(steps["subject"]) == labels.gather(steps["object"])) & (
        graph.labels != ""
    ).gather(steps["subject"])
    steps = steps.with_columns(mirror=namesakes | (pl.col("relation") == pl.lit("inverse").hash()))
    forward = steps.rename({"subject": "node", "object": "neighbour", "relation": "key"})
    backward = forward.with_columns(node="neighbour", neighbour="node", key=pl.col("key") ^ 1)
    both = pl.concat([forward.with_columns(forward=True), backward.with_columns(forward=False)])
    both = both.filter(graph.entities["matchable"].gather(both["node"])).rechunk()
    keys = both["key"].to_numpy()
    return both.with_columns(relation=np.searchsorted(distinct(keys), keys).astype(np.uint32) + 1)


class Fans:
    """The edges by where they end. A fan is the nodes that reach one neighbour by one relation, or by ANY."""

    def __init__(self, edges: pl.DataFrame, size: int) -> None:
        ends, mirror = edges["neighbour"].to_numpy(), edges["mirror"].to_numpy()
        self._mirrored = np.bincount(ends[mirror], minlength=size) > 0
        # The few neighbours that mirror a node come again after all others, and only there with those edges.
        again = edges.filter(self._mirrored[ends]).with_columns(pl.col("neighbour") + size)
        steps = pl.concat(
            each.select("node", "neighbour", "relation", "weight") for each in (edges.filter(~mirror), again)
        )
        self.width = int(edges["relation"].to_numpy().max(initial=ANY)) + 1
        # Keys in the high bits are quicker to sort.
        unit = np.uint64((2**64 - 1) // (2 * size * self.width + 1))
        nodes, neighbours, relations, weights = (column.to_numpy() for column in steps)
        starts = neighbours.astype(np.uint64) * np.uint64(self.width)
        keys = np.append(starts + ANY, starts + relations) * unit
        fans, keys = grouped(keys, np.tile(nodes.astype(np.int32), 2), np.tile(weights, 2), size)
        fans.sort_indices()
        fans = merged(fans, np.maximum)
        self.nodes = csr_array(
            (fans.data, fans.indices, np.append(fans.indptr[:1], fans.indptr)), (fans.shape[0] + 1, size)
        )
        """The weight of each node in each fan. Fan 0 has none, and stands for a fan that is not there."""
        places = np.array(np.divmod(keys // unit, self.width), np.int32)
        numbers = np.arange(1, len(keys) + 1, dtype=np.int32)
        self._numbers = csr_array((numbers, tuple(places)), (2 * size, self.width))

    def at(self, neighbours: Ids, mirrors: Mask) -> csr_array:
        """For each of these neighbours the number of its fan by each relation, with `mirrors` or without."""
        return self._numbers[neighbours + len(self._mirrored) * (mirrors & self._mirrored[neighbours])]


def _grandparents(links: pl.DataFrame) -> pl.DataFrame:
    parents = links.filter(pl.col("role") == "parent").select(object="subject", above="object")
    upward = links.filter((pl.col("role") == "parent") | (pl.col("quantifier") == "some"))
    return upward.join(parents, on="object").with_columns(
        object="above", weight=pl.col("weight") * SECOND_STEP
    )


def _through_blanks(facts: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    blank = (graph.entities["detail"] == "blank").fill_null(False)
    onward = facts.filter(blank.gather(facts["subject"])).filter(pl.len().over("subject") <= MOST_BLANK_LINKS)
    onward = onward.select(object="subject", beyond="object", then="relation")

    def extended(paths: pl.DataFrame) -> pl.DataFrame:
        longer = paths.join(onward, on="object")
        return longer.with_columns(object="beyond", relation=pl.col("relation").hash() ^ pl.col("then"))

    two = extended(facts).select(facts.columns)
    return pl.concat([two, extended(two).select(facts.columns)])
