"""A table whose columns remember where their cells came from, so that they go back as they were given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import polars as pl

from graphkin.formats.frames.reading import as_polars, cast_relation, library_of, with_index_columns


@dataclass(frozen=True, eq=False)
class Column:
    """Cells in Polars, and their type in the user's library, which Polars may lack."""

    cells: pl.Series
    library: str = "polars"
    native: Any = None
    """An Arrow or DuckDB type. Of pandas the cells themselves, since a column of objects has no type."""

    def take(self, rows: pl.Series) -> Self:
        """The cells of these rows; empty where the row is null."""
        native = _pandas_at(self.native, rows) if self.library == "pandas" else self.native
        return replace(self, cells=self.cells.gather(rows), native=native)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by name, and the frame whose kind they take when they are handed back."""

    columns: Mapping[str, Column]
    model: Any = None
    index: Any = None
    """The pandas index of the rows."""

    @classmethod
    def of(cls, frame: Any) -> Self:
        """From any usual frame.

        >>> Table.of(pl.DataFrame({"n": [4, 5]})).take(pl.Series([1, None])).to_frame()["n"].to_list()
        [5, None]
        """
        library, cells = library_of(frame) or "polars", as_polars(frame)
        natives: Iterable[Any] = [None] * cells.width
        if library == "pandas":
            natives = (column.reset_index(drop=True) for _, column in with_index_columns(frame).items())
        elif library in ("pyarrow", "duckdb"):
            natives = frame.types if library == "duckdb" else frame.schema.types
        columns = {each.name: Column(each, library, own) for each, own in zip(cells, natives, strict=True)}
        return cls(columns, frame, frame.index if library == "pandas" else None)

    def __len__(self) -> int:
        return max((len(column.cells) for column in self.columns.values()), default=0)

    def take(self, rows: pl.Series) -> Self:
        """These rows; an empty one for each null."""
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        if self.index is None:
            return replace(self, columns=columns)
        return replace(self, columns=columns, index=_index_at(self.index, rows))

    def beside(self, columns: Mapping[str, Column | pl.Series]) -> Self:
        """With more columns. One whose name is taken gets a number, as in `cluster_2`."""
        wider = dict(self.columns)
        for name, column in columns.items():
            wider[free_name(name, wider)] = column if isinstance(column, Column) else Column(column)
        return replace(self, columns=wider)

    def to_polars(self) -> pl.DataFrame:
        return pl.DataFrame([column.cells.alias(name) for name, column in self.columns.items()])

    def to_frame(self) -> Any:
        """A frame of the `model`'s kind; without one, of Polars."""
        library = library_of(self.model) if self.model is not None else None
        types = {name: each.native for name, each in self.columns.items() if each.library == library}
        if library == "pandas":
            return self._to_pandas()
        if library == "pyarrow":
            table = self.to_polars().to_arrow()
            fields = [field.with_type(types.get(field.name, field.type)) for field in table.schema]
            import pyarrow

            return table.cast(pyarrow.schema(fields))
        if library == "duckdb":
            return cast_relation(_on_connection_of(self.model, self.to_polars()), types)
        return self.to_polars().lazy() if isinstance(self.model, pl.LazyFrame) else self.to_polars()

    def _to_pandas(self) -> Any:
        import pandas

        labels = {str(label): label for label in self.model.columns}
        # The levels of the index were read as columns, and go back as the index alone.
        levels = set() if self.index is None else set(map(str, self.index.names)) - set(labels)
        columns = {
            labels.get(name, name): _in_pandas(each)
            for name, each in self.columns.items()
            if name not in levels
        }
        frame = pandas.DataFrame(columns)
        return frame if self.index is None else frame.set_axis(self.index)


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name, or else the first of NAME_2, NAME_3 … that is free. Spreadsheets and SQL ignore case."""
    used = {each.lower() for each in taken}
    return next(each for n in count(1) if (each := f"{name}_{n}" if n > 1 else name).lower() not in used)


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of several tables, one below the other. A column that one lacks is empty there."""
    if len(tables) == 1:
        return tables[0]
    names = dict.fromkeys(name for table in tables for name in table.columns)
    columns = {name: _stacked_column(name, tables) for name in names}
    indexes = [table.index for table in tables]
    alike = all(index is not None and index.names == indexes[0].names for index in indexes)
    return Table(columns, tables[0].model, indexes[0].append(indexes[1:]) if alike else None)


