"""Keeps the best few candidates of each entity, and notes how far the others lie behind."""

import numpy as np
import polars as pl

from graphkin.index.pairs import in_places
from graphkin.model.odds import default_weights, log_odds

# An entity keeps this many candidates, and any whose default log odds are above FAIR; no other could win.
KEPT = 6
FAIR = -4.0
# The candidates in these places, counted from 0, show what chance looks like near an entity.
BYSTANDERS = (2, 3, 4)
# The log odds of two entities with nothing in common.
LOWEST_ODDS = -12.0


def shortlist(candidates: pl.DataFrame, top: int | None) -> pl.DataFrame:
    """The candidates of one pool that could win, with their default `odds` and the signal `sparseness`."""
    candidates = candidates.drop("sparseness", "lookalikes", strict=False)
    odds = log_odds(candidates, default_weights({})).round(3)
    keep = (odds > FAIR) | candidates["known"].is_not_null().to_numpy()
    crowd = np.zeros(len(odds), np.float32)
    for side in ("source", "target"):
        entities = candidates[side].to_numpy()
        *bystanders, last = in_places(entities, odds, (*BYSTANDERS, max(KEPT, top or 0) - 1))
        keep |= odds >= last[entities]
        crowd += np.maximum(bystanders, LOWEST_ODDS).mean(axis=0)[entities] / 2
    sparseness = pl.col("crowd").median() - pl.col("crowd")
    kept = candidates.with_columns(odds=odds, crowd=crowd).filter(keep)
    return kept.with_columns(sparseness=sparseness).drop("crowd")
