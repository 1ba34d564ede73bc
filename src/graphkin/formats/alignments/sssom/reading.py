"""Reads a mapping set, and keeps its cells as they were so that they can be written back."""

import hashlib
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from graphkin.alignment import CORRESPONDENCES, PAIR, RECORD, Alignment, Original
from graphkin.formats.alignments import predicates
from graphkin.formats.alignments.curies import expand
from graphkin.formats.alignments.slots import LITERAL, REFERENCE_LISTS, REFERENCES, RENAMED, ROLES, SLOTS
from graphkin.formats.alignments.sssom import header as headers
from graphkin.formats.alignments.sssom.justifications import justification_read
from graphkin.formats.alignments.terms import INPUT, INPUTS, IRI_START, NO_TERM, alignment_from_text, as_ids
from graphkin.formats.files import as_utf8, read_bytes
from graphkin.formats.formulas import unguarded
from graphkin.formats.tables.delimited import HEAD_BYTES, read_delimited
from graphkin.formats.tables.sheet import HEAD_ROWS, Sheet, header_words

KINDS = {"class$|concept$": "class", "property$": "property", "individual$": "instance"}
# A spreadsheet quotes the lines of the block that hold a quote.
COMMENT = (b"#", b'"#')
# What graphkin keeps as key=value pairs in the column "other".
OWN_KEYS = r"(?:^|\|)(?:kind=(?:class|property|instance)|rank=\d+|guarded=true)\b"
# A file's own column of such a name is held under another.
TAKEN = (*CORRESPONDENCES, *RENAMED.values(), *INPUTS, "rank", RECORD)


def lines_above_header(text: bytes) -> list[bytes] | None:
    """The `#` block of an SSSOM table, and any titles around it; None if the text is no such table."""
    lines = text[:HEAD_BYTES].splitlines(keepends=True)
    rows = (at for at, line in enumerate(lines) if not line.startswith(COMMENT) and re.search(rb"\w", line))
    for titles, at in enumerate(islice(rows, HEAD_ROWS)):
        words = "_".join(header_words(lines[at].decode(errors="ignore")))
        if all(re.search(f"{role}_(?:id|label)", words) for role in ROLES.values()) and "_id" in words:
            described = any(line.startswith(COMMENT) for line in lines[:at])
            return lines[:at] if described or ("predicate_id" in words and not titles) else None
    return None


def column_for(slot: str) -> str:
    """What an alignment calls a column that it carries along."""
    return f"sssom_{slot}" if slot in TAKEN else slot


def read(text: bytes, above: list[bytes], path: Path) -> Alignment:
    """Read a mapping set. A predicate that is neither equivalence nor subsumption has the relation `?`."""
    table = text[sum(map(len, above)) :]
    header = _read_header(above, table, path)
    sheet = read_delimited(table, str(path), "\t", lambda rows: 0, lines_above=len(above))
    cells = _cells(sheet)
    values = _values(cells, header, sheet)
    inputs = {side: headers.expanded(header).get(f"{role}_source") for side, role in ROLES.items()}
    read = alignment_from_text(
        _columns(values, header, sheet), lambda row: f"{path}: {sheet.place(row)}", metadata=header
    )
    # The rows of several files must differ in their records, and those of one file keep their order.
    first = int.from_bytes(hashlib.sha256(text + repr(header).encode()).digest()[:4]) << 32
    frame = read.frame.with_columns((pl.int_range(pl.len(), dtype=pl.UInt64) + first).alias(RECORD))
    names = {
        side: as_ids(pl.Series([iri]))[0] for side, iri in inputs.items() if iri and isinstance(iri, str)
    }
    return Alignment(frame, metadata=header, originals=(Original(header, cells, frame),), **names)


def _read_header(above: list[bytes], table: bytes, path: Path) -> dict[str, Any]:
    # A spreadsheet pads these lines with the table's separator.
    padding = "\t\r\n" if b"\t" in table[:HEAD_BYTES].splitlines()[0] else "\t\r\n,;"
    lines = [line.decode().rstrip(padding) for line in above if line.startswith(COMMENT)]
    lines = [line[1:-1].replace('""', '"') if line.startswith('"') else line for line in lines]
    text = "".join(f"{line[1:]}\n" for line in lines)
    stem = path.name.partition(".sssom")[0].removesuffix(".tsv")
    for beside in (path.parent / f"{stem}.sssom.{suffix}" for suffix in ("yml", "yaml")):
        if not text.strip() and beside.is_file():
            return headers.parse(as_utf8(read_bytes(beside), beside).decode(), beside, "this is")
    return headers.parse(text, path, "the lines that start with # are")


def _cells(sheet: Sheet) -> pl.DataFrame:
    """The table, with the slots under their proper names."""
    cells: dict[str, pl.Series] = {}
    for column in sheet.cells:
        slot = "_".join(header_words(column.name))
        name = slot if slot in SLOTS else column.name
        if name in cells:
            raise sheet.error(f"two columns are called {name}. Remove or rename one.")
        cells[name] = column.replace("", None)
    return pl.DataFrame(cells)


