"""How alike the names of two entities are."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.words import word_signals
from graphkin.index import Task
from graphkin.index.names import LOOSE
from graphkin.index.pairs import best_in_runs, crossed
from graphkin.index.trigrams import spelled_alike
from graphkin.index.vectors import Ids, Scores

# Of all the pairs of names that two entities have, this many are compared closely.
CLOSEST_NAMES = 2
# The weight left to names in two languages where the entities could be compared within one.
FALSE_FRIEND = 0.6


def name_signals(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The signals of each pair's best two names, which those are, and their joint `weight`."""
    names = _closest_names(task, pairs)
    letters, unequal = np.ones(len(names), np.float32), ~names["exact"].to_numpy()
    letters[unequal] = _letters(task, *(names[f"{side}_name"].to_numpy()[unequal] for side in PAIR))
    exact, weight = pl.col("exact"), pl.col("weight")
    names = names.with_columns(**word_signals(task, names), letters=letters).with_columns(
        words=pl.when(exact).then(1.0).otherwise("words") * weight,
        letters=pl.col("letters") * weight,
        implied=pl.when(exact).then(0.0).otherwise("implied") * weight,
        conflict=pl.when(exact).then(0.0).otherwise("conflict"),
        exact=(exact * (weight - LOOSE) / (1 - LOOSE)).clip(0),
    )
    merit = names.select(pl.col("words") + pl.col("letters") / 2 - pl.col("conflict") / 4).to_series()
    best = best_in_runs(names["pair"].to_numpy(), merit.to_numpy(), names["tie"].to_numpy(), 1)
    rows = pl.repeat(None, len(pairs), dtype=pl.UInt32, eager=True).scatter(names["pair"].gather(best), best)
    signals = pl.col("words", "letters", "exact", "implied", "conflict", "weight").cast(pl.Float32)
    return names.select("source_name", "target_name", signals).select(pl.all().gather(rows))


def _letters(task: Task, ours: Ids, theirs: Ids) -> Scores:
    if not task.of_records:
        return task.statistics.letters.products(ours, theirs)
    # Weighing trigrams would take a pass over all the names of both tables.
    source, target = (index.names.frame["spelling"] for index in task.indexes)
    return spelled_alike(source.gather(ours), target.gather(theirs))


def _closest_names(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    source, target = task.source.names, task.target.names
    pair, ours, theirs = crossed(
        source.spans(pairs["source"].to_numpy()), target.spans(pairs["target"].to_numpy())
    )
    columns = ["key", "order", "joined", "weight", "language"]
    these, those = source.frame.select(columns)[ours], target.frame.select(columns)[theirs]
    names = pl.DataFrame(
        {
            "pair": pair,
            "source_name": ours,
            "target_name": theirs,
            "exact": (these["key"] == those["key"]) & (these["order"] == those["order"])
            | (these["joined"] == those["joined"]),
            "weight": these["weight"] * those["weight"],
            "tie": these["key"] + those["key"],
        }
    )
    # Where two entities have names in one language, a word that two languages share is a false friend.
    kin = these["language"] == those["language"]
    has_kin = np.bincount(pair, kin.fill_null(False).to_numpy())[pair] > 0
    names = names.with_columns(
        pl.when(pl.Series(has_kin) & ~kin.fill_null(True))
        .then(pl.col("weight") * FALSE_FRIEND)
        .otherwise("weight")
    )
    crowded = np.bincount(pair)[pair] > CLOSEST_NAMES
    rough = names["exact"].to_numpy() * 2.0
    if crowded.any():
        rough[crowded] += task.statistics.word_cosines.products(ours[crowded], theirs[crowded])
    # Without a shared word, the heaviest names in one language are the best guess.
    rough += 0.01 + 0.002 * these["language"].eq_missing(those["language"]).to_numpy()
    return names[
        best_in_runs(pair, rough * names["weight"].to_numpy(), names["tie"].to_numpy(), CLOSEST_NAMES)
    ]
