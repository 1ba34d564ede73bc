"""Any table as CSV, TSV, Parquet or a workbook."""

import io
from pathlib import Path

import polars as pl

from graphkin.atomic import write_atomically
from graphkin.errors import GraphkinError
from graphkin.formats.formulas import guarded_table
from graphkin.formats.frames.table import plain_text

SEPARATORS = {"csv": ",", "tsv": "\t"}
# Excel's own limits, and the digits that its numbers keep.
MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS, DIGITS = 1_048_575, 16_384, 32_767, 15
# Excel counts days from here, and takes 1900 for a leap year.
FIRST_YEAR = 1901
DATE_FORMATS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}


def write_frame(frame: pl.DataFrame, path: Path) -> None:
    """Write a file in the format that its suffix names, whole or not at all."""
    write_atomically(path, frame_bytes(frame, str(path)))


def frame_bytes(frame: pl.DataFrame, name: str, reversible: bool = False) -> bytes:
    """The content of a file with this name or suffix. `reversible` is for the guard against formulas.

    >>> frame_bytes(pl.DataFrame({"sum": ["=1+1"], "tags": [["a", "b"]]}), "out.tsv").decode().split()
    ['sum', 'tags', "'=1+1", '"[""a"",""b""]"']
    """
    suffix, buffer = name.lower().rpartition(".")[2], io.BytesIO()
    if suffix in SEPARATORS:
        columns = [column if column.dtype.is_numeric() else plain_text(column) for column in frame]
        guarded_table(pl.DataFrame(columns), reversible).write_csv(buffer, separator=SEPARATORS[suffix])
    elif suffix == "parquet":
        frame.write_parquet(buffer)
    else:
        _write_workbook(pl.DataFrame([_for_excel(column) for column in frame]), buffer, name)
    return buffer.getvalue()


def _write_workbook(frame: pl.DataFrame, buffer: io.BytesIO, name: str) -> None:
    """Text goes into cells of text, which no spreadsheet runs, so it needs no apostrophe."""
    import xlsxwriter

    texts = [column for column in frame if column.dtype == pl.String]
    too_long = any((column.str.len_chars() > MOST_CHARACTERS).any() for column in texts)
    if frame.height > MOST_ROWS or frame.width > MOST_COLUMNS or too_long:
        raise GraphkinError(
            f"{name}: a workbook holds at most {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and "
            f"{MOST_CHARACTERS:,} characters in a cell. Write .csv or .parquet."
        )
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True})
        for place, column in enumerate(frame):
            sheet.write_string(0, place, column.name, bold)
            write = sheet.write_string if column.dtype == pl.String else sheet.write
            layout = DATE_FORMATS.get(column.dtype.base_type())
            style = layout and book.add_format({"num_format": layout})
            sheet.set_column(place, place, max(len(layout or ""), len(column.name), 10) + 2)
            for row, cell in zip(column.is_not_null().arg_true(), column.drop_nulls(), strict=True):
                write(row + 1, place, cell, style)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, frame.height, frame.width - 1)


def _for_excel(column: pl.Series) -> pl.Series:
    """As it is if a workbook can hold every cell so, and else as text."""
    dtype = column.dtype
    if dtype.is_float():
        return column.cast(pl.String).cast(pl.Float64).fill_nan(None)
    if dtype.is_numeric():
        fits = (column.cast(pl.String).str.count_matches(r"\d") <= DIGITS).all()
    elif dtype.base_type() in (pl.Date, pl.Datetime):
        fits = getattr(dtype, "time_zone", None) is None and (column.dt.year() >= FIRST_YEAR).all()
    else:
        fits = dtype in (pl.Boolean, pl.Time)
    return column if fits else plain_text(column)
