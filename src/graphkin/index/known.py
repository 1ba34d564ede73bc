"""Finds the pairs that a user already knows in the two inputs."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from graphkin.alignment import PAIR, RECORD, Alignment, is_candidate
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.predicates import IS_PAIR, optional
from graphkin.formats.alignments.publishing import joint_header
from graphkin.formats.alignments.terms import INPUTS
from graphkin.graph import Graph
from graphkin.index.releases import is_obsolete, replacements
from graphkin.index.scope import said_of_another
from graphkin.index.task import Task

# The working columns, named so that they cannot be a curator's.
IDS = ["_source", "_target"]
FOUND, TURNED, FILE = "_found", "_turned", "_file"
# As many as a line of the summary holds.
NAMED = 3

RELATION = pl.col("relation")
# Beside one of these, an equivalence cannot hold. Beside skos:closeMatch or a cross-reference, it can.
DENIES = RELATION.is_in(["!=", "<", ">"])


def settles(frame: pl.DataFrame) -> pl.Expr:
    """Whether a row states anything. Any predicate does, but a bare `?` does not."""
    return (RELATION != "?") | optional(frame, "predicate").is_not_null() & IS_PAIR


def with_known(task: Task, known: Sequence[tuple[str, Alignment]]) -> Task:
    """The task with what these alignments state, and with the replacements that its inputs state.

    Each alignment comes with the name of its file.
    """
    source, target = (index.graph for index in task.indexes)
    found = [_located(alignment, source, target, origin) for origin, alignment in known]
    notes = [
        note
        for (origin, alignment), rows in zip(known, found, strict=True)
        for note in (*alignment.notes, *_notes(origin, rows, source, target))
    ]
    if len(replaced := replacements(source, target)):
        open_pairs = _located(replaced, source, target, "the replacements")
        for rows in found:
            open_pairs = open_pairs.join(rows.filter(FOUND), on=IDS, how="anti")
            for side, other in (IDS, IDS[::-1]):
                open_pairs = open_pairs.join(rows.filter(FOUND, pl.col(other).is_null()), on=side, how="anti")
        found.append(open_pairs)
    if not found:
        return task
    rows = pl.concat(
        (each.with_columns(pl.lit(number).alias(FILE)) for number, each in enumerate(found)),
        how="diagonal_relaxed",
    )
    denied = (DENIES & pl.col(FOUND)).any()
    overruled = (RELATION == "=") & pl.col(FOUND) & denied.over(IDS) & ~denied.over(*IDS, FILE)
    if count := len(rows.filter(overruled)):
        notes.append(f"Known pairs that another of the files refuses, and that were left out: {count:,}.")
    return replace(
        task,
        known=_verdicts(rows),
        subsumptions=_subsumptions(rows),
        stated=_stated(rows.filter(~overruled), [alignment for _, alignment in known], source, target),
        notes=tuple(notes),
    )


def verdicts(known: Alignment, source: Graph, target: Graph, origin: str) -> pl.DataFrame:
    """Rows of `source` and `target` ids and whether the pair is accepted (`known`) as equivalent.

    A refusal, or a `<` or `>`, wins over an acceptance. A refusal with one side null says that the other
    has no partner. Pairs of entities that an input no longer has are left out.
    """
    return _verdicts(_located(known, source, target, origin))


def subsumptions(known: Alignment, source: Graph, target: Graph) -> pl.DataFrame:
    """The `source` and `target` ids and the `relation` of the rows that say `<` or `>`."""
    return _subsumptions(_with_ids(known.frame, source, target))


def turned(rows: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """With source and target, and so `<` and `>`, swapped in some rows."""
    swaps = [PAIR, ["source_label", "target_label"]]
    return rows.with_columns(
        *(
            pl.when(where).then(other).otherwise(one).alias(one)
            for both in swaps
            for one, other in (both, both[::-1])
        ),
        relation=pl.when(where).then(RELATION.replace({"<": ">", ">": "<"})).otherwise(RELATION),
    )


def _verdicts(rows: pl.DataFrame) -> pl.DataFrame:
    pairs = rows.filter(FOUND).group_by(IDS).agg(known=(RELATION == "=").any() & ~DENIES.any())
    return pairs.rename(dict(zip(IDS, PAIR, strict=True))).sort(PAIR)


def _subsumptions(rows: pl.DataFrame) -> pl.DataFrame:
    placed = rows.filter(FOUND, RELATION.is_in(["<", ">"]))
    return placed.select(source=IDS[0], target=IDS[1], relation=RELATION).unique().sort(pl.all())


def _with_ids(rows: pl.DataFrame, source: Graph, target: Graph) -> pl.DataFrame:
    """With the ids of their entities, and whether they settle something that is `FOUND` in the inputs."""
    ids = [
        graph.ids(rows[side]).alias(name)
        for graph, side, name in zip((source, target), PAIR, IDS, strict=True)
    ]
    present = (each.is_null() == rows[side].is_null() for each, side in zip(ids, PAIR, strict=True))
    return rows.with_columns(*ids, pl.all_horizontal(settles(rows), *present).alias(FOUND))


def _located(known: Alignment, source: Graph, target: Graph, origin: str) -> pl.DataFrame:
    """All rows but mere candidates. A row that is written from the target to the source is `TURNED`."""
    rows = _with_ids(known.frame, source, target)
    stating = rows.select(settles(rows)).to_series()
    lacking = stating & ~rows[FOUND]
    backward = pl.repeat(False, len(rows), eager=True)
    if lacking.any():
        backward = lacking & _with_ids(rows, target, source).select(pl.col(FOUND) & IS_PAIR).to_series()
    if stating.any() and not rows[FOUND].any():
        remedy = (
            "Its source and target are swapped."
            if backward.any()
            else "Ids must be full IRIs, or table ids as typed."
        )
        raise GraphkinError(
            f"{origin}: none of its pairs is in {source.origin} and {target.origin}. {remedy}"
        )
    # Row 7 of one table has nothing to do with row 7 of the other.
    backward &= not (source.local_ids or target.local_ids)
    if backward.any():
        rows = _with_ids(turned(rows, pl.lit(backward)), source, target)
    rows = rows.with_columns(
        pl.col(FOUND) & (IS_PAIR | ~said_of_another(known, source, target)), backward.alias(TURNED)
    )
    return rows.filter(~is_candidate(rows)).drop("rank", *INPUTS, strict=False)


def _notes(origin: str, rows: pl.DataFrame, source: Graph, target: Graph) -> list[str]:
    rows = rows.filter(settles(rows))
    lacking = [pl.when(pl.col(name).is_null()).then(side) for side, name in zip(PAIR, IDS, strict=True)]
    retired = [
        pl.when(is_obsolete(graph, rows[side])).then(side)
        for side, graph in zip(PAIR, (source, target), strict=True)
    ]
    notes = []
    for what, ids in (("an entity that the inputs lack", lacking), ("an obsolete term", retired)):
        found = rows.select(*PAIR, id=pl.coalesce(ids)).drop_nulls("id")
        if len(found):
            names = found["id"].unique().sort()
            notes.append(
                f"{origin}: {found.n_unique(PAIR):,} of {rows.n_unique(PAIR):,} pairs name {what}: "
                f"{', '.join(names.head(NAMED))}{', …' * (len(names) > NAMED)}. "
                "graphkin update carries pairs over to new releases."
            )
    if elsewhere := len(rows.filter(~pl.col(FOUND), pl.coalesce(lacking).is_null())):
        notes.append(
            f"{origin}: rows that found no term in another source, and do not count here: {elsewhere:,}."
        )
    return notes


def _stated(rows: pl.DataFrame, known: Sequence[Alignment], source: Graph, target: Graph) -> Alignment:
    """The rows to show, one for each pair and relation; and aside, all the others that SSSOM files have."""
    settled = pl.col(FOUND) & (RELATION != "?")
    shown = rows.filter(
        FOUND,
        IS_PAIR & (RELATION != "!=") & optional(rows, "predicate_modifier").is_null(),
        (RELATION != "?") | ~(settled & (RELATION != "!=")).any().over(IDS),
    ).unique([*IDS, "relation"], keep="last", maintain_order=True)
    shown = shown.with_columns(
        pl.coalesce("kind", source.entities["kind"].gather(shown[IDS[0]]).cast(pl.String)),
        pl.coalesce("source_label", source.labels.gather(shown[IDS[0]])),
        pl.coalesce("target_label", target.labels.gather(shown[IDS[1]])),
    )
    has_record = optional(rows, RECORD).is_not_null()
    aside = turned(rows.filter(has_record), pl.col(TURNED))
    if RECORD in rows:
        aside = aside.join(shown.filter(~pl.col(TURNED)), on=RECORD, how="anti").unique(RECORD)
    working = [*IDS, FOUND, TURNED, FILE]
    return Alignment(
        shown.drop(working),
        metadata=joint_header([each.metadata for each in known]),
        originals=tuple(original for each in known for original in each.originals),
        aside=pl.concat([aside.drop(working), *(each.aside for each in known)], how="diagonal_relaxed"),
    )
