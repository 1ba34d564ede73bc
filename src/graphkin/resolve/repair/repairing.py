"""Drops the least confidence that leaves no class or property unsatisfiable."""

import hashlib
from collections.abc import Sequence

import polars as pl

from graphkin.alignment import PAIR
from graphkin.index import Task
from graphkin.resolve.repair.diagnosis import Conflict, diagnose
from graphkin.resolve.repair.theory import Theory, theory
from graphkin.resolve.selection import DECIMALS

# The summary spells out this many conflicts; the `conflict_with` column has them all.
MOST_TOLD = 5


def repair(
    task: Task, candidates: pl.DataFrame, relations: Sequence[str] = ("=",)
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """Mark the pairs to drop as `lost` to "repair", with a `conflict_with` that says why; and a summary.

    Of the pairs that are not yet lost, those with one of these `relations` may be dropped. Other equivalences
    stand, as known pairs and shared IRIs always do.
    """
    if "conflict_with" not in candidates:
        candidates = candidates.with_columns(conflict_with=pl.lit(None, pl.String))
    source, target = (index.graph for index in task.indexes)
    if not any((graph.links["role"] == "disjoint").any() for graph in (source, target)):
        return candidates, ()
    relation = pl.col("relation").fill_null("=") if "relation" in candidates else pl.lit("=")
    kept = candidates.with_row_index("row").with_columns(relation=relation).filter(pl.col("lost").is_null())
    droppable = pl.col("relation").is_in(relations)
    standing = (task.known.filter("known").drop_nulls(), task.shared, kept.filter(~droppable, relation="="))
    fixed = pl.concat([part.select(PAIR) for part in standing], how="vertical_relaxed").unique().sort(PAIR)
    kept = kept.filter(droppable).join(fixed, on=PAIR, how="anti").sort(PAIR)
    fixed = pl.concat([fixed.with_columns(relation=pl.lit("=")), task.subsumptions], how="vertical_relaxed")
    pairs = pl.concat([kept.select(*PAIR, "relation"), fixed], how="vertical_relaxed")

    logic = theory(source, target, pairs)
    wording = _Wording(task, logic, pairs)
    found = diagnose(logic, _Weights(kept["confidence"], wording), len(kept), len(pairs))
    reasons = {pair: wording.conflict(conflict, pair) for pair, conflict in found.dropped.items()}
    if reasons:
        rows = kept["row"].gather(list(reasons))
        candidates = candidates.with_columns(
            candidates["lost"].cast(pl.String).clone().scatter(rows, "repair"),
            candidates["conflict_with"].clone().scatter(rows, list(reasons.values())),
        )
    dropped = sorted(f"Dropped {wording.pair(pair)}: {reason}." for pair, reason in reasons.items())
    unresolved = sorted(
        f"Known pairs and shared IRIs are never dropped, but {wording.conflict(conflict)}."
        for conflict in found.unresolved
    )
    return candidates, (
        *_first_few(dropped, "Dropped {:,} pairs in all to keep the alignment coherent."),
        *_first_few(unresolved, "{:,} conflicts in all remain among known pairs and shared IRIs."),
    )


def _first_few(sentences: list[str], total: str) -> list[str]:
    return sentences[:MOST_TOLD] + [total.format(len(sentences))] * (len(sentences) > MOST_TOLD)


class _Wording:
    """Pairs and conflicts in words."""

    def __init__(self, task: Task, logic: Theory, pairs: pl.DataFrame) -> None:
        self._graphs, self._logic, self._pairs = [index.graph for index in task.indexes], logic, pairs

    def _name(self, side: int, entity: int) -> str:
        graph = self._graphs[side]
        return str(graph.labels[entity] or graph.entities["iri"][entity])

    def names(self, pair: int) -> tuple[str, str]:
        source, target, _ = self._pairs.row(pair)
        return self._name(0, source), self._name(1, target)

    def pair(self, pair: int) -> str:
        source, target = self.names(pair)
        return f'"{source}" {self._pairs["relation"][pair]} "{target}"'

    def _node(self, node: int) -> tuple[str, str]:
        """The side and the name of the entity that a node is about."""
        entity, sources = int(self._logic.entity[node]), len(self._graphs[0])
        side = int(entity >= sources)
        return PAIR[side], self._name(side, entity - side * sources)

    def conflict(self, conflict: Conflict, blamed: int | None = None) -> str:
        others = " and ".join(sorted(self.pair(pair) for pair in conflict.clash.pairs - {blamed}))
        side, name = self._node(conflict.node)
        (stating, one), (_, other) = sorted(map(self._node, (conflict.clash.one, conflict.clash.other)))
        cause = f"with {others}" if blamed is None else f"with {others} it" if others else "it"
        effect = f'the {side}\'s "{name}" is' if blamed is None else f'makes the {side}\'s "{name}"'
        return f'{cause} {effect} unsatisfiable, since the {stating} declares "{one}" and "{other}" disjoint'


class _Weights(dict[int, float]):
    """What dropping a pair costs: its confidence, and among equals the likeness of its labels."""

    def __init__(self, confidences: pl.Series, wording: _Wording) -> None:
        self._confidences, self._wording = confidences, wording

    def __missing__(self, pair: int) -> float:
        from rapidfuzz.fuzz import ratio

        names = sorted(name.casefold() for name in self._wording.names(pair))
        # A tie that is still left must be broken somehow; a hash of the labels is the same in any file order.
        lot = int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:4]) / 2**32
        likeness = (ratio(*names) + lot) / 100
        self[pair] = round(self._confidences[pair], DECIMALS) + likeness * 10 ** -(DECIMALS + 2)
        return self[pair]
