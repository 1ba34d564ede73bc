"""Proposes the pairs of rows that have a key in common: a few rare words, a code, or their name.

Among millions of rows nearly every word is common, but few rows share two. A row's keys depend only on itself
and on the frequencies of words, so the parts of a table can make theirs apart.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.blocking.words import ALONE, BY_KEY, IN_A_CROWD, RowWords, Vocabulary, promising, shares_of_sure
from graphkin.execution.threads import parallel_map
from graphkin.index import Index, Task
from graphkin.index.pairs import crossed
from graphkin.index.runs import distinct, run_starts
from graphkin.index.vectors import Counts, Ids, Keys, Mask, Scores, id_pairs, sides

# Budgets: up to so many of a row's words make keys, but no further one once it has so many keys.
KEY_WORDS, ENOUGH_KEYS = 8, 20
# A budget: words that more rows than this would share by chance need another.
MOST_BY_CHANCE = 2.0
# A key stands for at most this many pairs. A code or a name that one side has once stands for any number.
MOST_PAIRS = 100
# A key that stands for more pairs than its words would by chance is held by a crowd.
CROWD = MOST_BY_CHANCE**2
# A budget: within one table, each holder of a key meets so many of the others.
HUBS = 4
# Budgets, for the sake of threads and of the cache: keys are made for so many rows at a time, and meet in so
# many ranges.
BLOCK_ROWS, RANGES = 8_192, 64


def by_keys(task: Task) -> pl.DataFrame:
    """The pairs of two whole tables."""
    indexes, bits = task.indexes[task.within_one :], entity_bits(task)
    bags = [index.attribute_words for index in indexes]
    spellings = pl.concat([index.names.vocabulary for index in indexes]).unique()
    vocabulary = Vocabulary.of([Counts.of(bag.amounts, bag.features) for bag in bags], spellings)
    words = parallel_map(partial(vocabulary.words_of, bag) for bag in bags)
    ranges = parallel_map(
        partial(keys, words[side], codes_and_names(index), 0, side, vocabulary, bits, RANGES)
        for side, index in enumerate(indexes)
    )
    order = task.source.content_order if task.within_one else None
    met = parallel_map(partial(blocked_pairs, pieces, bits, order) for pieces in zip(*ranges, strict=True))
    pairs = merged(pl.concat(met))
    del ranges, met
    pairs = pairs.hstack(vocabulary.overlaps(words[0], words[-1], pairs))
    return promising(pairs, [shares_of_sure(pairs)])


def entity_bits(task: Task) -> int:
    """How many bits the id of any row of the whole tables takes."""
    return max((sample.whole_rows or 0) + sample.counts["property"] for sample in task.samples).bit_length()


def codes_and_names(index: Index) -> pl.DataFrame:
    """The `entity` and `key` of those of a table's rows."""
    names = index.names.frame.select("entity", "key").filter(pl.col("entity") >= index.counts["property"])
    return pl.concat([names, index.identifiers.select("entity", "key")])


