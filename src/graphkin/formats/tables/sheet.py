"""A table as text cells under a header, and the search for that header."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.tables.subheader import starts_with_subheader

# Enough rows to get past any title block and to see what a row of the table looks like.
HEAD_ROWS = 200
# As many as a spreadsheet has.
MAX_COLUMNS = 16_384
# Ten million rows of ten columns. Empty cells count, since a small file can stand for any number of them.
MAX_CELLS = 100_000_000
# Far beyond any cell that describes one thing.
MAX_CELL_BYTES = 10_000_000
NAME_WORDS = ("name", "label", "title", "term")

Row = Sequence[str]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cells that are text or lists of text, with empty rows left out."""

    cells: pl.DataFrame
    header: Row
    """The header of each column as typed; the names in `cells` are trimmed and distinct."""
    origin: str
    places: pl.Series
    """The line or row on which the user finds each row of `cells`."""
    unit: str = "row"
    header_place: int = 0
    notes: tuple[str, ...] = ()
    typed: Callable[[], pl.DataFrame] | None = None
    """Gives the cells in the types that the file has for them. Of a frame, the empty rows too."""

    def error(self, message: str) -> GraphkinError:
        return GraphkinError(f"{self.origin}: {message}")

    def place(self, *rows: int) -> str:
        """Where some rows are, such as "lines 17 and 230"."""
        numbers = " and ".join(str(self.places[row]) for row in rows)
        return f"{self.unit}{'s' * (len(rows) > 1)} {numbers}"


def check_size(rows: int, columns: int, origin: str) -> None:
    """Refuse a table past the limits, before its cells are laid out in memory."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise GraphkinError(
            f"{origin}: {rows:,} rows of {columns:,} columns are past the limit of {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. Remove stray cells and unused columns, or split the table."
        )


def make_sheet(
    body: pl.DataFrame,
    header: Row,
    origin: str,
    places: pl.Series,
    unit: str = "row",
    header_place: int = 0,
    above: Sequence[Row] = (),
) -> Sheet:
    """Name the columns of `body`, and drop empty rows, unused columns, repeats of the header and units."""
    if not header:
        raise GraphkinError(f"{origin}: the table is empty.")
    body = body.rename(dict(zip(body.columns, _distinct_headers(header), strict=True)))
    for column in body:
        if column.dtype == pl.String and (long := column.str.len_bytes() > MAX_CELL_BYTES).any():
            raise GraphkinError(
                f'{origin}: the cell in column "{column.name}" on {unit} {places.filter(long)[0]} is past '
                f"the limit of {MAX_CELL_BYTES:,} bytes. Shorten it, or look for a stray quote."
            )
    filled = pl.DataFrame([is_filled(column) for column in body])
    keep = filled.select(pl.any_horizontal(pl.all())).to_series()
    if body.width > 1 and all(dtype == pl.String for dtype in body.dtypes) and unit == "line":
        repeats = [column.fill_null("") == text for column, text in zip(body, header, strict=True)]
        keep &= ~pl.DataFrame(repeats).select(pl.all_horizontal(pl.all())).to_series()
    used = [at for at, text in enumerate(header) if text.strip() or filled[:, at].any()] or [0]
    titled = any(cell.strip() for row in above for cell in row)
    notes = (f"{origin}: the header is {unit} {header_place}; what is above it was skipped.",) * titled
    first = keep.arg_true().head(HEAD_ROWS)
    if header_place and starts_with_subheader(body[first, used]):
        notes += (f"{origin}: {unit} {places[first[0]]} holds only units or dashes, and was skipped.",)
        keep = keep.scatter(first[0], False)
    return Sheet(
        body[:, used].filter(keep),
        [header[at] for at in used],
        origin,
        places.filter(keep),
        unit,
        header_place,
        notes,
    )


def is_filled(column: pl.Series) -> pl.Series:
    """Which cells hold more than white space."""
    if column.dtype == pl.List:
        column = column.list.join("")
    return column.str.contains(r"\S").fill_null(False)


def _distinct_headers(header: Row) -> list[str]:
    names: dict[str, None] = {}
    for position, text in enumerate(header, start=1):
        name = text.strip() or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def find_header(rows: Sequence[Row]) -> int:
    """The position of the header, below any titles and empty rows.

    >>> find_header([["Stock list", ""], [], ["id", "name"], ["1", "Pot"]])
    2
    """
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    filled = [at for at, count in enumerate(counts) if count]
    if not filled:
        return 0
    # The upper quartile, since titles and rows with gaps both have fewer cells than the header.
    usual = sorted(counts[at] for at in filled)[3 * len(filled) // 4]
    if usual == 1:
        return _header_of_list(rows, counts, filled)
    for at in filled[:-1]:
        unnamed_index = not rows[at][0].strip() and counts[at] == usual - 1
        above_header = any(cell.strip().lower() in ("id", *NAME_WORDS) for cell in rows[at + 1])
        set_apart = above_header or not counts[at + 1] or re.search(r"\d|:", " ".join(rows[at]))
        is_title = 2 * counts[at] <= usual or (counts[at] < usual and set_apart)
        if not is_title or (unnamed_index and counts[at + 1] and rows[at + 1][0].strip()):
            return at
    return filled[-1]


def _header_of_list(rows: Sequence[Row], counts: list[int], filled: list[int]) -> int:
    """Where most rows have one cell, a title is as wide as a row: only a gap or a wider row gives it away."""
    first = filled[0]
    if counts[first] > 1 or " ".join(rows[first]).strip().lower() in NAME_WORDS:
        return first
    for at in filled[1:5]:
        if counts[at] > 1 and (at == filled[1] or not counts[at - 1]):
            return at
        if not counts[at - 1] and any(is_name_header(cell) for cell in rows[at]):
            return at
    return first


def header_words(header: str) -> list[str]:
    """The lower-case words of a header, however they are joined.

    >>> header_words("bookName_2")
    ['book', 'name', '2']
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())


def is_name_header(header: str) -> bool:
    """Whether a header says that its column holds names."""
    return any(word.removesuffix("s") in NAME_WORDS for word in header_words(header)[-1:])
