"""Two inputs and the pairs between them as one graph of implications.

A node is a set of things: a class, an individual, a union, the subjects or the objects of a property, or
the thing that a restriction demands. An edge says that one set lies within another.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.formats.vocabulary import MEMBERS, OWL, RDFS, SKOS
from graphkin.graph import Graph
from graphkin.index.vectors import Mask

Nodes = NDArray[np.int64]

# In place of the number of a pair, for an edge that an input states itself.
STATED = -1
NO_SET = -1
# The four nodes of a property: all of its subjects and objects, and the two ends of one link of it. The ends
# imply the former, but no class implies an end, so they tell which links an "only" restriction governs.
SUBJECTS, OBJECTS, START, END = range(4)


class Table:
    """Rows of integers, looked up by their first column."""

    def __init__(self, size: int, *batches: tuple[Nodes | int, ...]) -> None:
        rows = np.concatenate([np.stack(np.broadcast_arrays(*batch)) for batch in batches], axis=1)
        self.columns: Nodes = rows[:, np.argsort(rows[0], kind="stable")]
        self.starts: Nodes = np.append(0, np.bincount(rows[0], minlength=size).cumsum())

    def lookup(self, keys: Nodes) -> tuple[Nodes, Nodes]:
        """The position in `keys` and the second column, for each row of these keys."""
        counts = self.starts[keys + 1] - self.starts[keys]
        at = np.repeat(np.arange(len(keys)), counts)
        return at, self.columns[1][np.arange(len(at)) + (self.starts[keys + 1] - counts.cumsum())[at]]

    @cached_property
    def _bounds(self) -> list[int]:
        return self.starts.tolist()  # type: ignore[no-any-return]

    def rows(self, key: int) -> list[list[int]]:
        """The other columns of one key's rows."""
        start, stop = self._bounds[key], self._bounds[key + 1]
        return self.columns[1:, start:stop].T.tolist() if start < stop else []


@dataclass(frozen=True)
class Theory:
    """Entities are the first nodes: the source's, then the target's."""

    edges: Table
    """A node, a node that it implies, and the pair that says so."""
    disjoint: Table
    sets: Nodes
    """For each node, the number of the set whose other nodes it is disjoint with, if it is in one."""
    members: Table
    """A union, and one of its members."""
    needs: Table
    """A class, and the thing that it must have a link to."""
    only: Table
    """A class, the end of a link from it, and the node in which such ends must lie."""
    goals: Mask
    """The nodes that must stay satisfiable."""
    entity: Nodes
    """For each node, the entity that it is about."""

    def __len__(self) -> int:
        return len(self.entity)


def theory(source: Graph, target: Graph, pairs: pl.DataFrame) -> Theory:
    """The logic of both inputs, and of the rows of `pairs`: a `source`, a `target` and their `relation`."""
    builder = _Builder(source, target)
    builder.add_hierarchies()
    builder.add_domains_and_ranges()
    sources, targets = (pairs[side].to_numpy().astype(np.int64) for side in ("source", "target"))
    targets += len(source)
    for lower, upper, opposite in ((sources, targets, ">"), (targets, sources, "<")):
        at = np.flatnonzero((pairs["relation"] != opposite).to_numpy())
        builder.add_pairs(lower[at], upper[at], at)
    return builder.finish()


def _logical_links(graph: Graph, offset: int) -> pl.DataFrame:
    """The links that are axioms: skos:broader is none, nor is the open list of schema:domainIncludes."""
    iris, role = graph.entities["iri"], pl.col("role")

    def named(column: str, *wanted: str) -> pl.Expr:
        return pl.col(column).is_in(iris.is_in(wanted).arg_true().to_list())

    links = graph.links.lazy().filter(
        role != "fact",
        (role != "parent") | ~named("property", SKOS + "broader"),
        ~role.is_in(["domain", "range"]) | named("property", RDFS + "domain", RDFS + "range"),
    )
    return links.select(
        pl.col("subject", "property", "object").cast(pl.Int64) + offset,
        role,
        group=(pl.col("group").cast(pl.Int64) * 2 + (offset > 0)).fill_null(-1),
        symmetric=(role == "type") & named("object", OWL + "SymmetricProperty"),
        in_set=(role == "disjoint") & named("property", MEMBERS),
        only=pl.col("quantifier").eq_missing("only"),
        needed=pl.col("quantifier").is_in(["some", "value"]).fill_null(False)
        | (pl.col("quantifier").is_in(["min", "exactly"]) & (pl.col("cardinality") > 0)).fill_null(False),
    ).collect()


