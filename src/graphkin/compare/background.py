"""What a third ontology says about a pair."""

import polars as pl

from graphkin.index import Task

# A background often splits what the inputs do not, so a split there counts for less than a bridge.
APART = -0.2
# A bridge says that the names mean the same, so it makes up for what their unlikeness costs.
UNLIKE_NAMES = 1.8


def background(task: Task, pairs: pl.DataFrame) -> pl.Series:
    """Above 0 where it links both entities to one of its own, and below 0 where only to different ones."""
    if not task.background:
        return pl.repeat(None, len(pairs), dtype=pl.Float32, eager=True).alias("background")
    pairs = pairs.select("source", "target", "words").join(
        task.statistics.bridges, on=["source", "target"], how="left", maintain_order="left"
    )
    for ties, side in zip(task.statistics.ties, ("source", "target"), strict=True):
        pairs = pairs.join(
            ties.group_by(pl.col("entity").alias(side)).agg(pl.col("tie").max()),
            on=side,
            how="left",
            maintain_order="left",
        )
    bridged = pairs["background"] * (1 + UNLIKE_NAMES * (1 - pairs["words"].fill_null(1).clip(0.25)))
    return bridged.fill_null(APART * pairs["tie"] * pairs["tie_right"])
