"""One table of customers, some of whom are entered several times."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import folder_for, opaque_ids
from benchmarks.harness.duplicates import DuplicatesCase

# The share of the rows that repeat a customer. A few customers draw hundreds of them.
REPEATS, SKEW = 0.3, 2.0
# The share of the customers that live with another, under one family name.
RELATIVES = 0.1
# The share of each column's cells that are mistyped, and that are empty.
TYPOS, GAPS = 0.08, 0.08


def customers(work: Path, size: int, seed: int = 0) -> DuplicatesCase:
    """A CSV file of `size` rows."""
    folder = folder_for(work, f"customers-{size}", seed)
    case = DuplicatesCase(f"{size:,} customers", (folder / "customers.csv",), folder / "reference.tsv")
    if not case.reference.exists():
        rows = customer_rows(np.random.default_rng(seed), size)
        rows.drop("cluster").write_csv(case.tables[0])
        rows.select("id", "cluster").write_csv(case.reference, separator="\t")
    return case


def customer_rows(rng: Generator, size: int) -> pl.DataFrame:
    """The rows, each with the number of its customer as its `cluster`."""
    count = size - round(REPEATS * size)
    given, family, street, town = (words.spelled(words.draw(rng, count, 1)) for _ in range(4))
    home, relatives = np.arange(count), words.some(rng, count, RELATIVES)
    home[relatives] = rng.integers(0, count, len(relatives))
    houses, mailboxes = (pl.Series(rng.integers(1, most, count)).cast(pl.String) for most in (200, 100))
    people = pl.DataFrame(
        {
            "first_name": given.str.to_titlecase(),
            "last_name": family.str.to_titlecase().gather(home),
            "born": pl.Series(rng.integers(-11_000, 13_000, count), dtype=pl.Int32).cast(pl.Date),
            "street": (houses + " " + street.str.to_titlecase() + " Road").gather(home),
            "town": town.str.to_titlecase().gather(words.skewed(rng, count // 50 + 1, count, SKEW)[home]),
            "email": given + "." + family.gather(home) + mailboxes + "@example.org",
        }
    ).cast(pl.String)
    chosen = np.r_[np.arange(count), words.skewed(rng, count, size - count, SKEW)]
    columns = [
        (each if each.name == "born" else words.mistyped(rng, each, TYPOS)).alias(each.name)
        for each in people[chosen]
    ]
    rows = words.with_gaps(rng, pl.DataFrame(columns), GAPS)
    return rows.select(opaque_ids(rng, "c", size).alias("id"), pl.all(), cluster=chosen).sort("id")
