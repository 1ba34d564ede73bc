"""A catalogue of products whose titles share a small vocabulary, and a shop's careless copy of it."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import two_tables
from benchmarks.generate.words import Ids, Phrases
from benchmarks.harness import Case

# Zipf and Mandelbrot's law as product titles follow it: two words are the same about once in 340 times.
VOCABULARY, OFFSET, EXPONENT = 5_000, 15, 1.1
# Every copy lacks a word and has a typo. Its price moves by up to this share, and this share has no code.
DRIFT, NO_CODE = 0.1, 0.4


def titles(work: Path, size: int, seed: int = 0) -> Case:
    """Two CSV files with a title of four to eight words, a code and a price."""
    return two_tables(work, "titles", size, seed, _tables)


def _tables(rng: Generator, ours: Ids, theirs: Ids) -> list[pl.DataFrame]:
    count = theirs[-1] + 1
    ranks = words.by_rank(rng, VOCABULARY, OFFSET, EXPONENT, count, 8)
    names: Phrases = np.where(np.arange(8) < rng.integers(4, 9, (count, 1)), ranks, words.GAP)
    first, second = (words.LETTERS.gather(rng.integers(0, 26, count)) for _ in range(2))
    codes = (first + second + "-").str.to_uppercase() + words.digits(rng, count, 5)
    prices = pl.Series(rng.lognormal(4, 1.1, count))
    catalogue = {"title": words.spelled(names[ours]), "code": codes[ours], "price": prices[ours].round(2)}
    shop = {
        "name": words.mistyped(rng, words.spelled(words.shortened(rng, names[theirs], 1)), 1),
        "sku": words.mixed(rng, codes[theirs], None, NO_CODE),
        "cost": (prices[theirs] * rng.uniform(1 - DRIFT, 1 + DRIFT, len(theirs))).round(2),
    }
    return [pl.DataFrame(catalogue), pl.DataFrame(shop)]
