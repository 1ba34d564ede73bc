"""Made-up tables with troubles that few public tracks have: namesakes, relatives, variants, no overlap."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import isqrt

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import words
from benchmarks.generate.files import opaque_ids
from graphkin import read
from graphkin.alignment import PAIR
from training.examples import Example

# Budgets: the ranges of the rows of a table.
ROWS, FEW_ROWS = (10, 2500), (5, 50)

Draw = Callable[[], pl.Series]


@dataclass(frozen=True)
class Kind:
    """How to draw each column for some things, and which of them tell the things of one family apart."""

    columns: Mapping[str, Draw]
    personal: tuple[str, ...]
    changing: tuple[str, ...] = ()
    """These may change together between the tables, as an address does."""
    merged: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Columns that a table writes as one."""
    copies: float = 2
    """The most further rows for each thing, in a table with duplicates."""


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
    split = "title" in kind.merged and not alone and rng.random() < 0.6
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
        variant="generated",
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
    for name, draw in kind.columns.items():
        cells, other = table[name], draw().gather(rng.integers(0, len(things), len(rows)))
        cells = other.zip_with(moved, cells) if name in kind.changing else cells
        cells = words.mixed(
            rng,
            cells,
            other,
            0.7 if name in UNRELIABLE else noise * rng.choice([0, 0.2, 0.5]) * (noise > 0.1),
        )
        if name in DRIFT:
            drift = rng.normal(0, DRIFT[name], len(rows)) * (
                name != "price" or rng.random(len(rows)) < 3 * noise
            )
            cells = (cells.cast(pl.Float64) + drift).round(2 if name == "price" else 5).cast(pl.String)
        else:
            share = noise * (3 if len(kind.columns) == 1 else rng.choice([0.3, 1, 1]))
            # With little else to go by, nobody could tell a mistyped number from another one.
            cells = _mistyped(rng, cells, share, len(kind.columns) > 2)
        if name in BAGS:
            cells = _thinned(rng, cells, 0.1 + noise)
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
    at, digit = pl.Series((rng.random(len(cells)) * lengths).astype(int)), _numbers(rng, len(cells), 0, 10)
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


