"""Finds the pairs that a user already knows in the two inputs."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.graph import Graph
from graphkin.index.task import Task


def with_known(task: Task, known: Sequence[tuple[str, Alignment]]) -> Task:
    """The task with what these alignments state. Each comes with the name of its file."""
    if not known:
        return task
    source, target = (index.graph for index in task.indexes)
    found: list[pl.DataFrame] = []
    notes: list[str] = []
    for origin, alignment in known:
        found.append(verdicts(alignment, source, target, origin))
        stated = alignment.frame.filter(pl.col("relation") != "?").n_unique(PAIR)
        notes += alignment.notes
        if absent := stated - len(found[-1]):
            notes.append(f"{origin}: {absent:,} of {stated:,} pairs name an entity that the inputs lack.")
    together = Alignment(pl.concat(alignment.frame.select(*PAIR, "relation") for _, alignment in known))
    return replace(
        task,
        known=pl.concat(found).group_by(PAIR).agg(pl.col("known").all()).sort(PAIR),
        subsumptions=subsumptions(together, source, target),
        notes=tuple(notes),
    )


def verdicts(known: Alignment, source: Graph, target: Graph, origin: str) -> pl.DataFrame:
    """Rows of `source` and `target` ids and whether the pair is accepted (`known`) as equivalent.

    A refusal, or a `<` or `>`, wins over an acceptance. A refusal with one side null says that the other
    has no partner. Pairs of entities that an input no longer has are left out.
    """
    stated = known.frame.filter(pl.col("relation") != "?")
    found = _located(stated, source, target)
    if len(stated) and found.is_empty():
        swapped = len(_located(stated.drop_nulls(PAIR), target, source))
        remedy = (
            "Its source and target are swapped."
            if swapped
            else "Ids must be full IRIs, or table ids as typed."
        )
        raise GraphkinError(
            f"{origin}: none of its pairs is in {source.origin} and {target.origin}. {remedy}"
        )
    return found.group_by(PAIR).agg(known=(pl.col("relation") == "=").all()).sort(PAIR)


def subsumptions(known: Alignment, source: Graph, target: Graph) -> pl.DataFrame:
    """The `source` and `target` ids and the `relation` of the rows that say `<` or `>`."""
    found = _located(known.frame.filter(pl.col("relation").is_in(["<", ">"])), source, target)
    return found.unique().sort(pl.all())


def _located(stated: pl.DataFrame, source: Graph, target: Graph) -> pl.DataFrame:
    """The rows whose entities the inputs have, by their ids."""
    found = stated.select(
        "relation", source=source.ids(stated["source"]), target=target.ids(stated["target"])
    )
    present = (found[side].is_null() == stated[side].is_null() for side in PAIR)
    return found.filter(*present).select(*PAIR, "relation")
