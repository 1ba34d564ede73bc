"""Frames with typed columns, from Parquet, JSON or memory, as text cells."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.tables.sheet import Sheet, check_size, make_sheet

# A spreadsheet or a frame stores a plain date as a moment at midnight.
MIDNIGHT = r"^(\d{4}-\d\d-\d\d) 00:00:00(?:\.0+)?$"


def read_parquet(source: bytes | Path, origin: str) -> Sheet:
    with reading(origin, "Parquet"):
        table = scan_parquet(source)
        check_size(table.select(pl.len()).collect().item(), len(table.collect_schema()), origin)
        return from_frame(table.collect(), origin)


def scan_parquet(source: bytes | Path) -> pl.LazyFrame:
    """One file, or a folder of them as Spark and Dask write it."""
    if isinstance(source, bytes):
        return pl.scan_parquet(io.BytesIO(source))
    return pl.scan_parquet(source, glob=False, hidden_file_prefix=[".", "_"] if source.is_dir() else None)


@contextmanager
def reading(origin: str, syntax: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise GraphkinError(f"{origin}: this is not valid {syntax} ({cause}). Export it again.") from error


def from_frame(frame: pl.DataFrame, origin: str, first_row: int = 1) -> Sheet:
    """Spell every cell as a person would. Nested fields become columns such as "address.city"."""
    columns = [text for column in frame for text in _as_text(column)]
    body = pl.DataFrame({str(at): column for at, column in enumerate(columns)})
    places = pl.int_range(first_row, first_row + frame.height, eager=True)
    return replace(make_sheet(body, [column.name for column in columns], origin, places), typed=frame.clone)


def _as_text(column: pl.Series) -> list[pl.Series]:
    dtype = column.dtype
    if isinstance(dtype, pl.Struct):
        fields = column.struct.unnest()
        return [text for field in fields for text in _as_text(field.alias(f"{column.name}.{field.name}"))]
    if isinstance(dtype, pl.List | pl.Array):
        return _list_as_text(column.cast(pl.List(dtype.inner)))
    if dtype == pl.Binary:
        return []
    if dtype == pl.Object:
        return [pl.Series(column.name, [None if cell is None else str(cell) for cell in column], pl.String)]
    if dtype.is_float():
        # Whole numbers turn into floats as soon as their column has a gap.
        return [column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")]
    if dtype.is_temporal():
        return [column.dt.to_string("iso").str.replace(MIDNIGHT, "$1")]
    return [column.cast(pl.String)]


def _list_as_text(column: pl.Series) -> list[pl.Series]:
    items = column.to_frame("item").with_row_index("row").explode("item", empty_as_null=True)
    lists = []
    for text in _as_text(items["item"].alias(column.name)):
        flat = items.select("row", item=text)
        if text.dtype == pl.List:
            flat = flat.explode("item", empty_as_null=True)
        grouped = flat.group_by("row", maintain_order=True).agg(pl.col("item").drop_nulls())
        lists.append(grouped["item"].alias(text.name))
    return lists
