"""Reads a table of any kind into a sheet."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats.files import as_utf8, format_suffix, read_bytes
from graphkin.formats.frames.reading import as_polars
from graphkin.formats.pipes import shown
from graphkin.formats.tables.delimited import HeaderFinder, head_of, read_delimited
from graphkin.formats.tables.header import sure_header
from graphkin.formats.tables.kinds import is_delimited, is_parquet, is_table, kind_of, split_sheet_name
from graphkin.formats.tables.lists import read_piped, read_text_file
from graphkin.formats.tables.pasted import without_decoration
from graphkin.formats.tables.records import read_json, read_json_lines
from graphkin.formats.tables.sheet import Sheet, find_header
from graphkin.formats.tables.typed import from_frame, read_parquet

__all__ = ["is_delimited", "is_parquet", "is_table", "read_delimited_text", "read_sheet", "split_sheet_name"]

# How text that is no table begins, when it was saved under a table's name.
IMPOSTORS = {
    r"<!doctype html|<html": "a web page (HTML)",
    r"<\?xml|<rdf:RDF": "XML",
    r"@prefix |@base ": "Turtle",
    r'\{\s*"|\[\s*\{': "JSON",
    r"%PDF-": "a PDF document",
}


def read_sheet(source: Any, encoding: str | None = None, header_in: HeaderFinder | None = None) -> Sheet:
    """The cells of a file or a frame. Without `header_in`, a header that is in doubt is an error."""
    if not isinstance(source, str | Path):
        return from_frame(as_polars(source), "data frame")
    path, sheet_name = split_sheet_name(Path(source))
    if path.is_dir() and is_parquet(path):
        return read_parquet(path, str(path))
    origin, data = shown(path), read_bytes(path)
    kind, finder = kind_of(path, data), header_in or partial(sure_header, origin=origin)
    if kind == "workbook":
        from graphkin.formats.tables.workbook import read_workbook

        return read_workbook(data, origin, sheet_name, finder)
    if kind == "parquet":
        return read_parquet(data, origin)
    text = without_decoration(as_utf8(data, origin, encoding))
    if kind == "json lines":
        return read_json_lines(text, origin)
    if kind == "json" or format_suffix(path) == ".json":
        _refuse_impostor(text, origin, but="JSON")
        return read_json(text, origin)
    if kind == "text" and header_in is None:
        _refuse_impostor(text, origin)
        return (read_text_file if format_suffix(path) else read_piped)(text, origin)
    return read_delimited_text(text, origin, "\t" if kind == "tsv" else ",", finder)


def read_delimited_text(
    text: bytes, origin: str, usual: str = ",", header_in: HeaderFinder = find_header
) -> Sheet:
    """Split text into cells, unless it is plainly another kind of file."""
    _refuse_impostor(text, origin)
    return read_delimited(text, origin, usual, header_in)


def _refuse_impostor(text: bytes, origin: str, but: str = "") -> None:
    head = head_of(text)
    for start, what in IMPOSTORS.items():
        if what != but and re.match(rf"\s*(?:{start})", head, re.IGNORECASE):
            raise GraphkinError(f"{origin}: this is {what}, not a table. Check the download and the suffix.")
