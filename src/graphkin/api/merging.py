"""`graphkin.merge`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.api.batches import refuse_saving_with
from graphkin.api.matching import Input, prepare, run
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import GivenAlignment, known_alignments, named_alignment
from graphkin.formats.alignments.publishing import given_header
from graphkin.formats.pipes import keeping_pipes
from graphkin.formats.whole import statements
from graphkin.index import Task
from graphkin.index.known import with_known
from graphkin.progress import stage
from graphkin.resolve.repair import repair
from graphkin.results.merge import Merged, merged
from graphkin.results.stated import described


def merge(
    source: Input,
    target: Input,
    *,
    pairs: GivenAlignment | None = None,
    known: GivenAlignment | Sequence[GivenAlignment] | None = None,
    **options: Any,
) -> Merged:
    """Both inputs as one graph, in which matched entities are one. Its `write` saves it.

    `pairs` is a reviewed alignment to merge by, in place of matching. The other options are those of `match`.

    >>> tools = pl.DataFrame({"id": ["t1"], "name": ["Coping saw"]})
    >>> stock = pl.DataFrame({"id": ["s1"], "name": ["Fret saw"]})
    >>> both = merge(tools, stock, pairs=[("t1", "s1")]).triples
    >>> both.filter(subject="urn:graphkin:source:t1")["text"].drop_nulls().unique().sort().to_list()
    ['Coping saw', 'Fret saw']
    """
    refuse_saving_with(pairs, options)
    encoding = options.get("encoding")
    given = [] if pairs is None else [named_alignment(pairs, "pairs", encoding)]
    given += known_alignments(known, encoding)
    with keeping_pipes():
        task = prepare(source, target, **options)
        if task.settings.top:
            raise GraphkinError("a merge decides, and top ranks. Leave it out, or use match --top.")
        graphs = task.source.graph, task.target.graph
        with stage("read"):
            stated = [
                statements(*each, encoding) for each in zip((source, target), graphs, PAIR, strict=True)
            ]
    task = with_known(task, given)
    alignment = run(task).alignment() if pairs is None else _as_given(task)
    return merged(stated, *graphs, replace(alignment, metadata=given_header(task.settings.metadata)))


def _as_given(task: Task) -> Alignment:
    """The known pairs and no others. A conflict among them is told, but no pair is dropped for it."""
    source, target = task.source.graph, task.target.graph
    rows = task.stated.frame
    ids = pl.DataFrame({"source": source.ids(rows["source"]), "target": target.ids(rows["target"])})
    accepted = task.known.filter("known").select(PAIR)
    is_accepted = ids.to_struct().is_in(accepted.to_struct().implode())
    rows = rows.filter((pl.col("relation") != "=") | is_accepted)
    if task.settings.kinds:
        rows = rows.filter(pl.col("kind").is_in(task.kinds))
    notes = (*source.notes, *target.notes, *task.notes)
    if task.settings.repair:
        with stage("repair"):
            notes += repair(
                task, accepted.clear().with_columns(confidence=1.0, lost=pl.lit(None, pl.String))
            )[1]
    return described(Alignment(rows, notes=notes), source, target)
