"""A register of firms with coined names, and a directory that was scanned from print."""

from pathlib import Path

import polars as pl
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import two_tables
from benchmarks.generate.words import Ids
from benchmarks.harness import Case

FORMS = {"Limited": "Ltd", "Incorporated": "Inc.", "Corporation": "Corp.", "Company": "Co."}
# What a scanner takes for what.
MISREAD = {"m": "rn", "l": "i", "e": "c", "o": "a", "u": "n"}
# The share of the directory's rows that has each flaw. Each letter is misread in so many.
CUT_SHORT, RUN_TOGETHER, NO_FORM, MISREADINGS, NEW_PHONES = 0.3, 0.1, 0.4, 0.08, 0.1
# The share of the empty cells on each side.
NO_PHONE, NO_TOWN = 0.3, 0.05


def firms(work: Path, size: int, seed: int = 0) -> Case:
    """Two CSV files with a name, a town and a telephone number."""
    return two_tables(work, "firms", size, seed, _tables)


def _tables(rng: Generator, ours: Ids, theirs: Ids) -> list[pl.DataFrame]:
    count = theirs[-1] + 1
    one, other = (words.coined(words.by_rank(rng, 200_000, 50, 0.9, count)) for _ in range(2))
    trades = words.spelled(words.by_rank(rng, 1_000, 5, 1, count, 1))
    forms = pl.Series(list(FORMS)).gather(words.skewed(rng, len(FORMS), count, 2))
    towns = words.coined(words.by_rank(rng, 5_000, 3, 1, count) + 200_000).str.to_titlecase()
    phones, new_phones = ("0" + words.digits(rng, count, 4) + " " + words.digits(rng, count, 6) for _ in "ab")
    register = {
        "company": (one + " " + other + " " + trades).str.to_titlecase() + " " + forms,
        "town": words.mixed(rng, towns, None, NO_TOWN),
        "phone": words.mixed(rng, phones, None, NO_PHONE),
    }
    names = words.mixed(rng, one + " " + other, one + other, RUN_TOGETHER)
    names += " " + words.mixed(rng, trades, trades.str.replace("^(.{4}).{2,}", "$1."), CUT_SHORT)
    for letter, misread in MISREAD.items():
        names = words.mixed(rng, names, names.str.replace(letter, misread), MISREADINGS)
    dialled = "+44 " + words.mixed(rng, phones, new_phones, NEW_PHONES).str.slice(1)
    directory = {
        "name": words.mixed(rng, names + " " + forms.replace(FORMS), names, NO_FORM).str.to_uppercase(),
        "city": words.mixed(rng, towns, None, NO_TOWN),
        "tel": words.mixed(rng, dialled, None, NO_PHONE),
    }
    return [pl.DataFrame(register)[ours], pl.DataFrame(directory)[theirs]]
