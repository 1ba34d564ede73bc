"""How alike two words are: by spelling, by meaning, and by how the inputs themselves use them."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix

from graphkin import text
from graphkin.execution.threads import once
from graphkin.index.dense import dense_products
from graphkin.index.names import word_key
from graphkin.index.prepared import Index
from graphkin.index.runs import located
from graphkin.index.usage import NOTHING, crossings
from graphkin.index.vectors import Ids, Keys, Scores
from graphkin.text.quantities import SYMBOLS

# "Review" and "reviewer" are close, but seldom the same thing.
SAME_STEM = 0.7
# A swap that recurs between the inputs counts this much of one between two names of an entity.
CROSSING = 0.5
# Unrelated words reach these by chance, so likeness is counted from here up.
CHANCE_SPELLING, CHANCE_MEANING = 0.6, 0.25
# One letter in ten is a variant or a slip.
SAME_SPELLING = 0.95
# Shorter words are one letter apart by chance.
SHORTEST_SLIP = 4
# Shorter words that differ in their first letter only rhyme, as "garden" and "harden" do.
SHORTEST_FIRST_SLIP = 7
# A budget: longer words are not tried as the initials of others.
LONGEST_ACRONYM = 6

# Words that differ only in these are opposites, or different members of one family such as the salts.
_PREFIXES = "counter|hyper|hypo|micro|macro|inter|intra|extra|supra|infra|under|over|down|anti|endo|ecto|exo"
_PREFIXES += "|pico|nano|milli|centi|deci|hecto|kilo|mega|giga|tera|mono|poly|semi|pseudo"
_PREFIXES += "|post|pre|sub|non|dis|out|ant|ex|de|up|un|in|im|il|ir|ab|ad|an|a"
_SUFFIXES = "less|ful|ate|ite|ide|ane|ene|yne"
_NUMBER = r"^(?:[0-9.]+|[a-z]|alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega)$"
_SIDES = ["left", "right", "upper", "lower", "inner", "outer", "front", "rear", "over", "under"]
_SIDES += ["north", "south", "east", "west", "anterior", "posterior", "male", "female"]
_SIDES += ["minimum", "maximum", "min", "max", "positive", "negative", "start", "end", "birth", "death"]
_SIDES += ["square", "cubic"]
_SIGNS = ["plus", "minus", "sharp"]
# These make a name stand for something other than what its remaining words name.
_NEGATIONS = [
    "susceptibility",
    "predisposition",
    "resistance",
    "risk",
    "suspected",
    "absence",
    "absent",
    "lack",
]


def joint_swaps(source: Index, target: Index, background: Sequence[Index]) -> pl.DataFrame:
    """The word swaps within each input and the background, and those that recur between the inputs."""
    within = [index.word_swaps for index in (source, target, *background)]
    if source is target:  # One swap is the pair in question itself.
        within[:2] = [within[0].with_columns(swap=pl.max_horizontal(pl.col("swap") - 1, "same"))]
    seen = pl.concat([*within, crossings(source.slots, target.slots)], how="diagonal")
    # One crossing is the pair in question itself.
    repeats = (pl.col("crossings").sum() - 1).clip(0) * CROSSING
    return seen.group_by("word", "other").agg(pl.col("same", "swap").sum() + repeats)


class Kinship(NamedTuple):
    """How pairs of words are related."""

    likeness: Scores
    """Up to 1, how well one can stand for the other; -1 if they are opposites."""
    clipped: NDArray[np.bool_]
    """Whether one is the start of the other."""
    contracted: NDArray[np.bool_]
    """Whether one is the other with letters left out, as "mfg" and "intl" are."""
    contrast: Scores
    """How often the two alone tell the names of different entities apart."""


class Lexicon:
    """The words of two inputs, numbered as the columns of their joint word space are."""

    def __init__(self, indexes: Sequence[Index], model: str, swaps: pl.DataFrame) -> None:
        """`swaps` are an index's `word_swaps`, or the `joint_swaps` of two."""
        self._indexes, self._model, self._swaps = indexes, model, swaps
        words = pl.concat([index.names.vocabulary for index in indexes]).unique()
        self.words = words.gather(words.hash().arg_sort())
        self._hashes = self.words.hash()

    def compare(self, left: Ids, right: Ids) -> Kinship:
        """How each word of `left` is related to its counterpart in `right`."""
        alike, clipped, contracted = self._by_spelling(left, right)
        if self._model == "auto":
            used, rows = np.unique(np.r_[left, right], return_inverse=True)
            vectors, places = self._indexes[0].embed(self.words.gather(used), self._model)
            cosines = dense_products(vectors, places[rows[: len(left)]], vectors, places[rows[len(left) :]])
            alike = np.maximum(alike, (cosines - CHANCE_MEANING) / (1 - CHANCE_MEANING))
        sounds = (self._sounds[left] == self._sounds[right]) & (self.lengths[left] >= SHORTEST_SLIP)
        alike = np.maximum(alike, sounds * np.float32(SAME_SPELLING))
        alike[self._symbols[left] | self._symbols[right]] = 0
        same, swaps = self._seen(self._hashes.gather(left), self._hashes.gather(right))
        likeness = (alike + same * 2) / (1 + same + swaps)
        likeness = np.where(self._opposed(left, right) & (same < 1), -1, likeness).astype(np.float32)
        return Kinship(likeness, clipped, contracted, ((swaps - same) / (swaps + 1)).astype(np.float32))

    @once
    def lengths(self) -> Ids:
        return self.words.str.len_bytes().to_numpy().astype(np.int32)

    def find(self, keys: Keys) -> tuple[NDArray[np.bool_], pl.Series]:
        """Which of these keys of names are those of a single word, and those words."""
        found, places = located(keys, self._keys)
        return found, self.words.gather(places)

    @once
    def _keys(self) -> Keys:
        """Sorted, as the words are by their hashes."""
        return pl.select(word_key(pl.lit(self.words))).to_series().to_numpy()

    def _opposed(self, left: Ids, right: Ids) -> NDArray[np.bool_]:
        whole, less_prefix, less_suffix, root, lacking, sets = self._roots
        opposed = (
            (less_prefix[left] == less_prefix[right])
            | (less_prefix[left] == whole[right])
            | (whole[left] == less_prefix[right])
        )
        opposed |= (less_suffix[left] == less_suffix[right]) | (root[left] == root[right]) & (
            lacking[left] != lacking[right]
        )
        opposed |= (sets[left] == sets[right]) & (sets[left] > 0)
        return np.asarray(opposed & (whole[left] != whole[right]))

    @once
    def _roots(self) -> list[Ids]:
        """By word: hashes of it whole, less a prefix, less a suffix, of its start; if it negates; its set."""
        words = self.words
        shortened = (
            words.str.replace(f"^(?:{_PREFIXES})(...)", "$1"),
            words.str.replace(f"(...)(?:{_SUFFIXES})$", "$1-"),
        )
        hashes = [forms.hash().to_numpy() for forms in (words, *shortened, words.str.head(4))]
        return [*hashes, words.str.ends_with("less").to_numpy(), text.exclusive_sets(words).to_numpy()]

    @once
    def _symbols(self) -> NDArray[np.bool_]:
        """Numbers and Han characters, which are equal or nothing."""
        return self.words.str.contains("^[^a-z]").to_numpy()

    @once
    def marks(self) -> dict[str, NDArray[np.bool_]]:
        """By word, whether it is a small one that tells close things apart: a number, side or negation."""
        words = self.words
        marks = {
            "number": words.str.contains(_NUMBER),
            "unit": words.is_in(SYMBOLS),
            "side": words.is_in(_SIDES),
            "negation": words.is_in(_NEGATIONS),
            "sign": words.is_in(_SIGNS),
            "denial": words.is_in(text.DENIALS),
            "choice": words == "or",
        }
        return {name: marked.to_numpy() for name, marked in marks.items()}

    @once
    def letter_codes(self) -> tuple[Ids, Ids]:
        """By word, a code of its initial; and if it could be an acronym, the sum of its letters' codes."""
        codes = [
            (self.words.str.slice(place, 1).hash() % 2**40).to_numpy() * (place < self.lengths)
            for place in range(LONGEST_ACRONYM)
        ]
        short = self.words.str.contains(f"^[a-z]{{2,{LONGEST_ACRONYM}}}$").to_numpy()
        return codes[0], np.sum(codes, axis=0) * short

    @once
    def dispensable(self) -> Scores:
        """For each word, how often a name means the same without it."""
        same, swaps = self._omissions
        return np.asarray(same / (swaps + 1), np.float32)

    @once
    def distinctive(self) -> Scores:
        """For each word, how often a name means another entity without it."""
        same, swaps = self._omissions
        return np.asarray((swaps - same) / (swaps + 1), np.float32)

    @once
    def _omissions(self) -> tuple[Ids, Ids]:
        return self._seen(self._hashes, pl.repeat(NOTHING, len(self.words), dtype=pl.UInt64, eager=True))

    def _seen(self, words: pl.Series, others: pl.Series) -> tuple[Ids, Ids]:
        seen = pl.DataFrame({"word": words, "other": others}).join(
            self._swaps, on=["word", "other"], how="left", maintain_order="left"
        )
        return seen["same"].fill_null(0).to_numpy(), seen["swap"].fill_null(0).to_numpy()

    @once
    def _ends(self) -> tuple[Ids, Ids, Ids]:
        """By word, hashes of its first letter, its last letter and its last three letters."""
        first, last, three = (
            part.hash().to_numpy()
            for part in (self.words.str.head(1), self.words.str.tail(1), self.words.str.tail(3))
        )
        return first, last, three

    @once
    def _sounds(self) -> Keys:
        return text.sounds(self.words).hash().to_numpy()

    @once
    def _vowels(self) -> Ids:
        """By word, how many vowels follow its first letter."""
        return self.words.str.slice(1).str.count_matches("[aeiou]").to_numpy()

    def _by_spelling(self, left: Ids, right: Ids) -> tuple[Scores, NDArray[np.bool_], NDArray[np.bool_]]:
        """The likeness of variants, slips and words of one root; and which are clipped or contracted."""
        first, last, ending = self._ends
        alike, (clipped, contracted) = np.zeros(len(left), np.float32), np.zeros((2, len(left)), bool)
        alliterate, gap = first[left] == first[right], np.abs(self.lengths[left] - self.lengths[right])
        long = np.maximum(self.lengths[left], self.lengths[right]) >= SHORTEST_FIRST_SLIP
        rhyme = (ending[left] == ending[right]) & (gap <= 1) & long
        close = np.flatnonzero((alliterate | rhyme) & ~self._symbols[left] & ~self._symbols[right])
        left, right, alliterate, gap = left[close], right[close], alliterate[close], gap[close]
        these, those = self.words.gather(left), self.words.gather(right)
        texts = these.to_list(), those.to_list()
        common, prefix, edits = (
            process.cpdist(*texts, scorer=scorer, dtype=np.int32)
            for scorer in (LCSseq.similarity, Prefix.similarity, OSA.distance)
        )
        short = np.where(self.lengths[left] < self.lengths[right], left, right)
        shorter = self.lengths[short]
        rooted = (prefix >= SHORTEST_SLIP) & (prefix >= shorter - 2) & (2 * prefix >= shorter + gap)
        # Stemming is slow, and leaves the first two letters of a word as they are.
        unsure = ~rooted & (prefix >= 2)
        stems = (
            Stemmer.Stemmer("english").stemWords(side.filter(unsure).to_list()) for side in (these, those)
        )
        rooted[unsure] = list(map(operator.eq, *stems))
        # One slip costs one letter, be it a swap of two. Words that begin otherwise are allowed no more.
        letters = np.maximum(2 * common * alliterate, (2 * shorter + gap - 1.5) * (edits == 1)) / (
            2 * shorter + gap
        )
        spelled = np.interp(letters * (shorter >= SHORTEST_SLIP), [CHANCE_SPELLING, SAME_SPELLING], [0, 1])
        alike[close] = np.maximum(spelled, rooted * SAME_STEM)
        clipped[close] = prefix == shorter
        # A contraction drops the vowels, or else most of the middle.
        skeleton = (self._vowels[short] == 0) | (last[left] == last[right]) & (gap >= shorter)
        contracted[close] = (common == shorter) & alliterate & skeleton & (shorter > 1) & (prefix < shorter)
        return alike, clipped, contracted
