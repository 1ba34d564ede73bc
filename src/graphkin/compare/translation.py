"""How close names in different languages lie by a multilingual encoder."""

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.dense import Vectors, dense_products
from graphkin.index.pairs import crossed, in_places
from graphkin.index.runs import Spans
from graphkin.index.translator import Translator
from graphkin.index.vectors import Ids, Mask, sides


def translation(task: Task, pairs: pl.DataFrame) -> pl.Series:
    """The cosine of each pair whose two entities the task translates.

    Where a name lists glosses, it is the mean of the cosines of the whole names and of the closest two.
    """
    cosines = np.full(len(pairs), np.nan, np.float32)
    if translator := task.translator:
        both = translator.covers(0, pairs["source"].to_numpy()) & translator.covers(
            1, pairs["target"].to_numpy()
        )
        source, target = (side[both] for side in sides(pairs))
        whole = dense_products(
            *translator.embed(task.indexes, 0, source), *translator.embed(task.indexes, 1, target)
        )
        (these, ours, our_spans), (those, theirs, their_spans) = (
            _glosses(task, translator, side, entities) for side, entities in enumerate((source, target))
        )
        pair, left, right = crossed(our_spans, their_spans)
        closest = whole.copy()
        np.maximum.at(closest, pair, dense_products(these, ours[left], those, theirs[right]))
        cosines[both] = (whole + closest) / 2 * ~translator.are_false_friends(source, target)
    return pl.Series("translation", cosines, nan_to_null=True)


def prominence(candidates: pl.DataFrame) -> pl.Series:
    """How far each pair's `translation` stands above the second and third best of its entities.

    Some names are close to everything. This is the local scaling of Conneau and others (2018).
    """
    cosines = candidates["translation"].fill_null(0).to_numpy()
    crowds = [
        np.mean(np.clip(in_places(side, cosines, (1, 2)), 0, 1), axis=0)[side] for side in sides(candidates)
    ]
    return (candidates["translation"] - np.mean(crowds, axis=0, dtype=np.float32)).alias("prominence")


def _glosses(
    task: Task, translator: Translator, side: int, entities: Ids
) -> tuple[Vectors, Ids, tuple[Ids, Ids]]:
    """A table of vectors, the rows in it of these entities' names and glosses, and each one's run of rows."""
    wanted = pl.Series("entity", entities, pl.UInt32).unique()
    listed = translator.glosses[side].filter(pl.col("entity").is_in(wanted.implode()))
    texts = pl.concat(
        [listed, pl.DataFrame({"text": translator.texts[side].gather(wanted), "entity": wanted})]
    ).sort("entity")
    vectors, rows = task.indexes[side].embed(texts["text"], translator.model)
    return vectors, rows, Spans(texts["entity"].to_numpy()).of(entities)


def false_friends(task: Task, translator: Translator) -> Ids:
    """The pairs that are spelled alike in two languages and mean other things, as "gift" and "Gift" do.

    An encoder takes equal spellings for equal meanings, so it is asked about the other names only. A pair is
    false if that gives its entities two partners that are worth more together, or one of them a partner that
    is closer than most or closer than its namesake.
    """
    found = [np.empty(0, np.int64)]
    for pool in task.shared_pools:
        sources, targets = (ids[translator.covers(side, ids)] for side, ids in enumerate(task.members(pool)))
        ours, theirs = task.source.names.main_keys(sources), task.target.names.main_keys(targets)
        equal = ours[:, None] == theirs
        if not equal.any() or equal.all():
            continue
        (these, rows), (those, columns) = (
            translator.embed(task.indexes, side, ids) for side, ids in enumerate((sources, targets))
        )
        closeness = these[rows] @ those[columns].T
        cosines = np.where(equal, -1, closeness)
        mutual = (cosines == cosines.max(axis=0)) & (cosines == cosines.max(axis=1, keepdims=True)) & ~equal
        typical = np.median(cosines[mutual])
        # Two entities that both have a namesake are kin at most.
        mutual &= ~(equal.any(axis=0) & equal.any(axis=1, keepdims=True))
        left, right = np.nonzero(equal)
        rivals = [(cosines * mutual).max(axis=axis)[ids] for axis, ids in ((1, left), (0, right))]
        namesakes, strangers = closeness[left, right], np.median(closeness)
        false = np.add(*rivals) - strangers > namesakes
        false |= np.maximum(*rivals) >= np.minimum(typical, namesakes)
        false &= ~_in_one_language(task, sources[left], targets[right])
        found.append(sources[left[false]].astype(np.int64) << 32 | targets[right[false]])
    return np.concatenate(found)


def _in_one_language(task: Task, sources: Ids, targets: Ids) -> Mask:
    """Whether the main names of each pair are tagged with the same language, or are phrases.

    Two languages hardly spell several words alike by chance.
    """
    ours, theirs = (
        index.names.frame[index.names.spans(ids)[0]]
        for index, ids in zip(task.indexes, (sources, targets), strict=True)
    )
    same = (ours["language"] == theirs["language"]).fill_null(False)
    return (same | ours["spelling"].str.contains(" ") & theirs["spelling"].str.contains(" ")).to_numpy()
