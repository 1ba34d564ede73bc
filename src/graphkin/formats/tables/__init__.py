"""Tables as graphs: a row is an instance, a column a property and a cell a value."""

from pathlib import Path
from typing import Any

import polars as pl

from graphkin.formats.tables.columns import find_ids, find_names, is_bookkeeping
from graphkin.formats.tables.sources import is_table, read_sheet
from graphkin.graph import ENTITIES, NAMES, VALUES, Graph

__all__ = ["is_table", "read_table"]


def read_table(
    source: Path | pl.DataFrame | Any, *, id_column: str | None = None, encoding: str | None = None
) -> Graph:
    """Read a table from a file, or from a Polars or pandas frame.

    >>> graph = read_table(pl.DataFrame({"id": ["007"], "name": ["Copper pot"]}))
    >>> graph.entities["iri"].to_list(), graph.labels[0]
    (['007', 'name'], 'Copper pot')
    """
    sheet = read_sheet(source, encoding)
    if sheet.cells.is_empty():
        raise sheet.error("the table has no rows. It needs a header and at least one row below it.")
    ids = find_ids(sheet, id_column)
    cells = ids.cells
    names = find_names(cells)
    return Graph(
        entities=_entities(ids.values, cells.columns),
        names=_names(names.by_role, cells),
        values=_values(cells),
        origin=sheet.origin,
        local_ids=True,
        notes=(*sheet.notes, f"{sheet.origin}: {ids.note}; {names.note}."),
    )


def _conform(frame: pl.DataFrame, schema: pl.Schema, **constants: object) -> pl.DataFrame:
    return frame.select(
        pl.col(name).cast(dtype) if name in frame else pl.lit(constants.get(name), dtype).alias(name)
        for name, dtype in schema.items()
    )


def _entities(ids: pl.Series, headers: list[str]) -> pl.DataFrame:
    rows = ids.to_frame("iri").with_row_index("id")
    columns = pl.DataFrame({"iri": headers}).with_row_index("id", offset=len(ids))
    return pl.concat(
        [
            _conform(rows, ENTITIES, kind="instance", detail="row", matchable=True),
            _conform(columns, ENTITIES, kind="property", detail="column", matchable=True),
        ]
    )


def _texts(column: pl.Series) -> pl.DataFrame:
    """The entity and text of each filled cell, or of each item where the cells are lists."""
    frame = column.to_frame("text").with_row_index("entity")
    if column.dtype == pl.List:
        frame = frame.explode("text")
    return frame.filter(pl.col("text").str.strip_chars() != "")


def _names(by_role: list[tuple[str, pl.Series]], cells: pl.DataFrame) -> pl.DataFrame:
    headers = pl.DataFrame({"text": cells.columns}).with_row_index("entity", offset=cells.height)
    rows = [_conform(_texts(column), NAMES, role=role) for role, column in by_role]
    names = pl.concat([*rows, _conform(headers, NAMES, role="label")])
    return names.with_columns(pl.col("text").str.strip_chars())


def _values(cells: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(
        _conform(
            _texts(column),
            VALUES,
            property=number,
            role="annotation" if is_bookkeeping(column) else "attribute",
        )
        for number, column in enumerate(cells, start=cells.height)
    )
