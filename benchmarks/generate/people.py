"""Two registers of people, with common names, households and no identifier."""

from pathlib import Path

import numpy as np
import polars as pl
from nicknames import name_triplets
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import two_tables
from benchmarks.generate.words import Ids
from benchmarks.harness import Case

# The share of the people that live with another, under one family name.
RELATIVES = 0.25
# The share of the second register's rows that has each flaw. A typo or a gap may be in any cell.
NICKNAMES, SWAPPED_NAMES, NEW_SURNAMES, MOVED, WRONG_DAYS = 0.15, 0.03, 0.03, 0.15, 0.05
TYPOS, GAPS = 0.1, 0.05
STREETS = {"Road": "Rd", "Street": "St", "Avenue": "Ave", "Lane": "Ln"}


def people(work: Path, size: int, seed: int = 0) -> Case:
    """Two CSV files with a given name, a surname, a date of birth and an address."""
    return two_tables(work, "people", size, seed, _tables)


def _tables(rng: Generator, ours: Ids, theirs: Ids) -> list[pl.DataFrame]:
    count = theirs[-1] + 1
    known = pl.DataFrame(name_triplets(), ["formal", "_", "short"], orient="row").sort("formal", "short")
    known = known.unique("formal", keep="first", maintain_order=True).sample(fraction=1, shuffle=True, seed=0)
    given = known[words.by_rank(rng, len(known), 10, 1.2, count)]
    home, relatives = np.arange(count), words.some(rng, count, RELATIVES)
    home[relatives] = rng.integers(0, count, len(relatives))
    first = _households(rng, count)[home].with_columns(
        given=given["formal"], born=pl.Series(rng.integers(-14_000, 13_000, count), dtype=pl.Int32)
    )
    elsewhere, moved = _households(rng, count), pl.Series(rng.random(count) < MOVED)
    name = words.mixed(rng, given["formal"], given["short"], NICKNAMES)
    family = words.mixed(rng, first["family"], elsewhere["family"], NEW_SURNAMES)
    swapped = pl.Series(rng.random(count) < SWAPPED_NAMES)
    second = first.with_columns(
        *(elsewhere[part].zip_with(moved, first[part]) for part in ("street", "town", "postcode")),
        given=family.zip_with(swapped, name),
        family=name.zip_with(swapped, family),
        born=words.mixed(rng, first["born"], first["born"] + rng.integers(-30, 31, count), WRONG_DAYS),
    )[theirs]
    second = second.with_columns(
        words.mistyped(rng, column, TYPOS).alias(column.name)
        for column in second.select("given", "family", pl.col("street").str.replace_many(STREETS), "town")
    )
    born, names = pl.col("born").cast(pl.Date), pl.col("given", "family").str.to_titlecase()
    registers = (
        first[ours]
        .with_columns(names)
        .select(
            first_name="given", last_name="family", born=born, street="street", town="town", zip="postcode"
        ),
        second.with_columns(names.str.to_uppercase()).select(
            surname="family",
            forename="given",
            dob=born.dt.to_string("%d/%m/%Y"),
            address="street",
            city="town",
            postcode="postcode",
        ),
    )
    return [words.with_gaps(rng, register, GAPS) for register in registers]


def _households(rng: Generator, count: int) -> pl.DataFrame:
    """The commonest surname has about one in a hundred, and a town has twenty postcodes."""
    towns = words.by_rank(rng, 4_000, 3, 1, count)
    streets = words.spelled(words.by_rank(rng, 8_000, 20, 1, count, 1)).str.to_titlecase()
    houses = pl.Series(words.skewed(rng, 200, count, 2) + 1).cast(pl.String)
    kinds = pl.Series(list(STREETS)).gather(rng.integers(0, len(STREETS), count))
    return pl.DataFrame(
        {
            "family": words.coined(words.by_rank(rng, 100_000, 10, 1, count)),
            "street": houses + " " + streets + " " + kinds,
            "town": words.coined(towns + 100_000).str.to_titlecase(),
            "postcode": pl.Series(10_000 + 20 * towns + rng.integers(0, 20, count)).cast(pl.String),
        }
    )
