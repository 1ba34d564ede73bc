"""Alternates between finding conflicts and choosing pairs to drop, until no conflict is left."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graphkin.resolve.repair.cover import lightest_cover
from graphkin.resolve.repair.prover import Axioms, Clash, Pairs, Prover
from graphkin.resolve.repair.screen import suspects
from graphkin.resolve.repair.theory import Theory

# Up to this many nodes, proving each takes a few tens of milliseconds and misses less than the screen.
MOST_UNSCREENED = 2_500
# After this many clean suspects in a row, the rest were probably cured too, and screening again is cheaper.
PATIENCE = 2_000
# Rounds cost little on a small theory and a screening each on a large one. The last puts no pair back.
MOST_ROUNDS, MOST_SCREENED_ROUNDS = 60, 8
# Trimming a conflict takes a proof for each of its pairs. A longer one is valid as it is.
MOST_MINIMISED = 50


@dataclass(frozen=True)
class Conflict:
    """A clash whose pairs are all needed to leave `node` unsatisfiable."""

    node: int
    clash: Clash


@dataclass(frozen=True)
class Diagnosis:
    """The pairs to drop, each with a conflict that it would bring back, and those among fixed pairs."""

    dropped: Mapping[int, Conflict]
    unresolved: Sequence[Conflict]


def diagnose(theory: Theory, weight: Mapping[int, float], droppable: int, total: int) -> Diagnosis:
    """Of the theory's `total` pairs, the first `droppable` may go."""
    return _Search(theory, weight, droppable, total).run()


class _Search:
    def __init__(self, theory: Theory, weight: Mapping[int, float], droppable: int, total: int) -> None:
        self.theory, self.weight, self.droppable, self.total = theory, weight, droppable, total
        self.axioms = Axioms(theory)
        self.alone = Prover(self.axioms, lambda pair: False)
        self.fixed = Prover(self.axioms, lambda pair: pair >= droppable)
        self.conflicts: dict[Pairs, Conflict] = {}
        self.unresolved: dict[Pairs, Conflict] = {}
        self.hopeless: set[int] = set()

    def run(self) -> Diagnosis:
        nodes = self.screened(set()) if len(self.theory) > MOST_UNSCREENED else self.all_goals()
        few = len(nodes) <= MOST_UNSCREENED
        if few:
            nodes = list(filter(Prover(self.axioms, lambda pair: True).refute, nodes))
        dropped: set[int] = set()
        for rounds_left in reversed(range(MOST_ROUNDS if few else MOST_SCREENED_ROUNDS)):
            if not self.sweep(nodes, dropped, thorough=few or not rounds_left) or not rounds_left:
                break
            dropped = lightest_cover(self.conflicts, self.weight)
            nodes = nodes if few else self.screened(dropped)
        # Best is a conflict that no other dropped pair would have settled, and then a short one.
        ranked = sorted(self.conflicts, key=lambda pairs: (len(pairs & dropped), len(pairs)), reverse=True)
        reasons = {pair: self.conflicts[pairs] for pairs in ranked for pair in pairs & dropped}
        return Diagnosis(reasons, list(self.unresolved.values()))

    def all_goals(self) -> list[int]:
        return np.flatnonzero(self.theory.goals).tolist()

    def screened(self, dropped: set[int]) -> list[int]:
        holds = np.ones(self.total, bool)
        holds[list(dropped)] = False
        return suspects(self.theory, self.axioms, holds).tolist()  # type: ignore[no-any-return]

    def sweep(self, nodes: list[int], dropped: set[int], thorough: bool) -> bool:
        """Record conflicts, dropping a pair of each to reach the next. True if there was any."""
        prover = Prover(self.axioms, lambda pair: pair not in dropped)
        last_found, blamed = None, Counter[int]()
        for at, node in enumerate(nodes):
            if not thorough and last_found is not None and at - last_found > PATIENCE:
                break
            while node not in self.hopeless and (clash := prover.refute(node)) and self.curable(node):
                clash = self.minimal(node, clash)
                pairs = frozenset(pair for pair in clash.pairs if pair < self.droppable)
                if not pairs:
                    self.hopeless.add(node)
                    break
                self.conflicts.setdefault(pairs, Conflict(node, clash))
                # One wrong pair high in a hierarchy is in conflict with every right pair below it.
                blamed.update(pairs)
                dropped.add(min(pairs, key=lambda pair: self.weight[pair] / blamed[pair]))
                last_found = at
        return last_found is not None

    def curable(self, node: int) -> bool:
        """Whether dropping pairs can help. It cannot if an input alone, or the fixed pairs, are at fault."""
        clash = self.fixed.refute(node)
        if clash:
            self.hopeless.add(node)
            if clash.pairs not in self.unresolved and not self.alone.refute(node):
                clash = self.minimal(node, clash)
                self.unresolved.setdefault(clash.pairs, Conflict(node, clash))
        return not clash

    def minimal(self, node: int, clash: Clash) -> Clash:
        for pair in sorted(clash.pairs) if len(clash.pairs) <= MOST_MINIMISED else ():
            if pair in clash.pairs:
                clash = Prover(self.axioms, (clash.pairs - {pair}).__contains__).refute(node) or clash
        return clash
