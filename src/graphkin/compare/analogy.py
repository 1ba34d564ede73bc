"""Whether other pairs whose names differ in the very same words win their entities."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Index, Task
from graphkin.index.pairs import in_places
from graphkin.index.vectors import sides

# Below these log odds, leading only shows that neither entity has a partner.
HOPELESS = -5.0
# Imagined pairs that neither win nor lose, so that one repeat is not yet a pattern.
PRIOR_PAIRS = 2


def analogy(task: Task, candidates: pl.DataFrame, executor: Executor = LOCAL) -> pl.Series:
    """Above 0 for "hull plating" and "hull plate work" if "deck plating" and "deck plate work" lead too."""
    rows = (
        (candidates["odds"] > HOPELESS)
        & (candidates["words"] >= 0)
        & (not task.within_one and not any(map(_has_records, task.indexes)))
    )
    rows = rows.fill_null(False)
    pairs, found = candidates.filter(rows), np.full(len(candidates), np.nan, np.float32)
    if not pairs.is_empty():
        odds = pairs["odds"].to_numpy().round(3)
        leads = np.all([odds >= in_places(side, odds, (0,))[0][side] for side in sides(pairs)], axis=0)
        # Keys are sums over words, so the words that both names have cancel out.
        named = pairs.select(*PAIR, "source_name", "target_name").with_row_index("row")
        keys = executor.on_pairs(task, _name_keys, named).sort("row")
        ours, theirs = (keys[f"{side}_key"].to_numpy() for side in PAIR)
        difference = np.unique(ours - theirs, return_inverse=True)[1]
        # Namesakes, such as a group and its only member, repeat one pair of names and so count as one.
        _, firsts, names = np.unique(ours * np.uint64(3) + theirs, return_index=True, return_inverse=True)
        leads = np.bincount(names, leads) > 0
        won, lost = (
            np.bincount(difference[firsts], each)[difference] - each[names] for each in (leads, ~leads)
        )
        lead = (won - lost) / (won + lost + PRIOR_PAIRS)
        found[rows.to_numpy()] = np.where(ours == theirs, np.nan, lead)
    return pl.Series("analogy", found, nan_to_null=True)


def _has_records(index: Index) -> bool:
    return index.is_table and (index.sample or index).has_records


def _name_keys(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    keys = (
        index.names.frame["key"].gather(pairs[f"{side}_name"]).alias(f"{side}_key")
        for index, side in zip(task.indexes, PAIR, strict=True)
    )
    return pairs.select("row", *keys)
