"""Parts of a large table. An entity's `number` is its id in the whole table; a part has its own ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.index.vectors import Ids

# A budget: a part of this size takes some GB. Each sends a piece to every other, so few parts make few jobs.
MOST_PART_ROWS = 1_000_000


def part_size(height: int, workers: int) -> int:
    """The rows in each part of a table, so that all workers have equally many parts."""
    return ceil(height / (workers * ceil(height / workers / MOST_PART_ROWS)))


@dataclass(frozen=True, eq=False)
class Rows:
    """Some entities of a table, with their names and values, under their numbers."""

    entities: pl.DataFrame
    names: pl.DataFrame
    values: pl.DataFrame

    @classmethod
    def of(cls, graph: Graph) -> Self:
        return cls(graph.entities, graph.names, graph.values)

    @classmethod
    def concat(cls, pieces: Sequence[Self]) -> Self:
        """In the order of a whole table."""
        return cls(
            pl.concat(piece.entities for piece in pieces).sort("id"),
            pl.concat(piece.names for piece in pieces).sort("entity", maintain_order=True),
            pl.concat(piece.values for piece in pieces).sort("property", "entity", maintain_order=True),
        )

    def where(self, test: pl.Expr) -> Self:
        """Those whose `entity` passes a test."""
        entities = self.entities.rename({"id": "entity"}).filter(test).rename({"entity": "id"})
        return type(self)(entities, self.names.filter(test), self.values.filter(test))

    def renumbered(self, old: Ids, new: Ids) -> Self:
        """With the `new` number for each of the `old` ones, which are in order. Columns keep theirs."""

        def changed(frame: pl.DataFrame, column: str) -> pl.DataFrame:
            numbers = new[np.searchsorted(old, frame[column].to_numpy())]
            return frame.with_columns(pl.Series(column, numbers, pl.UInt32))

        return type(self)(
            changed(self.entities, "id"), changed(self.names, "entity"), changed(self.values, "entity")
        )


@dataclass(frozen=True, eq=False)
class Outline:
    """What all parts of a table have in common. Each has `size` rows with running numbers."""

    sample: Graph
    """The columns, and after them the sampled rows."""
    columns: int
    height: int
    size: int

    @property
    def starts(self) -> range:
        """The first number in each part."""
        return range(self.columns, self.columns + self.height, self.size)

    def cut(self, frame: pl.DataFrame, column: str) -> list[pl.DataFrame]:
        """A frame, sorted by a column of numbers, in a piece for each part. The first has the columns."""
        cuts = np.searchsorted(frame[column].to_numpy(), [0, *self.starts[1:]])
        lengths = np.diff(cuts, append=len(frame))
        return [frame.slice(at, length) for at, length in zip(cuts, lengths, strict=True)]

    def deal(self, rows: Rows) -> list[Rows]:
        """Those of these rows that belong to each part."""
        frames = (
            self.cut(frame.filter(pl.col(column) >= self.columns).sort(column, maintain_order=True), column)
            for frame, column in ((rows.entities, "id"), (rows.names, "entity"), (rows.values, "entity"))
        )
        return [Rows(*own) for own in zip(*frames, strict=True)]


class Part:
    """The columns of a table and some of its rows, as an index."""

    def __init__(self, pieces: Sequence[Rows], outline: Outline) -> None:
        rows = Rows.concat([Rows.of(outline.sample).where(pl.col("entity") < outline.columns), *pieces])
        self.columns = outline.columns
        self.numbers: Ids = rows.entities["id"].to_numpy()
        """By id, in rising order."""
        own = rows.renumbered(self.numbers, np.arange(len(self.numbers)))
        graph = replace(outline.sample, entities=own.entities, names=own.names, values=own.values)
        self.index = Index(graph).with_parts(sample=Index(outline.sample, outline.height))

    def ids(self, numbers: Ids) -> Ids:
        """The id in this part of each of these rows or columns of the table."""
        return np.searchsorted(self.numbers, numbers).astype(np.uint32)

    def rows(self, ids: Ids) -> Rows:
        """The rows with these ids."""
        wanted = pl.Series(ids[ids >= self.columns], dtype=pl.UInt32).implode()
        rows = Rows.of(self.index.graph).where(pl.col("entity").is_in(wanted))
        return rows.renumbered(np.arange(len(self.numbers)), self.numbers)

    def __sizeof__(self) -> int:
        """Tells Dask to bring jobs to a part, and not the part to a job."""
        return 20 * int(self.index.graph.values.estimated_size())


def numbered(pairs: pl.DataFrame, source: Part, target: Part) -> pl.DataFrame:
    """With the numbers of whole tables in place of ids, if it has those."""
    return pairs.with_columns(
        pl.Series(side, part.numbers, pl.UInt32).gather(pairs[side])
        for side, part in zip(PAIR, (source, target), strict=True)
        if pairs.schema.get(side) == pl.UInt32
    )
