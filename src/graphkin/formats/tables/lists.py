"""Text whose suffix promises no separator: a list with one name on each line, or else a table."""

from dataclasses import replace
from functools import partial

import polars as pl

from graphkin.formats.tables.delimited import (
    NO_SEPARATOR,
    check_text,
    find_separator,
    first_rows,
    head_of,
    read_delimited,
)
from graphkin.formats.tables.header import DoubtfulHeader, is_header, sure_header
from graphkin.formats.tables.sheet import NAME_WORDS, Sheet, find_header, make_sheet

# A spreadsheet puts quotes around a cell with a comma, even where it is the only one of its row.
QUOTED = r'^"(?:[^"]|"")*"$'


def read_text_file(data: bytes, origin: str) -> Sheet:
    """A table if the lines have tabs, or another separator below an evident header. Else a list."""
    head = head_of(data)
    separator = find_separator(head)
    rows = first_rows(head, separator)
    at = find_header(rows)
    if separator == "\t" or (separator != NO_SEPARATOR and is_header(rows[at], rows[at + 1 :])):
        return read_delimited(data, origin, "\t", partial(sure_header, origin=origin))
    return read_list(data, origin)


def read_piped(data: bytes, origin: str) -> Sheet:
    """As a .csv file is read, except that a list needs no header."""
    try:
        return read_delimited(data, origin, ",", partial(sure_header, origin=origin))
    except DoubtfulHeader:
        head = head_of(data)
        separator = find_separator(head)
        if head.count(separator) != head.count(f"{separator} "):
            raise
        return read_list(data, origin)


def read_list(data: bytes, origin: str) -> Sheet:
    """Each line is a name, but for a first one that says just that.

    >>> read_list(b"Ash, Ann\\r\\n\\r\\nElm, Bo", "names.txt").cells.rows()
    [('Ash, Ann',), ('Elm, Bo',)]
    """
    check_text(data, origin)
    lines = pl.Series([data.decode()]).str.replace_all(r"\r+\n|\r", "\n").str.split("\n")[0].str.strip_chars()
    unquoted = lines.str.head(-1).str.slice(1).str.replace_all('""', '"', literal=True)
    lines = unquoted.zip_with(lines.str.contains(QUOTED), lines)
    first = (lines != "").arg_max() or 0
    start = first + 1 if lines[first].lower().removesuffix("s") in NAME_WORDS else 0
    places = pl.int_range(start + 1, len(lines) + 1, eager=True)
    header = lines[first] if start else "name"
    sheet = make_sheet(lines[start:].to_frame(), [header], origin, places, "line", start)
    but = f', below the header "{header}"' if start else ""
    return replace(sheet, notes=(f"{origin}: read as a list with one name on each line{but}.",))
