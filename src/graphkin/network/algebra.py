"""Union, intersection, difference and projection of graphs (after Casanova and Magalhães, 2020).

An entity is its IRI. A result implies all the subclass and disjointness links that it should, and states
none that follows from the others. Unmatchable entities, such as blank nodes, stay while they are in use.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.errors import GraphkinError
from graphkin.formats.graphs.canonical import renumbered
from graphkin.formats.vocabulary import MEMBERS, OWL, RDFS
from graphkin.graph import ENTITIES, LINKS, Graph
from graphkin.index.hierarchy import adjacency
from graphkin.index.stacking import with_new_ids
from graphkin.index.vectors import Mask
from graphkin.network.entailments import Entailments

ENDS = ("subject", "property", "object")
# A budget: 2,000 classes that are all disjoint with each other.
MAX_PAIRS = 4_000_000
# The property of an implied link, by its role and by whether it joins two properties.
IMPLIED_BY = {
    ("parent", False): f"{RDFS}subClassOf",
    ("parent", True): f"{RDFS}subPropertyOf",
    ("disjoint", False): f"{OWL}disjointWith",
    ("disjoint", True): f"{OWL}propertyDisjointWith",
}


def union(*graphs: Graph) -> Graph:
    """The entities of any of the graphs, with all that they say.

    >>> from graphkin import read
    >>> instruments, orchestra = read("examples/instruments.obo"), read("examples/orchestra.ttl")
    >>> set(vocabulary(union(instruments, orchestra))) == {*vocabulary(instruments), *vocabulary(orchestra)}
    True
    """
    merged, _ = _merged(graphs)
    return _finished(merged, merged.entities["matchable"].to_numpy())


def intersection(first: Graph, second: Graph) -> Graph:
    """The entities of both graphs, with the links that both imply and the names and values of either.

    >>> from graphkin import read
    >>> vocabulary(intersection(read("examples/instruments.obo"), read("examples/orchestra.ttl"))).to_list()
    []
    """
    merged, (these, those) = _merged([first, second])
    iris = merged.entities["iri"]
    shared = (iris.is_in(vocabulary(first).implode()) & iris.is_in(vocabulary(second).implode())).to_numpy()
    stated = these.join(those, on=LINKS.names(), how="semi", nulls_equal=True)
    ours, theirs = (
        Entailments.of(_with_pairs(merged, links, pl.lit(True)), len(merged)).among(shared)
        for links in (these, those)
    )
    return _finished(replace(merged, links=stated), shared, ours & theirs)


def projection(graph: Graph, iris: Iterable[str] | pl.Series) -> Graph:
    """Only the entities with these IRIs. If A is below B and B below C, then without B, A is below C.

    >>> from graphkin import read
    >>> instruments = read("examples/instruments.obo")
    >>> len(vocabulary(projection(instruments, vocabulary(instruments)[:2])))
    2
    """
    wanted = iris if isinstance(iris, pl.Series) else pl.Series(list(iris), dtype=pl.String)
    kept = (graph.entities["iri"].is_in(wanted.implode()) & graph.entities["matchable"]).to_numpy()
    # A set of disjoint classes stays one. The subclasses of a member that goes inherit pairs.
    parents = graph.linked("parent", "equivalent")
    above = pl.concat([parents["object"], parents.filter(role="equivalent")["subject"]])
    leaves_heirs = pl.col("subject").is_in(above.filter(~kept[above.to_numpy()]).implode())
    links = _with_pairs(graph, graph.links, leaves_heirs)
    return _finished(graph, kept, Entailments.of(links, len(graph)).among(kept))


def difference(first: Graph, second: Graph) -> Graph:
    """The projection of the first graph on the entities that the second lacks.

    >>> from graphkin import read
    >>> instruments = read("examples/instruments.obo")
    >>> vocabulary(difference(instruments, instruments)).to_list()
    []
    """
    _refuse_local_ids([first, second])
    own = vocabulary(first)
    return projection(first, own.filter(~own.is_in(vocabulary(second).implode())))


def vocabulary(graph: Graph) -> pl.Series:
    """The IRIs of the entities that can be matched."""
    return graph.entities.filter("matchable")["iri"]


def qualified(graph: Graph, namespace: str) -> Graph:
    """The graph with its local ids, such as a table's, under a namespace, so that it can be combined.

    >>> from graphkin import read
    >>> sorted(vocabulary(qualified(read(pl.DataFrame({"id": [7], "name": ["saw"]})), "urn:shop:")))
    ['urn:shop:7', 'urn:shop:name']
    """
    if not graph.local_ids:
        return graph
    return replace(
        graph, entities=graph.entities.with_columns(iri=namespace + pl.col("iri")), local_ids=False
    )


def _with_pairs(graph: Graph, links: pl.DataFrame, chosen: pl.Expr) -> pl.DataFrame:
    """With a link from each chosen member of a set of disjoint classes to each of the others."""
    to_set = pl.col("property").is_in((graph.entities["iri"] == MEMBERS).arg_true().implode())
    members = links.filter(to_set, role="disjoint")
    some = members.with_columns(size=pl.len().over("object").cast(pl.Int64)).filter(chosen)
    if some["size"].sum() > MAX_PAIRS:
        raise GraphkinError(
            f"{graph.origin}: its sets of disjoint classes would become more than {MAX_PAIRS:,} pairs. "
            "Split or remove the largest."
        )
    pairs = some.join(members.select("object", other="subject"), on="object").with_columns(object="other")
    return pl.concat([links, pairs.filter(pl.col("subject") != pl.col("object")).select(links.columns)])


def _refuse_local_ids(graphs: Sequence[Graph]) -> None:
    for graph in graphs:
        if graph.local_ids:
            raise GraphkinError(
                f"{graph.origin}: its ids mean nothing outside it, so it cannot be combined with another "
                "graph. Give them a namespace first, with qualified(graph, namespace)."
            )


def _merged(graphs: Sequence[Graph]) -> tuple[Graph, list[pl.DataFrame]]:
    """All the graphs in one numbering, and each one's links in it. Equal unions have one number."""
    _refuse_local_ids(graphs)
    # The label of a blank node holds only within its graph.
    own = [
        graph.entities.with_columns(
            iri=pl.when(pl.col("detail") == "blank").then(pl.col("iri") + f".{number}").otherwise("iri")
        )
        for number, graph in enumerate(graphs)
    ]
    entities = (
        pl.concat([ENTITIES.to_frame(), *own])
        .group_by("iri")
        .agg(pl.col("kind", "detail").min(), pl.col("matchable").any())
        .sort("iri")
        .with_row_index("id")
    )
    parts = [Graph(entities)]
    for graph, frame in zip(graphs, own, strict=True):
        ids = entities["iri"].search_sorted(frame["iri"]).cast(pl.UInt32)
        links = with_new_ids(graph.links, ENDS, ids)
        content = pl.struct(pl.exclude("group")).hash().sum().over("group")
        links = links.with_columns(group=pl.when(pl.col("group").is_not_null()).then(content))
        values = with_new_ids(graph.values, ["entity", "property"], ids)
        parts.append(Graph(entities, with_new_ids(graph.names, ["entity"], ids), values, links))
    merged = Graph(
        entities,
        pl.concat(part.names for part in parts),
        pl.concat(part.values for part in parts),
        pl.concat((part.links for part in parts), how="vertical_relaxed"),
        origin=", ".join(dict.fromkeys(graph.origin for graph in graphs)),
    )
    return merged, [part.links for part in parts[1:]]


