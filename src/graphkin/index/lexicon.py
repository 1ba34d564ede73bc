"""How alike two words are: by spelling, by meaning, and by how the inputs themselves use them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkin import text
from graphkin.execution.threads import once
from graphkin.index.dense import dense_products
from graphkin.index.names import word_key
from graphkin.index.prepared import Index
from graphkin.index.runs import located, ordered
from graphkin.index.spelling import SHORTEST_SLIP, Spelling
from graphkin.index.usage import NOTHING, crossings
from graphkin.index.vectors import Ids, Keys, Mask, Scores
from graphkin.text.quantities import SYMBOLS, as_units

# A swap that recurs between the inputs counts this much of one between two names of an entity.
CROSSING = 0.5
# Unrelated words reach this cosine by chance, so likeness is counted from here up.
CHANCE_MEANING = 0.25
# Until the inputs show otherwise, a name means the same without a preposition this often.
SPARE_PREPOSITION = 0.75
# A budget: longer words are not tried as the initials of others.
LONGEST_ACRONYM = 6

# Before such an ending, "a" means "not" even in a word that the dictionary lacks.
_LEARNED = "^a.*(?:ic|al|ar|[ai]te|ous|ia|is|ism)$"
_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|omicron|pi|rho|sigma|tau"
_GREEK += "|upsilon|phi|chi|psi|omega"
_NUMBER = f"^(?:[0-9.]+|[a-z]|x+[sl]|{_GREEK})$"
_SIDES = ["left", "right", "upper", "lower", "inner", "outer", "front", "rear", "over", "under"]
_SIDES += ["north", "south", "east", "west", "anterior", "posterior", "male", "female"]
_SIDES += ["minimum", "maximum", "min", "max", "positive", "negative", "start", "end", "birth", "death"]
_SIDES += ["northern", "southern", "eastern", "western", "square", "cubic"]
_PREPOSITIONS = ["at", "by", "for", "from", "in", "on", "to", "via"]
_SIGNS = ["plus", "minus", "sharp"]
# These make a name stand for something other than what its remaining words name.
_NEGATIONS = [
    "susceptibility",
    "predisposition",
    "resistance",
    "risk",
    "screening",
    "suspected",
    "absence",
    "absent",
    "lack",
]
_NEGATIONS += ["ex", "former", "vice", "deputy", "anti", "pre", "semi", "pseudo", "quasi"]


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
    clipped: Mask
    """Whether one is the start of the other."""
    contracted: Mask
    """Whether one is the other with letters left out, as "mfg" and "intl" are."""
    contrast: Scores
    """How often the two alone tell the names of different entities apart."""
    distinct: Scores
    """The chance that they are two words, where only their letters would make them one."""
    one_value: Mask
    """Whether they could be one number, unit or sign, as "XL" and "40" or "mg" and "milligram" could."""
    related: Mask
    """Whether they are spellings or forms of one word."""


class Lexicon:
    """The words of two inputs, numbered as the columns of their joint word space are."""

    def __init__(self, indexes: Sequence[Index], model: str, swaps: pl.DataFrame) -> None:
        """`swaps` are an index's `word_swaps`, or the `joint_swaps` of two."""
        self._indexes, self._model, self._swaps = indexes, model, swaps
        words = pl.concat([index.names.vocabulary for index in indexes]).unique()
        self.words = words.gather(words.hash().arg_sort())
        self._hashes, self.spelling = self.words.hash().to_numpy(), Spelling(self.words)

    def compare(self, left: Ids, right: Ids, established: Scores) -> Kinship:
        """How each word of `left` is related to its counterpart in `right`.

        `established` is the chance, by the inputs alone, that both are words in their own right.
        """
        spelled, english = self.spelling.compare(left, right), self.spelling.english
        # An encoder knows a rare word only by its pieces, which is by its letters again.
        short = np.minimum(self.lengths[left], self.lengths[right]) < SHORTEST_SLIP
        rare = ((english[left] == 0) | (english[right] == 0)) & ~short
        by_letters = ((spelled.alike > 0) | rare) & ~spelled.related
        distinct, alike = np.maximum(spelled.two_words, established * by_letters), spelled.alike
        if self._model == "auto":
            used = np.bincount(np.r_[left, right], minlength=len(self.words)) > 0
            vectors, rows = self._indexes[0].embed(self.words.filter(used), self._model)
            places = used.cumsum() - 1
            cosines = dense_products(vectors, rows[places[left]], vectors, rows[places[right]])
            cosines *= spelled.related | ~self.spelling.share_a_piece(left, right)
            alike = np.maximum(alike, (cosines - CHANCE_MEANING) / (1 - CHANCE_MEANING))
        alike *= (1 - distinct) * ~(self.spelling.symbols[left] | self.spelling.symbols[right])
        same, swaps = self._seen(self._hashes[left], self._hashes[right])
        # A list of entries has a word beside its slips, which tell nothing apart.
        swaps = np.where(spelled.mistyped, same + (swaps - same) * established, swaps)
        likeness = (alike + same * 2) / (1 + same + swaps)
        opposed = self._opposed(left, right, spelled.mistyped) & (same < 1)
        likeness = np.where(opposed, -1, likeness).astype(np.float32)
        return Kinship(
            likeness,
            spelled.clipped,
            spelled.contracted,
            contrast=((swaps - same) / (swaps + 1)).astype(np.float32),
            distinct=distinct * (same < 1),
            one_value=np.any([each[left] == each[right] for each in self._values], axis=0),
            related=spelled.related & (likeness > 0),
        )

    @property
    def lengths(self) -> Ids:
        return self.spelling.lengths

    @once
    def _values(self) -> list[Keys]:
        return [read(self.words).hash().to_numpy() for read in (text.as_numbers, as_units, _as_signs)]

    def find(self, keys: Keys) -> tuple[Mask, pl.Series]:
        """Which of these keys of names are those of a single word, and those words."""
        found, places = located(keys, self._keys)
        return found, self.words.gather(places)

    @once
    def _keys(self) -> Keys:
        """Sorted, as the words are by their hashes."""
        return pl.select(word_key(pl.lit(self.words))).to_series().to_numpy()

    def _opposed(self, left: Ids, right: Ids, mistyped: Mask) -> Mask:
        whole, less_prefix, start, lacking, learned, long_prefix, family, member = self._roots
        known = self.spelling.english[np.where(lacking[left], right, left)] > 0
        affixed = (
            (less_prefix[left] == less_prefix[right])
            | (less_prefix[left] == whole[right])
            | (whole[left] == less_prefix[right])
            | (start[left] == start[right]) & (lacking[left] != lacking[right]) & known
        )
        # A slip may make a short prefix or a "-less" by chance.
        meant = ~mistyped | (learned[left] != learned[right]) | long_prefix[left] & long_prefix[right]
        affixed &= meant & (whole[left] != whole[right])
        return np.asarray(affixed | (family[left] == family[right]) & (member[left] != member[right]))

    @once
    def _roots(self) -> list[Ids]:
        """By word, what `_opposed` reads. "Realised" and "unrealized" have one root."""
        words = self.words.str.replace("iz", "is", literal=True)
        family, member = text.alternatives(self.words)
        roots = text.less_prefix(words)
        hashes = [forms.hash() for forms in (words, roots, words.str.head(4))]
        long_prefix = words.str.len_bytes() > roots.str.len_bytes() + 2
        affixes = words.str.ends_with("less"), words.str.contains(_LEARNED), long_prefix
        return [each.to_numpy() for each in (*hashes, *affixes, family.hash(), member)]

    @once
    def marks(self) -> dict[str, Mask]:
        """By word, whether it is a small one that tells close things apart: a number, side or negation."""
        words = self.words
        marks = {
            "number": words.str.contains(_NUMBER),
            "unit": words.is_in(SYMBOLS),
            "side": words.is_in(_SIDES),
            "negation": words.is_in(_NEGATIONS),
            "sign": words.is_in(_SIGNS),
            "denial": words.is_in(text.DENIALS),
            "choice": words.is_in(["or", "per", "like"]),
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
        usual = self.words.is_in(_PREPOSITIONS).to_numpy() * SPARE_PREPOSITION
        return np.asarray((same + usual) / (swaps + 1), np.float32)

    @once
    def distinctive(self) -> Scores:
        """For each word, how often a name means another entity without it."""
        same, swaps = self._omissions
        return np.asarray((swaps - same) / (swaps + 1), np.float32)

    @once
    def _omissions(self) -> Scores:
        return self._seen(self._hashes, np.full_like(self._hashes, NOTHING))

    def _seen(self, words: Keys, others: Keys) -> Scores:
        """Two rows: how often each word and its other name one entity, and how often they swap at all."""
        keys, counts = self._swap_counts
        found, places = located(_swap_keys(words, others), keys)
        seen = np.zeros((2, len(words)), np.float32)
        seen[:, found] = counts[places].T
        return seen

    @once
    def _swap_counts(self) -> tuple[Keys, Scores]:
        order, keys = ordered(_swap_keys(self._swaps["word"].to_numpy(), self._swaps["other"].to_numpy()))
        return keys, self._swaps["same", "swap"].cast(pl.Float32).to_numpy()[order]


def _as_signs(words: pl.Series) -> pl.Series:
    return words.replace({"positive": "plus", "negative": "minus", "non": "no", "not": "no"})


def _swap_keys(words: Keys, others: Keys) -> Keys:
    """Nearly in the order of the words. So are the pairs to compare, which makes them quick to find."""
    return words ^ others >> np.uint64(20)
