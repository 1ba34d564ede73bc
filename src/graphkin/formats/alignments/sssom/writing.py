"""Writes a mapping set. A cell that was read from one, and has not changed since, is written as it was."""

import hashlib
import uuid
from collections.abc import Mapping
from typing import Any

import polars as pl

from graphkin.alignment import KNOWN, PAIR, RECORD, Alignment
from graphkin.formats.alignments.curies import compress
from graphkin.formats.alignments.predicates import GRAPHKIN, optional
from graphkin.formats.alignments.slots import (
    FURTHER,
    LITERAL,
    REFERENCE_LISTS,
    REFERENCES,
    RENAMED,
    REQUIRED,
    ROLES,
    SLOTS,
)
from graphkin.formats.alignments.sssom import header as headers
from graphkin.formats.alignments.sssom.justifications import is_matched, justification_written
from graphkin.formats.alignments.sssom.provenance import with_provenance
from graphkin.formats.alignments.sssom.reading import column_for
from graphkin.formats.alignments.terms import IRI, NO_TERM, entity_types, input_iris, side_iris, statements
from graphkin.formats.formulas import guarded

FILE = "_file"


def write(alignment: Alignment) -> bytes:
    frame, read, cells = _with_originals(alignment)
    table = _slots(frame, alignment)
    files = read[FILE]
    matched = frame.select(is_matched(frame)).to_series() & files.is_null()
    same = _unchanged(table, read, cells, alignment)
    added, described = with_provenance(alignment, table, files, matched)
    # What moved from a header into a column has no cell to go back to.
    same = {
        slot: same[slot] & described[slot].eq_missing(table[slot])
        for slot in same
        if slot in described.columns
    }
    given = {name: value for name, value in alignment.metadata.items() if name != "curie_map"}
    header, table = _with_curies(added, given, _with_record_ids(described, same), same, alignment)
    body = _arranged(_with_text(table, cells, same), alignment).write_csv(separator="\t")
    content = uuid.UUID(bytes=hashlib.sha256(body.encode()).digest()[:16], version=5)
    required = {"mapping_set_id": f"{headers.MADE_IDS}{content}", "license": headers.NO_LICENCE}
    header = {"curie_map": None, **required, **header}
    return (headers.lines({name: value for name, value in header.items() if value != {}}) + body).encode()


def _with_originals(alignment: Alignment) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """All rows, those of the originals first; and beside each, how it was read and the cells that it had."""
    frame, aside, originals = alignment.frame, alignment.aside, alignment.originals
    if RECORD in frame and RECORD in aside:  # A row that is shown the other way round is written as it was.
        frame = frame.join(aside, on=RECORD, how="anti", maintain_order="left")
    frame = pl.concat([frame, aside], how="diagonal_relaxed")
    if not originals or RECORD not in frame:
        return frame, pl.DataFrame(schema={FILE: pl.Int32}).clear(len(frame)), pl.DataFrame()
    read = pl.concat(
        (each.frame.with_columns(pl.lit(number).alias(FILE)) for number, each in enumerate(originals)),
        how="diagonal_relaxed",
    )
    cells = pl.concat((each.cells for each in originals), how="diagonal")
    places = read.select(RECORD).with_row_index("place").unique(RECORD, keep="first")
    place = frame.select(RECORD).join(places, on=RECORD, how="left", maintain_order="left")["place"]
    order = place.fill_null(len(read)).to_frame().with_row_index().sort("place", "index")["index"]
    frame, place = frame[order], place[order]
    read, cells = (each.select(pl.all().gather(place)) for each in (read, cells))
    # Kinds, labels and evidence that were filled in to show a row are no part of it.
    is_new = pl.lit(read[FILE].is_null())
    frame = frame.with_columns(
        *(column for column in read.drop(FILE) if column.name not in frame),
        *(pl.when(is_new | read[f"{side}_label"].is_not_null()).then(f"{side}_label") for side in PAIR),
        kind=pl.when(is_new).then("kind").otherwise(read["kind"]),
        evidence=pl.when(is_new | (pl.col("evidence") != KNOWN)).then("evidence").otherwise(read["evidence"]),
    )
    return frame, read, cells


