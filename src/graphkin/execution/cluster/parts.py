"""What workers do with the parts of two large tables. Entities come and go under their numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkin.blocking.keys import blocked_pairs, blocked_pairs_within, keys, merged, promising
from graphkin.execution.cluster.rows import Outline, Part, Rows, numbered
from graphkin.execution.executor import LOCAL, EntityWork, PairWork
from graphkin.index import Index, Task
from graphkin.index.statistics import Frequencies
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import Counts, Ids, Keys
from graphkin.settings import Settings


class Occurrences(NamedTuple):
    """How often the words and trigrams of names, the words of values and the codes occur in some rows."""

    words: Counts
    letters: Counts
    values: Counts
    codes: Counts


@dataclass(frozen=True, eq=False)
class Tile:
    """Some source rows, some target rows, and the task of matching them."""

    source: Part
    target: Part
    task: Task

    def with_ids(self, pairs: pl.DataFrame) -> pl.DataFrame:
        source, target = (
            self.source.ids(pairs["source"].to_numpy()),
            self.target.ids(pairs["target"].to_numpy()),
        )
        return pairs.with_columns(source=source, target=target)

    def __sizeof__(self) -> int:
        return self.source.__sizeof__() + self.target.__sizeof__()


def count(part: Part, of_records: bool) -> Occurrences:
    """The occurrences in a part. The headers, which every part has, count in the first."""
    words, values = part.index.names.word_bag, part.index.attribute_words
    is_first = part.numbers[part.columns] == part.columns
    headers = 0 if is_first else int((part.index.names.frame["entity"] < part.columns).sum())
    # The trigrams in the names of records are not weighed.
    letters = trigram_bag(part.index.names.frame["spelling"].slice(headers, 0 if of_records else None))
    codes, holders = np.unique(part.index.identifiers["key"].to_numpy(), return_counts=True)
    return Occurrences(
        Counts.of(words.amounts[headers:], words.features),
        Counts.of(letters.amounts, letters.features),
        Counts.of(values.amounts, values.features),
        Counts(codes, holders, len(part.numbers) - part.columns),
    )


def add_up(totals: Sequence[Occurrences]) -> Occurrences:
    words, letters, values, codes = (Counts.sum(parts) for parts in zip(*totals, strict=True))
    shared = codes.rows > 1
    return Occurrences(
        words, letters, values, replace(codes, features=codes.features[shared], rows=codes.rows[shared])
    )


def keys_by_range(
    part: Part,
    side: int,
    other: Outline | None,
    totals: Sequence[Occurrences],
    settings: Settings,
    ranges: int,
) -> list[Keys]:
    """The keys of a part, cut into ranges of their hashes. Duplicates are sought with no `other` table."""
    bare = Part([], other) if other else part
    source, target = (bare, part) if side else (part, bare)
    found = keys(_task(source.index, target.index, settings, totals), side, ranges)
    return [piece + np.uint64(part.numbers[part.columns] - part.columns) for piece in found]


def join_keys(pieces: Sequence[Keys], bits: int, source: Outline) -> list[pl.DataFrame]:
    """The pairs that share a key of one range, by part of the source."""
    return source.cut(blocked_pairs(pieces, bits), "source")


def join_keys_within(
    pieces: Sequence[Keys], bits: int, table: Outline, order: tuple[Ids, Ids]
) -> list[pl.DataFrame]:
    """The same within one table, which has this `content_order`."""
    return table.cut(blocked_pairs_within(np.concatenate(pieces), bits, order), "source")


def gather(pieces: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return merged(pl.concat(pieces))


def wanted_by_part(pairs: pl.DataFrame, table: Outline, sides: Sequence[str]) -> list[pl.DataFrame]:
    """The numbers of the rows on these sides of the pairs."""
    return table.cut(pl.concat(pairs[side] for side in sides).unique().sort().to_frame("number"), "number")


def pick(part: Part, wanted: pl.DataFrame) -> Rows:
    return part.rows(part.ids(wanted["number"].to_numpy()))


def pick_each(part: Part, requests: Sequence[pl.DataFrame]) -> list[Rows]:
    return [pick(part, wanted) for wanted in requests]


def make_tile(held: Sequence[Part], totals: Sequence[Occurrences], settings: Settings) -> Tile:
    """Of a source and a target, or of one part that has both ends of some pairs of duplicates."""
    indexes = [_with_holders(part.index, whole) for part, whole in zip(held, totals, strict=False)]
    return Tile(held[0], held[-1], _task(indexes[0], indexes[-1], settings, totals))


def _with_holders(index: Index, whole: Occurrences) -> Index:
    """A code is as common as it is in the whole table."""
    holders = whole.codes.at(index.identifiers["key"].to_numpy()).clip(1).astype(np.uint32)
    return index.with_parts(identifiers=index.identifiers.with_columns(holders=holders))


def _task(source: Index, target: Index, settings: Settings, totals: Sequence[Occurrences]) -> Task:
    """Words weigh as in the whole tables."""
    words, letters, values, _ = zip(*totals, strict=True)
    return Task(source, target, settings, whole=Frequencies(words, letters, values))


def candidates(tile: Tile, blocked: pl.DataFrame) -> pl.DataFrame:
    """Those of the pairs that share a key which are worth comparing."""
    return numbered(promising(tile.task, tile.with_ids(blocked)), tile.source, tile.target)


def on_pairs(tile: Tile, pairs: pl.DataFrame, work: PairWork, *arguments: Any) -> pl.DataFrame:
    """A tile's share of `Executor.on_pairs`."""
    done = LOCAL.on_pairs(tile.task, work, tile.with_ids(pairs), *arguments)
    return numbered(done, tile.source, tile.target)


def per_pair(tile: Tile, pairs: pl.DataFrame, work: Callable[..., np.ndarray]) -> np.ndarray:
    """A tile's share of `Executor.per_pair`."""
    return LOCAL.per_pair(tile.task, work, tile.with_ids(pairs))


def per_entity(part: Part, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
    """A part's share of `Executor.per_entity`."""
    done = (work(given, part.index, side) for work, given in works)
    return [frame.with_columns(entity=part.numbers[frame["entity"].to_numpy()]) for frame in done]
