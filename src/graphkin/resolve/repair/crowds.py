"""Screens the nodes that lie below very many disjoint classes, as those of a deep hierarchy do."""

from collections import defaultdict
from functools import cache

from graphkin.index.vectors import Mask
from graphkin.resolve.repair.theory import NO_SET, Nodes, Table


def clashing_below(crowded: Nodes, clashing: Mask, below: Table, disjoint: Table, sets: Nodes) -> list[int]:
    """The topmost nodes, at or below the `crowded` ones, that imply two disjoint nodes. Some are known to."""
    model = _Model(Table(len(sets), tuple(below.columns[::-1])), disjoint, sets)
    queue, found = crowded.tolist(), []
    seen = set(queue)
    for node in queue:
        if clashing[node]:
            continue
        if model.admit(node):
            children = [child for (child,) in below.rows(node) if child not in seen]
            seen.update(children)
            queue += children
        else:
            found.append(node)
    return found


class _Model:
    """Nodes of which no two are disjoint, with all that they imply. So each of them is satisfiable.

    It is changed only as far as the next node demands, which is little if the last was a relative.
    """

    def __init__(self, above: Table, disjoint: Table, sets: Nodes) -> None:
        self._above, self._disjoint, self._sets = cache(above.rows), cache(disjoint.rows), sets
        self._nodes: set[int] = set()
        self._below: dict[int, set[int]] = defaultdict(set)
        self._member_of_set: dict[int, int] = {}

    def admit(self, node: int) -> bool:
        """Take in a node and its ancestors, and evict what they exclude. False if that is the node itself."""
        new = self._add(node)
        for each in new:
            opposed = [other for (other,) in self._disjoint(each)]
            if (number := int(self._sets[each])) != NO_SET and each in self._nodes:
                opposed.append(self._member_of_set.get(number, each))
                self._member_of_set[number] = each
            self._evict([other for other in opposed if other != each])
        return node in self._nodes

    def _add(self, node: int) -> list[int]:
        """Returns the nodes that were not there."""
        new, stack = [], [node]
        while stack:
            if (lower := stack.pop()) not in self._nodes:
                self._nodes.add(lower)
                new.append(lower)
                for (upper,) in self._above(lower):
                    self._below[upper].add(lower)
                    stack.append(upper)
        return new

    def _evict(self, stack: list[int]) -> None:
        while stack:
            if (node := stack.pop()) in self._nodes:
                self._nodes.remove(node)
                stack += self._below.pop(node, ())
