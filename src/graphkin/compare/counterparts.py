"""Finds, for the words that only one of two names has, what stands for them in the other."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphkin.compare.values.person import are_nicknames
from graphkin.index import Task
from graphkin.index.lexicon import Kinship
from graphkin.index.pairs import crossed
from graphkin.index.spelling import SAME_STEM, SHORTEST_SLIP
from graphkin.index.vectors import Bag, Ids, Keys, Mask, Scores

# A budget: the words that two names do not share are compared if they make no more pairs than this.
MOST_WORD_PAIRS = 25
# The likeness of a shortening to what it could stand for, such as "PC" to "personal computer".
SHORTENED = 0.9
# Even in a list with a slip in every name, one slip is at most this common beside the word that was meant.
COMMONEST_SLIP = 0.1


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

    def sum(self, by_word: NDArray[np.number] | Mask) -> Scores:
        return np.bincount(self.rows, by_word, len(self.counts)).astype(np.float32)

    def max(self, by_word: NDArray[np.number]) -> Scores:
        return _largest(self.rows, by_word, len(self.counts))


class Counterparts(NamedTuple):
    """What the unshared words of pairs of names have to do with each other."""

    credits: list[Scores]
    """For each side, by word, how well something in the other name stands for it."""
    spelled: list[Mask]
    """Likewise, whether the other name has that very word, only shortened or spaced otherwise."""
    related: list[Mask]
    """Likewise, whether it has the word in some form."""
    opposed: Mask
    """By row, whether two of the words are opposites."""
    contrast: Scores
    """By row, how often two of the words tell other entities apart."""
    distinct: Scores
    """By row, the chance that two of the words are different ones, however alike they look."""
    established: Scores
    """By row, the chance that each name has a word with no counterpart, and that both are in common use."""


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
    these, those = left.words[ours], right.words[theirs]
    keys, places = np.unique(these.astype(np.int64) << 32 | those, return_inverse=True)
    each_once = keys >> 32, keys & 0xFFFFFFFF
    established = _established(task, *each_once)
    kinship = Kinship._make(part[places] for part in lexicon.compare(*each_once, established))
    shortened, cut = _shortenings(task, (left, right), (ours, theirs), kinship)
    shortened |= kinship.one_value | _nicknamed(task, *each_once)[places]
    likeness = np.maximum(kinship.likeness, np.where(shortened, SHORTENED, np.where(cut, SAME_STEM, -1)))
    rivals = (
        _rival_acronyms(task, (left, right), (ours, theirs)) & ~kinship.one_value & (kinship.likeness < 1)
    )
    likeness[rivals] = likeness[rivals].clip(max=0)

    initials = _initials(task, left, right) & (left.counts < left.sizes) | _spelled_out(task, left, right)
    compounds = _compounds(task, (left, right), (ours[kinship.clipped], theirs[kinship.clipped]))
    runs = _acronyms(task, (left, right))
    credits, spelled, related = [], [], []
    for side, words, joined, run in zip((left, right), (ours, theirs), compounds, runs, strict=True):
        credit, initial = _largest(words, likeness, len(side.words)), initials[side.rows] | run
        credits.append(np.maximum.reduce([credit, initial * np.float32(SHORTENED), joined]))
        spelled.append(joined | initial)
        spelled[-1][words[shortened | cut]] = True
        related.append(spelled[-1].copy())
        related[-1][words[kinship.related]] = True
    open_ = ~spelled[0][ours] & ~spelled[1][theirs]
    lone = 1 - np.maximum(credits[0][ours], credits[1][theirs])
    return Counterparts(
        credits,
        spelled,
        related,
        opposed=np.bincount(rows[(likeness < 0) & open_], minlength=height) > 0,
        contrast=_largest(rows, kinship.contrast * open_, height),
        distinct=_largest(rows, np.minimum(np.maximum(kinship.distinct, rivals), lone), height),
        established=_largest(rows, established[places] * lone, height),
    )


def _rival_acronyms(task: Task, sides: tuple[Unshared, Unshared], words: tuple[Ids, Ids]) -> Mask:
    """For pairs of unshared `words`, whether they are acronyms of one length, and all that differs.

    An encoder puts "HDL" beside "LDL", and one would pass for a slip. Neither holds for an acronym.
    """
    ours, theirs = (
        task.statistics.lexicon.lengths[side.words[at]] for side, at in zip(sides, words, strict=True)
    )
    found = (ours == theirs) & (ours <= SHORTEST_SLIP)
    for side, index, at in zip(sides, task.indexes, words, strict=True):
        found &= side.counts[side.rows[at]] == 1
        if found.any():
            names = side.names[side.rows[at[found]]]
            mixed_case = index.names.frame["text"].gather(names).str.contains("[a-z]").to_numpy()
            found[found] = mixed_case & index.names.capitals.has(names, side.hashes[at[found]])
    return np.asarray(found)


def _nicknamed(task: Task, these: Ids, those: Ids) -> Mask:
    """Whether one word is a familiar form of the other, where a table names people."""
    if not any(index.is_table and "person" in index.cells.types.values() for index in task.indexes):
        return np.zeros(len(these), bool)
    words = task.statistics.lexicon.words
    return are_nicknames(words.gather(these), words.gather(those))


def _established(task: Task, these: Ids, those: Ids) -> Scores:
    """The chance that a source word and a target word are two words, by how else the inputs use them.

    Neither is a slip if each recurs more than a slip would. Nor are they each input's own way to write one
    word if an input has both.
    """
    in_source, in_target = task.statistics.words.frequencies
    english = task.statistics.lexicon.spelling.english
    if task.within_one:  # A slip may be copied to the duplicates of its row, so each half counts as an input.
        counts = in_source[these] / 2, in_source[those] / 2
        return _beyond_slips(np.minimum(*counts) - 1, np.maximum(*counts))
    # An input repeats its own slips, so these do not make a word of what the dictionary would correct.
    ours = in_target[these] + (in_source[these] - 1) * ((english[these] > 0) | (english[those] == 0))
    theirs = in_source[those] + (in_target[those] - 1) * ((english[those] > 0) | (english[these] == 0))
    has_both = (in_target[these] > 0) | (in_source[those] > 0)
    return _beyond_slips(np.minimum(ours, theirs) * has_both, np.maximum(ours, theirs))


def _beyond_slips(rarer: NDArray[np.number], commoner: NDArray[np.number]) -> Scores:
    """From how often two words recur: 1/2 where the rarer does so as often as a slip for the other might."""
    odds = (rarer.clip(0) / (COMMONEST_SLIP * commoner + 0.5)) ** 2
    return np.asarray(odds / (odds + 1), np.float32)


def _shortenings(
    task: Task, sides: tuple[Unshared, Unshared], words: tuple[Ids, Ids], kinship: Kinship
) -> tuple[Mask, Mask]:
    """For pairs of unshared `words`, whether one is surely short for the other, and whether it may be."""
    lexicon, (left, right) = task.statistics.lexicon, sides
    fits = np.flatnonzero(kinship.clipped | kinship.contracted)
    ours, theirs, clipped = words[0][fits], words[1][fits], kinship.clipped[fits]
    rows, these, those = left.rows[ours], left.words[ours], right.words[theirs]
    ours_is_short = lexicon.lengths[these] < lexicon.lengths[those]
    short, long = np.where(ours_is_short, [these, those], [those, these])
    length = lexicon.lengths[short]
    stops = (
        task.source.names.stopped.has(left.names[rows], left.hashes[ours]),
        task.target.names.stopped.has(right.names[rows], right.hashes[theirs]),
    )
    # Without a full stop, "comm" is no word of its own if the names agree otherwise, and if the input that
    # writes "commerce" seldom writes "comm".
    in_source, in_target = task.statistics.words.frequencies
    seldom = np.where(ours_is_short, in_target[these] < in_target[those], in_source[those] < in_source[these])
    negates = lexicon.marks["negation"] | lexicon.marks["denial"]
    unmarked = seldom & ~negates[these] & ~negates[those] & (kinship.likeness[fits] >= 0)
    unmarked &= ~lexicon.marks["number"][long]  # "XL" is not short for "XXL".
    # Several words that are all cut short bear each other out, as in "J Am Chem Soc".
    abridged, height = np.zeros(len(rows), bool), len(left.counts)
    for is_short in (ours_is_short, ~ours_is_short):
        cuts = unmarked & is_short
        all_cut = _largest(rows, length * cuts, height) >= SHORTEST_SLIP - 1
        for side, places in ((left, ours), (right, theirs)):
            covered = np.bincount(side.rows[np.unique(places[cuts])], minlength=height)
            all_cut &= (covered == side.counts) & (covered > 1)
        abridged |= cuts & all_cut[rows]
    in_context = unmarked & (left.counts < left.sizes)[rows]
    # So many consonants are not all found in another word by chance.
    bare = lexicon.spelling.bare[short]
    contracted = ~clipped & (in_context | unmarked & bare & (length >= SHORTEST_SLIP))
    begins = clipped & in_context & (length >= SHORTEST_SLIP - 1)
    # A start that is no word can only be short for one. A side needs no more than its initial.
    plain = begins & (lexicon.spelling.english[short] == 0) & (lexicon.lengths[long] > length + 2)
    plain |= in_context & (length == 1) & lexicon.marks["side"][long]
    shortened, cut = np.zeros((2, len(words[0])), bool)
    shortened[fits], cut[fits] = np.where(ours_is_short, *stops) | contracted | abridged | plain, begins
    return shortened, cut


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
