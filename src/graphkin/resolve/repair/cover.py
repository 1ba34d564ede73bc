"""Picks the lightest set of pairs that has a member in every conflict."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

Conflict = frozenset[int]

# The exact search of one component gives up after looking at this many conflicts, in about 50 ms.
MOST_STEPS = 100_000
# Components with more conflicts than this would only spend those steps.
MOST_EXACT_CONFLICTS = 200


def lightest_cover(conflicts: Collection[Conflict], weight: Mapping[int, float]) -> set[int]:
    """Exact for small groups of overlapping conflicts; else greedy, with no pair that could be put back.

    >>> lightest_cover([frozenset({1, 2}), frozenset({1, 3})], {1: 0.9, 2: 0.5, 3: 0.6})
    {1}
    """
    within = defaultdict(list)
    for conflict in conflicts:
        for pair in conflict:
            within[pair].append(conflict)
    greedy, cover = _greedy(within, weight), set()
    for component in _components(within):
        start = greedy & frozenset().union(*component)
        cover |= _exact(component, weight, start) if 1 < len(component) <= MOST_EXACT_CONFLICTS else start
    return cover


def _components(within: Mapping[int, list[Conflict]]) -> Iterator[list[Conflict]]:
    unseen = set(within)
    while unseen:
        queue, component = [unseen.pop()], set()
        for pair in queue:
            for conflict in within[pair]:
                component.add(conflict)
                queue += conflict & unseen
                unseen -= conflict
        yield list(component)


def _greedy(within: Mapping[int, list[Conflict]], weight: Mapping[int, float]) -> set[int]:
    """Take the pair that costs least for each open conflict; then put back those that became needless."""
    heap = sorted((weight[pair] / len(conflicts), pair) for pair, conflicts in within.items())
    cover: set[int] = set()
    while heap:
        cost, pair = heapq.heappop(heap)
        if still_open := sum(map(cover.isdisjoint, within[pair])):
            if weight[pair] / still_open > cost:
                heapq.heappush(heap, (weight[pair] / still_open, pair))
            else:
                cover.add(pair)
    for pair in sorted(cover, key=weight.__getitem__, reverse=True):
        if all(len(conflict & cover) > 1 for conflict in within[pair]):
            cover.remove(pair)
    return cover


def _exact(conflicts: list[Conflict], weight: Mapping[int, float], best: set[int]) -> set[int]:
    """Branch and bound, starting from a cover."""
    least = sum(weight[pair] for pair in best)
    stack: list[tuple[list[Conflict], set[int], float]] = [(conflicts, set(), 0.0)]
    steps = 0
    while stack and steps < MOST_STEPS:
        remaining, chosen, cost = stack.pop()
        steps += len(remaining)
        remaining.sort(key=lambda conflict: (len(conflict), sum(weight[pair] for pair in conflict)))
        if not all(remaining) or cost + _lower_bound(remaining, weight) >= least:
            continue
        if not remaining:
            best, least = chosen, cost
            continue
        for pair in sorted(remaining[0], key=weight.__getitem__):
            stack.append(([c for c in remaining if pair not in c], chosen | {pair}, cost + weight[pair]))
            remaining = [conflict - {pair} for conflict in remaining]
    return best


def _lower_bound(conflicts: list[Conflict], weight: Mapping[int, float]) -> float:
    """Conflicts that share no pair each cost at least their lightest."""
    used: set[int] = set()
    bound = 0.0
    for conflict in conflicts:
        if used.isdisjoint(conflict):
            used |= conflict
            bound += min(weight[pair] for pair in conflict)
    return bound
