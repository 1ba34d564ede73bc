"""The plain table of correspondences, as graphkin writes it and as people keep it."""

import io
import re
from collections.abc import Sequence

import polars as pl

from graphkin.alignment import Alignment
from graphkin.formats.alignments.terms import SIDES, alignment_from_text, relation_of
from graphkin.formats.tables import sheet as sheets
from graphkin.formats.tables.sheet import Row, Sheet, header_words
from graphkin.formats.tables.sources import read_delimited_text

# A spreadsheet runs these as formulas, unless an apostrophe comes first. Text that already has
# apostrophes before one gets another, so that reading can tell the two apart.
FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
PLAIN_NUMBER = r"^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$"

# Headers without their case and punctuation. An earlier pattern is preferred to a later one.
ID = "(?:id|iri|uri|entity)"
HEADERS = {
    "source": ["source", rf"(?:source|src|subject|left|from|ltable|table[a1]){ID}?|{ID}[a1]"],
    "target": ["target", rf"(?:target|tgt|object|right|to|rtable|table[b2]){ID}?|{ID}[b2]"],
    "relation": ["relation", "relationship|rel|predicate(?:id)?"],
    "confidence": ["confidence", "measure|score"],
    "kind": ["kind"],
    "source_label": ["sourcelabel"],
    "target_label": ["targetlabel"],
    "evidence": ["evidence"],
    "rank": ["rank"],
}
# Columns of yes and no, as in labelled samples of pairs.
VERDICTS = "label|match|ismatch|same|correct|decision"


def safe_delimited(frame: pl.DataFrame, separator: str) -> bytes:
    """Any frame as delimited text that a spreadsheet will not run.

    >>> safe_delimited(pl.DataFrame({"id": ["-5", "=1+1"]}), ",")
    b"id\\n-5\\n'=1+1\\n"
    """
    columns = [column.list.join("|") if column.dtype == pl.List(pl.String) else column for column in frame]
    headers = _escape(pl.Series(frame.columns))
    safe = [_escape(column) if column.dtype == pl.String else column for column in columns]
    buffer = io.BytesIO()
    pl.DataFrame(dict(zip(headers, safe, strict=True))).write_csv(buffer, separator=separator)
    return buffer.getvalue()


def _escape(texts: pl.Series) -> pl.Series:
    risky = texts.str.contains(f"^{FORMULA}") & ~texts.str.contains(PLAIN_NUMBER)
    if texts.name == "relation":
        risky &= texts != "="
    return ("'" + texts).zip_with(risky.fill_null(False), texts).replace("", None)


def _unescape(texts: pl.Series) -> pl.Series:
    return texts.str.replace(f"^'({FORMULA})", "$1")


def write_parquet(alignment: Alignment) -> bytes:
    buffer = io.BytesIO()
    alignment.frame.write_parquet(buffer)
    return buffer.getvalue()


def read_text(text: bytes, origin: str) -> Alignment:
    return read(read_delimited_text(text, origin, header_in=find_header), escaped=True)


def read(sheet: Sheet, escaped: bool) -> Alignment:
    """Read pairs under any usual header, or under none. `escaped` undoes the guard against formulas."""
    cells, places = sheet.cells, sheet.places
    if cells.width < 2:
        raise sheet.error("an alignment needs two columns, source and target, but this has one.")
    cells = pl.DataFrame([column.list.join("|") if column.dtype == pl.List else column for column in cells])
    names = _known_headers(cells.columns)
    if not set(SIDES) <= set(names.values()):
        if names or _is_header(sheet.header, cells):
            names = _first_two(sheet, names)
        else:
            cells = pl.concat([pl.DataFrame([list(sheet.header)], cells.schema, orient="row"), cells])
            places = pl.concat([pl.Series([sheet.header_place], dtype=places.dtype), places])
            names = _by_content(sheet, cells)
    cells = pl.DataFrame([column.alias(names.get(column.name, column.name)) for column in cells])
    if "relation" not in cells:
        verdicts = [
            each for each in cells if re.fullmatch(VERDICTS, _plain(each.name)) and _are_relations(each)
        ]
        cells = cells.with_columns(
            each.fill_null("?").replace("", "?").alias("relation") for each in verdicts[:1]
        )
    if escaped:
        headers = _unescape(pl.Series(cells.columns))
        cells = pl.DataFrame(dict(zip(headers, map(_unescape, cells), strict=True)))
    cells = cells.with_columns(pl.col(SIDES).str.replace(r"^\s*<(\w+://[^\s<>]+)>\s*$", "$1"))
    return alignment_from_text(cells, lambda row: f"{sheet.origin}: {sheet.unit} {places[row]}", iris=False)


def find_header(rows: Sequence[Row]) -> int:
    """The row that names a source and a target, or else the first that is no title."""
    named = (at for at, row in enumerate(rows) if set(SIDES) <= set(_known_headers(row).values()))
    return next(named, sheets.find_header(rows))


def _plain(header: str) -> str:
    return "".join(header_words(header))


def _known_headers(headers: Row) -> dict[str, str]:
    """The column of an alignment that each header stands for."""
    plain = {header: _plain(header) for header in headers}
    names: dict[str, str] = {}
    for name, patterns in HEADERS.items():
        fitting = [header for each in patterns for header in headers if re.fullmatch(each, plain[header])]
        if fitting:
            names[name if name in headers else fitting[0]] = name
    # A pair of ids such as "id1" and "to" is no header, if nothing else in its row is.
    return names if len(names) > 1 or set(SIDES) & set(plain.values()) else {}


def _is_header(first: Row, cells: pl.DataFrame) -> bool:
    """Whether a first row of unknown words, such as "mouse, human", is unlike the ids below it."""
    marked = r"[\d:]"
    if any(re.search(marked, cell) for cell in first[:2]):
        return all("id" in header_words(cell) for cell in first[:2]) and not re.search(
            r"\d\d|:", "".join(first)
        )
    says_id = all({"id", "iri", "uri"}.intersection(header_words(cell)) for cell in first[:2])
    return says_id or any(len(column) and column.str.contains(marked).all() for column in cells[:, :2])


def _first_two(sheet: Sheet, names: dict[str, str]) -> dict[str, str]:
    """Under a header of other words, the two columns that have no other use are source and target."""
    headers = sheet.cells.columns
    free = [each for each in headers if each not in names and not re.fullmatch(VERDICTS, _plain(each))]
    missing = [side for side in SIDES if side not in names.values()]
    if len(free) != len(missing):
        raise sheet.error(
            f"cannot tell the source and the target among the columns {', '.join(headers)}. "
            'Call them "source" and "target".'
        )
    return names | dict(zip(free, missing, strict=True))


def _by_content(sheet: Sheet, cells: pl.DataFrame) -> dict[str, str]:
    """Without a header: source, target, and then a relation or a confidence or both."""
    names = dict(zip(cells.columns, SIDES, strict=False))
    for column in cells[:, 2:]:
        if "relation" not in names.values() and _are_relations(column):
            names[column.name] = "relation"
        elif (
            "confidence" not in names.values() and column.str.contains(r"^\s*(?:[01](?:[.,]\d+)?)?\s*$").all()
        ):
            names[column.name] = "confidence"
        else:
            raise sheet.error('cannot tell what the columns hold. Add a header with "source" and "target".')
    return names


def _are_relations(column: pl.Series) -> bool:
    filled = column.filter(sheets.is_filled(column))
    return not pl.select(relation_of(pl.lit(filled))).to_series().has_nulls()
