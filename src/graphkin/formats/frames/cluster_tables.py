"""Tables that give each row its cluster: earlier results, and references."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats.formulas import unguarded_table
from graphkin.formats.frames.reading import library_of
from graphkin.formats.tables.sheet import Sheet
from graphkin.formats.tables.sources import is_delimited, is_table, read_sheet


def added_column(name: str, headers: Sequence[str]) -> str | None:
    """The header under which `dedupe` wrote a column: the last of NAME, NAME_2 and so on.

    >>> added_column("cluster", ["Cluster", "name", "cluster_2"])
    'cluster_2'
    """
    pattern = rf"{name}(?:_\d+|[_ ]?id)?"
    return next((each for each in reversed(headers) if re.fullmatch(pattern, each, re.IGNORECASE)), None)


def read_cells(given: Any, name: str, encoding: str | None = None) -> Sheet:
    """The cells of a file or a frame, without the guard against formulas. Messages call a frame `name`."""
    if not isinstance(given, str | os.PathLike):
        return replace(read_sheet(given), origin=name)
    sheet = read_sheet(Path(given), encoding)
    return replace(sheet, cells=unguarded_table(sheet.cells)) if is_delimited(Path(given)) else sheet


def table_in(given: Any, name: str, encoding: str | None = None) -> Sheet | None:
    """`read_cells` if this is a frame or a plain table that can be read again; else None."""
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        if not is_table(path) or path.is_fifo() or path.name.lower().endswith(".sssom.tsv"):
            return None
    elif library_of(given) is None:
        return None
    with suppress(GraphkinError):  # It may be an alignment, whose reader knows what to say of it.
        return read_cells(given, name, encoding)
    return None
