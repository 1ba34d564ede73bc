"""How close two names lie by an encoder."""

import numpy as np
import polars as pl

from graphkin.compare.counterparts import SHORTENED
from graphkin.index import Task
from graphkin.index.dense import dense_products
from graphkin.index.names import LOOSE
from graphkin.settings import KINDS


def meaning(task: Task, pairs: pl.DataFrame) -> pl.Series:
    """The cosine of the best two names of each pair whose pool is encoded."""
    encoded = [pool for pool in KINDS if task.encodes(pool)]
    named = pairs.with_row_index("pair").filter(
        pl.col("source_name").is_not_null(), pl.col("pool").is_in(encoded)
    )
    cosines = np.full(pairs.height, np.nan, np.float32)
    if not named.is_empty():
        source = task.source.embed(
            task.source.names.frame["text"].gather(named["source_name"]), task.settings.model
        )
        target = task.target.embed(
            task.target.names.frame["text"].gather(named["target_name"]), task.settings.model
        )
        found = np.where(named["exact"] > 0, 1, dense_products(*source, *target)) * named["weight"].to_numpy()
        # An encoder does not know a word that is mistyped or shortened.
        respelled = (pl.col("words") > (SHORTENED - 0.01) * pl.col("weight")) & (pl.col("conflict") == 0)
        respelled &= pl.col("weight") > LOOSE
        as_meant = named.select(pl.col("words") * respelled).to_series().to_numpy()
        cosines[named["pair"].to_numpy()] = np.where(as_meant > 0, np.maximum(found, as_meant), found)
    return pl.Series("meaning", cosines, nan_to_null=True)
