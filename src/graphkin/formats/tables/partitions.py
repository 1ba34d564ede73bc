"""Reads a Parquet table in parts, for processes that are not to hold all of it."""

import hashlib
from pathlib import Path

import polars as pl

from graphkin.formats.tables.columns import find_ids, named_id_column
from graphkin.formats.tables.typed import from_frame, reading, scan_parquet

# The footer of a Parquet file has the size and the range of each of its chunks.
FOOTER_BYTES = 1 << 16


def signature(path: Path) -> str:
    """Tells whether two machines have the same table under a path, without reading it."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*.parquet")) if path.is_dir() else [path]:
        with file.open("rb") as opened:
            size = opened.seek(0, 2)
            opened.seek(max(size - FOOTER_BYTES, 0))
            digest.update(size.to_bytes(8) + opened.read())
    return digest.hexdigest()


def count_rows(path: Path) -> int:
    with reading(str(path), "Parquet"):
        return int(scan_parquet(path).select(pl.len()).collect().item())


def id_header(path: Path, wanted: str | None) -> str | None:
    """The column that would give the ids, unless it is nested or some column has no header."""
    first = scan_parquet(path).head(1).collect()
    sheet = from_frame(first, str(path))
    header = named_id_column(sheet.cells.columns, wanted) or (None if wanted else sheet.cells.columns[0])
    return header if header in first.columns and all(name.strip() for name in first.columns) else None


def number_rows(path: Path, header: str) -> pl.Series:
    """The place of each row in the order of the ids, by which a whole table is numbered.

    A row without an id is left out, so the result is then shorter than the table.
    """
    sheet = from_frame(scan_parquet(path).select(header).collect(), str(path))
    return find_ids(sheet, header).rows.arg_sort()


def read_rows(path: Path, start: int, count: int) -> pl.DataFrame:
    """The cells of some rows, for which only their own row groups are read."""
    with reading(str(path), "Parquet"):
        return from_frame(scan_parquet(path).slice(start, count).collect(), str(path), start + 1).cells
