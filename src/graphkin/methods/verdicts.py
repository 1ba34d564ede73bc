"""Ends a trained method's run: the user's verdicts and settings, then the engine's selection."""

import polars as pl

from graphkin.alignment import KNOWN, PAIR
from graphkin.index import Task
from graphkin.resolve.selection import select


def with_verdicts(task: Task, scored: pl.DataFrame, cardinality: str, threshold: float) -> pl.DataFrame:
    """The pairs with `known` and `lost`. The method's cardinality and threshold yield to the user's."""
    settings, known = task.settings, pl.col("known")
    # Known pairs that the method did not find must still use up their entities.
    pairs = scored.join(task.known.drop_nulls(), on=PAIR, how="full", coalesce=True)
    pairs = pairs.filter(known | pl.col("confidence").is_not_null()).with_columns(
        confidence=pl.when(known).then(1.0).otherwise("confidence"),
        evidence=pl.when(known).then(pl.lit(KNOWN)).otherwise("evidence"),
    )
    return select(
        pairs.join(task.shared, on=PAIR, how="anti").sort(PAIR),
        cardinality if settings.cardinality == "auto" else settings.cardinality,
        threshold if settings.threshold is None else settings.threshold,
    )
