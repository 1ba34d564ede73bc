"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from threading import Lock
from typing import Any

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.tables.header import is_header
from graphkin.formats.tables.sheet import (
    HEAD_ROWS,
    MAX_CELL_BYTES,
    Row,
    Sheet,
    check_size,
    find_header,
    make_sheet,
)

# Where two fit equally well the earlier wins: commas also occur in names and in decimal numbers.
SEPARATORS = "\t;,|"
# Stands in for the separator of a table with one column.
NO_SEPARATOR = "\x1f"
# Below a first line without it, a mark separates cells only if nearly every row has it.
MIN_SPLIT = 0.9
# Lines such as "End of report" below a table.
MAX_FOOTERS = 2
# The header and separator are judged by this much text.
HEAD_BYTES = 1 << 20

HeaderFinder = Callable[[Sequence[Row]], int]

_FIELD_LIMIT = Lock()


def head_of(data: bytes) -> str:
    """The start of UTF-8 text."""
    return data[:HEAD_BYTES].decode(errors="ignore")


def read_delimited(
    data: bytes, origin: str, usual: str = ",", header_in: HeaderFinder = find_header, lines_above: int = 0
) -> Sheet:
    """Split UTF-8 text into cells. `usual` is the separator that the file's name promises.

    >>> read_delimited(b"Stock\\nid;price\\n007;1,50\\n", "stock.csv").cells.rows()
    [('007', '1,50')]
    """
    check_text(data, origin, lines_above)
    head = head_of(data)
    declared = re.match(r'"?sep=([^"\s]|\t)"?[\r\n]', head)
    separator = declared[1] if declared else find_separator(head, usual)
    rows = first_rows(head, separator)
    if declared:
        rows[0] = []
    at = header_in(rows)
    padded = len(rows[at]) > 1 and all(cell.startswith(" ") for cell in rows[at][1:])
    lines = io.StringIO(head, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    with _long_cells():
        header = next(islice(reader, at, None), [])
    if not any(cell.strip() for cell in header):
        raise GraphkinError(f"{origin}: the table is empty.")
    if lines.tell() == len(head) and len(data) > HEAD_BYTES:
        raise GraphkinError(
            f"{origin}: the header does not end within {HEAD_BYTES:,} bytes. Is this a table?"
        )
    body, header_line = data[len(head[: lines.tell()].encode()) :], lines_above + reader.line_num
    cells = _split(body, separator, padded, len(header), origin, header_line + 1)
    breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)) if b'"' in body else pl.lit(0)
    height = pl.repeat(1, pl.len()) + breaks
    places = cells.select(height.cum_sum() - height + header_line + 1).to_series()
    if separator == "|" and all(cell.startswith(" ") for cell in rows[at][1:] if cell):
        # Markdown and psql fill each cell up to the width of its column.
        cells, header = cells.select(pl.all().str.strip_chars()), [cell.strip() for cell in header]
    return make_sheet(cells, header, origin, places, "line", header_line, rows[:at])


def check_text(data: bytes, origin: str, lines_above: int = 0) -> None:
    """Refuse what is valid UTF-8 only by chance."""
    if (at := data.find(b"\0")) >= 0:
        line = lines_above + data.count(b"\n", 0, at) + 1
        raise GraphkinError(
            f"{origin}: line {line} holds a NUL character, as binary data and UTF-16 do. "
            "Remove it, or add --encoding utf-16."
        )


def first_rows(head: str, separator: str, padded: bool = False) -> list[list[str]]:
    """The rows by which the header and the separator are judged."""
    with _long_cells():
        return list(islice(_reader(head, separator, padded), HEAD_ROWS)) or [[]]


@contextmanager
def _long_cells() -> Iterator[None]:
    """Lift the csv module's limit on a cell, which is the whole process's, and put it back."""
    with _FIELD_LIMIT:
        limit = csv.field_size_limit(max(MAX_CELL_BYTES, csv.field_size_limit()))
        try:
            yield
        finally:
            csv.field_size_limit(limit)


def _reader(text: str, separator: str, padded: bool = False, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)


def find_separator(head: str, usual: str = ",") -> str:
    """The separator that splits the most rows alike."""
    fits = {mark: _fit(head, mark) for mark in SEPARATORS if mark in head}
    marks = [mark for mark, (_, width) in fits.items() if width]
    return max(
        marks, key=lambda mark: (fits[mark][0], mark == usual != ",", fits[mark][1]), default=NO_SEPARATOR
    )


def _fit(head: str, separator: str) -> tuple[int, int]:
    """How well a separator fits, and the width that it gives; no width if it only occurs inside cells."""
    rows = [row for row in first_rows(head, separator, padded=True) if row]
    widths = [len(row) for row in rows]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0
    width, alike = split.most_common(1)[0]
    titles = next(at for at, each in enumerate(widths) if each > 1)
    footers = next(at for at, each in enumerate(reversed(widths)) if each > 1)
    below = len(widths) - titles - min(footers, MAX_FOOTERS)
    if titles and (split.total() < 2 or split.total() < MIN_SPLIT * below):
        return 0, 0
    spaced = f"{rows[titles][0]}{separator} " in head
    if titles and spaced and not is_header(rows[titles], rows[titles + 1 :]):
        return 0, 0  # A list of names such as "Ash, Ann".
    return alike + split.total() - titles, width


def _split(
    body: bytes, separator: str, padded: bool, width: int, origin: str, first_line: int
) -> pl.DataFrame:
    """Split with Polars, which is fast, unless it would refuse or misread the text."""
    feeds, returns = body.count(b"\n"), body.count(b"\r")
    check_size(max(feeds, returns), width, origin)
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    if not padded and separator.isascii() and (not returns or returns == body.count(b"\r\n")):
        with suppress(pl.exceptions.PolarsError):
            # Polars takes the width from the first line, so it gets one as wide as the header.
            return pl.read_csv(
                f"{separator.join(schema)}\n".encode() + body, separator=separator, schema=schema
            )
    with _long_cells():
        reader = _reader(body.decode(), separator, padded, strict=True)
        return _split_irregular(reader, schema, origin, first_line)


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
