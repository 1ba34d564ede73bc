"""Reads names as phrases, with a head and its modifiers."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.index import Index, Task
from graphkin.index.heads import head_words
from graphkin.index.usage import NOTHING
from graphkin.index.vectors import Ids, Keys, Scores

# From this share of words with a counterpart on, unlike letters are only another way to write the name.
REWORDED = 0.75
# A verb such as "owns" or "founded", and no plural such as "owners".
_ACTIVE = "^[a-z]+(?:[^r]s|ed)$"
_USED = [*PAIR, "source_name", "target_name", "pool", "implied"]


def phrase_signals(task: Task, pairs: pl.DataFrame) -> list[pl.Series]:
    """The `variant` and `modifier` of pairs whose best two names have been compared."""
    # Names that differ in a number, a side or a negation are no looser forms of each other.
    loose = ((pairs["conflict"] == 0) & (pairs["weight"] > 0)).fill_null(False)
    reworded = ((pl.col("words") / pl.col("weight") - REWORDED) / (1 - REWORDED)).clip(0)
    variant = pairs.select(variant=pl.when(loose).then(reworded * (pl.col("weight") - pl.col("letters"))))
    rows = loose.to_numpy()
    modifier = np.full(len(pairs), np.nan, np.float32)
    # The names of records are no phrases, and those of two huge tables are not worth a pass over them all.
    if rows.any() and not (task.of_records or task.keyed):
        named = pairs.select(_USED).filter(rows)
        modifier[rows] = 1 - np.fmax(_objections(task, named, 0), _objections(task, named, 1))
    return [variant.to_series(), pl.Series("modifier", modifier, nan_to_null=True)]


def with_heads_compared(task: Task, names: pl.DataFrame, pools: pl.Series) -> pl.DataFrame:
    """With two names in `conflict`, and not `exact`, if the same nouns have another head.

    A boat house is no house boat, nor is the history of philosophy the philosophy of history. Only classes
    are held to the first: people, columns and the goods in a list are named in any order.
    """
    rows = (names["exact"] & ~names["verbatim"] & (pools != "property")).arg_true()
    if rows.is_empty() or task.of_records or task.keyed:
        return names
    both = names.select("source_name", "target_name")[rows].with_columns(row=rows, pool=pools.gather(rows))
    both = both.join(task.statistics.turned, on=["source_name", "target_name"])
    rows = both.filter(pl.col("with_of") | (pl.col("pool") == "class"))["row"]
    turned = pl.repeat(False, len(names), eager=True).scatter(rows, True)
    return names.with_columns(exact=pl.col("exact") & ~turned, conflict=pl.max_horizontal("conflict", turned))


def with_voices_compared(task: Task, names: pl.DataFrame, pools: pl.Series) -> pl.DataFrame:
    """With two names of properties in `conflict` if they are inverses, as "owns" and "owned by" are."""
    rows = (pools == "property").arg_true()
    if rows.is_empty():
        return names
    ours, theirs = (
        index.names.frame["spelling"].gather(names[f"{side}_name"].gather(rows))
        for index, side in zip(task.indexes, PAIR, strict=True)
    )
    inverse = ours.str.ends_with(" by") & theirs.str.contains(_ACTIVE)
    inverse |= theirs.str.ends_with(" by") & ours.str.contains(_ACTIVE)
    inverse = pl.repeat(False, len(names), eager=True).scatter(rows.filter(inverse), True)
    return names.with_columns(conflict=pl.max_horizontal("conflict", pl.col("contained") * inverse))


def _objections(task: Task, pairs: pl.DataFrame, side: int) -> Scores:
    """Where this side's name is the other one and a word more, how many signs show that the word matters.

    It may part its entity from another, as "first" parts "first name" from "last name". It may be the head,
    since a "hotel room" is no hotel. The other input may have longer names like it, or that very one.
    """
    longer, shorter = task.indexes[side], task.indexes[1 - side]
    names, other_names = (pairs[f"{PAIR[each]}_name"] for each in (side, 1 - side))
    keys, slots = longer.names.frame["key"].gather(names), shorter.names.frame["key"].gather(other_names)
    # Keys are sums over words, so two that differ by a word's key differ by that word.
    rows, words = task.statistics.lexicon.find((keys - slots).to_numpy())
    found = np.full(len(pairs), np.nan, np.float32)
    if not len(words):
        return found
    pairs, slots = pairs.filter(rows), slots.filter(rows)
    entities, others = (pairs[PAIR[each]].to_numpy().astype(np.intp) for each in (side, 1 - side))
    parts, is_head, other_kinds, same_kind = signs = np.zeros((4, len(pairs)), bool)
    row, rivals, _ = _fillers(longer, slots, entities)
    if len(row):
        ancestors = longer.hierarchy.ancestors
        parts[row[~(ancestors[rivals, entities[row]] | ancestors[entities[row], rivals])]] = True
    implied = pairs["implied"].to_numpy() > 0
    # "Name" of a ship is "ship name", whatever else has a name.
    parts[implied & (pairs["pool"] == "property").to_numpy()] = False
    is_head[:] = head_words(longer.names.frame[names.filter(rows)]).eq_missing(words).to_numpy() & ~implied
    row, _, fillers = _fillers(shorter, slots, others)
    other_kinds[row[fillers != NOTHING]] = True
    same_kind[row[fillers == words.hash().to_numpy()[row]]] = True
    found[rows] = signs.sum(axis=0)
    return found


def _fillers(index: Index, slots: pl.Series, entities: Ids) -> tuple[Ids, Ids, Keys]:
    """Each row with each other entity of its kind that is named by its slot and at most one word more."""
    found = slots.to_frame("slot").with_row_index().join(index.fillers.having(slots), on="slot")
    rows, others, words = (found[name].to_numpy() for name in ("index", "entity", "word"))
    kinds = index.graph.entities["kind"].to_physical().to_numpy()
    rival = (others != entities[rows]) & (kinds[others] == kinds[entities[rows]])
    return rows[rival], others[rival].astype(np.intp), words[rival]
