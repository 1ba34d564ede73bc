"""Finds, for the words that only one of two names has, what stands for them in the other."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphkin.index import Task
from graphkin.index.lexicon import SAME_STEM, SHORTEST_SLIP
from graphkin.index.pairs import crossed
from graphkin.index.vectors import Bag, Ids, Keys, Mask, Scores

# A budget: the words that two names do not share are compared if they make no more pairs than this.
MOST_WORD_PAIRS = 25
# The likeness of a shortening to what it could stand for, such as "PC" to "personal computer".
SHORTENED = 0.9


class Unshared(NamedTuple):
    """The words that one side's names have and the other's lack, sorted by the row of the pair of names."""

    rows: Ids
    words: Ids
    hashes: Keys
    counts: Ids
    """By row, like the fields below."""
    names: Ids
    sizes: Ids
    """How many words the name has in all."""
    weights: Scores
    """The sum of their IDFs."""
    rarest: Scores
    """The highest of those."""

    @property
    def spans(self) -> tuple[Ids, Ids]:
        return np.cumsum(self.counts) - self.counts, self.counts

    def among(self, by_name: Bag) -> Mask:
        """Whether each word is one of those that a bag has for its name."""
        return by_name.has(self.names[self.rows], self.hashes)

    def any(self, by_word: Mask) -> Mask:
        return np.bincount(self.rows[by_word], minlength=len(self.counts)) > 0

    def sum(self, by_word: NDArray[np.number]) -> Scores:
        return np.bincount(self.rows, by_word, len(self.counts)).astype(np.float32)

    def max(self, by_word: NDArray[np.number]) -> Scores:
        return _largest(self.rows, by_word, len(self.counts))


class Counterparts(NamedTuple):
    """What the unshared words of pairs of names have to do with each other."""

    credits: list[Scores]
    """For each side, by word, how well something in the other name stands for it."""
    spelled: list[Mask]
    """Likewise, whether the other name has that very word, only shortened or spaced otherwise."""
    opposed: Mask
    """By row, whether two of the words are opposites."""
    contrast: Scores
    """By row, how often two of the words tell other entities apart."""


def unshared(task: Task, sources: Ids, targets: Ids) -> tuple[Unshared, Unshared]:
    """The words that each of these source names has and its target name lacks, and the reverse."""
    space = task.statistics.words
    these, those = space.source[sources], space.target[targets]
    difference = (these - those).tocoo()

    def side(own: Mask, names: Ids, bags: csr_array) -> Unshared:
        rows, words = difference.row[own], difference.col[own]
        counts = np.bincount(rows, minlength=len(names))
        rarest = np.maximum.reduceat(space.idf[bags.indices], bags.indptr[:-1])
        return Unshared(
            rows, words, space.features[words], counts, names, np.diff(bags.indptr), bags @ space.idf, rarest
        )

    return side(difference.data > 0, sources, these), side(difference.data < 0, targets, those)


def counterparts(task: Task, left: Unshared, right: Unshared) -> Counterparts:
    """Compares each unshared word with those of the other name."""
    lexicon, height = task.statistics.lexicon, len(left.counts)
    affordable = left.counts * right.counts <= MOST_WORD_PAIRS
    rows, ours, theirs = crossed((left.spans[0], left.counts * affordable), right.spans)
    distinct, places = np.unique(
        left.words[ours].astype(np.int64) << 32 | right.words[theirs], return_inverse=True
    )
    kinship = lexicon.compare(distinct >> 32, distinct & 0xFFFFFFFF)
    likeness, contrast = kinship.likeness[places], kinship.contrast[places]
    clipped, contracted = kinship.clipped[places], kinship.contracted[places]
    these, those = left.words[ours], right.words[theirs]
    lengths = lexicon.lengths[these], lexicon.lengths[those]
    stops = left.among(task.source.names.stopped)[ours], right.among(task.target.names.stopped)[theirs]
    stopped = np.where(lengths[0] < lengths[1], *stops)
    # Without a full stop, "comm" is no word of its own if the names agree otherwise, and if the input that
    # writes "commerce" seldom writes "comm".
    in_source, in_target = task.statistics.words.frequencies
    seldom = np.where(
        lengths[0] < lengths[1], in_target[these] < in_target[those], in_source[those] < in_source[these]
    )
    negates = lexicon.marks["negation"] | lexicon.marks["denial"]
    in_context = (left.counts < left.sizes)[rows] & seldom & ~negates[these] & ~negates[those]
    shortened = (clipped | contracted) & stopped | contracted & in_context
    cut = clipped & in_context & (np.minimum(*lengths) >= SHORTEST_SLIP - 1) & (likeness >= 0)
    likeness = np.maximum(likeness, np.where(shortened, SHORTENED, np.where(cut, SAME_STEM, -1)))

    initials = _initials(task, left, right) & (left.counts < left.sizes) | _spelled_out(task, left, right)
    compounds = _compounds(task, (left, right), (ours[clipped], theirs[clipped]))
    runs = _acronyms(task, (left, right))
    credits, spelled = [], []
    for side, words, joined, run in zip((left, right), (ours, theirs), compounds, runs, strict=True):
        credit, initial = _largest(words, likeness, len(side.words)), initials[side.rows] | run
        credits.append(np.maximum.reduce([credit, initial * np.float32(SHORTENED), joined]))
        spelled.append(joined | initial | (_largest(words, shortened | cut, len(side.words)) > 0))
    opposed = (
        np.bincount(rows[(likeness < 0) & ~spelled[0][ours] & ~spelled[1][theirs]], minlength=height) > 0
    )
    return Counterparts(credits, spelled, opposed, _largest(rows, contrast, height))


def _largest(groups: Ids, values: NDArray[np.number] | Mask, count: int) -> Scores:
    """The largest value in each group, or 0."""
    largest = np.zeros(count, np.float32)
    np.maximum.at(largest, groups, values.astype(np.float32))
    return largest


def _compounds(task: Task, sides: tuple[Unshared, Unshared], starts: tuple[Ids, Ids]) -> list[Mask]:
    """For each side, the words that are two of the other name run together, or are one of those two.

    `starts` are the pairs of words of which one begins the other, as "ground" does "groundnut".
    """
    lexicon = task.statistics.lexicon
    joined = [np.zeros(len(side.words), bool) for side in sides]
    for at in (0, 1):
        long, short = sides[at], sides[1 - at]
        wholes, firsts = starts[at], starts[1 - at]
        longer = lexicon.lengths[long.words[wholes]] > lexicon.lengths[short.words[firsts]]
        wholes, firsts = wholes[longer], firsts[longer]
        rests = (
            lexicon.words.gather(long.words[wholes])
            .to_frame("word")
            .select(pl.col("word").str.slice(pl.Series(lexicon.lengths[short.words[firsts]])).hash())
            .to_series()
            .to_numpy()
        )
        rows = long.rows[wholes]
        pair, _, seconds = crossed((rows, np.ones_like(rows)), (short.spans[0][rows], short.counts[rows]))
        fits = (short.hashes[seconds] == rests[pair]) & (seconds != firsts[pair])
        joined[at][wholes[pair[fits]]] = True
        joined[1 - at][np.append(firsts[pair[fits]], seconds[fits])] = True
    return joined


def _acronyms(task: Task, sides: tuple[Unshared, Unshared]) -> list[Mask]:
    """For each side, the words that are the acronym of a run of the other name's words, or in such a run."""
    found = [np.zeros(len(side.words), bool) for side in sides]
    for at in (0, 1):
        short, long = sides[at], sides[1 - at]
        lengths = task.statistics.lexicon.lengths[short.words]
        fits = (short.counts < short.sizes)[short.rows] & (long.counts[short.rows] >= lengths)
        places = np.flatnonzero(fits & short.among(task.indexes[at].names.capitals))
        if not len(places):
            continue
        rows, word = short.rows[places], pl.col("word")
        acronyms = pl.DataFrame({"place": places, "row": rows, "name": long.names[rows]}).with_columns(
            pl.col("name").cast(pl.UInt32), acronym=task.statistics.lexicon.words.gather(short.words[places])
        )
        names = task.indexes[1 - at].names.words.join(acronyms, on="name", how="semi", maintain_order="left")
        names = names.group_by("name").agg(word.hash(), initials=word.str.head(1).str.join())
        start = pl.col("initials").str.find(pl.col("acronym"), literal=True)
        runs = acronyms.join(names, on="name").filter(start.is_not_null())
        runs = runs.select("place", "row", word.list.slice(start, pl.col("acronym").str.len_bytes())).explode(
            "word"
        )
        unshared = pl.DataFrame({"row": long.rows, "word": long.hashes}).with_row_index("other")
        runs = runs.join(unshared, on=["row", "word"], how="left")
        runs = runs.filter(pl.col("other").is_not_null().all().over("place"))
        found[at][runs["place"].to_numpy()] = found[1 - at][runs["other"].to_numpy()] = True
    return found


def _spelled_out(task: Task, left: Unshared, right: Unshared) -> Mask:
    """Whether one whole name is an acronym that the initials of the other spell."""
    found = np.zeros(len(left.names), bool)
    sides = (task.source.names, left.names), (task.target.names, right.names)
    for (short, acronyms), (long, names) in (sides, sides[::-1]):
        rows = np.flatnonzero(short.acronyms[acronyms])
        if len(rows):
            found[rows] |= long.initials.has(
                names[rows], short.frame["joined"].gather(acronyms[rows]).to_numpy()
            )
    return found


def _initials(task: Task, left: Unshared, right: Unshared) -> Mask:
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
