"""How close names in different languages lie by a multilingual encoder."""

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.dense import dense_products


def translation(task: Task, pairs: pl.DataFrame) -> pl.Series:
    """The cosine of each pair whose two entities the task translates."""
    cosines = np.full(len(pairs), np.nan, np.float32)
    if task.translator:
        source, target = pairs["source"].to_numpy(), pairs["target"].to_numpy()
        both = task.translator.covers(0, source) & task.translator.covers(1, target)
        cosines[both] = dense_products(
            *task.translator.embed(task.indexes, 0, source[both]),
            *task.translator.embed(task.indexes, 1, target[both]),
        )
    return pl.Series("translation", cosines, nan_to_null=True)
