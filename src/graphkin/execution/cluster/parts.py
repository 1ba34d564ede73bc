"""What workers do with parts of two large tables.

A row has a `position` in its file, which tells the part that holds it, and a `number`, which is its id in a
Graph of the whole table. Positions pass between workers, and numbers to and from the client.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.keys import keys, meetings, merged, promising
from graphkin.errors import GraphkinError
from graphkin.execution.cluster.sharing import Indivisible
from graphkin.execution.executor import LOCAL
from graphkin.execution.threads import once
from graphkin.formats.tables import table_graph
from graphkin.formats.tables.columns import Layout
from graphkin.formats.tables.partitions import number_rows, read_rows, signature
from graphkin.graph import Graph, sample_spacing
from graphkin.index import Index, Task
from graphkin.index.statistics import Frequencies
from graphkin.index.vectors import Counts, Ids, Keys
from graphkin.settings import Settings


@dataclass(frozen=True)
class Table:
    """A Parquet table, to be read in parts of `size` rows."""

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
class Rows:
    """Some rows of a table: their `position` and `number`, counted from 0, and their cells."""

    places: pl.DataFrame
    cells: pl.DataFrame

    @classmethod
    def concat(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(pl.concat(part.places for part in parts), pl.concat(part.cells for part in parts))

    def at(self, rows: pl.Series) -> "Rows":
        return Rows(self.places[rows], self.cells[rows])


@dataclass(frozen=True, eq=False)
class Outline:
    """What all parts of a table have in common."""

    table: Table
    layout: Layout
    sample: Graph
    no_rows: Rows


class Occurrences(NamedTuple):
    """How often the words of names, the words of values and the codes occur in a part or a table."""

    words: Counts
    values: Counts
    codes: Counts


class Part:
    """Some rows of a table, after its columns."""

    def __init__(self, rows: Rows, outline: Outline) -> None:
        graph = table_graph(rows.cells[outline.table.id_header], rows.cells, outline.layout)
        sample = Index(outline.sample, outline.table.height)
        self.index = Index(replace(graph, origin=outline.table.name)).with_parts(sample=sample)
        self.columns = len(outline.layout.columns)
        self.positions = rows.places["position"].to_numpy()
        self.numbers = np.append(np.arange(self.columns), rows.places["number"].to_numpy() + self.columns)

    def ids(self, numbers: Ids) -> Ids:
        """The id in this part of each of these rows or columns of the table."""
        order = self._order
        return order[np.searchsorted(self.numbers, numbers, sorter=order)].astype(np.uint32)

    @once
    def _order(self) -> Ids:
        return self.numbers.argsort()

    def __sizeof__(self) -> int:
        """Tells Dask to bring jobs to a part, and not the part to a job."""
        return 20 * int(self.index.graph.values.estimated_size())


@dataclass(frozen=True, eq=False)
class Tile:
    """A part of the source, the target rows that share a key with it, and the task of matching them."""

    source: Part
    target: Part
    task: Task

    def __sizeof__(self) -> int:
        return self.source.__sizeof__() + self.target.__sizeof__()


def numbered(pairs: pl.DataFrame, source: Part, target: Part) -> pl.DataFrame:
    """With the numbers of whole tables in place of ids, if it has those."""
    return pairs.with_columns(
        pl.Series(side, part.numbers, pl.UInt32).gather(pairs[side])
        for side, part in zip(PAIR, (source, target), strict=True)
        if pairs.schema.get(side) == pl.UInt32
    )


def numbers_by_part(table: Table) -> list[pl.Series]:
    """The number of each row. This is the one job that reads a whole column."""
    _check_same(table)
    try:
        numbers = number_rows(table.path, table.id_header)
    except GraphkinError as error:
        raise Indivisible(f"{table.name} has no column of unique ids") from error
    if len(numbers) != table.height:
        raise Indivisible(f"some rows of {table.name} have no id")
    return [numbers.slice(start, table.size) for start in table.starts]


def read(start: int, numbers: pl.Series, table: Table) -> Rows:
    _check_same(table)
    places = numbers.to_frame("number").with_row_index("position", offset=start)
    return Rows(places, read_rows(table.path, start, table.size))


def sampled(rows: Rows, table: Table) -> Rows:
    return rows.at((rows.places["number"] % sample_spacing(table.height) == 0).arg_true())


def named(rows: Rows, table: Table, ids: pl.Series) -> Rows:
    return rows.at(rows.cells[table.id_header].is_in(ids.implode()).arg_true())


def count(part: Part) -> Occurrences:
    """The occurrences in a part. The headers, which every part has, count in the first."""
    words, values = part.index.names.word_bag, part.index.attribute_words
    headers = 0 if part.positions[0] == 0 else int((part.index.names.frame["entity"] < part.columns).sum())
    codes, holders = np.unique(part.index.identifiers["key"].to_numpy(), return_counts=True)
    return Occurrences(
        Counts.of(words.amounts[headers:], words.features),
        Counts.of(values.amounts, values.features),
        Counts(codes, holders, len(part.positions)),
    )


def add_up(totals: Sequence[Occurrences]) -> Occurrences:
    words, values, codes = (Counts.sum(parts) for parts in zip(*totals, strict=True))
    shared = codes.rows > 1
    return Occurrences(
        words, values, replace(codes, features=codes.features[shared], rows=codes.rows[shared])
    )


def keys_by_range(
    part: Part, side: int, other: Outline, totals: Sequence[Occurrences], settings: Settings, ranges: int
) -> list[Keys]:
    """The keys of a part, with positions in place of ids, cut into ranges of their hashes."""
    bare = Part(other.no_rows, other)
    source, target = (bare, part) if side else (part, bare)
    found = keys(_task(source.index, target.index, settings, totals), side, ranges)
    return [piece - np.uint64(part.columns) + part.positions[0] for piece in found]


def join_keys(pieces: Sequence[Keys], bits: int, source: Table) -> list[pl.DataFrame]:
    """The positions of the pairs that share a key of one range, by part of the source."""
    return by_part(meetings(pieces, bits), "source", source)


def gather(pieces: Sequence[pl.DataFrame], known: pl.DataFrame) -> pl.DataFrame:
    return merged(pl.concat([*pieces, known.with_columns(sure=True)]))


def wanted_by_part(blocked: pl.DataFrame, target: Table) -> list[pl.DataFrame]:
    return by_part(blocked.select(pl.col("target").unique().sort()), "target", target)


def pick(rows: Rows, requests: Sequence[pl.DataFrame]) -> list[Rows]:
    return [rows.at(wanted["target"] - rows.places["position"][0]) for wanted in requests]


def make_tile(
    source: Part, targets: Sequence[Rows], outline: Outline, totals: Sequence[Occurrences], settings: Settings
) -> Tile:
    target = Part(Rows.concat(targets), outline)
    these, those = (
        _with_holders(part.index, whole) for part, whole in zip((source, target), totals, strict=True)
    )
    return Tile(source, target, _task(these, those, settings, totals))


def _with_holders(index: Index, whole: Occurrences) -> Index:
    """A code is as common as it is in the whole table."""
    holders = whole.codes.at(index.identifiers["key"].to_numpy()).clip(1).astype(np.uint32)
    return index.with_parts(identifiers=index.identifiers.with_columns(holders=holders))


def _task(source: Index, target: Index, settings: Settings, totals: Sequence[Occurrences]) -> Task:
    """Words weigh as in the whole tables."""
    words, values, _ = zip(*totals, strict=True)
    return Task(source, target, settings, whole=Frequencies(words=words, values=values))


def candidates(tile: Tile, blocked: pl.DataFrame) -> pl.DataFrame:
    """Those of the pairs that share a key which are worth comparing."""
    blocked = blocked.with_columns(
        pl.Series(side, np.searchsorted(part.positions, blocked[side].to_numpy()) + part.columns, pl.UInt32)
        for side, part in zip(PAIR, (tile.source, tile.target), strict=True)
    )
    return numbered(promising(tile.task, blocked), tile.source, tile.target)


def on_pairs(
    tile: Tile, work: Callable[..., pl.DataFrame], pairs: pl.DataFrame, *arguments: Any
) -> pl.DataFrame:
    """A tile's share of `Executor.on_pairs`."""
    pairs = pairs.with_columns(
        source=tile.source.ids(pairs["source"].to_numpy()), target=tile.target.ids(pairs["target"].to_numpy())
    )
    return numbered(LOCAL.on_pairs(tile.task, work, pairs, *arguments), tile.source, tile.target)


def by_part(frame: pl.DataFrame, column: str, table: Table) -> list[pl.DataFrame]:
    """A frame that is sorted by a column of positions, in one piece for each part of their table."""
    cuts = np.searchsorted(frame[column].to_numpy(), table.starts)
    return [
        frame.slice(at, length) for at, length in zip(cuts, np.diff(cuts, append=len(frame)), strict=True)
    ]


def _check_same(table: Table) -> None:
    try:
        same = signature(table.path) == table.signature
    except OSError:
        same = False
    if not same:
        raise Indivisible(f"a worker lacks {table.path}, or has another file there")