def _finished(graph: Graph, kept: Mask, implied: Entailments | None = None) -> Graph:
    """Only the kept entities and what they use, with these implied links, and without redundant ones."""
    allowed = pl.Series(kept) | ~graph.entities["matchable"]
    graph = graph if implied is None else _with_implied(graph, implied)
    allowed = allowed.extend_constant(True, len(graph) - len(allowed))
    whole = pl.all_horizontal(pl.lit(allowed).gather(pl.col(end)) for end in ENDS)
    # A union that loses a member says more than it did.
    links = graph.links.filter(whole, pl.col("group").is_null() | whole.all().over("group"))
    links = _without_redundant(links, len(graph))
    values = graph.values.filter(allowed.gather(graph.values["property"]))
    used = _in_use(np.pad(kept, (0, len(graph) - len(kept))), links, values)
    frames = (
        frame.filter(used[frame[owner].to_numpy()])
        for frame, owner in (
            (graph.entities.sort("iri"), "id"),
            (graph.names, "entity"),
            (values, "entity"),
            (links.with_columns(pl.col("group").rank("dense")), "subject"),
        )
    )
    return Graph(*renumbered(*frames), origin=graph.origin, iri=graph.iri, local_ids=graph.local_ids)


def _with_implied(graph: Graph, implied: Entailments) -> Graph:
    """The graph with the links of a hierarchy that it does not state yet."""
    missing = sorted(set(IMPLIED_BY.values()) - set(graph.entities.filter(~pl.col("matchable"))["iri"]))
    builtins = pl.DataFrame({"iri": pl.Series(missing, dtype=pl.String)}).with_row_index("id", len(graph))
    builtins = builtins.with_columns(kind=pl.lit("property"), detail=pl.lit("builtin"), matchable=False)
    entities = pl.concat([graph.entities, builtins.cast(ENTITIES)])
    ids = dict(entities.filter(pl.col("iri").is_in(list(IMPLIED_BY.values()))).select("iri", "id").rows())
    is_property = (graph.entities["kind"] == "property").to_numpy()
    stated, links = Entailments.of(graph.links, len(graph)), [graph.links]
    for role, new in (("parent", implied.up > stated.up), ("disjoint", implied.disjoint > stated.disjoint)):
        lower, upper = csr_array(new).nonzero()
        by = np.where(is_property[lower], ids[IMPLIED_BY[role, True]], ids[IMPLIED_BY[role, False]])
        found = pl.DataFrame({"subject": lower, "property": by, "object": upper}).cast(pl.UInt32)
        links.append(found.with_columns(role=pl.lit(role, LINKS["role"])))
    return replace(graph, entities=entities, links=pl.concat(links, how="diagonal"))


def _without_redundant(links: pl.DataFrame, size: int) -> pl.DataFrame:
    hierarchy, rows = (
        Entailments.of(links, size),
        links.with_row_index("row").filter(pl.col("group").is_null()),
    )
    needed = np.ones(links.height, bool)
    for role, implies in (("parent", hierarchy.implies_parent), ("disjoint", hierarchy.implies_disjoint)):
        row, subject, other = (
            column.to_numpy() for column in rows.filter(role=role).select("row", "subject", "object")
        )
        needed[row] = ~implies(subject, other)
    return links.filter(needed)


def _in_use(kept: Mask, links: pl.DataFrame, values: pl.DataFrame) -> Mask:
    """The kept entities, and all that their links and values lead to."""
    steps = pl.concat(
        [
            links.select("subject", "object"),
            links.select("subject", object="property"),
            values.select(subject="entity", object="property"),
        ]
    )
    back = adjacency(steps, len(kept)).T
    while (grown := kept | back @ kept).sum() > kept.sum():
        kept = grown
    return kept
