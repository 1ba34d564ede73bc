"""The jobs of a run in parts. Entities come and go under their numbers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.keys import blocked_pairs, codes_and_names, merged
from graphkin.blocking.words import RowWords, Vocabulary
from graphkin.execution.executor import LOCAL, EntityWork, PairWork
from graphkin.execution.parts.rows import Outline, Part, Rows, numbered, with_ids
from graphkin.index import Index, Task
from graphkin.index.runs import distinct
from graphkin.index.statistics import Frequencies
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import Bag, Counts, Ids, Keys, id_pairs
from graphkin.settings import Settings


class Occurrences(NamedTuple):
    """How often the words and trigrams of names, the words of values and the codes occur in some rows."""

    words: Counts
    letters: Counts
    values: Counts
    codes: Counts


def describe(
    rows: Rows, outline: Outline, of_records: bool
) -> tuple[Occurrences, pl.Series, Bag, pl.DataFrame]:
    """What blocking needs of a part. The headers, which every part has, are counted in the first."""
    index = Part([rows], outline).index
    words, values = index.names.word_bag, index.attribute_words
    is_first = rows.numbers[0] == outline.columns
    headers = 0 if is_first else int((index.names.frame["entity"] < outline.columns).sum())
    # The trigrams in the names of records are not weighed.
    letters = trigram_bag(index.names.frame["spelling"].slice(headers, 0 if of_records else None))
    codes, holders = np.unique(index.identifiers["key"].to_numpy(), return_counts=True)
    occurrences = Occurrences(
        Counts.of(words.amounts[headers:], words.features),
        Counts.of(letters.amounts, letters.features),
        Counts.of(values.amounts, values.features),
        Counts(codes, holders, len(rows.entities)),
    )
    return occurrences, index.names.vocabulary, values, codes_and_names(index)


def add_up(totals: Sequence[Occurrences]) -> Occurrences:
    words, letters, values, codes = (Counts.sum(parts) for parts in zip(*totals, strict=True))
    shared = codes.rows > 1
    return Occurrences(
        words, letters, values, replace(codes, features=codes.features[shared], rows=codes.rows[shared])
    )


def vocabulary(totals: Sequence[Occurrences], spellings: Sequence[pl.Series]) -> Vocabulary:
    return Vocabulary.of([each.values for each in totals], pl.concat(spellings).unique())


def words_of(bag: Bag, vocabulary: Vocabulary) -> RowWords:
    return vocabulary.words_of(bag)


def join_keys(
    pieces: Sequence[Keys], bits: int, order: tuple[Ids, Ids] | None, source: Outline
) -> list[pl.DataFrame]:
    """The pairs that share a key of one range, by part of the source."""
    return source.cut(blocked_pairs(pieces, bits, order), "source")


def gather(pieces: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return merged(pl.concat(pieces))


def wanted_by_part(pairs: pl.DataFrame, table: Outline, sides: Sequence[str]) -> list[Ids]:
    """For each part, the places in it of the rows on these sides of the pairs."""
    numbers = pl.DataFrame({"number": distinct(np.concatenate([pairs[side].to_numpy() for side in sides]))})
    pieces = zip(table.starts, table.cut(numbers, "number"), strict=True)
    return [piece["number"].to_numpy() - start for start, piece in pieces]


def pick_words(words: RowWords, requests: Sequence[Ids], table: Outline) -> list[RowWords]:
    return [words[places + table.columns] for places in requests]


def overlaps(
    blocked: pl.DataFrame, ours: RowWords, offset: int, theirs: Sequence[RowWords], vocabulary: Vocabulary
) -> pl.DataFrame:
    """Of the pairs of one part of the source, for which the words of the targets were picked."""
    ids = id_pairs(blocked["source"].to_numpy() - offset, blocked["target"].rank("dense").to_numpy() - 1)
    return blocked.hstack(vocabulary.overlaps(ours, RowWords.concat(theirs), ids))


def pick(rows: Rows, places: Ids) -> Rows:
    return rows.where(pl.repeat(False, len(rows.entities), eager=True).scatter(places, True))


def on_pairs(
    pairs: pl.DataFrame,
    picked: Sequence[Sequence[Rows]],
    outlines: Sequence[Outline],
    totals: Sequence[Occurrences],
    settings: Settings,
    work: PairWork,
    *arguments: Any,
) -> pl.DataFrame:
    """A tile's share of `Executor.on_pairs`. Words and codes are as common as in the whole tables."""
    parts = list(map(Part, picked, outlines))
    for part, whole in zip(parts, totals, strict=True):
        part.index = _with_holders(part.index, whole)
    words, letters, values, _ = zip(totals[0], totals[-1], strict=True)
    task = Task(parts[0].index, parts[-1].index, settings, whole=Frequencies(words, letters, values))
    done = LOCAL.on_pairs(task, work, with_ids(pairs, parts[0], parts[-1]), *arguments)
    return numbered(done, parts[0], parts[-1])


def _with_holders(index: Index, whole: Occurrences) -> Index:
    holders = whole.codes.at(index.identifiers["key"].to_numpy()).clip(1).astype(np.uint32)
    return index.with_parts(identifiers=index.identifiers.with_columns(holders=holders))


def per_pair(
    pairs: pl.DataFrame,
    picked: Sequence[Sequence[Rows]],
    outlines: Sequence[Outline],
    work: Callable[..., np.ndarray],
) -> np.ndarray:
    """A tile's share of `Executor.per_pair`."""
    parts = list(map(Part, picked, outlines))
    return work(parts[0].index, parts[-1].index, with_ids(pairs.select(PAIR), parts[0], parts[-1]))


def per_entity(rows: Rows, outline: Outline, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
    """A part's share of `Executor.per_entity`."""
    part = Part([rows], outline)
    done = (work(given, part.index, side) for work, given in works)
    return [frame.with_columns(entity=part.numbers[frame["entity"].to_numpy()]) for frame in done]
