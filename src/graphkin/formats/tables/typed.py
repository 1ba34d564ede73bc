"""Frames with typed columns, from Parquet, JSON Lines or memory, as text cells."""

from typing import Any

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.tables.sheet import Sheet, make_sheet

# A spreadsheet or a frame stores a plain date as a moment at midnight.
MIDNIGHT = r"^(\d{4}-\d\d-\d\d) 00:00:00(?:\.0+)?$"


def from_frame(frame: pl.DataFrame, origin: str) -> Sheet:
    """Spell every cell as a person would. Nested fields become columns such as "address.city"."""
    columns = [text for column in frame for text in _as_text(column)]
    body = pl.DataFrame({str(at): column for at, column in enumerate(columns)})
    places = pl.int_range(1, frame.height + 1, eager=True)
    return make_sheet(body, [column.name for column in columns], origin, places)


def from_pandas(frame: Any) -> pl.DataFrame:
    """Convert without pyarrow, which graphkin does not install. A named index becomes the first column."""
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise GraphkinError(
            f"cannot read a {type(frame).__name__}. Give a path, or a Polars or pandas frame."
        )
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    if frame.columns.has_duplicates:
        raise GraphkinError("data frame: two columns have the same name. Rename one.")
    cells = frame.astype(object).where(frame.notna(), None)
    return pl.DataFrame([pl.Series(str(name), cells[name].tolist(), strict=False) for name in cells])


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
