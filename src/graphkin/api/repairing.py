"""Makes any tool's alignment coherent."""

import dataclasses
from collections.abc import Sequence

import polars as pl

from graphkin import api
from graphkin.alignment import Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import GivenAlignment, named_alignment
from graphkin.progress import stage
from graphkin.resolve import repair as repairs


def repair(
    source: api.Input,
    target: api.Input,
    alignment: GivenAlignment,
    *,
    known: GivenAlignment | Sequence[GivenAlignment] | None = None,
    encoding: str | None = None,
) -> Alignment:
    """The alignment without the least confident equivalences that leave a class unsatisfiable.

    Other rows and all columns stay as they are, and the notes say what was dropped and why. The `known`
    pairs count as true whether or not the alignment has them, and are never dropped.

    >>> import tempfile
    >>> from pathlib import Path
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     source, target = Path(folder, "source.obo"), Path(folder, "target.obo")
    ...     _ = source.write_text("[Term]\\nid: A:1\\nis_a: A:2\\n[Term]\\nid: A:2")
    ...     _ = target.write_text("[Term]\\nid: B:1\\ndisjoint_from: B:2\\n[Term]\\nid: B:2")
    ...     obo = "http://purl.obolibrary.org/obo/"
    ...     pairs = {"source": [obo + "A_1", obo + "A_2"], "target": [obo + "B_1", obo + "B_2"]}
    ...     repaired = repair(source, target, Alignment.of(pairs | {"confidence": [0.9, 0.7]}))
    >>> repaired.frame["confidence"].to_list()
    [0.9]
    """
    origin, alignment = named_alignment(alignment, "the alignment", encoding)
    task = api.prepare(source, target, known=known, encoding=encoding)
    graphs = task.source.graph, task.target.graph
    frame = alignment.frame
    stated = frame.with_row_index("_row").filter(relation="=")
    # A pair is found whichever way round it is written, as in a mapping set that holds both directions.
    found = pl.concat(
        stated.select(
            "_row", "confidence", source=graphs[0].ids(stated[one]), target=graphs[1].ids(stated[other])
        )
        for one, other in (("source", "target"), ("target", "source"))
    )
    found = found.drop_nulls().unique("_row", keep="first")
    if len(stated) and found.is_empty():
        raise GraphkinError(
            f"{origin}: none of its pairs is in {graphs[0].origin} and {graphs[1].origin}. "
            "Give the two inputs that it aligns; its ids must be full IRIs."
        )
    pairs = found.group_by("source", "target").agg(pl.col("confidence").max(), lost=pl.lit(None, pl.String))
    with stage("repair"):
        pairs, notes = repairs.repair(task, pairs)
    dropped = found.join(pairs.filter(lost="repair"), on=["source", "target"], how="semi")["_row"]
    summary = [f"Kept {len(frame) - len(dropped):,} of {len(frame):,} rows."]
    if missing := len(stated) - len(found):
        summary.append(f"Kept unchecked, because the inputs lack their ids: {missing:,}.")
    return dataclasses.replace(
        alignment,
        frame=frame.filter(~pl.int_range(pl.len()).is_in(dropped.cast(pl.Int64).implode())),
        notes=(*alignment.notes, *(note for graph in graphs for note in graph.notes), *notes, *summary),
    )