def keys(
    words: RowWords,
    named: pl.DataFrame,
    offset: int,
    side: int,
    vocabulary: Vocabulary,
    bits: int,
    ranges: int,
) -> list[Keys]:
    """One number for each key of some rows, so that a single sort brings equal keys together.

    From the top, its bits are a hash, whether it is one of the `codes_and_names`, the side, and the row's id
    plus the `offset` in `entity_bits`. The numbers are cut into `ranges` of hashes that can meet apart.
    """
    hashes, rarities = _above(vocabulary.hashes, bits + 2), vocabulary.rarities

    def of_block(start: int) -> Keys:
        found = _word_keys(words.amounts[start : start + BLOCK_ROWS], hashes, rarities, vocabulary)
        return np.asarray(np.concatenate(list(found)) + np.uint64(start + (side << bits)))

    found = parallel_map(partial(of_block, start) for start in range(0, len(words.lengths), BLOCK_ROWS))
    found.append(packed_keys(named["key"].to_numpy(), named["entity"].to_numpy(), side, bits, sure=True))
    packed = np.concatenate(found)
    del found
    packed += np.uint64(offset)
    packed.sort()
    starts = _above(np.arange(1, ranges, dtype=np.uint64) * np.uint64((2**64 - 1) // ranges), bits + 2)
    return np.split(packed, np.searchsorted(packed, starts))


def packed_keys(keys: Keys, entities: Ids, side: int, bits: int, sure: bool = False) -> Keys:
    """The keys of these entities, as `keys` packs them."""
    hashes = _above(pl.Series(keys, dtype=pl.UInt64).hash().to_numpy(), bits + 2)
    return np.asarray(hashes | np.uint64((2 * sure + side) << bits) | entities.astype(np.uint64))


def _word_keys(amounts: csr_array, hashes: Keys, rarities: Scores, vocabulary: Vocabulary) -> Iterator[Keys]:
    """Each word that each side has once, and any two others, with more where those are too common."""
    height, holders = amounts.shape[0], vocabulary.holders.take(amounts.indices)
    rows = np.repeat(np.arange(height), np.diff(amounts.indptr))
    yield hashes[amounts.indices[holders == 1]] | rows[holders == 1].view(np.uint64)
    # A word of a short value goes before a rarer one of a long text.
    columns = _heaviest(amounts, amounts.data**2 * rarities.take(amounts.indices) * (holders > 1), rows)
    # The keys that need another word, their rows, and how many rows would have them by chance.
    short, owners, crowds, made = hashes[:0], rows[:0], holders[:0], np.zeros(height, np.intp)
    for column in columns:
        at = np.flatnonzero((column >= 0) & (made < ENOUGH_KEYS))
        word, share = np.zeros(height, np.uint64), np.zeros(height, np.float32)
        word[at], share[at] = hashes[column[at]], vocabulary.holders[column[at]] / np.float32(vocabulary.size)
        longer, fewer = short + word.take(owners), crowds * share.take(owners)
        common, rare = map(np.flatnonzero, (fewer > MOST_BY_CHANCE, (fewer > 0) & (fewer <= MOST_BY_CHANCE)))
        yield longer.take(rare)
        made += np.bincount(owners.take(rare), minlength=height)
        short = np.concatenate([short, longer.take(common), word[at] | at.view(np.uint64)])
        owners = np.concatenate([owners, owners.take(common), at])
        crowds = np.concatenate([crowds, fewer.take(common), vocabulary.holders[column[at]]])


def _heaviest(matrix: csr_array, weights: Scores, rows: Ids) -> Ids:
    """For each place, the column of each row's entry that is in that place by weight; -1 if it has none."""
    # One sort of whole numbers: the row, how light an entry is, and its column.
    lightness = (2**16 - 1) - np.ceil(weights * 2**10).clip(max=2**16 - 1).astype(np.int64)
    ranked = np.sort((rows << 48 | lightness << 32 | matrix.indices)[weights > 0])
    counts = np.bincount(ranked >> 48, minlength=matrix.shape[0])
    places = np.arange(KEY_WORDS)[:, None]
    columns = np.append(ranked & 2**32 - 1, -1)
    return np.asarray(columns.take(np.where(places < counts, counts.cumsum() - counts + places, -1)))


def blocked_pairs(pieces: Sequence[Keys], bits: int, order: tuple[Ids, Ids] | None = None) -> pl.DataFrame:
    """The pairs that share a key of one range, and how they `met`. One table has a content `order`."""
    packed = np.concatenate(pieces)
    return merged(_between(packed, bits) if order is None else _within(packed, bits, order))


def _between(both: Keys, bits: int) -> pl.DataFrame:
    both.sort()
    side_bit = np.uint64(1 << bits)
    # A key's sources end where the next number differs in the side, and in nothing above it.
    first_targets = np.flatnonzero((both[1:] ^ both[:-1]) >> bits == 1) + 1
    shared = _above(both[first_targets], bits + 1)
    starts, ends = np.searchsorted(both, shared), np.searchsorted(both, shared + (2 * side_bit - 1), "right")
    ours, theirs = first_targets - starts, ends - first_targets
    sure = (shared & (2 * side_bit)) > 0
    wanted = (ours * theirs <= MOST_PAIRS) | (sure & (np.minimum(ours, theirs) == 1))
    key, left, right = crossed((starts, ours * wanted), (first_targets, theirs))
    pairs = id_pairs(both[left] & (side_bit - 1), both[right] & (side_bit - 1))
    return pairs.with_columns(met=_how_met(ours * theirs, sure)[key])


def _within(packed: Keys, bits: int, order: tuple[Ids, Ids]) -> pl.DataFrame:
    """The holders of a key meet its first few. So a group of any size is joined up, at a linear cost."""
    (places, entities), low = order, np.uint64(2**bits - 1)
    packed.sort()
    repeated = np.append(packed[1:] >> bits == packed[:-1] >> bits, False)[: len(packed)]
    packed = packed[repeated | np.roll(repeated, 1)]
    packed = distinct(packed & ~low | places[packed & low])
    starts = run_starts(packed >> bits)
    others = np.diff(starts, append=len(packed)) - 1
    key, first, later = crossed((starts, np.minimum(others, HUBS)), (starts + 1, others))
    key, first, later = (each[first < later] for each in (key, first, later))
    these, those = entities[packed[first] & low], entities[packed[later] & low]
    met = _how_met(others**2, (packed[starts] >> bits) & 2 > 0)[key]
    return id_pairs(np.minimum(these, those), np.maximum(these, those)).with_columns(met=met)


def _how_met(pairs: Ids, sure: Mask) -> Ids:
    ways = np.array([IN_A_CROWD, BY_KEY, ALONE], np.uint8)
    return np.asarray(ways.take(np.add(pairs <= CROWD, sure & (pairs == 1), dtype=np.uint8)))


def merged(pairs: pl.DataFrame) -> pl.DataFrame:
    """In order, each pair once, with the best way in which it `met`."""
    sources, targets = (side.astype(np.uint64) for side in sides(pairs))
    packed = np.sort(sources << 34 | targets << 2 | ALONE - pairs["met"].to_numpy())
    packed = packed[run_starts(packed >> 2)]
    return id_pairs(packed >> 34, packed >> 2).with_columns(met=ALONE - (packed & 3).astype(np.uint8))


def _above(numbers: Keys, bits: int) -> Keys:
    """With their lowest bits cleared."""
    return numbers & ~np.uint64(2**bits - 1)