def _stacked_column(name: str, tables: Sequence[Table]) -> Column:
    held = [table.columns[name] for table in tables if name in table.columns]
    gaps = [pl.repeat(None, len(table), dtype=pl.UInt32, eager=True) for table in tables]
    parts = [table.columns.get(name) or held[0].take(gap) for table, gap in zip(tables, gaps, strict=True)]
    cells = [part.cells for part in parts]
    types = {each.dtype for each in cells if each.count()}
    if len(types) > 1 and not all(dtype.is_numeric() for dtype in types):
        # No type holds both as they are, but text does.
        cells = [plain_text(each) for each in cells]
    else:
        cells = [each if each.count() else pl.Series([None] * len(each), dtype=pl.Null) for each in cells]
    joined = pl.concat([each.to_frame(name) for each in cells], how="vertical_relaxed").to_series()
    if all(part.library == "pandas" for part in parts):
        import pandas

        return Column(joined, "pandas", pandas.concat([part.native for part in parts], ignore_index=True))
    alike = all(part.library == held[0].library and part.native == held[0].native for part in held)
    return replace(held[0], cells=joined) if held[0].library != "pandas" and alike else Column(joined)


def plain_text(cells: pl.Series) -> pl.Series:
    """Cells of any type as text. Lists and records become JSON, and bytes hexadecimal digits."""
    if cells.dtype.is_nested():
        record = cells.to_frame("v").select(pl.struct("v").struct.json_encode()).to_series()
        text = record.str.strip_prefix('{"v":').str.strip_suffix("}")
        return text.set(cells.is_null(), None).alias(cells.name)
    if cells.dtype == pl.Object:
        return pl.Series(cells.name, [None if cell is None else str(cell) for cell in cells], pl.String)
    if cells.dtype == pl.Binary:
        return cells.bin.encode("hex")
    return cells.dt.to_string("iso") if cells.dtype.is_temporal() else cells.cast(pl.String)


def _on_connection_of(relation: Any, graphkin_result: pl.DataFrame) -> Any:
    """DuckDB finds the frame by the name of its variable, and can then join it with the user's tables."""
    return relation.query("graphkin_input", "SELECT * FROM graphkin_result")


def _pandas_at(column: Any, rows: pl.Series) -> Any:
    """numpy has no empty whole number or truth value, and a float would round a long id."""
    if rows.has_nulls() and column.dtype.kind in "biu" and not hasattr(column.dtype, "na_value"):
        column = column.convert_dtypes()
    return column.reindex(rows.cast(pl.Int64).fill_null(-1).to_numpy()).reset_index(drop=True)


def _index_at(index: Any, rows: pl.Series) -> Any:
    import pandas

    if not rows.has_nulls():
        return index.take(rows.cast(pl.Int64).to_numpy())
    levels = [_pandas_at(pandas.Series(index.get_level_values(n)), rows) for n in range(index.nlevels)]
    return pandas.MultiIndex.from_arrays(levels) if len(levels) > 1 else pandas.Index(levels[0])


def _in_pandas(column: Column) -> Any:
    import pandas

    cells = column.cells
    if column.library == "pandas":
        return column.native
    if cells.has_nulls() and (cells.dtype.is_integer() or cells.dtype == pl.Boolean):
        return pandas.Series(
            cells.to_list(), dtype=str(cells.dtype) if cells.dtype.is_integer() else "boolean"
        )
    if cells.dtype.is_integer() or cells.dtype.is_float():
        return pandas.Series(cells.to_numpy())
    return pandas.Series(cells.to_list())
