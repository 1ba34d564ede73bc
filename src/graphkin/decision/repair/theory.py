"""Two inputs and the pairs between them as one graph of implications.

A node is a set of things: a class, an individual, a union, the subjects or the objects of a property, or
the thing that a restriction demands. An edge says that one set lies within another.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.formats.graphs.vocabulary import OWL, RDFS, SKOS
from graphkin.graph import Graph

Nodes = NDArray[np.int64]
Mask = NDArray[np.bool_]

# In place of the number of a pair, for an edge that an input states itself.
STATED = -1
# The four nodes of a property: all of its subjects and objects, and the two ends of one link of it. The ends
# imply the former, but no class implies an end, so they tell which links an "only" restriction governs.
SUBJECTS, OBJECTS, START, END = range(4)
_ALIKE = tuple((part, part) for part in range(4))
_REVERSED = tuple((part, part ^ 1) for part in range(4))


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
    """The logic of both inputs, with each row of `pairs` as an equivalence."""
    return _Builder(source, target).build(
        pairs["source"].to_numpy().astype(np.int64), pairs["target"].to_numpy().astype(np.int64) + len(source)
    )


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
        only=pl.col("quantifier").eq_missing("only"),
        needed=pl.col("quantifier").is_in(["some", "value"]).fill_null(False)
        | (pl.col("quantifier").is_in(["min", "exactly"]) & (pl.col("cardinality") > 0)).fill_null(False),
    ).collect()


class _Builder:
    def __init__(self, source: Graph, target: Graph) -> None:
        entities = pl.concat([source.entities, target.entities])
        self.links = pl.concat([_logical_links(source, 0), _logical_links(target, len(source))])
        self.is_property = (entities["kind"] == "property").to_numpy()
        self.is_class = (entities["kind"] == "class").to_numpy()
        self.is_data = entities["detail"].eq_missing("datatype").to_numpy()
        self.about = [np.arange(len(entities))]
        self.edges: list[tuple[Nodes, Nodes, Nodes | int]] = []
        self.properties = np.flatnonzero(self.is_property)
        self.first_part = np.zeros(len(entities), np.int64)
        self.first_part[self.properties] = self.new_nodes(np.repeat(self.properties, 4))[::4]

    def new_nodes(self, about: Nodes) -> Nodes:
        first = sum(map(len, self.about))
        self.about.append(about)
        return first + np.arange(len(about))

    def imply(self, lower: Nodes, upper: Nodes, pair: Nodes | int = STATED, both_ways: bool = False) -> None:
        self.edges += [(lower, upper, pair), (upper, lower, pair)][: 1 + both_ways]

    def relate(
        self, one: Nodes, other: Nodes, pair: Nodes, parts: tuple[tuple[int, int], ...], both_ways: bool
    ) -> None:
        """Relate properties part by part. An object and a datatype property share only their subjects."""
        alike = self.is_data[one] == self.is_data[other]
        for this, that in parts:
            at = alike | (this == that == SUBJECTS)
            self.imply(
                self.first_part[one[at]] + this, self.first_part[other[at]] + that, pair[at], both_ways
            )

    def build(self, sources: Nodes, targets: Nodes) -> Theory:
        links, part, is_property = self.links, self.first_part, self.is_property
        subject, on, named, group = (links[c].to_numpy() for c in ("subject", "property", "object", "group"))
        role = {name: (links["role"] == name).to_numpy() for name in links["role"].dtype.categories}  # type: ignore[attr-defined]

        # One link stands for each union, and leads to a new node.
        grouped = np.flatnonzero(group >= 0)
        _, first, number = np.unique(group[grouped], return_index=True, return_inverse=True)
        unions = self.new_nodes(subject[grouped[first]])
        upper, counts = named.copy(), group < 0
        upper[grouped[first]], counts[grouped[first]] = unions, True

        of_things = counts & ~is_property[subject] & ~is_property[named]
        of_properties = counts & is_property[subject] & is_property[named]
        # A class may be an instance too, but its members are not.
        role["type"] = role["type"] & ~self.is_class[subject]
        for name, both_ways in (("parent", False), ("type", False), ("equivalent", True)):
            self.imply(subject[at := of_things & role[name]], upper[at], both_ways=both_ways)
        stated = np.full(len(links), STATED)
        for name, parts in (("parent", _ALIKE), ("equivalent", _ALIKE), ("inverse", _REVERSED)):
            self.relate(
                subject[at := of_properties & role[name]], named[at], stated[at], parts, name != "parent"
            )
        at = links["symmetric"].to_numpy() & is_property[subject]
        self.relate(subject[at], subject[at], stated[at], _REVERSED, False)
        for name, whole, end in (("domain", SUBJECTS, START), ("range", OBJECTS, END)):
            self.imply(part[subject[at := counts & is_property[subject] & role[name]]] + whole, upper[at])
            self.imply(part[self.properties] + end, part[self.properties] + whole)

        needed, only = (of_things & is_property[on] & links[name].to_numpy() for name in ("needed", "only"))
        _, first, witness = np.unique(
            on[needed] << 32 | upper[needed], return_index=True, return_inverse=True
        )
        witnesses = self.new_nodes(on[needed][first])
        self.imply(subject[needed], part[on[needed]] + SUBJECTS)
        self.imply(witnesses, part[on[needed][first]] + END)
        self.imply(witnesses, upper[needed][first])

        pair = np.arange(len(sources))
        same_kind = (self.is_class[sources] == self.is_class[targets]) & ~is_property[sources]
        self.imply(sources[at := same_kind & ~is_property[targets]], targets[at], pair[at], both_ways=True)
        self.relate(
            sources[at := is_property[sources] & is_property[targets]], targets[at], pair[at], _ALIKE, True
        )

        at = (of_things | of_properties) & role["disjoint"]
        one, other = (np.where(is_property[end], part[end] + END, end) for end in (subject[at], named[at]))
        entity = np.concatenate(self.about)
        size = len(entity)
        goals = np.zeros(size, bool)
        goals[: len(is_property)] = ~is_property
        goals[part[self.properties] + START] = goals[part[self.properties] + END] = True
        return Theory(
            edges=Table(size, *self.edges),
            disjoint=Table(size, (one, other), (other, one)),
            members=Table(size, (unions[number], named[grouped])),
            needs=Table(size, (subject[needed], witnesses[witness])),
            only=Table(size, (subject[only], part[on[only]] + END, upper[only])),
            goals=goals,
            entity=entity,
        )
