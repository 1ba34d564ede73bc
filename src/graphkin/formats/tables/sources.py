"""Tells the kinds of table apart, and reads each into a sheet."""

import re
from pathlib import Path
from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats.files import as_utf8, read_bytes
from graphkin.formats.frames.reading import as_polars
from graphkin.formats.tables.delimited import HeaderFinder, head_of, read_delimited
from graphkin.formats.tables.sheet import Sheet, find_header
from graphkin.formats.tables.typed import from_frame, read_json_lines, read_parquet

WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
TABLE_NAME = re.compile(
    rf"\.(csv|tsv|tab|parquet|jsonl|ndjson|{'|'.join(WORKBOOKS)})(?:\.(?:gz|bz2|xz|zip))?$", re.IGNORECASE
)
SHEET_NAME = re.compile(rf"(.+?\.(?:{'|'.join(WORKBOOKS)}))#(.+)", re.IGNORECASE)
# How text that is no table begins, when it was saved under a table's name.
IMPOSTORS = {
    r"<!doctype html|<html": "a web page (HTML)",
    r"<\?xml|<rdf:RDF": "XML",
    r"@prefix |@base ": "Turtle",
    r'\{\s*"|\[\s*\{': "JSON",
    r"%PDF-": "a PDF document",
}


def is_table(path: str | Path) -> bool:
    """Whether a file's name says that it is a table.

    >>> is_table("stock.csv.gz"), is_table("stock.xlsx#Spring"), is_table("stock.ttl")
    (True, True, False)
    """
    return bool(TABLE_NAME.search(split_sheet_name(Path(path))[0].name))


def is_parquet(path: Path) -> bool:
    """Whether a path names a Parquet file that is not compressed once more, or a folder of them."""
    return path.suffix.lower() == ".parquet"


def is_delimited(path: Path) -> bool:
    """Whether a file would be read as delimited text, rather than as a workbook, Parquet or JSON Lines."""
    return _suffix(split_sheet_name(path)[0]) in ("csv", "tsv", "tab")


def _suffix(path: Path) -> str:
    found = TABLE_NAME.search(path.name)
    return found[1].lower() if found else "csv"


def split_sheet_name(path: Path) -> tuple[Path, str | None]:
    """Split "book.xlsx#Sheet" into the file and the sheet."""
    found = SHEET_NAME.fullmatch(path.name)
    return (path.with_name(found[1]), found[2]) if found and not path.exists() else (path, None)


def read_sheet(source: Any, encoding: str | None = None, header_in: HeaderFinder = find_header) -> Sheet:
    """The cells of a file or a frame. A file with an unknown suffix is read as delimited text."""
    if not isinstance(source, str | Path):
        return from_frame(as_polars(source), "data frame")
    path, sheet_name = split_sheet_name(Path(source))
    if path.is_dir() and is_parquet(path):
        return read_parquet(path, str(path))
    origin, suffix, data = str(path), _suffix(path), read_bytes(path)
    if suffix in WORKBOOKS:
        from graphkin.formats.tables.workbook import read_workbook

        return read_workbook(data, origin, sheet_name, header_in)
    if suffix == "parquet":
        return read_parquet(data, origin)
    text = as_utf8(data, origin, encoding)
    if suffix in ("jsonl", "ndjson"):
        return read_json_lines(text, origin)
    return read_delimited_text(text, origin, "\t" if suffix in ("tsv", "tab") else ",", header_in)


def read_delimited_text(
    text: bytes, origin: str, usual: str = ",", header_in: HeaderFinder = find_header
) -> Sheet:
    """Split text into cells, unless it is plainly another kind of file."""
    head = head_of(text)
    for start, what in IMPOSTORS.items():
        if re.match(rf"\s*(?:{start})", head, re.IGNORECASE):
            raise GraphkinError(f"{origin}: this is {what}, not a table. Check the download and the suffix.")
    return read_delimited(text, origin, usual, header_in)
