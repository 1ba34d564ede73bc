"""What the spelling of two words says: a slip, a variant, one root, a shortening, or only a resemblance."""

import operator
from typing import NamedTuple

import numpy as np
import polars as pl
import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix

from graphkin import text
from graphkin.execution.threads import once
from graphkin.index.vectors import Ids, Keys, Mask, Scores

# "Review" and "reviewer" are close, but seldom the same thing.
SAME_STEM = 0.7
# Unrelated words reach this by chance, so likeness is counted from here up.
CHANCE_SPELLING = 0.6
# One letter in ten is a variant or a slip.
SAME_SPELLING = 0.95
# Shorter words are one letter apart by chance.
SHORTEST_SLIP = 4
# Shorter words that differ in their first letter only rhyme, as "cord" and "ford" do.
SHORTEST_FIRST_SLIP = 5
# Two words that begin with so many letters in common have one root, whatever follows.
LONG_ROOT = 7
# About once in so many times, a word is mistyped in one given way.
ONE_SLIP_IN = 300

# With one of these, a word is made from another. A silent "e" comes and goes.
_ENDING = (
    "(?:al|ic|ar|ous|an|ese|ish|ive|ed|ing|er|or|ion|ment|ure|ist|ism|ine|oid|[ae]nce|[ae]nt|ate|age|ble|ee"
    "|ics|ile|ize|ise|ium|y)$"
)


class Resemblance(NamedTuple):
    """What the letters of pairs of words say."""

    alike: Scores
    """From 0 to 1."""
    related: Mask
    """Whether they are spellings or forms of one word, however well each is established."""
    two_words: Scores
    """Where they are alike and not related, the chance by the dictionary that neither is a slip."""
    mistyped: Mask
    """Whether one is a slip away from the other, and the dictionary has only the other."""
    clipped: Mask
    """Whether one is the start of the other."""
    contracted: Mask
    """Whether one is the other with letters left out, as "mfg" and "intl" are."""


