"""Any usual data frame as a Polars frame."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from graphkin.errors import GraphkinError

FRAMES = "a pandas, Polars or Arrow frame, or a DuckDB relation"


def library_of(given: Any) -> str | None:
    """The library that a frame belongs to, or None for anything that is no frame.

    >>> library_of(pl.LazyFrame()), library_of([1, 2])
    ('polars', None)
    """
    if isinstance(given, pl.DataFrame | pl.LazyFrame):
        return "polars"
    import narwhals

    if narwhals.dependencies.is_pandas_dataframe(given):
        return "pandas"
    if narwhals.dependencies.is_duckdb_relation(given):
        return "duckdb"
    if type(given).__module__.startswith("pyarrow") and hasattr(given, "schema"):
        return "pyarrow"  # A table, a batch or a stream of batches.
    wrapped = narwhals.from_native(given, pass_through=True)
    return "other" if isinstance(wrapped, narwhals.DataFrame | narwhals.LazyFrame) else None


def as_polars(given: Any) -> pl.DataFrame:
    """The columns of a frame in their own types. The named levels of a pandas index come first."""
    library = library_of(given)
    if library is None:
        raise GraphkinError(f"cannot read a {type(given).__name__}. Give a path, or {FRAMES}.")
    if library == "pandas":
        frame = with_index_columns(given)
        _refuse_repeats([str(name) for name in frame.columns])
        return pl.DataFrame([_from_pandas(str(name), column) for name, column in frame.items()])
    if library == "duckdb":
        _refuse_repeats(given.columns)
        # Polars has no type for a span of months and days.
        spans = [name for name, dtype in zip(given.columns, given.types, strict=True) if dtype == "INTERVAL"]
        return pl.DataFrame(cast_relation(given, dict.fromkeys(spans, "VARCHAR")))
    if library == "pyarrow":
        _refuse_repeats(given.schema.names)
        return pl.DataFrame(given)
    if library == "polars":
        return given.lazy().collect()  # type: ignore[no-any-return]
    import narwhals

    return narwhals.from_native(given).lazy().collect(backend="polars").to_native()  # type: ignore[no-any-return]


def with_index_columns(frame: Any) -> Any:
    """A pandas frame with the named levels of its index as its first columns."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def cast_relation(relation: Any, types: dict[str, Any]) -> Any:
    """A DuckDB relation with other types for some columns."""
    quoted = {name: '"' + name.replace('"', '""') + '"' for name in relation.columns}
    return relation.project(
        ", ".join(
            f"CAST({column} AS {types[name]}) AS {column}" if name in types else column
            for name, column in quoted.items()
        )
    )


def _from_pandas(name: str, column: Any) -> pl.Series:
    """Without pyarrow, which graphkin does not install."""
    import numpy as np

    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    cells = column.astype(object).where(column.notna(), None).tolist()
    try:
        return pl.Series(name, cells)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        # A column of objects may mix any types.
        return pl.Series(name, [None if cell is None else str(cell) for cell in cells], pl.String)


def _refuse_repeats(names: Sequence[str]) -> None:
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise GraphkinError(f'data frame: two columns have the same name, "{repeated[0]}". Rename one.')
