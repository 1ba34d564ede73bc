"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.tables.sheet import HEAD_ROWS, Row, Sheet, find_header, is_name_header, make_sheet

# Where two fit equally well the earlier wins: commas also occur in names and in decimal numbers.
SEPARATORS = "\t;,|"
# Stands in for the separator of a table with one column.
NO_SEPARATOR = "\x1f"
# Below a first line without it, a mark separates cells only if nearly every row has it.
MIN_SPLIT = 0.9
# The header and separator are judged by this much text.
HEAD_CHARACTERS = 1 << 20
# Far beyond any cell that describes one thing, and reached soon when a quote is never closed.
MAX_CELL = 10_000_000

HeaderFinder = Callable[[Sequence[Row]], int]


def decode(data: bytes, origin: str, encoding: str | None = None) -> str:
    """The text of a file, without a byte order mark."""
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError as error:
        raise GraphkinError(f'unknown encoding "{encoding}". Try utf-8, utf-16 or cp1252.') from error
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise GraphkinError(
            f"{origin}: line {line} is not {encoding or 'UTF-8'} text. Save the file as UTF-8, "
            "or name a table's encoding with --encoding, such as cp1252 or utf-16."
        ) from error
    if "\0" in text[:HEAD_CHARACTERS]:
        raise GraphkinError(
            f"{origin}: this is binary data or UTF-16 text. For UTF-16, add --encoding utf-16."
        )
    return text


def read_delimited(
    text: str, origin: str, usual: str = ",", header_in: HeaderFinder = find_header, lines_above: int = 0
) -> Sheet:
    """Split text into cells. `usual` is the separator that the file's name promises.

    >>> read_delimited("Stock\\nid;price\\n007;1,50\\n", "stock.csv").cells.rows()
    [('007', '1,50')]
    """
    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    head = text[:HEAD_CHARACTERS]
    declared = re.match(r'"?sep=(.)"?[\r\n]', head)
    separator = declared[1] if declared else _find_separator(head, usual)
    rows = list(islice(_reader(head, separator), HEAD_ROWS)) or [[]]
    if declared:
        rows[0] = []
    at = header_in(rows)
    padded = len(rows[at]) > 1 and all(cell.startswith(" ") for cell in rows[at][1:])
    lines = io.StringIO(head, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    header = next(islice(reader, at, None), [])
    if not any(cell.strip() for cell in header):
        raise GraphkinError(f"{origin}: the table is empty.")
    body, first_line = text[lines.tell() :], lines_above + reader.line_num + 1
    schema = dict.fromkeys(map(str, range(len(header))), pl.String)
    cells = None if padded else _split_regular(body, separator, schema)
    if cells is None:
        cells = _split_irregular(_reader(body, separator, padded, strict=True), schema, origin, first_line)
    breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)) if '"' in body else pl.lit(0)
    height = pl.repeat(1, pl.len()) + breaks
    places = cells.select(height.cum_sum() - height + first_line).to_series()
    return make_sheet(cells, header, origin, places, "line", first_line - 1, rows[:at])


def _reader(text: str, separator: str, padded: bool = False, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)


def _find_separator(head: str, usual: str) -> str:
    """The separator that splits the most rows alike."""
    fits = {mark: _fit(head, mark) for mark in SEPARATORS if mark in head}
    marks = [mark for mark, (_, width) in fits.items() if width]
    return max(
        marks, key=lambda mark: (fits[mark][0], mark == usual != ",", fits[mark][1]), default=NO_SEPARATOR
    )


def _fit(head: str, separator: str) -> tuple[int, int]:
    """How well a separator fits, and the width that it gives; no width if it only occurs inside cells."""
    rows = [row for row in islice(_reader(head, separator, padded=True), HEAD_ROWS) if row]
    widths = [len(row) for row in rows]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0
    width, alike = split.most_common(1)[0]
    titles = next(at for at, each in enumerate(widths) if each > 1)
    below = len(widths) - titles
    if titles and (split.total() < 2 or split.total() < MIN_SPLIT * below):
        return 0, 0
    if titles == 1 and is_name_header(rows[0][0]) and f"{rows[1][0]}{separator} " in head:
        return 0, 0  # A list of names such as "Ash, Ann".
    return alike + split.total() - titles, width


def _split_regular(body: str, separator: str, schema: dict[str, Any]) -> pl.DataFrame | None:
    """Split with Polars, which is fast, or give None for text that it would refuse or misread."""
    if "\r" in body and body.count("\r") != body.count("\r\n"):
        return None
    # Polars takes the width from the first line, so it gets one as wide as the header.
    data = f"{separator.join(schema)}\n{body}".encode()
    try:
        return pl.read_csv(data, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None


def _split_irregular(reader: Any, schema: dict[str, Any], origin: str, first_line: int) -> pl.DataFrame:
    """Split as spreadsheets do: inch marks are text, and empty cells may trail. Name the line of a fault."""
    rows, width, line = [], len(schema), first_line
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise GraphkinError(
                    f"{origin}: line {line} has {len(row)} cells, but the header has {width}. "
                    "Put quotes around cells that hold the separator, or name every column."
                )
            rows.append(row[:width] + [""] * (width - len(row)))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise GraphkinError(
            f"{origin}: the quotes of the row on line {line} do not pair up ({error}). "
            'Check that the file is whole, and write a quote inside a quoted cell as "".'
        ) from error
    return pl.DataFrame(rows, schema=schema, orient="row")
