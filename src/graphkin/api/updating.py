"""`graphkin.update`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, RECORD, Alignment
from graphkin.api.arguments import check_arguments
from graphkin.api.matching import Input, prepare, run
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import GivenAlignment, known_alignments, named_alignment
from graphkin.formats.alignments.publishing import published
from graphkin.index.known import with_known
from graphkin.results import update as updates
from graphkin.results.kept_columns import check_columns
from graphkin.results.stated import described
from graphkin.results.update import Update


def update(
    source: Input,
    target: Input,
    mappings: GivenAlignment,
    *,
    known: GivenAlignment | Sequence[GivenAlignment] | None = None,
    keep: str | Sequence[str] = (),
    **options: Any,
) -> Update:
    """The mappings, carried over to these releases of their inputs, and the pairs that are new.

    The result is an `Alignment`, whose `changes` say what became of each row. The options are those of
    `match`.

    >>> tools = pl.DataFrame({"id": ["t1", "t2"], "name": ["Coping saw", "Spirit level"]})
    >>> stock = pl.DataFrame({"id": ["s1", "s2"], "name": ["coping saws", "spirit levels"]})
    >>> update(tools, stock, [("t1", "s1"), ("t3", "s3")]).changes.select("change", "source").rows()
    [('missing', 't3'), ('new', 't2'), ('kept', 't1')]
    """
    check_arguments(keep=keep)
    keep, encoding = [keep] if isinstance(keep, str) else keep, options.get("encoding")
    origin, old = named_alignment(mappings, "the mappings", encoding)
    further = known_alignments(known, encoding)
    task = prepare(source, target, **options)
    if task.settings.top:
        raise GraphkinError("update decides, and --top ranks. Leave it out.")
    check_columns(task, keep)
    graphs = task.source.graph, task.target.graph
    every_row = pl.concat([old.frame, old.aside], how="diagonal_relaxed")
    old = replace(old, frame=every_row, aside=old.aside.clear())
    rows = updates.followed(old, *graphs)
    if len(rows) and (rows[updates.CHANGE] == "missing").all():
        with_known(task, [(origin, old)])  # It says whether the sides are swapped or the ids are wrong.
    for name, decisions in further:
        rows = updates.without_overruled(rows, name, decisions)
    unaided = replace(task, settings=replace(task.settings, broader=False, judge=None))
    rows = updates.with_doubts(
        rows, *graphs, [each for _, each in further], lambda: run(unaided).alignment().frame
    )
    standing = rows.filter(updates.STANDS)
    settled = replace(old, frame=standing.filter(~pl.col(updates.FOREIGN)).drop(updates.WORKING))
    found = run(with_known(task, [(origin, settled), *further])).alignment(keep)
    new = found.frame.join(standing, on=PAIR, how="anti", maintain_order="left")
    frame = pl.concat([updates.as_written(rows), new], how="diagonal_relaxed")
    result = replace(found, frame=frame, aside=_others(found, rows, new))
    result = replace(result, metadata={**result.metadata, **updates.release_entries(result)})
    result = published(described(result, *graphs), task.settings.metadata, task.settings.predicate)
    changes = updates.changes(rows, new, *graphs)
    return Update(**vars(replace(result, notes=(*found.notes, *updates.summary(changes)))), changes=changes)


def _others(found: Alignment, *written: pl.DataFrame) -> pl.DataFrame:
    """The rows of SSSOM files, such as a review's refusals and confirmations, that are not yet `written`."""
    rows = pl.concat([found.frame, found.aside], how="diagonal_relaxed")
    if RECORD not in rows:
        return found.aside
    records = pl.concat([rows[RECORD].clear(), *(each[RECORD] for each in written if RECORD in each)])
    return rows.filter(~pl.col(RECORD).is_in(records.drop_nulls().implode())).unique(RECORD, keep="last")
