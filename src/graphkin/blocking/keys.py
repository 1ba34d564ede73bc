"""Proposes the pairs of rows that have a key in common: a few rare words, a code, or their name.

Among millions of rows nearly every word is common, but few rows share two. A row's keys depend only on itself
and on the frequencies of words, so the parts of a table can make theirs apart.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import prod, sqrt

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.execution.threads import parallel_map
from graphkin.index import Task
from graphkin.index.pairs import crossed
from graphkin.index.runs import distinct, run_starts
from graphkin.index.vectors import Ids, Keys, Scores, filled_rows, id_pairs, sides

# So many of a row's words make keys: of short rows, and of long ones, which have fewer in common.
KEY_WORDS = 6, 8
LONG_ROW = 20
# A key stands for at most this many pairs. A code or a name that one side has once stands for any number.
MOST_PAIRS = 100
# A budget: within one table, each holder of a key meets so many of the others.
HUBS = 4
# Words that more rows than this would share by chance need another, or strangers would grow with the tables.
MOST_BY_CHANCE = 3.0
# Two rows that only share words need a cosine of a little more than one rare word gives.
LEAST_WORDS = 1.2
# Keys meet in so many ranges, for the sake of threads and of the cache.
RANGES = 16


def by_keys(task: Task) -> pl.DataFrame:
    """The pairs of two whole tables."""
    bits = entity_bits(task)
    if task.within_one:
        order = task.source.content_order
        met = parallel_map(
            partial(blocked_pairs_within, piece, bits, order) for piece in keys(task, 0, RANGES)
        )
    else:
        ranges = parallel_map(partial(keys, task, side, RANGES) for side in (0, 1))
        met = parallel_map(partial(blocked_pairs, pieces, bits) for pieces in zip(*ranges, strict=True))
    return promising(task, merged(pl.concat(met)))


def entity_bits(task: Task) -> int:
    """How many bits the id of any row of the whole tables takes."""
    return max((sample.whole_rows or 0) + sample.counts["property"] for sample in task.samples).bit_length()


def keys(task: Task, side: int, ranges: int) -> list[Keys]:
    """One number for each key of each row of one side, so that a single sort brings equal keys together.

    From the top, its bits are a hash, whether it is a code or a name, the side, and the `entity_bits`. The
    numbers are sorted, and cut into `ranges` of hashes that can meet apart.
    """
    index, bits = task.indexes[side], entity_bits(task)
    found = list(_word_keys(task, side, bits))
    names = index.names.frame.select("entity", "key").filter(pl.col("entity") >= index.counts["property"])
    for named in (names, index.identifiers):
        found.append(packed_keys(named["key"].to_numpy(), named["entity"].to_numpy(), side, bits, sure=True))
    packed = np.concatenate(found)
    packed |= np.uint64(side << bits)
    packed.sort()
    starts = _above(np.arange(1, ranges, dtype=np.uint64) * np.uint64((2**64 - 1) // ranges), bits + 2)
    return np.split(packed, np.searchsorted(packed, starts))


def packed_keys(keys: Keys, entities: Ids, side: int, bits: int, sure: bool = False) -> Keys:
    """The keys of these entities, as `keys` packs them."""
    hashes = _above(pl.Series(keys, dtype=pl.UInt64).hash().to_numpy(), bits + 2)
    return np.asarray(hashes | np.uint64((2 * sure + side) << bits) | entities.astype(np.uint64))


def _word_keys(task: Task, side: int, bits: int) -> Iterator[Keys]:
    """A word that each side has once, and any two rare words, with more where those are too common."""
    values, count = task.statistics.values, _key_words(task)
    pairs = np.multiply(*(rows - task.within_one for rows in values.frequencies))
    # A word that the other side lacks, as a misspelt one mostly is, would find nothing.
    factors = (pairs > 0).astype(np.float32) / values.idf
    rows, places, columns = _heaviest((values.source, values.target)[side], factors, count)
    hashes = _above(values.features[columns], bits + 2)
    yield (hashes | rows.view(np.uint64))[pairs[columns] == 1]
    size = sqrt(prod(sample.whole_rows or 0 for sample in task.samples))
    shares = (np.sqrt(pairs) / size).astype(np.float32)[columns]
    # The keys that need another word, their rows, and how many rows would have them by chance.
    short, holders, crowds = hashes[:0], rows[:0], shares[:0]
    for place in range(count):
        at = np.flatnonzero(places == place)
        word, share = (np.zeros(len(task.indexes[side].graph), like.dtype) for like in (hashes, shares))
        word[rows[at]], share[rows[at]] = hashes[at], shares[at]
        longer, fewer = short + word[holders], crowds * share[holders]
        common = np.flatnonzero(fewer > MOST_BY_CHANCE)
        yield np.compress((fewer > 0) & (fewer <= MOST_BY_CHANCE), longer)
        short = np.concatenate([short, longer[common], hashes[at] | rows[at].view(np.uint64)])
        holders = np.concatenate([holders, holders[common], rows[at]])
        crowds = np.concatenate([crowds, fewer[common], shares[at] * np.float32(size)])


def blocked_pairs(pieces: Sequence[Keys], bits: int) -> pl.DataFrame:
    """The pairs that share a key of one range, and whether that is `sure`: a code or a name."""
    both = np.concatenate(pieces)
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
    return merged(id_pairs(both[left] % side_bit, both[right] % side_bit).with_columns(sure=sure[key]))


def blocked_pairs_within(packed: Keys, bits: int, order: tuple[Ids, Ids]) -> pl.DataFrame:
    """`blocked_pairs` within one table. The holders of a key meet its first few, in the `content_order`.

    So a group of any size is joined up, at a cost that grows only as it does.
    """
    (places, entities), low = order, np.uint64(2**bits - 1)
    packed = distinct(packed & ~low | places[packed & low])
    starts = run_starts(packed >> bits)
    counts = np.diff(starts, append=len(packed))
    starts, counts = starts[counts > 1], counts[counts > 1]
    _, first, later = crossed((starts, np.minimum(counts - 1, HUBS)), (starts + 1, counts - 1))
    first, later = packed[first[first < later]], packed[later[first < later]]
    these, those = entities[first & low], entities[later & low]
    met = id_pairs(np.minimum(these, those), np.maximum(these, those))
    return merged(met.with_columns(sure=(first >> bits) & 2 > 0))


def merged(met: pl.DataFrame) -> pl.DataFrame:
    """In order, each pair once; `sure` if it is so anywhere."""
    sources, targets = (side.astype(np.uint64) for side in sides(met))
    packed = distinct(sources << 33 | targets << 1 | ~met["sure"].to_numpy())
    packed = packed[run_starts(packed >> 1)]
    return id_pairs(packed >> 33, packed >> 1).with_columns(sure=(packed & 1) == 0)


def promising(task: Task, met: pl.DataFrame) -> pl.DataFrame:
    """Those of the pairs that met which are worth measuring."""
    worth = met["sure"].to_numpy(writable=True)
    worth[~worth] = task.statistics.values.products(*sides(met.filter(~worth))) > cosine_of(task, LEAST_WORDS)
    return met.filter(worth).drop("sure")


def cosine_of(task: Task, words: float) -> float:
    """About the cosine of two rows of these large tables that share so many rare words."""
    return words / _key_words(task)


def _above(numbers: Keys, bits: int) -> Keys:
    """With their lowest bits cleared."""
    return numbers & ~np.uint64(2**bits - 1)


def _key_words(task: Task) -> int:
    bags = (sample.attribute_words.amounts for sample in task.samples)
    return KEY_WORDS[any(bag.nnz > LONG_ROW * filled_rows(bag) for bag in bags)]


def _heaviest(vectors: csr_array, factors: Scores, count: int) -> tuple[Ids, Ids, Ids]:
    """The row, place and column of each row's first few entries, by their squares times these factors.

    Squaring TF-IDF and dividing by the IDF lets a word of a short value go before a rarer one of a long text.
    """
    lengths, scaled = np.diff(vectors.indptr), factors.take(vectors.indices)
    rows, starts = np.repeat(np.arange(len(lengths)), lengths), np.repeat(vectors.indptr[:-1], lengths)
    places = np.arange(len(rows), dtype=starts.dtype) - starts
    # One sort of whole numbers: the row, 13 bits for how light an entry is, and its place.
    ranked = 4096 - np.ceil(np.minimum(scaled * vectors.data**2, 1) * 4096).astype(np.int64)
    ranked <<= 20
    ranked |= places.clip(max=2**20 - 1)
    ranked |= rows << 33
    ranked.sort()
    taken = (places < count) & ((ranked & 2**32) == 0)
    return rows[taken], places[taken], vectors.indices.take(starts[taken] + (ranked[taken] & (2**20 - 1)))
