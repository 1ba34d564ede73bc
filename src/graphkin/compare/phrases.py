"""Reads the names of classes and properties as phrases, with a head and its modifiers."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.alignment import PAIR
from graphkin.index import Index, Task
from graphkin.index.usage import MOST_FILLERS, NOTHING
from graphkin.index.vectors import Ids, Keys, Scores

# From this share of words with a counterpart on, unlike letters are only another way to write the name.
REWORDED = 0.75
# What an added word is worth if it parts its entity from no other, as in an input's only "... banquet";
# and if it does, as "first" parts "first name" from "last name".
SOLE, SHARED = 0.7, -1.3
# On top of that: if it is the head, since a "hotel room" is no hotel; if the input of the shorter name has
# longer ones like it; and if it has that very one.
NEW_HEAD, OTHER_KINDS, SAME_KIND = -0.5, -0.3, -1.5
# Two names with the same words under another head lose this much to names with the same head.
TURNED = -1.0
# A word that makes up less of the two names than this is hardly a head, like the "gland" of "thyroid gland".
WEIGHTY = 0.15
# The head is the last word before a preposition, a comma or a bracket.
_AFTER_HEAD = r" (?:of|for|in|on|at|by|to|from|with) .*| \(.*|, .*"
_USED = [*PAIR, "source_name", "target_name", "pool", "words", "letters", "implied", "weight"]


def phrase_signals(task: Task, pairs: pl.DataFrame) -> list[pl.Series]:
    """The `variant` and `modifier` of pairs whose best two names have been compared."""
    # Names that differ in a number, a side or a negation are no looser forms of each other.
    rows = ((pairs["pool"] != "instance") & (pairs["conflict"] == 0)).fill_null(False).to_numpy()
    found = {name: np.full(len(pairs), np.nan, np.float32) for name in ("variant", "modifier")}
    # The few columns of two large tables are not worth a pass over the names of all their rows.
    if rows.any() and len(task.samples) < 2:
        named = pairs.select(_USED).filter(rows)
        words, letters, weight = (named[name].to_numpy() for name in ("words", "letters", "weight"))
        added = np.fmax(_added(task, named, 0), _added(task, named, 1))
        found["variant"][rows] = ((words / weight - REWORDED) / (1 - REWORDED)).clip(0) * (weight - letters)
        found["modifier"][rows] = np.where(_turned(task, named), TURNED, added) * weight
    return [pl.Series(name, signal, nan_to_null=True) for name, signal in found.items()]


def _turned(task: Task, pairs: pl.DataFrame) -> NDArray[np.bool_]:
    """Whether two names have the same words but not the same head, as "boat house" and "house boat"."""
    these, those = (
        index.names.frame.select("joined", "key", "text")[pairs[f"{side}_name"]]
        for index, side in zip(task.indexes, PAIR, strict=True)
    )
    turned = ((these["key"] == those["key"]) & (these["joined"] != those["joined"])).to_numpy(writable=True)
    if turned.any():
        # Only their starts, since one of them may be a plural.
        ours, theirs = (_heads(names["text"].filter(turned)).str.head(3) for names in (these, those))
        turned[turned] = (ours != theirs).to_numpy()
    return turned


def _added(task: Task, pairs: pl.DataFrame, side: int) -> Scores:
    """What it says that the name on this side is the other one and a word more; NaN where it is not."""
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
    row, rivals, _ = _fillers(longer, slots, entities)
    ancestors = longer.hierarchy.ancestors
    apart = ~(ancestors[rivals, entities[row]] | ancestors[entities[row], rivals]) if len(row) else row
    worth = np.full(len(pairs), SOLE)
    worth[row[apart]] = SHARED
    implied = pairs["implied"].to_numpy() > 0
    # "Name" of a ship is "ship name", whatever else has a name.
    worth[implied & (pairs["pool"] == "property").to_numpy()] = SOLE
    row, _, fillers = _fillers(shorter, slots, others)
    worth[row[fillers != NOTHING]] += OTHER_KINDS
    worth[row[fillers == words.hash().to_numpy()[row]]] += SAME_KIND
    heads = _heads(longer.names.frame["text"].gather(names.filter(rows)))
    is_head = pl.select(pl.lit(heads).str.starts_with(pl.lit(words.str.strip_suffix("y"))))[:, 0].to_numpy()
    share = 1 - (pairs["words"] / pairs["weight"]).to_numpy()
    found[rows] = worth + (is_head & ~implied) * NEW_HEAD * (share / WEIGHTY).clip(0, 1)
    return found


def _fillers(index: Index, slots: pl.Series, entities: Ids) -> tuple[Ids, Ids, Keys]:
    """Each row with each other entity of its kind that is named by its slot and at most one word more."""
    filled = index.slots.filter(pl.col("slot").is_in(slots.implode()))
    # A few fillers of a crowded slot say as much as all, which would meet every pair that has the slot.
    filled = filled.filter(pl.col("word").rank("max").over("slot") <= MOST_FILLERS)
    found = slots.to_frame("slot").with_row_index().join(filled, on="slot")
    rows, others, words = (found[name].to_numpy() for name in ("index", "entity", "word"))
    kinds = index.graph.entities["kind"].to_physical().to_numpy()
    rival = (others != entities[rows]) & (kinds[others] == kinds[entities[rows]])
    return rows[rival], others[rival].astype(np.intp), words[rival]


def _heads(names: pl.Series) -> pl.Series:
    """The head of each name, in lower case but otherwise as written."""
    return names.str.to_lowercase().str.replace(_AFTER_HEAD, "").str.strip_chars().str.split(" ").list.last()
