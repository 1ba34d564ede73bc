"""How alike two words are: by spelling, by meaning, and by how the inputs themselves use them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix
from scipy.sparse import csr_array

from graphkin.index.dense import dense_products
from graphkin.index.names import word_key
from graphkin.index.prepared import Index
from graphkin.index.vectors import Bag, Ids, Scores, row_products

SAME_STEM = 0.7
# Unrelated words reach these by chance, so likeness is counted from here up.
CHANCE_SPELLING, CHANCE_MEANING = 0.6, 0.25

_OPPOSITE_PREFIXES = r"^(?:non|un|in|im|ir|dis|anti|ab|ad|an|a|hyper|hypo|micro|macro|inter|intra|extra|endo|ecto|exo|pre|post|sub|supra|infra)"  # noqa: E501
_NUMBER = r"^(?:\d+|[a-z]|alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega)$"
_SIDES = [
    "left",
    "right",
    "upper",
    "lower",
    "inner",
    "outer",
    "front",
    "rear",
    "north",
    "south",
    "east",
    "west",
]
_SIDES += ["anterior", "posterior", "male", "female", "minimum", "maximum", "positive", "negative"]
_NEGATIONS = ["no", "non", "not", "without"]


class Lexicon:
    """The words of some inputs, numbered as the columns of their joint word space are."""

    def __init__(self, indexes: Sequence[Index], model: str, background: Sequence[Index] = ()) -> None:
        self._indexes, self._model, self._background = indexes, model, background
        words = pl.concat([index.names.words["word"] for index in indexes]).unique()
        self.words = words.gather(words.hash().arg_sort())

    def likeness(self, left: Ids, right: Ids) -> Scores:
        """From 0 to 1, how well each word of `left` can stand for its counterpart in `right`."""
        these, those = self.words.gather(left), self.words.gather(right)
        alike = _spelled_alike(these, those)
        if self._model == "auto":
            both = pl.concat([these, those])
            vectors, rows = self._indexes[0].embed(both, self._model)
            cosines = dense_products(vectors, rows[: len(left)], vectors, rows[len(left) :])
            alike = np.maximum(alike, (cosines - CHANCE_MEANING) / (1 - CHANCE_MEANING))
        alike[_opposed(these, those)] = 0
        frames, senses = self._usage
        swaps = row_products(frames, left, frames, right)
        synonymous = np.minimum(row_products(senses, left, senses, right), swaps)
        return np.asarray((alike + synonymous * 2) / (1 + synonymous + swaps), np.float32)

    @cached_property
    def marks(self) -> pl.DataFrame:
        """By word, whether it is a small one that tells close things apart: a number, side or negation."""
        word = self.words
        return pl.DataFrame(
            {
                "number": word.str.contains(_NUMBER),
                "side": word.is_in(_SIDES),
                "negation": word.is_in(_NEGATIONS),
            }
        )

    @cached_property
    def dispensable(self) -> Scores:
        """For each word, how often a name means the same without it."""
        whole = self._names.select("owner", frame="key")
        gaps = self._gaps
        shortened = (
            gaps.join(whole, on="frame")
            .group_by("word", "frame")
            .agg(same=(pl.col("owner") == pl.col("owner_right")).any())
        )
        shares = shortened.group_by("word").agg(share=pl.col("same").sum() / (pl.len() + 1))
        dispensable = np.zeros(len(self.words), np.float32)
        dispensable[shares["word"].to_numpy()] = shares["share"].to_numpy()
        return dispensable

    @cached_property
    def _names(self) -> pl.DataFrame:
        return pl.concat(
            index.names.frame.filter(pl.col("weight") > 0.6).select(
                "name", "key", side=pl.lit(side), owner=pl.col("entity").hash(side)
            )
            for side, index in enumerate([*self._indexes, *self._background])
        )

    @cached_property
    def _gaps(self) -> pl.DataFrame:
        """Each name with one `word` left out; the `frame` is the key of what remains."""
        words = pl.concat(
            index.names.words.with_columns(side=pl.lit(side))
            for side, index in enumerate([*self._indexes, *self._background])
        )
        return (
            words.join(self._names, on=["side", "name"])
            .with_columns(frame=pl.col("key") - word_key(pl.col("word")))
            .join(self.words.to_frame("word").with_row_index("number"), on="word")
            .select("side", "owner", "frame", word="number")
        )

    @cached_property
    def _usage(self) -> tuple[csr_array, csr_array]:
        """Words that fill one frame are synonyms if both names have one owner, and else a contrast."""
        gaps = self._gaps.filter(pl.col("frame") != 0)
        frames = Bag.of(gaps["word"], gaps["frame"] + gaps["side"].cast(pl.UInt64), len(self.words))
        senses = Bag.of(gaps["word"], gaps["frame"] ^ gaps["owner"], len(self.words))
        return frames.amounts, senses.amounts


def _spelled_alike(these: pl.Series, those: pl.Series) -> Scores:
    left, right = these.to_list(), those.to_list()
    letters = process.cpdist(left, right, scorer=Indel.normalized_similarity)
    prefix = process.cpdist(left, right, scorer=Prefix.similarity)
    shorter = np.minimum(these.str.len_chars().to_numpy(), those.str.len_chars().to_numpy())
    stem = Stemmer.Stemmer("english").stemWords
    same_stem = (pl.Series(stem(left), dtype=pl.String) == pl.Series(stem(right), dtype=pl.String)).to_numpy()
    spelled = np.where(shorter >= 4, (letters - CHANCE_SPELLING) / (1 - CHANCE_SPELLING), 0)
    rooted = same_stem | (prefix >= 4) & (prefix >= shorter - 2)
    return np.asarray(np.maximum(np.clip(spelled * 1.15, 0, 1), rooted * SAME_STEM), np.float32)


def _opposed(these: pl.Series, those: pl.Series) -> np.ndarray:
    """Words such as "typical" and "atypical", and any two numbers."""
    left, right = these.str.replace(_OPPOSITE_PREFIXES, ""), those.str.replace(_OPPOSITE_PREFIXES, "")
    numbers = these.str.contains(r"^\d") | those.str.contains(r"^\d")
    return ((left == right) | (left == those) | (these == right) | numbers).to_numpy()
