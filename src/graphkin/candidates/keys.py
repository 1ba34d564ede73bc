"""Proposes the pairs of rows that have a key in common: two telling words, a code, or the whole name.

Among millions of rows nearly every word is common, but few rows share two. A row's keys depend only on itself
and on the frequencies of words, so the parts of a table can make theirs apart.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.index import Task
from graphkin.index.pairs import crossed
from graphkin.index.runs import distinct, located, run_starts
from graphkin.index.vectors import Ids, Keys, Scores, id_pairs, sides

# So many of a row's words make keys: of short rows, and of long ones, which have fewer in common.
TELLING_WORDS = 6, 8
LONG_ROW = 20
# A key stands for at most this many pairs. A code or a name that one side has once stands for any number.
MOST_PAIRS = 100
# Two rows that only share words need a cosine of a little more than one telling word gives.
LEAST_WORDS = 1.2
_SURE = np.uint64(1)


def by_keys(task: Task) -> pl.DataFrame:
    """The pairs of two whole tables."""
    assert task.values.idf is not None  # Made once, before two threads ask for it.
    with ThreadPoolExecutor() as threads:
        return promising(task, meetings(*threads.map(partial(keys, task), (0, 1))))


def keys(task: Task, side: int) -> pl.DataFrame:
    """Each `key` of each `entity` of one side, in order. An odd key is a code or a name."""
    space, index = task.values, task.indexes[side]
    pairs = np.multiply(*space.frequencies)
    # A word that the other side lacks, as a misspelt one mostly is, would find nothing.
    rows, places, columns = _heaviest(
        (space.source, space.target)[side], (pairs > 0).astype(np.float32) / space.idf, _telling(task)
    )
    words = np.zeros((_telling(task), len(index.graph)), np.uint64)
    words[places, rows] = space.features[columns] & ~_SURE
    lone = pairs[columns] == 1
    found = [(rows[lone], words[places[lone], rows[lone]])]
    holders = [np.flatnonzero(place).astype(np.uint32) for place in words]
    for first, second in combinations(range(len(words)), 2):
        found.append((holders[second], (words[first] + words[second])[holders[second]]))
    names = index.names.frame.filter(
        index.graph.entities["kind"].gather(index.names.frame["entity"]) != "property"
    )
    for named, column in ((names, "key"), (index.identifiers, "code")):
        found.append((named["entity"].to_numpy(), named[column].hash().to_numpy() | _SURE))
    entities, hashes = (np.concatenate(parts) for parts in zip(*found, strict=True))
    order = hashes.argsort()
    return pl.DataFrame({"entity": entities[order], "key": hashes[order]})


def meetings(source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """The pairs that share one of these sorted keys, and whether one is `sure`."""
    (ours, *these), (theirs, *those) = (_runs(side["key"].to_numpy()) for side in (source, target))
    shared, places = located(ours, theirs)
    these, those = [run[shared] for run in these], [run[places] for run in those]
    sure = (ours[shared] & _SURE).astype(bool)
    wanted = (these[1] * those[1] <= MOST_PAIRS) | sure & (np.minimum(these[1], those[1]) == 1)
    key, left, right = crossed((these[0], these[1] * wanted), (those[0], those[1]))
    sources, targets = source["entity"].to_numpy()[left], target["entity"].to_numpy()[right]
    return merged(id_pairs(sources, targets).with_columns(sure=sure[key]))


def merged(met: pl.DataFrame) -> pl.DataFrame:
    """In order, each pair once; `sure` if it is so anywhere."""
    sources, targets = (side.astype(np.uint64) for side in sides(met))
    packed = distinct(sources << 33 | targets << 1 | ~met["sure"].to_numpy())
    packed = packed[run_starts(packed >> 1)]
    return id_pairs(packed >> 33, packed >> 1).with_columns(sure=packed & 1 == 0)


def promising(task: Task, met: pl.DataFrame) -> pl.DataFrame:
    """Those of the pairs that met which are worth measuring."""
    worth = met["sure"].to_numpy(writable=True)
    worth[~worth] = task.values.products(*sides(met.filter(~worth))) > LEAST_WORDS / _telling(task)
    return met.filter(worth).drop("sure")


def _telling(task: Task) -> int:
    lengths = (np.diff(sample.attribute_words.amounts.indptr) for sample in task.samples)
    return TELLING_WORDS[any(length.sum() > LONG_ROW * np.count_nonzero(length) for length in lengths)]


def _heaviest(vectors: csr_array, factors: Scores, count: int) -> tuple[Ids, Ids, Ids]:
    """The row, place and column of each row's first few entries, by their squares times these factors.

    Squaring TF-IDF and dividing by the IDF lets a word of a short value go before a rarer one of a long text.
    """
    weights = np.rint((vectors.data**2 * factors[vectors.indices]).clip(max=1) * 4095).astype(np.int64)
    weights += factors[vectors.indices] > 0
    lengths = np.diff(vectors.indptr)
    rows, starts = np.repeat(np.arange(len(lengths)), lengths), np.repeat(vectors.indptr[:-1], lengths)
    places = np.arange(len(rows)) - starts
    ranked = np.sort(rows << 33 | (4096 - weights) << 20 | places.clip(max=2**20 - 1))
    taken = np.flatnonzero((places < count) & (ranked >> 32 & 1 == 0))
    return (
        rows[taken].astype(np.uint32),
        places[taken],
        vectors.indices[starts[taken] + (ranked[taken] & 2**20 - 1)],
    )


def _runs(hashes: Keys) -> tuple[Keys, Ids, Ids]:
    starts = run_starts(hashes)
    return hashes[starts], starts, np.diff(starts, append=len(hashes))
