"""An input twice over: as a graph to match, and as the table that the user gave."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from graphkin.formats import read
from graphkin.formats.frames.table import Column, Table, free_name
from graphkin.formats.pipes import keeping_pipes
from graphkin.formats.tables import is_parquet, is_table, sheet_graph
from graphkin.formats.tables.columns import Ids, find_ids, named_id_column
from graphkin.formats.tables.sheet import Sheet, is_filled
from graphkin.formats.tables.sources import read_sheet
from graphkin.formats.tables.typed import from_frame
from graphkin.graph import Graph


@dataclass(frozen=True, eq=False)
class Records:
    """A table's rows in their order, or the `id` and `label` of a graph's entities."""

    graph: Graph
    table: Table
    entities: pl.Series
    """The entity of each row; null for an empty row of a frame."""
    id_header: str | None
    """The column of ids. Without one, ids are row numbers."""

    def __len__(self) -> int:
        return len(self.entities)

    def rows(self, entities: pl.Series) -> pl.Series:
        """The row of each of these entities, or null."""
        listed = self.entities.is_not_null().arg_true()
        rows = pl.repeat(None, len(self.graph), dtype=pl.UInt32, eager=True)
        return rows.scatter(self.entities.gather(listed), listed).gather(entities, null_on_oob=True)

    @property
    def ids(self) -> Column:
        """The id of each row, in its own type."""
        if self.id_header is not None:
            return self.table.columns[self.id_header]
        ids = self.graph.entities["iri"].gather(self.entities)
        numbers = ids.cast(pl.Int64, strict=False)
        return Column(numbers if numbers.cast(pl.String).equals(ids) else ids)


@keeping_pipes()
def read_records(
    source: Any, id_column: str | None = None, encoding: str | None = None, repeated_ids: bool = False
) -> Records:
    """Read a path, a frame or a Graph. With `repeated_ids`, a column called "id" need not be unique."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not is_table(path) or (path.is_dir() and not is_parquet(path)):
            return _of_graph(read(path, encoding=encoding))
        sheet = read_sheet(path, encoding)
        table = replace(Table.of(sheet.cells if sheet.typed is None else sheet.typed()), model=None)
        is_frame = sheet.typed is not None and not sheet.header_place
    elif isinstance(source, Graph):
        return _of_graph(source)
    else:
        table, is_frame = Table.of(source), True
        sheet = from_frame(table.to_polars(), "data frame")
    # A frame keeps its empty rows, which its sheet leaves out.
    places = (
        (sheet.places - 1).cast(pl.UInt32)
        if is_frame
        else pl.int_range(len(table), dtype=pl.UInt32, eager=True)
    )
    ids = _numbered_ids(sheet) if repeated_ids and id_column is None else None
    graph = sheet_graph(sheet, ids := ids or find_ids(sheet, id_column))
    entities = pl.repeat(None, len(table), dtype=pl.UInt32, eager=True)
    entities.scatter(places.gather(ids.rows), graph.entities.filter(detail="row")["id"])
    header = next((name for name in table.columns if name.strip() == ids.header), None)
    return Records(graph, table, entities, header)


def _of_graph(graph: Graph) -> Records:
    listed = graph.entities.filter("matchable", pl.col("detail").ne_missing("column")).sort("iri")
    frame = listed.select(id="iri", label=graph.labels.gather(listed["id"]))
    return Records(graph, replace(Table.of(frame), model=None), listed["id"], "id")


def _numbered_ids(sheet: Sheet) -> Ids | None:
    """Where the column "id" has repeats or gaps, as a table of duplicates may: 7, 7 (2), 7 (3) and so on."""
    header = named_id_column(sheet.cells.columns, None)
    if header is None or (ids := sheet.cells[header]).dtype != pl.String:
        return None
    if is_filled(ids).all() and ids.is_unique().all():
        return None
    row = free_name("row", sheet.cells.columns)
    order = sheet.cells.with_row_index(row).sort(sheet.cells.columns, maintain_order=True)[row]
    frame = ids.gather(order).fill_null("").to_frame("id").with_columns(row=order)
    repeat = pl.int_range(1, pl.len() + 1).over("id")
    numbered = pl.format("{} ({})", "id", repeat).str.strip_chars()
    while (frame["id"].is_duplicated() | ~is_filled(frame["id"])).any():
        plain = (repeat == 1) & (pl.col("id").str.strip_chars() != "")
        frame = frame.with_columns(pl.when(plain).then("id").otherwise(numbered))
    frame = frame.sort("id")
    return Ids(frame["id"], frame["row"], header)
