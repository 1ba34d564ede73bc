"""Compares two names word by word."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.compare.counterparts import Counterparts, Unshared, counterparts, unshared
from graphkin.index import Task
from graphkin.index.names import Names
from graphkin.index.vectors import Bag, Ids, Mask, Scores

# A word that is less alike than this to every word of the other name has no counterpart.
COUNTERPART = 0.3
# Where each name has such a word, one stands against the other, and being dispensable counts only this much.
BOTH_OMIT = 0.2
# The likeness of a slip or of another gender. Epithets that are less alike name other species.
SAME_EPITHET = 0.8


class Lack(NamedTuple):
    """For each pair of names, what the words of one of them that have no counterpart weigh by IDF."""

    whole: Scores
    """The weight of all its words."""
    missing: Scores
    aside: Scores
    """The part of `missing` that stands in brackets or in a qualifying clause."""
    implied: Scores
    """The part of `missing` that names something above the other entity."""
    rarest: Scores
    distinctive: Scores
    """From 0 to 1, how often one of these words alone tells other entities apart."""


def word_signals(task: Task, names: pl.DataFrame) -> dict[str, Scores]:
    """The signals that follow from which words of each pair of names have a counterpart in the other."""
    ids = names["source_name"].to_numpy(), names["target_name"].to_numpy()
    left, right = sides = unshared(task, *ids)
    found = counterparts(task, left, right)
    lone = [side.any(credit < COUNTERPART) for side, credit in zip(sides, found.credits, strict=True)]
    omitted = np.where(lone[0] & lone[1], BOTH_OMIT, 1)
    asides = [side.among(task.indexes[at].names.asides) for at, side in enumerate(sides)]
    # An aside only adds detail, unless the other name has another: "jaguar (car)" and "jaguar (animal)".
    differ = [
        side.any(aside & (credit < COUNTERPART))
        for side, aside, credit in zip(sides, asides, found.credits, strict=True)
    ]
    details = [aside & ~(differ[0] & differ[1])[side.rows] for side, aside in zip(sides, asides, strict=True)]
    ours, theirs = (_lack(task, at, sides, found.credits[at], omitted, details[at]) for at in (0, 1))

    total, missing, aside = (
        ours.whole + theirs.whole,
        ours.missing + theirs.missing,
        ours.aside + theirs.aside,
    )
    core = 1 - (missing - aside) / (total - aside)
    plain = [side.sum(~aside) for side, aside in zip(sides, asides, strict=True)]
    one_apart = (np.maximum(*plain) <= 1) & (left.counts < left.sizes)
    clash = _reordered(task, *ids, left.counts + right.counts == 0) | found.opposed
    contained = 1 - np.minimum(ours.missing / ours.whole, theirs.missing / theirs.whole)
    marked, negated = _marked(task, sides, found, asides)
    negated |= _contradicted(task, *ids)
    marked = np.maximum(marked, _other_species(task, sides, found.credits, plain))
    marked = np.maximum(marked, _only_about(task, sides, found.credits, lone) / 2)
    # A number tells names apart only as far as they are otherwise alike, and a negation as far as it is
    # about the other name.
    conflict = np.maximum(
        np.maximum.reduce([marked, negated, clash]) * np.where(one_apart, 1, core**2), negated * contained**2
    )
    signals = {
        "words": 1 - missing / total,
        "implied": (ours.implied + theirs.implied) / total,
        "conflict": conflict,
        "core": core,
        "contained": contained,
        "replaced": np.minimum(ours.rarest, theirs.rarest) / np.maximum(left.rarest, right.rarest),
        "contrast": np.maximum.reduce([found.contrast, found.distinct, ours.distinctive, theirs.distinctive]),
        "distinct": found.distinct,
        "established": found.established,
    }
    return {name: signal.astype(np.float32) for name, signal in signals.items()}


def _lack(
    task: Task,
    at: int,
    sides: tuple[Unshared, Unshared],
    credit: Scores,
    omitted: NDArray[np.floating],
    aside: Mask,
) -> Lack:
    side, space, lexicon = sides[at], task.statistics.words, task.statistics.lexicon
    other = task.indexes[1 - at]
    doubt = 1 - np.maximum(credit, lexicon.dispensable[side.words] * omitted[side.rows])
    lack = space.idf[side.words] * doubt
    partners = other.names.frame["entity"].to_numpy()[sides[1 - at].names[side.rows]]
    return Lack(
        whole=side.weights,
        missing=side.sum(lack),
        aside=side.sum(lack * aside),
        implied=side.sum(lack * other.context_words.has(partners, side.hashes)),
        rarest=side.max(lack * ~aside),
        distinctive=side.max(doubt * lexicon.distinctive[side.words]),
    )


def _other_species(
    task: Task, sides: tuple[Unshared, Unshared], credits: list[Scores], plain: list[Scores]
) -> Scores:
    """1 if a Latin name has an epithet that the other has replaced, and a half if that only lacks it."""
    found = np.zeros(len(sides[0].counts), bool)
    for side, index, credit in zip(sides, task.indexes, credits, strict=True):
        if index.names.epithets.amounts.nnz:
            found |= side.any(side.among(index.names.epithets) & (credit < SAME_EPITHET))
    return np.asarray(found * np.where(np.minimum(*plain) > 0, 1, 0.5), np.float32)


def _only_about(
    task: Task, sides: tuple[Unshared, Unshared], credits: list[Scores], lone: list[Mask]
) -> Mask:
    """Whether a class is named as something of the other, as "carrier of malaria" is.

    An individual may well be: the Principality of Monaco is Monaco.
    """
    found = np.zeros(len(sides[0].counts), bool)
    for side, index, credit, other_lacks in zip(sides, task.indexes, credits, lone[::-1], strict=True):
        if index.counts.get("class"):
            kinds = index.graph.entities["kind"].gather(index.names.frame["entity"].gather(side.names))
            doubt = 1 - np.maximum(credit, task.statistics.lexicon.dispensable[side.words])
            governs = side.any(side.among(index.names.governors) & (doubt > 1 - COUNTERPART))
            found |= governs & ~other_lacks & (kinds == "class").to_numpy()
    return found


def _reordered(task: Task, sources: Ids, targets: Ids, same_words: Mask) -> Mask:
    """Whether words stand in another order where that matters, as in "1:2" and "2:1", or in a ratio."""
    ours, theirs = (index.names for index in task.indexes)
    turned = (
        same_words & (ours.frame["order"].gather(sources) != theirs.frame["order"].gather(targets)).to_numpy()
    )
    for own, names, other, others in ((ours, sources, theirs, targets), (theirs, targets, ours, sources)):
        is_ratio = np.diff(other.divisors.amounts.indptr)[others] > 0
        turned |= _has_outside(own.divisors, names, other, other.divisors, others) & is_ratio
    return np.asarray(turned)


def _contradicted(task: Task, sources: Ids, targets: Ids) -> Mask:
    """Whether one name affirms a word that the other denies."""
    ours, theirs = (index.names for index in task.indexes)
    forward = _has_outside(ours.denied, sources, theirs, theirs.unaffirmed, targets)
    return forward | _has_outside(theirs.denied, targets, ours, ours.unaffirmed, sources)


def _has_outside(words: Bag, names: Ids, other: Names, part: Bag, others: Ids) -> Mask:
    """Whether the other name of each pair has one of the name's `words`, and not in this `part` of it."""
    found = np.zeros(len(names), bool)
    if words.amounts.nnz:
        entries = words.amounts[names].tocoo()
        holders, features = others[entries.row], words.features[entries.col]
        found[entries.row[other.word_bag.has(holders, features) & ~part.has(holders, features)]] = True
    return found