def _values(cells: pl.DataFrame, header: Mapping[str, Any], sheet: Sheet) -> pl.DataFrame:
    """The cells with IRIs for CURIEs, and without the guard against formulas."""
    prefixes = headers.prefixes_of(header)
    was_guarded = predicates.optional(cells, "other").str.contains(r"(?:^|\|)guarded=true")
    values = []
    for column in cells:
        if column.name in REFERENCES:
            curies = column.str.strip_chars().replace("", None)
            values.append(pl.lit(expand(curies, prefixes)).alias(column.name))
            if column.name in ("subject_id", "predicate_id", "object_id"):
                _check_prefixes(curies, prefixes, sheet)
        elif column.name in REFERENCE_LISTS:
            lists = column.drop_nulls().unique()
            parts = lists.to_frame("cell").with_columns(part=pl.col("cell").str.split("|")).explode("part")
            parts = parts.with_columns(part=expand(parts["part"].str.strip_chars(), prefixes))
            iris = dict(parts.group_by("cell").agg(pl.col("part").str.join("|")).rows())
            values.append(pl.col(column.name).replace(iris))
        else:
            plain = pl.when(was_guarded).then(unguarded(column)).otherwise(column)
            values.append(plain.alias(column.name))
    return cells.select(values)


def _check_prefixes(curies: pl.Series, prefixes: Mapping[str, str], sheet: Sheet) -> None:
    used = curies.str.extract(r"^([^:]+):")
    undeclared = (~used.is_in(list(prefixes)) & ~curies.str.contains(IRI_START)).fill_null(False)
    if undeclared.any():
        row = undeclared.arg_true()[0]
        raise sheet.error(
            f'{sheet.place(row)} has the {curies.name} "{curies[row]}", but curie_map lacks the prefix '
            f'{used[row]}. Add "{used[row]}: IRI" under curie_map in the header.'
        )


def _columns(values: pl.DataFrame, header: Mapping[str, Any], sheet: Sheet) -> pl.DataFrame:
    """The columns of an alignment."""

    def cell(name: str) -> pl.Expr:
        return predicates.optional(values, name)

    def refuse(wrong: pl.Expr, fault: str, shown: pl.Expr) -> None:
        found = values.with_columns(wrong=wrong, shown=shown)
        if found["wrong"].any():
            row = found["wrong"].arg_true()[0]
            raise sheet.error(f"{sheet.place(row)} {fault.format(found['shown'][row])}")

    modifier = cell("predicate_modifier").str.strip_chars().replace("", None)
    fault = 'has the predicate_modifier "{}". SSSOM knows only Not; write that, or leave the cell empty.'
    refuse(modifier.str.to_lowercase() != "not", fault, modifier)
    if "predicate_id" in values:
        refuse(
            cell("predicate_id").is_null(), "has no predicate_id. Add one, such as skos:exactMatch.", modifier
        )
    columns: dict[str, pl.Expr] = {}
    literal = pl.lit(False)
    for side, role in ROLES.items():
        unnamed = cell(f"{role}_id").is_null()
        sort = cell(f"{role}_type").fill_null(pl.lit(headers.as_cell(header.get(f"{role}_type")), pl.String))
        fault = f'has no {role}_id. Add it, or sssom:NoTermFound, or give the {role}_type "{LITERAL}".'
        refuse(unnamed & sort.ne_missing(LITERAL), fault, sort)
        source = values.with_columns(source=cell(f"{role}_source"))["source"]
        of_network = source.str.starts_with(INPUT)
        literal |= unnamed
        columns |= {
            side: cell(f"{role}_id").replace(NO_TERM, None),
            f"{side}_input": pl.when(of_network).then(as_ids(source)),
            f"{role}_source": pl.when(~of_network).then(source),
            f"{role}_type": pl.when(unnamed).then(sort).otherwise(cell(f"{role}_type")),
        }
    sort = cell("subject_type")
    types = [pl.when(sort.str.contains(end)).then(pl.lit(kind)) for end, kind in KINDS.items()]
    columns |= {
        **{RENAMED[slot]: cell(slot) for slot in ("subject_label", "object_label", "confidence", "comment")},
        "kind": pl.coalesce(cell("other").str.extract(r"(?:^|\|)kind=(class|property|instance)\b"), *types),
        "rank": cell("other").str.extract(r"(?:^|\|)rank=(\d+)\b"),
        "justification": justification_read(cell("mapping_justification"), cell("match_type")),
        "other": cell("other").str.replace_all(OWN_KEYS, "").str.strip_prefix("|").replace("", None),
    }
    further = {
        column_for(name): pl.lit(values[name]) for name in values.columns if name not in (*RENAMED, *columns)
    }
    further |= {
        column_for(name): pl.lit(values[name]) for name in TAKEN if name in values and name not in SLOTS
    }
    said = values.with_columns(**{side: columns[side] for side in PAIR}).with_columns(
        **predicates.stated(cell("predicate_id").fill_null(predicates.EXACT), modifier.is_not_null(), literal)
    )
    columns |= further | {
        name: pl.lit(said[name]) for name in ("relation", "predicate", "predicate_modifier")
    }
    frame = values.with_columns(**columns).select(list(columns))
    return frame.select(column.name for column in frame if column.count() or column.name in PAIR)