class Spelling:
    """Compares some `words`, which are given by their places."""

    def __init__(self, words: pl.Series) -> None:
        self._words = words

    @once
    def lengths(self) -> Ids:
        return self._words.str.len_bytes().to_numpy().astype(np.int32)

    @once
    def symbols(self) -> Mask:
        """Numbers and Han characters, which are equal or nothing."""
        return self._words.str.contains("^[^a-z]").to_numpy()

    @once
    def english(self) -> Scores:
        """How common each word is in English; 0 if the dictionary lacks it."""
        return text.english_counts(self._words)

    def compare(self, left: Ids, right: Ids) -> Resemblance:
        """Each word of `left` with its counterpart in `right`."""
        first, _, ending = self._ends
        gap = np.abs(self.lengths[left] - self.lengths[right])
        long = np.maximum(self.lengths[left], self.lengths[right]) >= SHORTEST_FIRST_SLIP
        rhyme = (ending[left] == ending[right]) & (gap <= 1) & long
        sounds = (self._sounds[left] == self._sounds[right]) | (self._latin[left] == self._latin[right])
        sounds &= np.minimum(self.lengths[left], self.lengths[right]) >= SHORTEST_SLIP
        spelled = ~self.symbols[left] & ~self.symbols[right]
        close = np.flatnonzero(((first[left] == first[right]) | rhyme | sounds) & spelled)
        found = self._closely(left[close], right[close], sounds[close])
        whole = Resemblance._make(np.zeros(len(left), part.dtype) for part in found)
        for column, part in zip(whole, found, strict=True):
            column[close] = part
        return whole

    def _closely(self, left: Ids, right: Ids, sounds: Mask) -> Resemblance:
        first, last, _ = self._ends
        alliterate, gap = first[left] == first[right], np.abs(self.lengths[left] - self.lengths[right])
        these, those = self._words.gather(left), self._words.gather(right)
        texts = these.to_list(), those.to_list()
        common, prefix, edits = (
            process.cpdist(*texts, scorer=scorer, dtype=np.int32)
            for scorer in (LCSseq.similarity, Prefix.similarity, OSA.distance)
        )
        short = np.where(self.lengths[left] < self.lengths[right], left, right)
        shorter, total = self.lengths[short], self.lengths[left] + self.lengths[right]
        rooted = (prefix >= SHORTEST_SLIP) & (prefix >= shorter - 2) & (2 * prefix >= shorter + gap)
        # Stemming is slow, and leaves the first two letters of a word as they are.
        stemmed = ~rooted & (prefix >= 2)
        stems = (
            Stemmer.Stemmer("english").stemWords(side.filter(stemmed).to_list()) for side in (these, those)
        )
        stemmed[stemmed] = list(map(operator.eq, *stems))
        # One slip costs one letter, be it a swap of two. Words that begin otherwise are allowed no more.
        letters = np.maximum(2 * common * alliterate, (total - 1.5) * (edits == 1)) / total
        alike = np.interp(letters * (shorter >= SHORTEST_SLIP), [CHANCE_SPELLING, SAME_SPELLING], [0, 1])

        counts = self.english[left], self.english[right]
        rarer, commoner = np.minimum(*counts), np.maximum(*counts)
        mistyped = (edits == 1) & (alike > 0) & (rarer == 0) & (commoner > 0)
        alike = np.maximum.reduce(
            [alike, (rooted | stemmed) * SAME_STEM, (sounds | mistyped) * SAME_SPELLING]
        )
        clipped = prefix == shorter
        # "Chairman" is made of "chair", while "Nigeria" only happens to begin with "Niger".
        related = sounds | stemmed | rooted & clipped & (gap > 2) | (prefix >= LONG_ROOT)
        roots = np.flatnonzero((prefix >= SHORTEST_SLIP) & (alike > 0) & ~related)
        related[roots] = _derived(these.gather(roots), those.gather(roots), prefix[roots])
        two_words = rarer / (rarer + commoner / ONE_SLIP_IN + 1) * ((alike > 0) & ~related)

        # A contraction drops the vowels, or most of the middle, or ends in consonants that make it no word,
        # as "supv" does. "Hts" has kept the "s" of "heights".
        bare = self.bare[short]
        skeleton = bare | ((last[left] == last[right]) | self._ends_badly[short]) & (gap >= shorter)
        kept = (common == shorter) | bare & self._plurals[short] & (common == shorter - 1) & (prefix < common)
        contracted = kept & alliterate & skeleton & (shorter > 1) & (gap > 0) & ~clipped
        return Resemblance(alike.astype(np.float32), related, two_words, mistyped, clipped, contracted)

    def share_a_piece(self, left: Ids, right: Ids) -> Mask:
        """Whether two words begin alike, or end alike in less than a whole word and more than a suffix."""
        starts, ends = self._pieces
        shared = ends[left] == ends[right]
        these, those = (pl.lit(self._words.gather(side[shared])) for side in (left, right))
        compound = pl.select(these.str.ends_with(those) | those.str.ends_with(these)).to_series()
        shared[shared] = ~compound.to_numpy()
        return np.asarray(shared | (starts[left] == starts[right]))

    @once
    def _pieces(self) -> tuple[Keys, Keys]:
        starts, ends = self._words.str.head(SHORTEST_SLIP), self._words.str.tail(SHORTEST_SLIP)
        suffixed = ends.str.extract(_ENDING, 0).str.len_bytes().fill_null(0) >= SHORTEST_SLIP - 1
        return starts.hash().to_numpy(), self._words.zip_with(suffixed, ends).hash().to_numpy()

    @once
    def _ends(self) -> tuple[Ids, Ids, Ids]:
        """By word, hashes of its first letter, its last letter and its last three letters."""
        words = self._words.str
        first, last, three = (
            part.hash().to_numpy() for part in (words.head(1), words.tail(1), words.tail(3))
        )
        return first, last, three

    @once
    def _plurals(self) -> Mask:
        return self._words.str.ends_with("s").to_numpy()

    @once
    def _ends_badly(self) -> Mask:
        return np.asarray(self._words.str.contains("..[^aeiouy]{2}$").to_numpy() & (self.english == 0))

    @once
    def _sounds(self) -> Keys:
        return text.sounds(self._words).hash().to_numpy()

    @once
    def _latin(self) -> Keys:
        """By word, a hash that the genders of a Latin word share. An English word keeps its own."""
        stems = self._words.str.replace("([a-z]{5})(?:us|um|is|ae?|e)$", "$1-")
        return stems.zip_with(pl.Series(self.english == 0), self._words).hash().to_numpy()

    @once
    def bare(self) -> Mask:
        """By word, whether no vowel follows its first letter."""
        return self._words.str.contains("^.[^aeiou]*$").to_numpy()


def _derived(these: pl.Series, those: pl.Series, prefix: Ids) -> Mask:
    """Whether two words with a common start of this length have other endings, one of them a suffix."""
    ours, theirs = (side.str.extract(_ENDING, 0) for side in (these, those))
    suffixed = [
        endings.is_not_null().to_numpy() & (side.str.len_bytes().to_numpy() > prefix)
        for side, endings in ((these, ours), (those, theirs))
    ]
    silent = (these + "e" == those) | (those + "e" == these)
    return np.asarray(ours.ne_missing(theirs).to_numpy() & np.logical_or(*suffixed) | silent.to_numpy())