def _marked(
    task: Task, sides: tuple[Unshared, Unshared], counterparts: Counterparts, asides: list[Mask]
) -> tuple[Scores, Mask]:
    """1 if each has its own number, unit or side, a half if one is narrower; and whether one is negated."""

    def found(mark: str) -> tuple[Mask, Mask, Mask]:
        marked = task.statistics.lexicon.marks[mark]
        # "Northern" is the side that "north" is, but only its very spelling is a number.
        stood_for = counterparts.related if mark in ("side", "negation") else counterparts.spelled
        marks = [marked[side.words] & ~same for side, same in zip(sides, stood_for, strict=True)]
        ours, theirs = (side.any(each) for side, each in zip(sides, marks, strict=True))
        # A year in brackets or a "whether or not" adds detail, and contradicts only another one.
        plain = sides[0].any(marks[0] & ~asides[0]) | sides[1].any(marks[1] & ~asides[1])
        return ours & theirs, ours | theirs, plain

    (numbers, _, number), (both_sides, any_side, side), (denials, _, denial) = map(
        found, ("number", "side", "denial")
    )
    alone = sides[0].counts + sides[1].counts == 1
    # "(Left)" makes a name narrower, and "(West Virginia)" only says where its thing is.
    side |= any_side & alone
    # "Salt or pepper" is not "salt and pepper", but long lists use the two alike.
    choice = found("choice")[2] & alone
    narrower = number | side | denial & ~denials | choice
    both_negated, _, negated = found("negation")
    marked = np.maximum(numbers | both_sides | found("unit")[0], narrower / 2).astype(np.float32)
    both_signed, _, signed = found("sign")
    return marked, negated & ~both_negated | both_signed | signed
