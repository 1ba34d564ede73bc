"""Says in words why each pair was matched."""

from collections.abc import Mapping

import polars as pl

from graphkin.decision.calibration import Calibration
from graphkin.index import Task


def evidence(task: Task, pairs: pl.DataFrame, calibrations: Mapping[str, Calibration]) -> pl.Series:
    """One text for each pair: the signals that speak for it."""
    if "words" not in pairs:
        return pl.repeat(None, len(pairs), dtype=pl.String, eager=True)
    these = task.source.names.frame["text"].gather(pairs["source_name"])
    those = task.target.names.frame["text"].gather(pairs["target_name"])
    clauses = [
        pl.when("known").then(pl.lit("known pair")),
        pl.when(pl.col("exact") > 0)
        .then(pl.format('same name "{}"', these))
        .when(pl.col("words") > 0.4)
        .then(pl.format('similar names "{}" and "{}"', these, those)),
        pl.when(pl.col("values") > 0.3).then(pl.lit("values")),
        pl.when(pl.col("support") > 0.1).then(pl.lit("neighbours")),
    ]
    return pairs.select(pl.concat_str(clauses, separator="; ", ignore_nulls=True)).to_series()
