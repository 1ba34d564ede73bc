"""Made-up tables with troubles that few public tracks have: namesakes, relatives, variants, no overlap."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import opaque_ids
from graphkin import read
from graphkin.alignment import PAIR
from training.examples import Example
from training.kinds import CROWDED, KINDS, LOOSE, UNRELIABLE, Kind, numbers

# Budgets: the ranges of the rows of a table.
ROWS, FEW_ROWS = (10, 2500), (5, 50)
# With errors in no more than this share of the cells, a task has a plain answer.
CLEAN = 0.05
# Columns that list words, those that are often left out, how far a measured value is off, and the other
# table's words for some headers.
BAGS = ("parts", "features")
OPTIONAL = ("maker", "article", "blurb")
DRIFT = {"latitude": 1e-4, "longitude": 1e-4, "price": 2, "offer": 9}
HEADERS = {
    "name": "label",
    "title": "product",
    "born": "birth_date",
    "town": "city",
    "address": "street",
    "phone": "telephone",
    "price": "cost",
    "first_name": "forename",
    "last_name": "surname",
    "model": "part",
    "offer": "price",
    "brand": "maker",
}


def generate(rng: Generator, track: str, number: int) -> Example:
    """Two tables of one kind, or one with duplicates."""
    # Every other task is like a first try: a few clean rows, most of which have a partner.
    first_try = number % 2 == 1 and track not in CROWDED
    size = round(
        np.exp(rng.uniform(*np.log(FEW_ROWS if first_try else (60, 1500) if track in CROWDED else ROWS)))
    )
    kind = KINDS[track](rng, 2 * size)
    things = _things(rng, kind, first_try)
    size = len(things) // 2
    overlaps = [0, 0.05, 0.25, 0.5] + [0.8, 1, 1] * (track not in CROWDED)
    shared = round(size * rng.choice([0.5, 0.7, 0.8, 0.9, 1] if first_try else overlaps))
    members = [np.arange(size), np.arange(size - shared, 2 * size - shared)]
    members[0] = rng.permutation(members[0])[
        : max(size // (1 if first_try else rng.choice([1, 1, 1, 2, 10])), 3)
    ]
    for side in range(rng.choice([0, 0, 0, 1, 1, 2, 2]) * (rng.random() < 0.2 or not first_try)):
        again = words.skewed(
            rng,
            len(members[side]),
            round(len(members[side]) * rng.uniform(0.2, kind.copies)),
            rng.choice([1, 2]),
        )
        members[side] = np.append(members[side], members[side][again])
    noise = rng.choice([0, 0, 0.05, 0.15] if first_try else [0, 0.02, 0.05, 0.15, 0.3, 0.4])
    alone = rng.random() < 0.12
    members = [np.concatenate(members)] if alone else members
    # A shop may write in a title what the catalogue has in columns.
    split = "title" in kind.merged and not alone and track != LOOSE and rng.random() < 0.6
    tables = [
        _table(
            rng,
            replace(kind, merged={}) if split and side else kind,
            things,
            rows,
            noise * rng.choice([side, 1]),
        )
        for side, rows in enumerate(members[::-1])
    ][::-1]
    if rng.random() < 0.3 and not alone:
        tables[1] = tables[1].rename({name: HEADERS.get(name, name) for name in tables[1].columns})
    owners = [
        pl.DataFrame({"id": table["id"], "thing": rows}) for table, rows in zip(tables, members, strict=True)
    ]
    pairs = owners[0].join(owners[-1], on="thing").select(source="id", target="id_right")
    headers = zip(tables[0].columns[1:], tables[-1].columns[1:], strict=False)
    columns = pl.DataFrame(list(headers), PAIR, orient="row")
    reference = pl.concat(
        [
            pairs.filter(pl.col(PAIR[0]) != pl.col(PAIR[1])),
            columns.head(len(columns) * (not alone and not split)),
        ]
    )
    graphs = [read(table, id_column="id") for table in tables]
    pools = frozenset(["instance", "property"][: 1 + (shared > 0 and not alone and not split)])
    return Example(
        track,
        f"{track}/{number}",
        graphs[0],
        graphs[-1],
        reference.with_columns(relation=pl.lit("=")),
        pools,
        # By a name alone, a lookalike cannot be told from a slip.
        variant="clean" if noise <= CLEAN and len(kind.columns) > 1 and track != LOOSE else "noisy",
    )


def _things(rng: Generator, kind: Kind, paired: bool) -> pl.DataFrame:
    """Distinct things, of which some are a copy of another but for their personal columns.

    If `paired`, the second half holds one such relative for each of the first.
    """
    things = pl.DataFrame({name: draw() for name, draw in kind.columns.items()})
    count, share = len(things), (1 if paired else rng.choice([0, 0.2, 0.6, 1])) * bool(kind.personal)
    heads = max(count // (2 if paired else rng.choice([2, 2, 4, 12])), 1)
    models = np.where(rng.random(count) < share, np.arange(count) % heads, np.arange(count))
    things = things[models].with_columns(things.select(kind.personal))
    things = things.unique([name for name in things.columns if name not in UNRELIABLE], maintain_order=True)
    return things if paired or rng.random() < 0.3 else things[rng.permutation(len(things))]


def _table(rng: Generator, kind: Kind, things: pl.DataFrame, rows: np.ndarray, noise: float) -> pl.DataFrame:
    table, moved = things[rows], pl.Series(rng.random(len(rows)) < noise * rng.choice([0, 1]))
    # With little else to go by, nobody could tell a wrong cell or a mistyped number from another thing's.
    ample = len(kind.columns.keys() - UNRELIABLE) > 3
    for name, draw in kind.columns.items():
        cells, other = table[name], draw().gather(rng.integers(0, len(things), len(rows)))
        cells = other.zip_with(moved, cells) if name in kind.changing else cells
        cells = words.mixed(
            rng,
            cells,
            other,
            0.7 if name in UNRELIABLE else noise * rng.choice([0, 0.2, 0.5]) * (noise > 0.1) * ample,
        )
        if name in DRIFT:
            drift = rng.normal(0, DRIFT[name], len(rows)) * (
                name != "price" or rng.random(len(rows)) < 3 * noise
            )
            cells = (cells.cast(pl.Float64) + drift).round(5 if name.endswith("itude") else 2).cast(pl.String)
        else:
            share = noise * (3 if len(kind.columns) == 1 else rng.choice([0.3, 1, 1]))
            cells = _mistyped(rng, cells, share, ample)
        if name in BAGS:
            cells = _thinned(rng, cells, 0.1 + noise)
        if name in OPTIONAL:
            cells = words.mixed(rng, cells, None, rng.uniform(0.1, 0.7))
        gaps = noise * rng.choice([0, 0, 1]) * (name != things.columns[0])
        table = table.with_columns(words.mixed(rng, cells, None, gaps).alias(name))
    if table.width > 1 and rng.random() < 0.2:
        table = _misplaced(rng, table)
    for name, parts in kind.merged.items():
        table = table.select(
            pl.concat_str(parts, separator=" ", ignore_nulls=True).alias(name), pl.exclude(parts)
        )
    return table.insert_column(
        0, opaque_ids(rng, rng.choice(list("abcdefgh")) + str(rng.integers(99)), len(rows)).alias("id")
    )


def _mistyped(rng: Generator, cells: pl.Series, share: float, of_digits: bool) -> pl.Series:
    """A slip of the letters in a longer word, or of one digit."""
    lengths = cells.str.len_chars().to_numpy()
    at, digit = pl.Series((rng.random(len(cells)) * lengths).astype(int)), numbers(rng, len(cells), 0, 10)
    digits = pl.select(pl.lit(cells).str.head(at) + digit + pl.lit(cells).str.slice(at + 1)).to_series()
    is_digit = pl.select(pl.lit(cells).str.slice(at, 1).str.contains(r"\d")).to_series()
    slipped = words.mistyped(rng, cells, 1).zip_with(
        cells.str.contains(r"^\D{4,}$"), digits.zip_with(is_digit & of_digits, cells)
    )
    return words.mixed(rng, cells, slipped, share)


def _misplaced(rng: Generator, table: pl.DataFrame) -> pl.DataFrame:
    """In some rows, two columns of words have changed places, or one has slid into the other."""
    wordy = [name for name in table.columns if 2 * table[name].str.contains(r"^\D{4,}$").sum() > len(table)]
    if len(wordy) < 2:
        return table
    (one, other), rows = wordy[:2], pl.lit(pl.Series(rng.random(len(table)) < rng.choice([0.1, 0.3])))
    moved = (pl.col(other), pl.col(one)) if rng.random() < 0.5 else (pl.col(one) + " " + pl.col(other), None)
    return table.with_columns(
        pl.when(rows).then(cells).otherwise(name).alias(name)
        for name, cells in zip((one, other), moved, strict=True)
    )


def _thinned(rng: Generator, cells: pl.Series, share: float) -> pl.Series:
    """Without this share of the words, and with the others in any order."""
    kept = ([word for word in cell.split() if rng.random() > share] or [cell] for cell in cells)
    return pl.Series([", ".join(rng.permutation(own)) for own in kept])
