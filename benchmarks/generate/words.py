"""Phrases of English words at their real frequencies, and the ways in which people garble them."""

from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Phrases = NDArray[np.int64]
"""A row of word numbers for each phrase, with `GAP` where there is no word."""

GAP = -1
# Above this rank stand function words, and below the next mostly misspellings.
FIRST_RANK, LAST_RANK = 150, 100_000
LETTERS = pl.Series(list("abcdefghijklmnopqrstuvwxyz"))


@cache
def _vocabulary() -> tuple[pl.Series, NDArray[np.float64]]:
    """The words that wordsegment has counted on the web, and their cumulative share."""
    counts = (files("wordsegment") / "unigrams.txt").read_bytes()
    frame = pl.read_csv(counts, separator="\t", has_header=False, new_columns=["word", "count"])
    frame = frame[FIRST_RANK:LAST_RANK].filter(pl.col("word").str.len_bytes() > 2)
    cumulative = frame["count"].cum_sum().to_numpy()
    return frame["word"], cumulative / cumulative[-1]


def draw(rng: Generator, *shape: int) -> Ids:
    """Word numbers, each as likely as its word is frequent."""
    return np.searchsorted(_vocabulary()[1], rng.random(shape))


def by_rank(rng: Generator, ranks: int, offset: float, exponent: float, *shape: int) -> Ids:
    """Numbers below `ranks`, each as likely as Zipf and Mandelbrot's law has it."""
    cumulative = ((np.arange(ranks, dtype=float) + offset) ** -exponent).cumsum()
    return np.searchsorted(cumulative / cumulative[-1], rng.random(shape))


def coined(numbers: Ids) -> pl.Series:
    """A made-up word of three syllables for each number, and another for any other below half a million."""
    syllables = pl.Series([start + vowel for start in "bdfghklmnprstvwz" for vowel in "aeiou"])
    scattered, base = numbers * 7_919 % len(syllables) ** 3, len(syllables)
    first, second, third = (syllables.gather(scattered // base**place % base) for place in range(3))
    return first + second + pl.Series(["", "l", "n", "r"]).gather(scattered % 7 % 4) + third


def digits(rng: Generator, count: int, length: int) -> pl.Series:
    return pl.Series(rng.integers(10 ** (length - 1), 10**length, count)).cast(pl.String)


def phrases(rng: Generator, count: int, fewest: int, most: int) -> Phrases:
    lengths = rng.integers(fewest, most + 1, (count, 1))
    return np.where(np.arange(most) < lengths, draw(rng, count, most), GAP)


def spelled(words: Phrases) -> pl.Series:
    """Each phrase as text."""
    columns = [_vocabulary()[0].gather(pl.Series(column).replace(GAP, None)) for column in words.T]
    return pl.select(text=pl.concat_str(columns, separator=" ", ignore_nulls=True)).to_series()


def some(rng: Generator, count: int, share: float) -> Ids:
    """About this share of the numbers below `count`."""
    return np.flatnonzero(rng.random(count) < share)


def skewed(rng: Generator, limit: int, count: int, power: float) -> Ids:
    """Numbers below `limit`. The higher the power, the more the low ones are favoured."""
    return (limit * rng.random(count) ** power).astype(np.int64)


def swapped(rng: Generator, words: Phrases, share: float) -> Phrases:
    """With two neighbours exchanged in this share of the phrases."""
    words, rows = words.copy(), some(rng, len(words), share)
    at = rng.integers(0, words.shape[1] - 1, len(rows))
    words[rows, at], words[rows, at + 1] = words[rows, at + 1], words[rows, at]
    return words


def shortened(rng: Generator, words: Phrases, share: float) -> Phrases:
    """With one word dropped from this share of the phrases that have more than two."""
    words, rows = words.copy(), some(rng, len(words), share)
    rows = rows[(words[rows] != GAP).sum(axis=1) > 2]
    at = np.where(words[rows] == GAP, 0, rng.random(words[rows].shape)).argmax(axis=1)
    words[rows, at] = GAP
    return words


def mistyped(rng: Generator, texts: pl.Series, share: float) -> pl.Series:
    """With one letter dropped, added or replaced in this share of the texts."""
    rows = some(rng, len(texts), share)
    chosen, slip = texts.gather(rows), rng.integers(0, 3, len(rows))
    at = 1 + (rng.random(len(rows)) * (chosen.str.len_chars().to_numpy() - 1)).astype(np.int64)
    letter = pl.when(pl.Series(slip > 0)).then(LETTERS.gather(rng.integers(0, len(LETTERS), len(rows))))
    parts = chosen.str.head(pl.Series(at)), letter, chosen.str.slice(pl.Series(at + (slip != 1)))
    return texts.clone().scatter(rows, pl.select(pl.concat_str(parts, ignore_nulls=True)).to_series())


def mixed(rng: Generator, usual: pl.Series, other: pl.Series | None, share: float) -> pl.Series:
    """`usual`, with this share taken from `other`, or left empty."""
    chosen = pl.Series(rng.random(len(usual)) < share)
    return pl.select(pl.when(chosen).then(other).otherwise(usual)).to_series()


def with_gaps(rng: Generator, table: pl.DataFrame, share: float) -> pl.DataFrame:
    """With this share of each column's cells left empty."""
    return pl.DataFrame([column.scatter(some(rng, len(table), share), None) for column in table.clone()])
