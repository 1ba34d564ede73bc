"""Two product catalogues: a name of four to eight words, a code and a price."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import two_tables
from benchmarks.generate.words import Ids, Phrases
from benchmarks.harness import Case

# A variant differs from another product in one word, the end of its code and a little in price.
VARIANTS = 0.15
# The share of each side's rows that has each flaw. Both sides have them, independently.
TYPOS, DROPPED_WORDS, SWAPPED_WORDS = 0.2, 0.2, 0.15
CODE_TYPOS, NO_CODE = 0.03, 0.15
DRIFTED_PRICES, NO_PRICE = 0.4, 0.1


def tables(work: Path, size: int, seed: int = 0, overlap: float = 0.6) -> Case:
    """Two CSV files of `size` rows, of which the share `overlap` has a partner."""
    return two_tables(work, "tables", size, seed, _catalogues, overlap)


def _catalogues(rng: Generator, ours: Ids, theirs: Ids) -> Iterator[pl.DataFrame]:
    names, codes, prices = _products(rng, theirs[-1] + 1)
    for things in ours, theirs:
        yield _catalogue(rng, names[things], codes[things], prices[things])


def _products(rng: Generator, count: int) -> tuple[Phrases, Ids, Ids]:
    """Names, codes as (letter, letter, number, letter), and prices in cents."""
    names = words.phrases(rng, count, 4, 8)
    codes = rng.integers([0, 0, 1_000, 0], [26, 26, 100_000, 26], (count, 4))
    prices = rng.lognormal(8.5, 1.1, count)
    variants = words.some(rng, count, VARIANTS)
    models = rng.integers(0, count, len(variants))
    names[variants], codes[variants, :3] = names[models], codes[models, :3]
    names[variants, rng.integers(0, 4, len(variants))] = words.draw(rng, len(variants))
    codes[variants, 2] += rng.integers(1, 20, len(variants))
    prices[variants] = prices[models] * rng.uniform(0.8, 1.25, len(variants))
    return names, codes, prices.astype(np.int64)


def _catalogue(rng: Generator, names: Phrases, codes: Ids, cents: Ids) -> pl.DataFrame:
    """The products as one shop lists them."""
    count = len(names)
    text = words.spelled(words.swapped(rng, words.shortened(rng, names, DROPPED_WORDS), SWAPPED_WORDS))
    text = words.mistyped(rng, text, TYPOS)
    first, second, last = (words.LETTERS.gather(codes[:, place]) for place in (0, 1, 3))
    mark = pl.Series(["-", "-", "", "", " ", "/"]).gather(rng.integers(0, 6, count))
    code = first + second + mark + pl.Series(codes[:, 2]).cast(pl.String) + mark + last
    prices = pl.Series(cents / 100)
    drifted = (prices * rng.normal(1, 0.05, count)).round(2)
    return pl.DataFrame(
        {
            "name": words.mixed(rng, text, text.str.to_titlecase(), 0.5),
            "code": words.mixed(rng, words.mistyped(rng, code, CODE_TYPOS).str.to_uppercase(), None, NO_CODE),
            "price": words.mixed(rng, words.mixed(rng, prices, drifted, DRIFTED_PRICES), None, NO_PRICE),
        }
    )
