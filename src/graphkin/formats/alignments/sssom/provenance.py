"""Says where each row came from: in the header if that holds for all rows, and else in a column."""

import datetime
from typing import Any

import polars as pl

from graphkin.alignment import Alignment
from graphkin.formats.alignments.predicates import optional
from graphkin.formats.alignments.slots import CREDITS, PROPAGATED, ROLES
from graphkin.formats.alignments.sssom.header import as_cell, expanded, is_placeholder
from graphkin.formats.alignments.terms import input_iri


def with_provenance(
    alignment: Alignment, table: pl.DataFrame, files: pl.Series, matched: pl.Series
) -> tuple[dict[str, Any], pl.DataFrame]:
    """The entries to add to the alignment's header, and the table with the columns that it then needs.

    `files` has the number of each row's original, or null. `matched` marks the rows that graphkin found.
    """
    inputs, tool = _inputs(alignment), _tool() if matched.any() else {}
    if not alignment.originals:
        return tool | inputs, table
    header = expanded(alignment.metadata)
    earlier = [expanded(original.header) for original in alignment.originals]
    # What no original says was given for the whole set.
    given = {
        slot: value for slot, value in header.items() if all(each.get(slot) != value for each in earlier)
    }
    added = {
        slot: value
        for slot, value in inputs.items()
        if not any(slot.removesuffix("_version") in each.cells for each in alignment.originals)
    }
    for slot in (*PROPAGATED, *CREDITS):
        in_header = as_cell(header.get(slot, added.get(slot)))
        default = as_cell(given.get(slot, added.get(slot)))
        if slot in CREDITS:
            if slot in given:
                continue
            stated = [None if is_placeholder(each.get(slot)) else as_cell(each.get(slot)) for each in earlier]
            by_file, own = [None if value == in_header else value for value in stated], None
        else:
            by_file = [
                None if slot in original.cells and original.cells[slot].count() else as_cell(each.get(slot))
                for original, each in zip(alignment.originals, earlier, strict=True)
            ]
            by_file = [
                value or (default if slot in given or slot not in header else None) for value in by_file
            ]
            own = as_cell(given.get(slot, inputs.get(slot, header.get(slot) if _is_lasting(slot) else None)))
        column = table.with_columns(
            pl.coalesce(
                optional(table, slot),
                files.replace_strict(dict(enumerate(by_file)), default=None, return_dtype=pl.String),
                pl.when(files.is_null()).then(pl.lit(own, pl.String)),
                pl.when(matched).then(pl.lit(tool.get(slot), pl.String)),
            )
        )[slot]
        said_once = in_header and column.eq_missing(in_header).all()
        if not said_once or any(slot in each.cells for each in alignment.originals):
            table = table.with_columns(column)
        else:
            table = table.drop(slot, strict=False)
    return added, table


def _is_lasting(slot: str) -> bool:
    """Whether the header's word also holds for a row that is added later. A tool or a date does not."""
    return slot.endswith(("_source", "_source_version", "_provider"))


def _inputs(alignment: Alignment) -> dict[str, str]:
    entries = {}
    for side, name in (("source", alignment.source), ("target", alignment.target)):
        if name:
            entries[f"{ROLES[side]}_source"] = input_iri(side, name)
        if version := alignment.versions.get(side):
            entries[f"{ROLES[side]}_source_version"] = version
    return entries


def _tool() -> dict[str, str]:
    from importlib.metadata import version

    today = datetime.date.today().isoformat()
    return {"mapping_tool": "graphkin", "mapping_tool_version": version("graphkin"), "mapping_date": today}
