"""The axioms of RDFS, OWL and SKOS, flattened into the links that they entail."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkin.formats.graphs.links import NULL, LinkList
from graphkin.formats.graphs.statements import Ids, Mask, Statements, matches
from graphkin.formats.graphs.triples import Unreadable
from graphkin.formats.vocabulary import (
    MEMBERS,
    OWL,
    RDFS,
    SKOS,
    SUBCLASS,
    SUBPROPERTY,
    THING,
    TYPE,
    iris,
    schema,
)

# Published ontologies nest class expressions fewer than ten deep.
MAX_EXPRESSION_DEPTH = 100
# A budget: up to this many classes that are all disjoint get a link for every two. More stay a set.
MOST_PAIRED = 40

UNION = iris(OWL, "unionOf disjointUnionOf")
INTERSECTION = OWL + "intersectionOf"
FILLERS = {"some": OWL + "someValuesFrom", "only": OWL + "allValuesFrom", "value": OWL + "hasValue"}
CARDINALITIES = {
    "min": iris(OWL, "minCardinality minQualifiedCardinality"),
    "max": iris(OWL, "maxCardinality maxQualifiedCardinality"),
    "exactly": iris(OWL, "cardinality qualifiedCardinality"),
}
CONSTRUCTORS = (*UNION, INTERSECTION, *iris(OWL, "complementOf oneOf onProperty"))
# Predicates that say all there is to say when both ends have names.
CLASS_LINKS = {"equivalent": (OWL + "equivalentClass",), "disjoint": iris(OWL, "disjointWith complementOf")}
PROPERTY_LINKS = {
    "parent": (SUBPROPERTY,),
    "equivalent": (OWL + "equivalentProperty",),
    "disjoint": (OWL + "propertyDisjointWith",),
    "inverse": (OWL + "inverseOf", *schema("inverseOf")),
}
BROADER = iris(SKOS, "broader broaderTransitive")
NARROWER = iris(SKOS, "narrower narrowerTransitive")
# The classes that schema.org lists for a property are alternatives, and the list is open.
ALTERNATIVES = {"domain": schema("domainIncludes"), "range": schema("rangeIncludes")}
DOMAIN_RANGE = (RDFS + "domain", RDFS + "range", *ALTERNATIVES["domain"], *ALTERNATIVES["range"])
# What is read here, and so is no fact or value.
PREDICATES = (
    *(TYPE, SUBCLASS, *DOMAIN_RANGE, *BROADER, *NARROWER, *CONSTRUCTORS, *FILLERS.values()),
    *(
        iri
        for table in (CLASS_LINKS, PROPERTY_LINKS, CARDINALITIES)
        for some in table.values()
        for iri in some
    ),
    *iris(OWL, "onClass onDataRange propertyChainAxiom hasKey differentFrom withRestrictions onDatatype"),
)


@dataclass(frozen=True)
class Axioms:
    """What the axioms of an input come to."""

    links: pl.DataFrame
    class_values: tuple[Ids, Ids, Ids]
    """The class, the property and the triple of the literal, for each `hasValue` restriction on data."""


def read_axioms(statements: Statements) -> Axioms:
    """Flatten every axiom. What cannot be said in links is weakened or left out, never strengthened."""
    return _Flattener(statements).run()


class _Flattener:
    def __init__(self, statements: Statements) -> None:
        self.st = statements
        self.thing = statements.id(THING)
        self.links = LinkList()
        self.add = self.links.add
        self.groups = 0

    def run(self) -> Axioms:
        st = self.st
        for table in (CLASS_LINKS, PROPERTY_LINKS):
            for role, predicates in table.items():
                rows = st.arcs(*predicates)
                self.add_named(role, st.subject[rows], st.predicate[rows], st.object[rows])
        self.add_broader()
        for role, predicates in ALTERNATIVES.items():
            rows = st.arcs(*predicates)
            rows = rows[~st.blank[st.subject[rows]] & ~st.blank[st.object[rows]]]
            group = self.new_groups(st.subject[rows])
            for member in (st.object[rows], self.thing):
                self.add(role, st.subject[rows], st.predicate[rows], member, group=group)
        for role in ("domain", "range"):
            rows = st.arcs(RDFS + role)
            rows = rows[~st.blank[st.subject[rows]]]
            self.add_bounds(role, st.subject[rows], st.predicate[rows], st.object[rows])
        rows = st.arcs(TYPE)
        rows = rows[~st.within(OWL)[st.object[rows]] | ~st.blank[st.subject[rows]]]
        instances, types = self.add_bounds("type", st.subject[rows], st.predicate[rows], st.object[rows])
        classes, expressions = self.add_subclasses()
        self.add_disjoint_sets()
        values = self.add_restrictions(np.append(classes, instances), np.append(expressions, types))
        return Axioms(self.links.frame(), values)

    def add_named(self, role: str, subject: Ids, property: Ids | int, object: Ids) -> None:
        keep = (subject < self.st.named) & (object < self.st.named) & (subject != object)
        self.add(role, subject[keep], np.broadcast_to(property, len(keep))[keep], object[keep])

    def new_groups(self, keys: Ids) -> Ids:
        """A fresh group for each distinct key."""
        first, self.groups = self.groups, self.groups + int(keys.max(initial=0)) + 1
        return keys + first

    def operands(self, nodes: Ids, *predicates: str) -> tuple[Ids, Ids]:
        """The position in `nodes` and the term, for each item of the lists under these predicates."""
        rows = self.st.arcs(*predicates)
        at, row = matches(nodes, self.st.subject[rows])
        if not len(at):
            return at, at
        position, item = self.st.items(self.st.object[rows[row]])
        return at[position], self.st.object[item]

    def expand(self, nodes: Ids, *predicates: str) -> tuple[Ids, Ids]:
        """Replace each anonymous union or intersection by its operands, at any depth."""
        opens = self.st.subjects(*predicates) & self.st.blank
        at = np.arange(len(nodes), dtype=np.int32)
        for _ in range(MAX_EXPRESSION_DEPTH):
            nested = opens[nodes]
            if not nested.any():
                return at, nodes
            position, operand = self.operands(nodes[nested], *predicates)
            # Expressions that share parts would otherwise double at each level.
            owner, operand = np.unique(np.stack([at[nested][position], operand]), axis=1)
            at, nodes = np.append(at[~nested], owner), np.append(nodes[~nested], operand)
        raise Unreadable(
            f"a class expression contains itself or is nested more than {MAX_EXPRESSION_DEPTH} deep. "
            "Give its parts names."
        )

    def alternatives(self, nodes: Ids) -> tuple[Ids, Ids]:
        """The members of the unions among these nodes; owl:Thing stands in for an anonymous member."""
        at, member = self.operands(nodes, *UNION)
        position, member = self.expand(member, *UNION)
        at, member = at[position], np.where(member < self.st.named, member, self.thing)
        says_something = np.bincount(at[member != self.thing], minlength=len(nodes))[at] > 0
        return at[says_something], member[says_something]

    def add_bounds(self, role: str, subject: Ids, property: Ids, bound: Ids) -> tuple[Ids, Ids]:
        """Link subjects to the classes and unions that bound them; return the anonymous bounds."""
        at, bound = self.expand(bound, INTERSECTION)
        subject, property, named = subject[at], property[at], bound < self.st.named
        self.add(role, subject[named], property[named], bound[named])
        subject, property, bound = subject[~named], property[~named], bound[~named]
        at, member = self.alternatives(bound)
        self.add(role, subject[at], property[at], member, group=self.new_groups(at))
        return subject, bound

    def add_subclasses(self) -> tuple[Ids, Ids]:
        """Link classes to their parents; return each class with each expression that it falls under."""
        st = self.st
        subclass, same = st.arcs(SUBCLASS), st.arcs(OWL + "equivalentClass")
        same = same[st.blank[st.subject[same]] | st.blank[st.object[same]]]
        # OWL 1 writes a definition straight onto the class, which is then its own expression.
        defined = np.flatnonzero(st.subjects(*CONSTRUCTORS) & ~st.blank).astype(np.int32)
        at, operand = self.operands(defined, INTERSECTION)
        lower = np.concatenate([st.subject[subclass], st.subject[same], st.object[same], defined[at]])
        upper = np.concatenate([st.object[subclass], st.object[same], st.subject[same], operand])
        predicate = st.id(SUBCLASS)

        at, member = self.alternatives(defined)
        self.add("parent", defined[at], predicate, member, group=self.new_groups(at))
        lower, upper = (
            np.append(lower, member[member != self.thing]),
            np.append(upper, defined[at][member != self.thing]),
        )
        at, lower = self.expand(lower, *UNION)
        upper = upper[at]

        listed = st.blank[lower] & ~st.blank[upper]
        at, member = self.operands(np.append(lower[listed], defined), OWL + "oneOf")
        self.add_named("type", member, st.id(TYPE), np.append(upper[listed], defined)[at])

        named = (lower < st.named) & (lower != upper)
        lower, upper = self.add_bounds("parent", lower[named], np.full(named.sum(), predicate), upper[named])
        complements = st.arcs(OWL + "complementOf")
        at, row = matches(upper, st.subject[complements])
        position, excluded = self.expand(st.object[complements[row]], *UNION)
        self.add_named("disjoint", lower[at][position], st.id(OWL + "disjointWith"), excluded)
        return np.append(lower, defined), np.append(upper, defined)

    def add_broader(self) -> None:
        """Link concepts to their parents. The transitive forms count only where there is nothing nearer."""
        st, placed = self.st, self.st.mask()
        for broader, narrower in zip(BROADER, NARROWER, strict=True):
            up, down = st.arcs(broader), st.arcs(narrower)
            child, parent = (
                np.append(st.subject[up], st.object[down]),
                np.append(st.object[up], st.subject[down]),
            )
            self.add_named("parent", child[~placed[child]], st.id(BROADER[0]), parent[~placed[child]])
            placed = st.mask(child)

    def add_disjoint_sets(self) -> None:
        st = self.st
        predicate = st.id(OWL + "disjointWith")
        rows = st.arcs(MEMBERS)
        rows = rows[st.typed(OWL + "AllDisjointClasses")[st.subject[rows]]]
        lists = st.object[np.append(rows, st.arcs(OWL + "disjointUnionOf"))]
        at, item = st.items(lists)
        named = st.object[item] < st.named
        at, member = at[named], st.object[item[named]]
        many = np.bincount(at)[at] > MOST_PAIRED
        self.add("disjoint", member[many], st.id(MEMBERS), lists[at[many]])
        first, second = (member[~many][side] for side in matches(at[~many], at[~many]))
        self.add_named("disjoint", first[first < second], predicate, second[first < second])
        rows = st.arcs(OWL + "disjointWith")
        for one, other in ((st.subject[rows], st.object[rows]), (st.object[rows], st.subject[rows])):
            at, member = self.expand(other[st.blank[other]], *UNION)
            self.add_named("disjoint", one[st.blank[other]][at], predicate, member)

    def add_restrictions(self, subject: Ids, node: Ids) -> tuple[Ids, Ids, Ids]:
        st = self.st
        on = self.object_of(OWL + "onProperty")
        keep = on[node] < st.named
        subject, node = subject[keep], node[keep]
        for quantifier, predicate in FILLERS.items():
            rows = st.arcs(predicate)
            at, row = matches(node, st.subject[rows])
            self.add_fillers(
                quantifier, subject[at], on[node[at]], st.object[rows[row]], np.full(len(at), NULL)
            )
        qualifier = self.object_of(*iris(OWL, "onClass onDataRange"))
        qualifier[(qualifier == st.nothing) | (qualifier == st.id(RDFS + "Literal"))] = self.thing
        for quantifier, predicates in CARDINALITIES.items():
            rows = st.rows(*predicates)
            if not len(rows):
                continue
            number = st.texts(rows).str.strip_chars().cast(pl.Int32, strict=False).fill_null(NULL).to_numpy()
            rows, number = rows[number >= 0], number[number >= 0]
            at, row = matches(node, st.subject[rows])
            self.add_fillers(quantifier, subject[at], on[node[at]], qualifier[node[at]], number[row])
        rows = st.rows(FILLERS["value"])
        rows = rows[st.is_literal[rows]]
        at, row = matches(node, st.subject[rows])
        return subject[at], on[node[at]], rows[row]

    def object_of(self, *predicates: str) -> Ids:
        rows = self.st.arcs(*predicates)
        found = np.full(self.st.nothing + 1, self.st.nothing, np.int32)
        found[self.st.subject[rows]] = self.st.object[rows]
        return found

    def add_fillers(self, quantifier: str, subject: Ids, on: Ids, filler: Ids, number: Ids) -> None:
        def add(quantifier: str, at: Ids | Mask, target: Ids | int, group: Ids | int = NULL) -> None:
            self.add("restriction", subject[at], on[at], target, quantifier, number[at], group)

        named = filler < self.st.named
        add(quantifier, named, filler[named])
        anonymous = np.flatnonzero(~named).astype(np.int32)
        # An upper bound on a narrow filler says nothing about the wider classes that it is made of.
        if not len(anonymous) or quantifier == "max":
            return
        weaker = {"exactly": "min", "value": "some"}.get(quantifier, quantifier)
        at, part = self.expand(filler[anonymous], INTERSECTION)
        at, named = anonymous[at], part < self.st.named
        add(weaker, at[named], part[named])
        position, member = self.alternatives(part[~named])
        add(weaker, at[~named][position], member, group=self.new_groups(position))
        if quantifier != "only":
            unsaid = np.setdiff1d(anonymous, np.append(at[named], at[~named][position]))
            add(weaker, unsaid, self.thing)