def _slots(frame: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """What each slot is to hold, as text and full IRIs."""
    declared = [
        each.get("slot_name")
        for each in alignment.metadata.get("extension_definitions") or ()
        if isinstance(each, dict)
    ]
    own = [name for each in alignment.originals for name in each.cells.columns]
    further = [name for name in dict.fromkeys([*FURTHER, *declared, *own]) if name and name not in RENAMED]
    columns = {name: optional(frame, column_for(name)) for name in further if column_for(name) in frame}
    predicate, negated = statements(frame, alignment.predicate)
    types = entity_types(frame, alignment.types)
    is_new = optional(frame, RECORD).is_null()
    for side, role in ROLES.items():
        sort = optional(frame, f"{role}_type")
        no_term = pl.when(sort.ne_missing(LITERAL)).then(pl.lit(NO_TERM))
        columns |= {
            f"{role}_id": pl.lit(side_iris(frame, side)).fill_null(no_term),
            f"{role}_label": pl.col(f"{side}_label"),
            f"{role}_type": pl.when(is_new).then(types[side]).otherwise(sort),
        }
        if f"{side}_input" in frame:
            inputs = pl.lit(input_iris(frame[f"{side}_input"]))
            columns[f"{role}_source"] = pl.coalesce(inputs, optional(frame, f"{role}_source"))
    keys = [
        pl.format(f"{name}={{}}", optional(frame, name).str.replace_all(r"[|\p{Cc}]", "/"))
        for name in ("kind", "rank")
    ]
    columns |= {
        "predicate_id": pl.lit(predicate),
        "predicate_modifier": pl.when(negated).then(pl.lit("Not")),
        "mapping_justification": justification_written(frame),
        "confidence": optional(frame, "confidence"),
        "other": pl.concat_str(optional(frame, "other"), *keys, separator="|", ignore_nulls=True),
        "comment": pl.coalesce(optional(frame, "comment"), "evidence"),
    }
    return frame.with_columns(**columns).select(pl.col(list(columns)).replace("", None))


def _unchanged(
    table: pl.DataFrame, read: pl.DataFrame, cells: pl.DataFrame, alignment: Alignment
) -> dict[str, pl.Series]:
    """For each slot, the rows whose cell can be written as their original has it."""
    if not cells.width:
        return {}
    before, files = _slots(read.drop(FILE), alignment), read[FILE]
    prefixes = headers.prefixes_of(alignment.metadata).items()
    agreeing = [
        number
        for number, each in enumerate(alignment.originals)
        if headers.prefixes_of(each.header).items() <= prefixes
    ]
    same = {}
    for slot in set(table.columns) & set(before.columns):
        usable = files.is_in(agreeing) if slot in REFERENCES + REFERENCE_LISTS else files.is_not_null()
        same[slot] = table[slot].eq_missing(before[slot]) & usable.fill_null(False)
        if slot in REQUIRED or slot.endswith("_type"):  # These are made up for where a file lacks them.
            same[slot] &= cells[slot].is_not_null() if slot in cells else False
    return same


def _with_record_ids(table: pl.DataFrame, same: dict[str, pl.Series]) -> pl.DataFrame:
    """Where one row has a record_id, SSSOM wants one in every row."""
    if "record_id" not in table or not table["record_id"].count():
        return table
    content = pl.concat_str(*REQUIRED, "predicate_modifier", separator=" ", ignore_nulls=True)
    made = f"{GRAPHKIN}record:" + pl.struct(
        content, content.cum_count().over(content).alias("n")
    ).hash().cast(pl.String)
    if "record_id" in same:
        same["record_id"] &= table["record_id"].is_not_null()
    return table.with_columns(pl.col("record_id").fill_null(made))


def _with_curies(
    added: Mapping[str, Any],
    given: Mapping[str, Any],
    table: pl.DataFrame,
    same: Mapping[str, pl.Series],
    alignment: Alignment,
) -> tuple[dict[str, Any], pl.DataFrame]:
    """The header with its curie_map, and the table; both with CURIEs for the IRIs that are new."""
    header = {**added, **given}
    as_read = {
        name for each in alignment.originals for name in header if each.header.get(name) == header[name]
    }
    new = {name: value for name, value in header.items() if name not in as_read}
    named = headers.references(new)
    singles, lists = ([slot for slot in slots if slot in table] for slots in (REFERENCES, REFERENCE_LISTS))

    def fresh(slot: str) -> pl.Series:
        return (table[slot].filter(~same[slot]) if slot in same else table[slot]).drop_nulls().unique()

    parts = [fresh(slot).str.split("|").explode() for slot in lists]
    iris = pl.concat([pl.Series(named, dtype=pl.String), *map(fresh, singles), *parts]).drop_nulls()
    declared = alignment.metadata.get("curie_map", {})
    curies, prefixes = compress(iris.filter(iris.str.contains(IRI)), declared)

    def short(iri: pl.Expr) -> pl.Expr:
        return iri.replace(curies["iri"], curies["curie"])

    table = table.with_columns(
        short(pl.col(singles)), pl.col(lists).str.split("|").list.eval(short(pl.element())).list.join("|")
    )
    header |= headers.with_references(new, lambda iri: str(pl.select(short(pl.lit(str(iri)))).item()))
    return {"curie_map": {**declared, **prefixes}, **header}, table


def _with_text(table: pl.DataFrame, cells: pl.DataFrame, same: Mapping[str, pl.Series]) -> pl.DataFrame:
    """The cells as they are written: those of the originals, and else one line that is no formula."""
    texts = [slot for slot in table.columns if slot not in (*REFERENCES, *REFERENCE_LISTS, "confidence")]
    nowhere = pl.repeat(False, len(table), eager=True)
    # Other readers split the file into lines before they look at quotes.
    lines = table.with_columns(pl.col(texts).str.replace_all(r"[\p{Cc}\u2028\u2029]+", " "))
    safe = lines.with_columns(guarded(lines[slot]) for slot in texts)
    # SSSOM has no escape for formulas, so a row whose text was guarded says so, and no other is unguarded.
    touched, marked = nowhere, nowhere
    for slot in texts:
        is_fresh, is_risky = ~same.get(slot, nowhere), safe[slot].ne_missing(lines[slot])
        touched |= is_fresh & is_risky
        marked |= is_risky
    if "other" in cells:
        touched |= cells["other"].str.contains("guarded=true").fill_null(False) & ~same["other"]
    other = pl.concat_str("other", pl.lit("guarded=true"), separator="|", ignore_nulls=True)
    safe = safe.with_columns(other=pl.when(touched & marked).then(other).otherwise("other"))
    return safe.with_columns(
        pl.when(unchanged & ~touched if slot in texts else unchanged)
        .then(cells.get_column(slot, default=None))
        .otherwise(pl.col(slot))
        .alias(slot)
        for slot, unchanged in same.items()
    )


def _arranged(table: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """The columns in use, in the order of the specification unless an original has its own."""
    own = [name for each in alignment.originals for name in each.cells.columns]
    used = [column.name for column in table if column.count() or (column.name in REQUIRED and not own)]
    names = list(dict.fromkeys([*own, *(slot for slot in SLOTS if slot in used), *used]))
    if list(dict.fromkeys(own)) == [slot for slot in SLOTS if slot in own]:
        names.sort(key=lambda name: SLOTS.index(name) if name in SLOTS else len(SLOTS))
    return table.with_columns(optional(table, name) for name in names).select(names)
