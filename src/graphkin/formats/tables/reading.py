"""Tables as graphs: a row is an instance, a column a property and a cell a value."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from graphkin.formats.tables.columns import Ids, Layout, find_ids, find_layout
from graphkin.formats.tables.sheet import Sheet, is_filled
from graphkin.formats.tables.sources import read_sheet
from graphkin.graph import ENTITIES, NAMES, VALUES, Graph, in_schema, sample_spacing
from graphkin.text.edits import trimmed


def read_table(
    source: Path | pl.DataFrame | Any, *, id_column: str | None = None, encoding: str | None = None
) -> Graph:
    """Read a table from a file, or from a Polars or pandas frame.

    >>> graph = read_table(pl.DataFrame({"id": ["007"], "name": ["Copper pot"]}))
    >>> graph.entities["iri"].to_list(), graph.labels[1]
    (['name', '007'], 'Copper pot')
    """
    sheet = read_sheet(source, encoding)
    return sheet_graph(sheet, find_ids(sheet, id_column))


def sheet_graph(sheet: Sheet, ids: Ids) -> Graph:
    """The rows of a sheet under these ids."""
    if sheet.cells.is_empty():
        raise sheet.error("the table has no rows. It needs a header and at least one row below it.")
    cells = sheet.cells[ids.rows]
    layout = find_layout(cells.gather_every(sample_spacing(len(cells))), ids.header, len(cells))
    notes = (*sheet.notes, f"{sheet.origin}: {layout.note(ids.header, ids.fault)}.")
    graph = table_graph(ids.values, cells, layout)
    return replace(graph, origin=sheet.origin, notes=notes, id_column=ids.header)


def table_graph(ids: pl.Series, cells: pl.DataFrame, layout: Layout) -> Graph:
    """Some or all rows of a table. The columns are numbered first, so they are alike in all its parts."""
    return Graph(
        _entities(ids, layout.columns), _names(cells, layout), _values(cells, layout), local_ids=True
    )


def _entities(ids: pl.Series, headers: list[str]) -> pl.DataFrame:
    columns = pl.DataFrame({"iri": headers}).with_row_index("id")
    rows = ids.to_frame("iri").with_row_index("id", offset=len(headers))
    return pl.concat(
        [
            in_schema(columns, ENTITIES, kind="property", detail="column", matchable=True),
            in_schema(rows, ENTITIES, kind="instance", detail="row", matchable=True),
        ],
        rechunk=True,
    )


def _texts(column: pl.Series, layout: Layout) -> pl.DataFrame:
    """The entity and text of each filled cell, or of each item where the cells are lists."""
    frame = column.to_frame("text").with_row_index("entity", offset=len(layout.columns))
    if column.dtype == pl.List:
        frame = frame.explode("text")
    return frame.filter(is_filled(frame["text"]))


def _names(cells: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    by_role = [("synonym", _split_synonyms(cells[header])) for header in layout.synonyms]
    if layout.labels:
        first, *rest = (cells[header] for header in layout.labels)
        whole = pl.concat_str(first, *rest, separator=" ", ignore_nulls=True)
        by_role.insert(0, ("label", pl.select(whole).to_series() if rest else first))
    headers = pl.DataFrame({"text": layout.columns}).with_row_index("entity")
    rows = [in_schema(_texts(column, layout), NAMES, role=role) for role, column in by_role]
    names = pl.concat([in_schema(headers, NAMES, role="label"), *rows], rechunk=True)
    return names.with_columns(trimmed(names["text"]))


def _split_synonyms(column: pl.Series) -> pl.Series:
    """Commas are left alone, since names hold them."""
    return column if column.dtype == pl.List else column.str.replace_all(r"[;\n]", "|").str.split("|")


def _values(cells: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    return pl.concat(
        in_schema(
            _texts(cells[header], layout),
            VALUES,
            property=number,
            role="annotation" if header in layout.bookkeeping else "attribute",
        )
        for number, header in enumerate(layout.columns)
    )
