"""Excel and OpenDocument workbooks."""

from dataclasses import replace
from functools import partial

import fastexcel
import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.files import DAMAGE, ZIP
from graphkin.formats.tables import xlsx
from graphkin.formats.tables.delimited import HeaderFinder
from graphkin.formats.tables.sheet import HEAD_ROWS, Sheet, find_header, is_filled, make_sheet
from graphkin.formats.tables.typed import MIDNIGHT


def read_workbook(data: bytes, origin: str, name: str | None, header_in: HeaderFinder) -> Sheet:
    """Read the sheet with this name, or else the only one that holds a table."""
    try:
        if data.startswith(ZIP):
            data = xlsx.prepare(data, origin)
        book = fastexcel.read_excel(data)
        if name is not None and name not in book.sheet_names:
            raise GraphkinError(
                f'{origin}: no sheet is called "{name}". It has: {", ".join(book.sheet_names)}.'
            )
        loaded = [
            book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string")
            for each in ([name] if name else book.sheet_names)
        ]
        grids = {each.name: pl.DataFrame(each) for each in loaded if name or each.visible == "visible"}
    except (fastexcel.FastExcelError, RuntimeError, *DAMAGE) as error:
        cause = str(error).partition("\n")[0]
        raise GraphkinError(
            f"{origin}: this is not a whole, unlocked workbook ({cause}). Save it again as .xlsx or .csv."
        ) from error
    sheets = {
        each: _sheet(grid[:HEAD_ROWS], origin, find_header)
        for each, grid in grids.items()
        if not grid.is_empty()
    }
    # A cover page or a page of notes has text in one column only.
    tables = [each for each, sheet in sheets.items() if sheet.cells.width > 1 and sheet.cells.height]
    tables = tables or list(sheets)
    if not tables:
        raise GraphkinError(f"{origin}: the workbook is empty.")
    if len(tables) > 1:
        raise GraphkinError(
            f"{origin}: several sheets hold a table: {', '.join(tables)}. "
            f'Name one, as in "{origin}#{tables[0]}".'
        )
    sheet = _sheet(grids[tables[0]], origin, header_in)
    sheet = replace(sheet, typed=partial(_typed, book, tables[0], sheet))
    return replace(sheet, notes=(f'{origin}: read sheet "{tables[0]}".',) * (len(sheets) > 1) + sheet.notes)


def _sheet(grid: pl.DataFrame, origin: str, header_in: HeaderFinder) -> Sheet:
    rows = grid.head(HEAD_ROWS).fill_null("").rows()
    at = header_in(rows)
    body = grid[at + 1 :].select(pl.all().str.replace(MIDNIGHT, "$1"))
    places = pl.int_range(at + 2, grid.height + 1, eager=True)
    return make_sheet(body, rows[at], origin, places, "row", at + 1, rows[:at])


def _typed(book: fastexcel.ExcelReader, name: str, sheet: Sheet) -> pl.DataFrame:
    """The sheet's cells, but for the columns that hold only numbers, only dates or only truth values."""
    load = partial(book.load_sheet, name, header_row=None, schema_sample_rows=None)
    headers = pl.DataFrame(load(skip_rows=sheet.header_place - 1, n_rows=1, dtypes="string")).row(0)
    cells = sheet.cells
    # fastexcel would log a warning for each column that has no value to show its type.
    filled = {column.name for column in cells if is_filled(column).any()}
    empty = [at for at, header in enumerate(headers) if (header or "").strip() not in filled]
    grid = pl.DataFrame(load(skip_rows=sheet.header_place, dtypes=dict.fromkeys(empty, "string")))
    grid = grid[sheet.places - sheet.header_place - 1]
    for header, column in zip(headers, grid, strict=True):
        own = (header or "").strip()
        # A cell that was read as text alone, such as "N/A" among numbers, keeps its column text.
        if own not in cells or headers.count(header) > 1 or column.count() != is_filled(cells[own]).sum():
            continue
        if column.dtype.is_float() and ((column % 1 == 0) & (column.abs() < 2**53)).all():
            column = column.cast(pl.Int64)
        elif column.dtype == pl.Datetime and (column == column.dt.truncate("1d")).all():
            column = column.dt.date()
        if column.dtype not in (pl.String, pl.Null):
            cells = cells.with_columns(column.alias(own))
    return cells
