"""The plain table of correspondences, as graphkin writes it and as people keep it."""

import re
from collections.abc import Sequence

import polars as pl
import polars.selectors as cs

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.alignments.terms import alignment_from_text, relation_of
from graphkin.formats.formulas import unguarded_table
from graphkin.formats.frames.writing import frame_bytes
from graphkin.formats.tables import sheet as sheets
from graphkin.formats.tables.sheet import Row, Sheet, header_words, is_filled
from graphkin.formats.tables.sources import read_delimited_text

# Copied from Turtle or from the result of a query.
PASTED_IRI = r"^\s*<(\w+://[^\s<>]+)>\s*$"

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


def write(alignment: Alignment, name: str) -> bytes:
    """The content of a table with this name. Only Parquet holds lists; elsewhere "|" joins their items."""
    frame = alignment.to_polars()
    if not name.lower().endswith(".parquet"):
        frame = frame.with_columns(cs.list(cs.string()).list.join("|"))
    return frame_bytes(frame, name, reversible=True)


def read_text(text: bytes, origin: str) -> Alignment:
    return read(read_delimited_text(text, origin, header_in=find_header), escaped=True)


def read(sheet: Sheet, escaped: bool) -> Alignment:
    """Read pairs under any usual header, or under none. `escaped` undoes the guard against formulas."""
    if sheet.cells.width < 2:
        raise sheet.error("an alignment needs two columns, source and target, but this has one.")
    negated = any(_plain(each.name) == "predicatemodifier" and is_filled(each).any() for each in sheet.cells)
    if negated and not {"relation", "predicate_modifier"} <= set(sheet.cells.columns):
        raise sheet.error("these look like SSSOM rows, some of them negated. Save them as .sssom.tsv.")
    cells, places = _named_cells(sheet)
    if "relation" not in cells:
        cells = cells.with_columns(_verdicts(cells)[:1])
    if escaped:
        cells = unguarded_table(cells)
    cells = cells.with_columns(pl.col(PAIR).str.replace(PASTED_IRI, "$1"))
    return alignment_from_text(cells, lambda row: f"{sheet.origin}: {sheet.unit} {places[row]}", iris=False)


def _named_cells(sheet: Sheet) -> tuple[pl.DataFrame, pl.Series]:
    """The rows of pairs under the headers of an alignment, and the place of each in the file."""
    cells = pl.DataFrame([each.list.join("|") if each.dtype == pl.List else each for each in sheet.cells])
    names, places = _known_headers(cells.columns), sheet.places
    if names or _is_header(sheet.header, cells):
        names |= _missing_sides(sheet, names)
    else:
        cells = pl.concat([pl.DataFrame([list(sheet.header)], cells.schema, orient="row"), cells])
        places = pl.concat([pl.Series([sheet.header_place], dtype=places.dtype), places])
        names = _by_content(sheet, cells)
    return pl.DataFrame([column.alias(names.get(column.name, column.name)) for column in cells]), places


def _verdicts(cells: pl.DataFrame) -> list[pl.Series]:
    """The columns of yes and no, as relations. A pair that nobody has judged yet is unknown."""
    columns = [each for each in cells if re.fullmatch(VERDICTS, _plain(each.name)) and _are_relations(each)]
    return [
        each.fill_null("?").replace("", "?").alias("relation") for each in columns if is_filled(each).any()
    ]


def find_header(rows: Sequence[Row]) -> int:
    """The row that names a source and a target, or else the first that is no title."""
    named = (at for at, row in enumerate(rows) if set(PAIR) <= set(_known_headers(row).values()))
    return next(named, sheets.find_header(rows))


def named_sides(headers: Row) -> set[str]:
    """Those of "source" and "target" that one of these headers stands for."""
    return set(PAIR).intersection(_known_headers(headers).values())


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
    # One such word in a row may be an id, as in a first pair "rank, Rang".
    return names if len(names) > 1 or set(PAIR) & set(plain.values()) else {}


def _is_header(first: Row, cells: pl.DataFrame) -> bool:
    """Whether a first row of unknown words, such as "mouse, human", is unlike the ids below it."""
    marked = r"[\d:]"
    if any(re.search(marked, cell) for cell in first[:2]):
        return all("id" in header_words(cell) for cell in first[:2]) and not re.search(
            r"\d\d|:", "".join(first)
        )
    says_id = all({"id", "iri", "uri"}.intersection(header_words(cell)) for cell in first[:2])
    return says_id or any(len(column) and column.str.contains(marked).all() for column in cells[:, :2])


def _missing_sides(sheet: Sheet, names: dict[str, str]) -> dict[str, str]:
    """Under a header of other words, the two columns that have no other use are source and target."""
    headers = sheet.cells.columns
    free = [each for each in headers if each not in names and not re.fullmatch(VERDICTS, _plain(each))]
    missing = [side for side in PAIR if side not in names.values()]
    if missing and len(free) != len(missing):
        raise sheet.error(
            f"cannot tell the source and the target among the columns {', '.join(headers)}. "
            'Call them "source" and "target".'
        )
    return dict(zip(free, missing, strict=False))


def _by_content(sheet: Sheet, cells: pl.DataFrame) -> dict[str, str]:
    """Without a header: source, target, and then a relation or a confidence or both."""
    names = dict(zip(cells.columns, PAIR, strict=False))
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
    filled = column.filter(is_filled(column))
    return not pl.select(relation_of(pl.lit(filled))).to_series().has_nulls()
