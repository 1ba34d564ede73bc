"""Small operations on frames of pairs and their scores."""

from math import ceil

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.execution.threads import THREADS
from graphkin.index.runs import run_starts
from graphkin.index.vectors import Ids, Scores, distinct_pairs, id_pairs, sides

# Fewer pairs are not worth a thread of their own, and the words of more would take much memory.
BLOCK_PAIRS = 15_000, 100_000


def blocks(pairs: pl.DataFrame) -> list[pl.DataFrame]:
    """The pairs in slices of about one size, to be worked on side by side."""
    count = max(min(len(pairs) // BLOCK_PAIRS[0], THREADS), ceil(len(pairs) / BLOCK_PAIRS[1]), 1)
    return list(pairs.iter_slices(ceil(len(pairs) / count))) if count > 1 else [pairs]


def one_way(pairs: pl.DataFrame) -> pl.DataFrame:
    """Pairs of two different entities of one graph: each once, in order, and with the lower id first."""
    ends = sides(pairs.filter(pl.col("source") != pl.col("target")))
    return distinct_pairs(id_pairs(np.minimum(*ends), np.maximum(*ends)))


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    """Pairs within one graph, and each again with its source and target swapped."""
    return pl.concat([pairs, pairs.with_columns(source="target", target="source")])


def summable(values: pl.Expr) -> pl.Expr:
    """Rounded to binary fractions, whose sum is exact and so does not depend on the order of the rows."""
    return (values.cast(pl.Float64) * 4096).round() / 4096


def sample(pairs: pl.DataFrame, size: int) -> pl.DataFrame:
    """About `size` of the pairs, and the same ones if the sides are swapped."""
    if len(pairs) <= size:
        return pairs
    return pairs.filter((pl.col("source").hash() // 2 + pl.col("target").hash() // 2) % len(pairs) < size)


def in_places(entities: Ids, scores: Scores, places: tuple[int, ...]) -> list[Scores]:
    """For each place, by entity, its score in that place; minus infinity where it has too few."""
    # One sort of whole numbers, with the entity in the high bits, is far quicker than a sort by two keys.
    falling = np.rint((1000 - scores.clip(-999, 999)) * 1000).astype(np.int64)
    ranked = np.sort(entities.astype(np.int64) << 32 | falling) & 0xFFFFFFFF
    counts = np.bincount(entities)
    starts = np.cumsum(counts) - counts
    return [
        np.where(counts > place, 999.9995 - ranked.take(starts + place, mode="clip") / 1000, -np.inf).astype(
            np.float32
        )
        for place in places
    ]


def crossed(left: tuple[Ids, Ids], right: tuple[Ids, Ids]) -> tuple[Ids, Ids, Ids]:
    """Each row has a run (start, count) on both sides. Returns every row, left item and right item.

    >>> [ids.tolist() for ids in crossed((np.array([5]), np.array([2])), (np.array([0]), np.array([2])))]
    [[0, 0, 0, 0], [5, 5, 6, 6], [0, 1, 0, 1]]
    """
    sizes = left[1].astype(np.int64) * right[1]
    if sizes.max(initial=0) <= 1:
        rows = np.flatnonzero(sizes).astype(np.uint32)
        return rows, left[0][rows].astype(np.uint32), right[0][rows].astype(np.uint32)
    rows = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)
    ours, theirs = np.divmod(np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows], right[1][rows])
    return rows, (left[0][rows] + ours).astype(np.uint32), (right[0][rows] + theirs).astype(np.uint32)


def best_in_runs(runs: Ids, scores: NDArray[np.floating], ties: Ids, count: int) -> Ids:
    """The places of the `count` best scores in each run of equal `runs`. Hashes in `ties` part equal ones."""
    starts = run_starts(runs)
    lengths = np.diff(starts, append=len(runs))
    if lengths.max(initial=0) <= count:
        return np.arange(len(runs))
    merits = (np.rint(scores * 10_000).astype(np.int64) + 2**20) << 40 | (ties % 2**24).astype(np.int64) << 16
    merits |= np.arange(len(runs)) - np.repeat(starts, lengths)
    taken = np.zeros(len(runs), bool)
    for _ in range(count):
        taken |= merits == np.repeat(np.maximum.reduceat(np.where(taken, -1, merits), starts), lengths)
    return np.flatnonzero(taken)
