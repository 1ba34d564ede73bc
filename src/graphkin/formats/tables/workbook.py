"""Excel and OpenDocument workbooks."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import fastexcel
import polars as pl
import polars.selectors as cs

from graphkin.errors import GraphkinError
from graphkin.formats.files import DAMAGE, ZIP
from graphkin.formats.tables import xlsx
from graphkin.formats.tables.delimited import HeaderFinder
from graphkin.formats.tables.sheet import HEAD_ROWS, Sheet, find_header, is_filled, make_sheet
from graphkin.formats.tables.typed import MIDNIGHT

# A workbook stores a time of day as a moment of this day.
DAY_ZERO = date(1899, 12, 31)
# fastexcel spells a number with nine decimals at most, and so a very small one as 0.
MAYBE_ROUNDED = r"^-?(?:0|\d+\.\d{9})$"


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
    body = grid[at + 1 :].select(pl.all().str.strip_prefix(f"{DAY_ZERO} ").str.replace(MIDNIGHT, "$1"))
    places = pl.int_range(at + 2, grid.height + 1, eager=True)
    return make_sheet(body, rows[at], origin, places, "row", at + 1, rows[:at])


def _typed(book: fastexcel.ExcelReader, name: str, sheet: Sheet) -> pl.DataFrame:
    """The sheet's cells, but for the columns that hold only numbers, only dates or only truth values."""
    load = partial(book.load_sheet, name, header_row=None, schema_sample_rows=None)
    headers = pl.DataFrame(load(skip_rows=sheet.header_place - 1, n_rows=1, dtypes="string")).row(0)
    cells, names = sheet.cells, [(header or "").strip() for header in headers]

    def read_as(dtypes: Any) -> list[pl.Series]:
        grid = pl.DataFrame(load(skip_rows=sheet.header_place, dtypes=dtypes))
        grid = grid[sheet.places - sheet.header_place - 1]
        named = (column.alias(own) for own, column in zip(names, grid, strict=True))
        return [column for column in named if column.name in cells and names.count(column.name) == 1]

    # fastexcel would log a warning for each column that has no value to show its type.
    filled = {column.name for column in cells if is_filled(column).any()}
    empty = [at for at, own in enumerate(names) if own not in filled]
    # It has no type for a column with durations among other values.
    with suppress(fastexcel.UnsupportedColumnTypeCombinationError):
        inferred = read_as(dict.fromkeys(empty, "string"))
        cells = cells.with_columns(_own_type(each, cells[each.name]) for each in inferred)
    texts = cells.select(cs.string())
    if rounded := [column.name for column in texts if column.str.contains(MAYBE_ROUNDED).any()]:
        numbers = (each for each in read_as("float") if each.name in rounded)
        cells = cells.with_columns(_unrounded(each, cells[each.name]) for each in numbers)
    return cells


def _own_type(column: pl.Series, texts: pl.Series) -> pl.Series:
    """The column in its narrowest type, or its texts if that would lose a cell, such as "N/A" or TRUE."""
    if column.dtype in (pl.String, pl.Null) or column.count() != is_filled(texts).sum():
        return texts
    if column.dtype.is_float():
        if texts.cast(pl.Float64, strict=False).count() < column.count():
            return texts
        return column.cast(pl.Int64) if ((column % 1 == 0) & (column.abs() < 2**53)).all() else column
    if column.dtype == pl.Datetime:
        if (is_time := column.dt.date() == DAY_ZERO).any():
            return column.dt.time() if is_time.all() else texts
        return column.dt.date() if (column == column.dt.truncate("1d")).all() else column
    return column


def _unrounded(numbers: pl.Series, texts: pl.Series) -> pl.Series:
    """The texts, with all the digits of those that are numbers."""
    differs = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(differs, texts)
