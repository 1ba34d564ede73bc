"""A small tableau that shows why a node is unsatisfiable. What it proves is true; it may miss a proof."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from graphkin.resolve.repair.theory import NO_SET, STATED, Theory

Pairs = frozenset[int]
Label = dict[int, Pairs]
"""The nodes that one thing belongs to, each with the pairs that put it there."""

# Cases within cases and links from links are followed this far, which bounds the work on one node.
MOST_CASES = 2
MOST_LINKS = 3

_NONE: Pairs = frozenset()


class Clash(NamedTuple):
    """These pairs put one thing into two disjoint nodes."""

    pairs: Pairs
    one: int
    other: int


class Axioms:
    """The rows of a theory as Python objects, made when first asked for."""

    def __init__(self, theory: Theory) -> None:
        self.edges, self.members = cache(theory.edges.rows), cache(theory.members.rows)
        self.needs, self.only = cache(theory.needs.rows), cache(theory.only.rows)
        self.disjoint = cache(lambda node: {other for (other,) in theory.disjoint.rows(node)})
        self.marked, self.unions, self.needy, self.limited = (
            set(table.columns[0].tolist())
            for table in (theory.disjoint, theory.members, theory.needs, theory.only)
        )
        memberships = np.flatnonzero(theory.sets != NO_SET)
        self.set_of = dict(zip(memberships.tolist(), theory.sets[memberships].tolist(), strict=True))
        self.sets: dict[int, set[int]] = defaultdict(set)
        for node, number in self.set_of.items():
            self.sets[number].add(node)
        self.marked.update(self.set_of)

    def opposed(self, node: int, label: Label) -> list[int]:
        """The nodes of the label that this one is disjoint with."""
        others = self.sets[self.set_of[node]] if node in self.set_of else self.disjoint(node)
        return [other for other in _common(others, label) if other != node]


class Prover:
    """Reasons with the pairs that `holds` accepts. It may come to accept fewer, but never more."""

    def __init__(self, axioms: Axioms, holds: Callable[[int], bool]) -> None:
        self._axioms, self._holds = axioms, holds
        self._satisfiable: set[int] = set()
        self._possible: set[tuple[int | frozenset[int], ...]] = set()

    def refute(self, node: int) -> Clash | None:
        """Why nothing can belong to the node, if that is so."""
        if node in self._satisfiable:
            return None
        label: Label = {}
        clash = self.extend(label, [(node, _NONE)]) or self._beyond(label, MOST_CASES, MOST_LINKS)
        if not clash:
            self._satisfiable.update(label)
        return clash

    def extend(self, label: Label, seeds: Iterable[tuple[int, Pairs]]) -> Clash | None:
        """Add to the label all that the seeds imply, each node by a path through the fewest pairs."""
        axioms, queue = self._axioms, deque(seeds)
        while queue:
            node, pairs = queue.popleft()
            if node in label:
                continue
            label[node] = pairs
            if node in axioms.marked and (opposed := axioms.opposed(node, label)):
                return Clash(pairs | label[opposed[0]], opposed[0], node)
            for upper, pair in axioms.edges(node):
                if upper in label:
                    continue
                if pair == STATED:
                    queue.appendleft((upper, pairs))
                elif self._holds(pair):
                    queue.append((upper, pairs | {pair}))
        return None

    def _beyond(self, label: Label, cases: int, links: int) -> Clash | None:
        """A clash in something that the thing must link to, or in every case of a union."""
        clash = self._refute_links(label, links) if links else None
        for union in _common(self._axioms.unions, label) if cases else ():
            clash = clash or self._refute_cases(label, union, cases, links)
        return clash

    def _refute_cases(self, label: Label, union: int, cases: int, links: int) -> Clash | None:
        members = self._axioms.members(union)
        if any(member in label for (member,) in members):
            return None
        pairs, clash = label[union], None
        for (member,) in members:
            case = dict(label)
            clash = self.extend(case, [(member, _NONE)]) or self._beyond(case, cases - 1, links)
            if not clash:
                return None
            pairs |= clash.pairs
        return clash and clash._replace(pairs=pairs)

    def _refute_links(self, label: Label, links: int) -> Clash | None:
        axioms = self._axioms
        limited = _common(axioms.limited, label)
        context = frozenset(limited)
        for owner in _common(axioms.needy, label):
            for (witness,) in axioms.needs(owner):
                if (key := (witness, context)) in self._possible:
                    continue
                self._possible.add(key)
                linked: Label = {}
                clash = self.extend(linked, [(witness, _NONE)])
                bounds = [
                    (bound, label[node] | linked[end])
                    for node in limited
                    for end, bound in axioms.only(node)
                    if end in linked
                ]
                clash = clash or self.extend(linked, bounds) or self._beyond(linked, MOST_CASES, links - 1)
                if clash:
                    self._possible.discard(key)
                    return clash._replace(pairs=clash.pairs | label[owner])
        return None


def _common(nodes: set[int], label: Label) -> list[int]:
    """In time that follows the smaller of the two."""
    return sorted(filter(label.__contains__, nodes) if len(nodes) < len(label) else nodes.intersection(label))
