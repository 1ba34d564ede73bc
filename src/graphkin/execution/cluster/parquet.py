"""What workers do to read a Parquet table in parts."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from graphkin.errors import GraphkinError
from graphkin.execution.parts import Indivisible
from graphkin.execution.parts.rows import Outline, Rows
from graphkin.formats.tables import table_graph
from graphkin.formats.tables.columns import Layout
from graphkin.formats.tables.partitions import number_rows, read_rows, signature
from graphkin.graph import sample_spacing


@dataclass(frozen=True)
class Table:
    """A Parquet table, to be read in stretches of `size` rows."""

    path: Path
    name: str
    """The path as the user gave it."""
    signature: str
    id_header: str
    height: int
    size: int

    @property
    def starts(self) -> range:
        return range(0, self.height, self.size)


@dataclass(frozen=True, eq=False)
class Stretch:
    """The cells of some rows, and the rank of each in the order of the table's ids."""

    ranks: pl.Series
    cells: pl.DataFrame


def ranks_by_stretch(table: Table) -> list[pl.Series]:
    """This is the one job that reads a whole column."""
    _check_same(table)
    try:
        ranks = number_rows(table.path, table.id_header)
    except GraphkinError as error:
        raise Indivisible(f"{table.name} has no column of unique ids") from error
    if len(ranks) != table.height:
        raise Indivisible(f"some rows of {table.name} have no id")
    return [ranks.slice(start, table.size) for start in table.starts]


def read(start: int, ranks: pl.Series, table: Table) -> Stretch:
    _check_same(table)
    return Stretch(ranks, read_rows(table.path, start, table.size))


def sampled(stretch: Stretch, table: Table) -> Stretch:
    taken = stretch.ranks % sample_spacing(table.height) == 0
    return Stretch(stretch.ranks.filter(taken), stretch.cells.filter(taken))


def rows_by_part(stretch: Stretch, table: Table, layout: Layout, outline: Outline) -> list[Rows]:
    graph = table_graph(stretch.cells[table.id_header], stretch.cells, layout)
    numbers = np.append(np.arange(outline.columns), stretch.ranks.to_numpy() + outline.columns)
    return outline.deal(Rows.concat([Rows.of(graph).renumbered(numbers)]))


def named(rows: Rows, ids: pl.Series) -> Rows:
    """The rows that the table knows by these ids."""
    return rows.where(rows.entities["iri"].is_in(ids.implode()))


def _check_same(table: Table) -> None:
    try:
        same = signature(table.path) == table.signature
    except OSError:
        same = False
    if not same:
        raise Indivisible(f"a worker lacks {table.path}, or has another file there")
