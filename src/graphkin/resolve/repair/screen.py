"""Finds on columns the few nodes of a large theory that are worth a proof."""

import numpy as np

from graphkin.index.runs import distinct
from graphkin.index.vectors import Mask
from graphkin.resolve.repair.crowds import clashing_below
from graphkin.resolve.repair.prover import Axioms, Label, Prover
from graphkin.resolve.repair.theory import NO_SET, Nodes, Table, Theory

# A budget: a node below more disjoint classes than this is screened on its own, which keeps memory linear.
MOST_MARKS = 48
_NO_MARK = -1


def suspects(theory: Theory, axioms: Axioms, holds: Mask) -> Nodes:
    """The goals that may be unsatisfiable under the pairs that hold, the nearest to a clash first."""
    lower, upper, pair = theory.edges.columns
    active = np.append(holds, True)[pair]
    above, excluded = _union_consequences(axioms, holds)
    below = Table(len(theory), (upper[active], lower[active]), tuple(above))
    one, other = np.concatenate([theory.disjoint.columns, excluded, excluded[::-1]], axis=1)
    clashing, crowded = _clashing(below, np.sort(one << 32 | other), theory.sets)
    roots = clashing
    if len(crowded):
        known = np.bincount(clashing, minlength=len(theory)) > 0
        deeper = clashing_below(crowded, known, below, Table(len(theory), (one, other)), theory.sets)
        roots = np.append(clashing, np.array(deeper, np.int64))

    needs = theory.needs.columns
    dependants = Table(len(theory), tuple(below.columns), (needs[1], needs[0]))
    seen, found = np.zeros(len(theory), bool), [roots]
    while len(found[-1]):
        seen[found[-1]] = True
        _, reached = dependants.lookup(found[-1])
        found.append(distinct(reached[~seen[reached]]))
    # Two unions may exclude each other only case by case, so whatever states one gets a proof too.
    owners = distinct(below.lookup(distinct(theory.members.columns[0]))[1])
    nodes = np.concatenate([*found, owners[~seen[owners]]])
    return nodes.compress(theory.goals[nodes])


def _clashing(below: Table, disjoint: Nodes, sets: Nodes) -> tuple[Nodes, Nodes]:
    """Hand each disjoint class down as a mark. Stop where opposed marks meet, and where too many do."""
    node = mark = distinct(np.append(disjoint >> 32, np.flatnonzero(sets != NO_SET)))
    disjoint = np.append(disjoint, np.iinfo(np.int64).max)
    marks = np.full((min(MOST_MARKS, len(mark)), len(sets)), _NO_MARK, np.int32)
    counts, stopped = np.zeros(len(sets), np.int64), np.zeros(len(sets), bool)
    clashing, crowded = [node[:0]], [node[:0]]
    while len(node):
        slot = counts[node] + np.arange(len(node)) - np.searchsorted(node, node)
        full, bad = slot >= len(marks), np.zeros(len(node), bool)
        marks[slot[~full], node[~full]] = mark[~full]
        counts[node] = np.minimum(slot + 1, len(marks))
        for row in range(counts[node].max()):
            at = np.flatnonzero(slot >= row)
            one, other = mark[at], marks[row, node[at]]
            keys = one << 32 | other
            bad[at] |= disjoint[np.searchsorted(disjoint, keys)] == keys
            bad[at] |= (sets[one] != NO_SET) & (sets[one] == sets[other]) & (one != other)
        clashing.append(distinct(node[bad]))
        crowded.append(distinct(node[full]))
        stopped[node[bad | full]] = True

        going = ~stopped[node]
        at, child = below.lookup(node[going])
        keys = distinct(child << 32 | mark[going][at])
        node, mark = keys >> 32, keys & 0xFFFFFFFF
        new = ~stopped[node]
        for row in range(counts[node].max(initial=0)):
            new &= marks[row, node] != mark
        node, mark = node[new], mark[new]
    return np.concatenate(clashing), np.concatenate(crowded)


def _union_consequences(axioms: Axioms, holds: Mask) -> tuple[Nodes, Nodes]:
    """Each union with the nodes above all of its members, and with those that all of them exclude."""
    prover, above, excluded = Prover(axioms, holds.item), [], []
    for union in axioms.unions:
        labels: list[Label] = [{} for _ in axioms.members(union)]
        for label, (member,) in zip(labels, axioms.members(union), strict=True):
            prover.extend(label, [(member, frozenset())])
        shared = set(labels[0]).intersection(*labels)
        marks = [(label.keys() - shared) & axioms.marked for label in labels]
        above += [(node, union) for node in shared]
        excluded += [(node, union) for node in _opposed_to_all(axioms, marks)]
    return np.array(above, np.int64).reshape(-1, 2).T, np.array(excluded, np.int64).reshape(-1, 2).T


def _opposed_to_all(axioms: Axioms, marks: list[set[int]]) -> set[int]:
    """The nodes that are disjoint with some node of each of these groups."""
    opposed = set.intersection(*(set().union(*map(axioms.disjoint, some)) for some in marks))
    within = ({axioms.set_of[mark] for mark in some if mark in axioms.set_of} for some in marks)
    return opposed.union(*(axioms.sets[number].difference(*marks) for number in set.intersection(*within)))
