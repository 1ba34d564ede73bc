"""Compares two names word by word."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.index import Task
from graphkin.index.pairs import crossed
from graphkin.index.vectors import Ids, Scores

# Names that differ in more words than this on one side are not variants of each other.
MOST_DIFFERING_WORDS = 3
# The likeness of "PC" to "personal computer" inside names that agree otherwise.
INITIALS = 0.9
# What a word of each sort adds to the conflict when only one name has it. If each has its own, twice that.
MARKS = {"number": 0.5, "side": 0.5, "negation": 1.0}
# A word that is less alike than this to every word of the other name has no counterpart.
COUNTERPART = 0.3
# Where each name has such a word, one stands against the other, and being dispensable counts only this much.
BOTH_OMIT = 0.2


class Unshared(NamedTuple):
    """The words that one side's names have and the other's lack, sorted by the row of the pair of names."""

    rows: Ids
    words: Ids
    counts: Ids

    @property
    def starts(self) -> Ids:
        return np.cumsum(self.counts) - self.counts


def word_signals(task: Task, names: pl.DataFrame) -> dict[str, Scores]:
    """For each pair of names, the IDF-weighted share of their `words` that have a counterpart or need none.

    Also the share that has none but is `implied`, since it names something above the other entity, and the
    `conflict` of their numbers, sides and negations.
    """
    idf, height = task.statistics.words.idf, len(names)
    source, target = names["source_name"].to_numpy(), names["target_name"].to_numpy()
    these, those = task.statistics.words.source[source], task.statistics.words.target[target]
    difference = (these - those).tocoo()
    left, right = (
        Unshared(difference.row[own], difference.col[own], np.bincount(difference.row[own], minlength=height))
        for own in (difference.data > 0, difference.data < 0)
    )
    initials = _initials(task, left, right) & (left.counts < np.diff(these.indptr))
    missing, implied = np.zeros(height), np.zeros(height)
    others = (task.target, target), (task.source, source)
    *credits, opposed = _credits(task, left, right)
    ours, theirs = (
        np.bincount(side.rows, credit < COUNTERPART, height) > 0
        for side, credit in zip((left, right), credits, strict=True)
    )
    omitted = np.where(ours & theirs, BOTH_OMIT, 1)
    for side, credit, (other, its_names) in zip((left, right), credits, others, strict=True):
        credit = np.maximum.reduce(
            [
                credit,
                task.statistics.lexicon.dispensable[side.words] * omitted[side.rows],
                initials[side.rows] * INITIALS,
            ]
        )
        lack = idf[side.words] * (1 - credit)
        entities = other.names.frame["entity"].to_numpy()[its_names[side.rows]]
        missing += np.bincount(side.rows, lack, height)
        implied += np.bincount(
            side.rows,
            lack * other.context_words.has(entities, task.statistics.words.features[side.words]),
            height,
        )
    total = these @ idf + those @ idf
    # The same words in an order that matters, as in "1:2" and "2:1".
    reordered = (left.counts + right.counts == 0) & (
        task.source.names.frame["order"].gather(source) != task.target.names.frame["order"].gather(target)
    ).to_numpy()
    words = 1 - missing / total
    # A number tells names apart only as far as they are otherwise alike.
    one_apart = (np.maximum(left.counts, right.counts) <= 1) & (left.counts < np.diff(these.indptr))
    conflict = np.maximum(_conflict(task, left, right), reordered | (opposed > 0)) * np.where(
        one_apart, 1, words**2
    )
    signals = {"words": words, "implied": implied / total, "conflict": conflict}
    return {name: signal.astype(np.float32) for name, signal in signals.items()}


def _credits(task: Task, left: Unshared, right: Unshared) -> list[Scores]:
    """For each side, the best likeness of each word to the other's; then by row, how many are opposites."""
    close = np.maximum(left.counts, right.counts) <= MOST_DIFFERING_WORDS
    rows, ours, theirs = crossed((left.starts, left.counts * close), (right.starts, right.counts))
    distinct, places = np.unique(
        left.words[ours].astype(np.int64) << 32 | right.words[theirs], return_inverse=True
    )
    likeness = task.statistics.lexicon.likeness(distinct >> 32, distinct & 0xFFFFFFFF)[places]
    credits = np.zeros(len(left.words), np.float32), np.zeros(len(right.words), np.float32)
    np.maximum.at(credits[0], ours, likeness)
    np.maximum.at(credits[1], theirs, likeness)
    return [*credits, np.bincount(rows, likeness < 0, len(close)).astype(np.float32)]


def _initials(task: Task, left: Unshared, right: Unshared) -> NDArray[np.bool_]:
    """Whether all that one name has of its own is a word made of the initials of what the other has."""
    initials, letters = task.statistics.lexicon.letter_codes
    fits = np.zeros(len(left.counts), bool)
    for short, long in ((left, right), (right, left)):
        spelled = np.bincount(short.rows, letters[short.words], len(fits))
        fits |= (
            (short.counts == 1)
            & (long.counts > 1)
            & (spelled > 0)
            & (spelled == np.bincount(long.rows, initials[long.words], len(fits)))
        )
    return fits


def _conflict(task: Task, left: Unshared, right: Unshared) -> Scores:
    conflict = np.zeros(len(left.counts), np.float32)
    for mark, worth in MARKS.items():
        marked = task.statistics.lexicon.marks[mark]
        has = sum(
            np.bincount(side.rows[marked[side.words]], minlength=len(conflict)) > 0 for side in (left, right)
        )
        conflict = np.maximum(conflict, np.minimum(has * worth, 1))
    return conflict