class _Builder:
    def __init__(self, source: Graph, target: Graph) -> None:
        entities = pl.concat([source.entities, target.entities])
        self.is_property = (entities["kind"] == "property").to_numpy()
        self.is_class = (entities["kind"] == "class").to_numpy()
        self.is_data = entities["detail"].eq_missing("datatype").to_numpy()
        self.about = [np.arange(len(entities))]
        self.edges: list[tuple[Nodes, Nodes, Nodes | int]] = []
        self.properties = np.flatnonzero(self.is_property)
        self.part = np.zeros(len(entities), np.int64)
        self.part[self.properties] = self.new_nodes(np.repeat(self.properties, 4))[::4]

        self.links = links = pl.concat([_logical_links(source, 0), _logical_links(target, len(source))])
        self.subject, named, group = (links[column].to_numpy() for column in ("subject", "object", "group"))
        # One link stands for each union, and leads to a new node.
        grouped = np.flatnonzero(group >= 0)
        _, first, number = np.unique(group[grouped], return_index=True, return_inverse=True)
        unions = self.new_nodes(self.subject[grouped[first]])
        self.members = unions[number], named[grouped]
        self.object, self.counts = named.copy(), group < 0
        self.object[grouped[first]], self.counts[grouped[first]] = unions, True
        self.of_things = self.counts & ~self.is_property[self.subject] & ~self.is_property[named]
        self.of_properties = (group < 0) & self.is_property[self.subject] & self.is_property[named]

    def new_nodes(self, about: Nodes) -> Nodes:
        first = sum(map(len, self.about))
        self.about.append(about)
        return first + np.arange(len(about))

    def ends(self, role: str, among: Mask) -> tuple[Nodes, Nodes]:
        at = among & (self.links["role"] == role).to_numpy()
        return self.subject[at], self.object[at]

    def imply(self, lower: Nodes, upper: Nodes, pair: Nodes | int = STATED) -> None:
        self.edges.append((lower, upper, pair))

    def imply_parts(
        self, lower: Nodes, upper: Nodes, pair: Nodes | int = STATED, inverse: bool = False
    ) -> None:
        """One property lies within another. An object and a datatype property share only their subjects."""
        alike, pair = self.is_data[lower] == self.is_data[upper], np.full(len(lower), pair)
        for part in (SUBJECTS, OBJECTS, START, END):
            at = alike | (part == SUBJECTS and not inverse)
            self.imply(self.part[lower[at]] + part, self.part[upper[at]] + (part ^ inverse), pair[at])

    def add_hierarchies(self) -> None:
        # A class may be an instance too, but its members are not.
        self.imply(*self.ends("type", self.of_things & ~self.is_class[self.subject]))
        for imply, among in ((self.imply, self.of_things), (self.imply_parts, self.of_properties)):
            one, other = self.ends("equivalent", among)
            imply(*self.ends("parent", among))
            imply(np.r_[one, other], np.r_[other, one])
        one, other = self.ends("inverse", self.of_properties)
        symmetric = self.subject[self.links["symmetric"].to_numpy() & self.is_property[self.subject]]
        self.imply_parts(np.r_[one, other, symmetric], np.r_[other, one, symmetric], inverse=True)

    def add_domains_and_ranges(self) -> None:
        for role, whole, end in (("domain", SUBJECTS, START), ("range", OBJECTS, END)):
            properties, bounds = self.ends(role, self.counts & self.is_property[self.subject])
            self.imply(self.part[properties] + whole, bounds)
            self.imply(self.part[self.properties] + end, self.part[self.properties] + whole)

    def add_pairs(self, lower: Nodes, upper: Nodes, pair: Nodes) -> None:
        """Pairs of different kinds, such as a table row and a class, entail nothing."""
        at = self.is_property[lower] & self.is_property[upper]
        self.imply_parts(lower[at], upper[at], pair[at])
        at = (
            (self.is_class[lower] == self.is_class[upper])
            & ~self.is_property[lower]
            & ~self.is_property[upper]
        )
        self.imply(lower[at], upper[at], pair[at])

    def add_restrictions(self) -> tuple[tuple[Nodes, ...], tuple[Nodes, ...]]:
        """The columns of `needs` and of `only`. Classes that need the same link share one witness of it."""
        on, part = self.links["property"].to_numpy(), self.part
        needed, only = (
            self.of_things & self.is_property[on] & self.links[name].to_numpy() for name in ("needed", "only")
        )
        kinds, kind = np.unique(on[needed] << 32 | self.object[needed], return_inverse=True)
        witnesses = self.new_nodes(kinds >> 32)
        self.imply(self.subject[needed], part[on[needed]] + SUBJECTS)
        self.imply(witnesses, part[kinds >> 32] + END)
        self.imply(witnesses, kinds & 0xFFFFFFFF)
        return (self.subject[needed], witnesses[kind]), (
            self.subject[only],
            part[on[only]] + END,
            self.object[only],
        )

    def finish(self) -> Theory:
        needs, only = self.add_restrictions()
        in_set = self.of_things & self.links["in_set"].to_numpy()
        one, other = self.ends("disjoint", self.of_things & ~in_set)
        # A class may be in several sets, so each membership is a node.
        memberships = self.new_nodes(self.subject[in_set])
        self.imply(self.subject[in_set], memberships)
        this, that = (self.part[end] + END for end in self.ends("disjoint", self.of_properties))
        entity = np.concatenate(self.about)
        size = len(entity)
        sets, goals = np.full(size, NO_SET), np.zeros(size, bool)
        sets[memberships] = self.object[in_set]
        goals[: len(self.is_property)] = ~self.is_property
        goals[self.part[self.properties] + START] = goals[self.part[self.properties] + END] = True
        return Theory(
            edges=Table(size, *self.edges),
            disjoint=Table(size, (one, other), (other, one), (this, that), (that, this)),
            sets=sets,
            members=Table(size, self.members),
            needs=Table(size, needs),
            only=Table(size, only),
            goals=goals,
            entity=entity,
        )
