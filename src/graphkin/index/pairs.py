"""Small operations on frames of pairs and their scores."""

import numpy as np
import polars as pl

from graphkin.index.vectors import Ids, Scores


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
