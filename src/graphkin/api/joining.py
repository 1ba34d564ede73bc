"""`graphkin.join`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.api.arguments import check_arguments
from graphkin.api.batches import refuse_saving_with
from graphkin.api.matching import Input, aligned, prepare
from graphkin.errors import GraphkinError
from graphkin.execution.threads import parallel_map
from graphkin.formats.alignments import GivenAlignment, known_alignments, named_alignment
from graphkin.formats.frames.records import Records, read_records
from graphkin.graph import Graph
from graphkin.index import Task
from graphkin.progress import stage
from graphkin.results.joined import JOINS, Joined, joined
from graphkin.results.kept_columns import check_columns, with_cells


def join(
    source: Input, target: Input, *, how: str = "left", pairs: GivenAlignment | None = None, **options: Any
) -> Any:
    """The source's rows, each with its partner's columns as `target_COLUMN` and a `confidence`.

    `how` is "left", "inner" or "full". `pairs` is a reviewed alignment to join by, in place of matching.
    The other options are those of `match`. The result is a frame of the source's kind, or else of Polars.

    >>> tools = pl.DataFrame({"id": [7, 9], "name": ["Coping saw", "Spirit level"]})
    >>> stock = pl.DataFrame({"name": ["spirit levels", "Garden hose"], "price": [14.5, 22.0]})
    >>> join(tools, stock).select("id", "target_price").rows()
    [(7, None), (9, 14.5)]
    """
    return join_inputs(source, target, how=how, pairs=pairs, **options).table.to_frame()


def join_inputs(
    source: Input,
    target: Input,
    *,
    how: str = "left",
    pairs: GivenAlignment | None = None,
    keep: str | Sequence[str] = (),
    source_id: str | None = None,
    target_id: str | None = None,
    **options: Any,
) -> Joined:
    """`join`, with the notes for a summary. `keep` names properties of a target graph to add as columns."""
    check_arguments(
        source=source, target=target, keep=keep, source_id=source_id, target_id=target_id, **options
    )
    if how not in JOINS:
        raise GraphkinError(f"how is {how!r}, but must be one of: {', '.join(JOINS)}.")
    refuse_saving_with(pairs, options)
    encoding = options.get("encoding")
    reviewed = None if pairs is None else named_alignment(pairs, "pairs", encoding)
    # A pair could not say which of the rows with one id it means.
    read = partial(
        read_records, encoding=encoding, repeated_ids=pairs is None and options.get("known") is None
    )
    with stage("read"):
        ours, theirs = parallel_map([partial(read, source, source_id), partial(read, target, target_id)])
    task = prepare(ours.graph, theirs.graph, **options)
    if task.settings.top:
        raise GraphkinError("a join decides, and top ranks. Leave it out, or use match --top.")
    theirs = _with_properties(theirs, task, [keep] if isinstance(keep, str) else keep)
    if reviewed is None:
        chosen, others, notes = _matched(task)
    else:
        stated = [reviewed, *known_alignments(options.get("known"), encoding)]
        chosen, others, notes = _reviewed(ours, theirs, stated)
    if not task.settings.broader:
        chosen = chosen.filter(relation="=").drop("relation")
    result = joined(ours, theirs, chosen, others, how)
    model = next((each.table.model for each in (ours, theirs) if each.table.model is not None), None)
    return Joined(replace(result.table, model=model), notes + result.notes)


def _matched(task: Task) -> tuple[pl.DataFrame, pl.DataFrame, tuple[str, ...]]:
    """The pairs that `match` gives, the other candidates, and the summary."""
    done, alignment = aligned(task)
    others = done.candidates.filter(pl.col("lost").is_not_null(), pl.col("lost") != "refused")
    return (
        _located(alignment.frame, task.source.graph, task.target.graph),
        others.select(name for name in (*PAIR, "confidence", "odds") if name in others),
        alignment.notes,
    )


def _reviewed(
    source: Records, target: Records, stated: Sequence[tuple[str, Alignment]]
) -> tuple[pl.DataFrame, pl.DataFrame, tuple[str, ...]]:
    """The pairs that these alignments assert and do not refuse, those that they leave open, and notes."""
    notes, frames = [*source.graph.notes, *target.graph.notes], []
    for name, alignment in stated:
        rows = _located(alignment.frame, source.graph, target.graph)
        absent = pl.any_horizontal(
            rows[side].is_null() & alignment.frame[side].is_not_null() for side in PAIR
        )
        frames.append(rows.filter(~absent))
        if len(rows) and frames[-1].is_empty():
            swapped = len(_located(alignment.frame, target.graph, source.graph).drop_nulls(PAIR))
            remedy = "Its source and target are swapped." if swapped else "Give the ids that match used."
            raise GraphkinError(
                f"{name}: none of its pairs is in {source.graph.origin} and {target.graph.origin}. {remedy}"
            )
        if missing := len(rows) - len(frames[-1]):
            notes.append(f"{name}: {missing:,} of {len(rows):,} pairs name an entity that the inputs lack.")
    rows = pl.concat(frames)
    refused = rows.filter(relation="!=")
    rows = rows.join(refused, on=PAIR, how="anti").drop_nulls(PAIR)
    for side, other in (PAIR, PAIR[::-1]):
        rows = rows.join(refused.filter(pl.col(other).is_null()), on=side, how="anti")
    is_open = pl.col("relation") == "?"
    return rows.filter(~is_open), rows.filter(is_open).drop("relation"), tuple(notes)


def _located(rows: pl.DataFrame, source: Graph, target: Graph) -> pl.DataFrame:
    return rows.select(
        "relation", "confidence", source=source.ids(rows["source"]), target=target.ids(rows["target"])
    )


def _with_properties(target: Records, task: Task, keep: Sequence[str]) -> Records:
    """With a column for each of these properties. A table has them already."""
    check_columns(task, keep)
    if target.graph.local_ids:
        return target
    entities = pl.DataFrame(
        {"source": pl.Series([None] * len(target), dtype=pl.UInt32), "target": target.entities}
    )
    cells = with_cells(entities.select(row="target"), entities, task, keep).select("^target_.*$")
    return replace(
        target, table=target.table.beside({each.name.removeprefix("target_"): each for each in cells})
    )
