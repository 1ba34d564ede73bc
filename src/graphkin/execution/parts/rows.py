"""Parts of a large table. An entity's `number` is its id in the whole table; a part has its own ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.execution.threads import once
from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.index.vectors import Ids


@dataclass(frozen=True, eq=False)
class Rows:
    """Some entities of a table in order, with their names and values, under their numbers."""

    entities: pl.DataFrame
    names: pl.DataFrame
    values: pl.DataFrame

    @classmethod
    def of(cls, graph: Graph) -> Self:
        return cls(graph.entities, graph.names, graph.values)

    @classmethod
    def concat(cls, pieces: Sequence[Self]) -> Self:
        """In the order of a whole table."""
        cell = pl.col("property").cast(pl.UInt64) * 2**32 + pl.col("entity")
        return cls(
            _sorted([piece.entities for piece in pieces], pl.col("id")),
            _sorted([piece.names for piece in pieces], pl.col("entity")),
            _sorted([piece.values for piece in pieces], cell),
        )

    @property
    def numbers(self) -> Ids:
        return self.entities["id"].to_numpy()

    def where(self, wanted: pl.Series) -> Self:
        """Those that are wanted, by their places among these."""
        first, taken = self.numbers[0], np.zeros(self.numbers[-1] - self.numbers[0] + 1, bool)
        taken[self.numbers - first] = wanted.to_numpy()
        names, values = (
            frame.filter(taken.take(frame["entity"].to_numpy() - first))
            for frame in (self.names, self.values)
        )
        return type(self)(self.entities.filter(wanted), names, values)

    def renumbered(self, new: Ids) -> Self:
        """With a `new` number for each entity. Columns keep theirs."""
        numbers = np.zeros(self.numbers[-1] + 1, np.uint32)
        numbers[self.numbers] = new
        names, values = (
            frame.with_columns(entity=numbers.take(frame["entity"].to_numpy()))
            for frame in (self.names, self.values)
        )
        return type(self)(self.entities.with_columns(id=new.astype(np.uint32)), names, values)

    def __sizeof__(self) -> int:
        """Tells Dask to bring jobs to the rows, and not the rows to a job."""
        return 3 * int(self.values.estimated_size())


def _sorted(frames: Sequence[pl.DataFrame], key: pl.Expr) -> pl.DataFrame:
    """A stable sort merges sorted runs in linear time."""
    frame = pl.concat(frames, rechunk=True)
    keys = frame.select(key).to_series()
    return frame if keys.is_sorted() else frame[keys.to_numpy().argsort(kind="stable")]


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

    @once
    def index(self) -> Index:
        return Index(self.sample, self.height)

    def cut(self, frame: pl.DataFrame, column: str) -> list[pl.DataFrame]:
        """A frame, sorted by a column of numbers, in a piece for each part. Columns are in none."""
        cuts = np.searchsorted(frame[column].to_numpy(), np.array(self.starts, np.uint32))
        return [frame[start:end] for start, end in pairwise([*cuts, len(frame)])]

    def deal(self, rows: Rows) -> list[Rows]:
        """Those of these rows that belong to each part. Nothing is copied."""

        def pieces(frame: pl.DataFrame, column: str) -> list[pl.DataFrame]:
            # Names and values are in the order of their rows within each column of the table.
            numbers = frame[column].to_numpy()
            ends = [0, *np.flatnonzero(numbers[1:] < numbers[:-1]) + 1, len(frame)]
            runs = (self.cut(frame[start:end], column) for start, end in pairwise(ends))
            return [pl.concat(own) for own in zip(*runs, strict=True)]

        frames = pieces(rows.entities, "id"), pieces(rows.names, "entity"), pieces(rows.values, "entity")
        return [Rows(*own) for own in zip(*frames, strict=True)]


class Part:
    """The columns of a table and some of its rows, as an index. It lasts for one job."""

    def __init__(self, pieces: Sequence[Rows], outline: Outline) -> None:
        headers = Rows.of(outline.sample).where(outline.sample.entities["id"] < outline.columns)
        rows = Rows.concat([headers, *pieces])
        self.numbers = rows.numbers
        """By id, in rising order."""
        own = rows.renumbered(np.arange(len(self.numbers)))
        graph = replace(outline.sample, entities=own.entities, names=own.names, values=own.values)
        self.index = Index(graph).with_parts(sample=outline.index)

    def ids(self, numbers: Ids) -> Ids:
        """The id in this part of each of these rows or columns of the table."""
        return np.searchsorted(self.numbers, numbers).astype(np.uint32)


def with_ids(pairs: pl.DataFrame, source: Part, target: Part) -> pl.DataFrame:
    """Undoes `numbered`."""
    for side, part in zip(PAIR, (source, target), strict=True):
        pairs = pairs.with_columns(pl.Series(side, part.ids(pairs[side].to_numpy())))
        if f"{side}_name" in pairs:
            pairs = pairs.with_columns(pl.col(f"{side}_name") + _first_names(part, pairs[side]))
    return pairs


def numbered(pairs: pl.DataFrame, source: Part, target: Part) -> pl.DataFrame:
    """With the numbers of whole tables in place of ids, and with names counted from their entity's first."""
    for side, part in zip(PAIR, (source, target), strict=True):
        if pairs.schema.get(side) == pl.UInt32:
            if f"{side}_name" in pairs:
                pairs = pairs.with_columns(pl.col(f"{side}_name") - _first_names(part, pairs[side]))
            pairs = pairs.with_columns(pl.Series(side, part.numbers, pl.UInt32).gather(pairs[side]))
    return pairs


def _first_names(part: Part, ids: pl.Series) -> pl.Series:
    return pl.Series(part.index.names.spans(ids.to_numpy())[0], dtype=pl.UInt32)