def _people(rng: Generator, count: int) -> Kind:
    given, family, street = (
        _pool(rng, count, rng.choice(sizes)) for sizes in ([30, 300], [count // 8 + 2, count, 3000], [500])
    )
    optional: dict[str, Draw] = {
        "born": lambda: _days(rng, count, "1930-01-01", 28_000),
        "address": lambda: _numbers(rng, count, 1, 200) + " " + street() + " Road",
        "town": _pool(rng, count, rng.choice([5, 50, 1000])),
        "postcode": lambda: _numbers(rng, count, 10_000, 99_999),
        "phone": lambda: "0161 " + _numbers(rng, count, 2_000_000, 9_999_999),
        "member_no": lambda: "M" + _numbers(rng, count, 10**6, 10**7),
        "gender": lambda: _chosen(rng, count, ["male", "female"]),
        "status": lambda: _chosen(rng, count, ["new", "active", "lapsed", "closed"]),
        "last_seen": lambda: _days(rng, count, "2020-01-01", 1500),
    }
    columns = {"first_name": given, "last_name": family} | _some(
        rng, optional, born=0.7, address=0.5, town=0.5
    )
    personal = tuple(name for name in ("first_name", "born", "member_no", "gender") if name in columns)
    merged = {"name": ("first_name", "last_name")} if rng.random() < 0.5 else {}
    # Without a birth date or a number, someone who moved could not be told from a namesake.
    changing = ("address", "town", "postcode", "phone") if {"born", "member_no"} & columns.keys() else ()
    return Kind(columns, personal, changing, merged)


def _namesakes(rng: Generator, count: int) -> Kind:
    """People who share their name with another, and in some tables their home too."""
    kind = _people(rng, count)
    own = [name for name in kind.columns if name not in ("first_name", "last_name", "gender", *UNRELIABLE)]
    firm = [name for name in own if name in ("born", "member_no")]
    return replace(kind, personal=tuple(firm if firm and rng.random() < 0.4 else own))


def _products(rng: Generator, count: int) -> Kind:
    optional: dict[str, Draw] = {
        "brand": _pool(rng, count, 40),
        "size": lambda: _chosen(rng, count, ["XS", "S", "M", "L", "XL"]),
        "colour": lambda: _chosen(rng, count, ["white", "green", "grey", "navy", "red", "brown"]),
        "weight": lambda: (
            _chosen(rng, count, ["5", "10", "20", "25", "50", "100", "250"])
            + _chosen(rng, count, [" g", " mg"])
        ),
        "model": lambda: _chosen(rng, count, ["KX-", "AB", "TR-"]) + _numbers(rng, count, 1000, 99_999),
        "price": lambda: _numbers(rng, count, 5, 90) + ".95",
    }
    length = rng.integers(1, 5)
    columns = {"item": lambda: words.spelled(words.phrases(rng, count, length + 1, length + 3))} | _some(
        rng, optional, price=0.6
    )
    personal = tuple(name for name in ("size", "colour", "weight", "model") if name in columns)
    return Kind(columns, personal, merged={"title": ("item", *personal)} if rng.random() < 0.55 else {})


def _places(rng: Generator, count: int) -> Kind:
    owner, street, spread = (
        _pool(rng, count, rng.choice([4, count // 4 + 2, 5 * count])),
        _pool(rng, count, 300),
        rng.choice([0.5, 5]),
    )
    ways: list[dict[str, Draw]] = [
        {
            name: lambda start=start: pl.Series(start + spread * rng.random(count)).cast(pl.String)
            for name, start in (("latitude", 48), ("longitude", 7))
        },
        {"town": _pool(rng, count, 2 * count), "region": _pool(rng, count, 8)},
        {"address": lambda: _numbers(rng, count, 1, 200) + " " + street() + " Street"},
        {"phone": lambda: "+49 30 " + _numbers(rng, count, 2_000_000, 9_999_999)},
    ]
    columns = {
        name: draw for way in rng.permutation(4)[: rng.integers(1, 3)] for name, draw in ways[way].items()
    }
    trade = rng.choice(["Bakery", "Hotel", "Pharmacy"])
    return Kind(
        {"name": lambda: owner() + " " + trade} | columns, tuple(name for name in columns if name != "region")
    )


def _answers(rng: Generator, count: int) -> Kind:
    """No names: only many coarse values, or a running number with a few."""
    if rng.random() < 0.3:
        columns: dict[str, Draw] = {
            "invoice": lambda: pl.Series(rng.permutation(count) + 52_000).cast(pl.String),
            "total": lambda: _numbers(rng, count, 1, rng.choice([30, 3000])) + ".50",
            "issued": lambda: _days(rng, count, "2022-01-01", 60),
        }
        return Kind(columns, ())
    options = rng.integers(3, 9)
    return Kind(
        {f"item_{n}": lambda: _numbers(rng, count, 0, options) for n in range(rng.integers(9, 20))}, ()
    )


def _lists(rng: Generator, count: int) -> Kind:
    """One column of names of one to three parts."""
    parts = rng.choice([1, 2, 2, 2, 3])
    pools = {
        f"part_{n}": _pool(
            rng, count, 50 * count if parts == 1 else rng.choice([count, 2000, 3 * isqrt(count)])
        )
        for n in range(parts)
    }
    return Kind({"name": lambda: _joined(pools.values())}, ())


def _crowded_lists(rng: Generator, count: int) -> Kind:
    """One column of names, each of whose two or three parts many others have too."""
    size = round(count ** rng.uniform(0.55, 1.1)) + 3
    english = words.spelled(words.phrases(rng, 4 * size, 1, 1)).unique(maintain_order=True).tail(size)
    pools: list[Draw] = [
        _pool(rng, count, size) if rng.random() < 0.6 else lambda: _chosen(rng, count, english.to_list())
        for _ in range(rng.choice([2, 2, 3]))
    ]
    return Kind({"name": lambda: _joined(pools)}, ())


def _collections(rng: Generator, count: int) -> Kind:
    """No names: only a loose list of parts, and a few categories."""
    part, length = _pool(rng, count, rng.choice([150, 600, 3000])), rng.integers(7, 14)
    optional: dict[str, Draw] = {
        "style": _pool(rng, count, 12),
        "grade": _pool(rng, count, 4),
        "base": _pool(rng, count, 60),
    }
    return Kind(
        {"parts": lambda: _joined([part] * length)} | _some(rng, optional, style=0.7, base=0.6), (), copies=4
    )


def _typed_lists(rng: Generator, count: int) -> Kind:
    """One column of people, firms or addresses, in which a part of each value tells relatives apart."""
    word = _pool(rng, count, 20 * count)
    ways: dict[str, tuple[dict[str, Draw], str]] = {
        "full_name": ({"given": _pool(rng, count, 300), "family": word}, "given"),
        "contact": (
            {
                "name": lambda: word() + " " + word(),
                "suffix": lambda: _chosen(rng, count, ["Jr.", "Sr.", "III"]),
            },
            "suffix",
        ),
        "company": ({"own": word, "trade": lambda: _chosen(rng, count, TRADES)}, "own"),
        "address": (
            {
                "house": lambda: _numbers(rng, count, 1, 90) + _chosen(rng, count, ["", "", "a", "b"]),
                "street": lambda: word() + " Lane",
            },
            "house",
        ),
    }
    header = rng.choice(list(ways))
    columns, personal = ways[header]
    return Kind(columns, (personal,), merged={header: tuple(columns)})


# These are long, and mostly have no partner. They get two shares of training, since no track is like them.
CROWDED = "made-up crowded lists", "more made-up crowded lists"
KINDS = {
    "made-up people": _people,
    "made-up namesakes": _namesakes,
    "made-up products": _products,
    "made-up places": _places,
    "made-up answers": _answers,
    "made-up lists": _lists,
    "made-up typed lists": _typed_lists,
    "made-up collections": _collections,
    **dict.fromkeys(CROWDED, _crowded_lists),
}
TRADES = [
    "Trading Group Ltd",
    "Engineering Services Inc",
    "Logistics GmbH",
    "and Sons",
    "Consulting Partners LLP",
]
# Columns that list words, those that are seldom the same in two tables, and how far a measured value is off.
BAGS = ("parts",)
UNRELIABLE = ("status", "last_seen")
DRIFT = {"latitude": 1e-4, "longitude": 1e-4, "price": 2}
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
    "brand": "maker",
}


def _pool(rng: Generator, count: int, size: int) -> Draw:
    """Draws from so many words of random syllables, some far commoner than others."""
    onsets = [*"bcdfghjklmnprstvw", "br", "ch", "st"]
    rhymes = ["a", "an", "ar", "e", "el", "en", "er", "i", "in", "is", "o", "old", "on", "or", "u", "ey"]
    first, second, third = (_chosen(rng, size, onsets) + _chosen(rng, size, rhymes) for _ in range(3))
    pool, power = (
        words.mixed(rng, first + second, first + second + third, 0.6).str.to_titlecase(),
        rng.choice([1, 2]),
    )
    return lambda: pool.gather(words.skewed(rng, size, count, power))


def _joined(parts: Iterable[Draw]) -> pl.Series:
    return pl.select(pl.concat_str([part() for part in parts], separator=" ")).to_series()


def _some(rng: Generator, columns: Mapping[str, Draw], **chances: float) -> dict[str, Draw]:
    return {name: draw for name, draw in columns.items() if rng.random() < chances.get(name, 0.25)}


def _chosen(rng: Generator, count: int, options: list[str]) -> pl.Series:
    return pl.Series(options).gather(rng.integers(0, len(options), count))


def _numbers(rng: Generator, count: int, low: int, high: int) -> pl.Series:
    return pl.Series(rng.integers(low, high, count)).cast(pl.String)


def _days(rng: Generator, count: int, first: str, span: int) -> pl.Series:
    return pl.Series(np.datetime64(first) + rng.integers(0, span, count)).cast(pl.String)
