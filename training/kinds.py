"""The kinds of made-up things, and how their columns are drawn."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import isqrt

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import words

# Columns that are seldom the same in two tables.
UNRELIABLE = ("status", "last_seen", "blurb")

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


def _people(rng: Generator, count: int) -> Kind:
    given, family, street = (
        _pool(rng, count, rng.choice(sizes)) for sizes in ([30, 300], [count // 8 + 2, count, 3000], [500])
    )
    optional: dict[str, Draw] = {
        "born": lambda: _days(rng, count, "1930-01-01", 28_000),
        "address": lambda: numbers(rng, count, 1, 200) + " " + street() + " Road",
        "town": _pool(rng, count, rng.choice([5, 50, 1000])),
        "postcode": lambda: numbers(rng, count, 10_000, 99_999),
        "phone": lambda: "0161 " + numbers(rng, count, 2_000_000, 9_999_999),
        "member_no": lambda: "M" + numbers(rng, count, 10**6, 10**7),
        "gender": lambda: _chosen(rng, count, ["male", "female"]),
        "status": lambda: _chosen(rng, count, ["new", "active", "lapsed", "closed"]),
        "last_seen": lambda: _days(rng, count, "2020-01-01", 1500),
    }
    columns = {"first_name": given, "last_name": family} | _some(
        rng, optional, born=0.7, address=0.5, town=0.5
    )
    apart = ("first_name",) if rng.random() < TWINS else ("first_name", "born", "member_no", "gender")
    personal = tuple(name for name in apart if name in columns)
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
        "model": lambda: _chosen(rng, count, ["KX-", "AB", "TR-"]) + numbers(rng, count, 1000, 99_999),
        "price": lambda: numbers(rng, count, 5, 90) + ".95",
    }
    length = rng.integers(1, 5)
    columns = {"item": lambda: words.spelled(words.phrases(rng, count, length + 1, length + 3))} | _some(
        rng, optional, price=0.6
    )
    personal = tuple(name for name in ("size", "colour", "weight", "model") if name in columns)
    return Kind(columns, personal, merged={"title": ("item", *personal)} if rng.random() < 0.55 else {})


def _offers(rng: Generator, count: int) -> Kind:
    """Shops word a title as they like: with or without maker and code, and with words of their own."""
    columns: dict[str, Draw] = {
        "maker": _pool(rng, count, 30),
        "line": _pool(rng, count, count),
        "features": lambda: words.spelled(words.phrases(rng, count, 2, 5)),
        "article": lambda: _chosen(rng, count, ["DX", "M-", "SL"]) + numbers(rng, count, 100, 9999),
        "blurb": lambda: words.spelled(words.phrases(rng, 40, 1, 5)).gather(rng.integers(0, 40, count)),
        "offer": lambda: numbers(rng, count, 30, 200) + ".99",
    }
    title = tuple(name for name in columns if name != "offer")
    return Kind(columns, ("features", "article", "offer"), merged={"title": title})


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
        {"address": lambda: numbers(rng, count, 1, 200) + " " + street() + " Street"},
        {"phone": lambda: "+49 30 " + numbers(rng, count, 2_000_000, 9_999_999)},
    ]
    columns = {
        name: draw for way in rng.permutation(4)[: rng.integers(1, 3)] for name, draw in ways[way].items()
    }
    trade = rng.choice(["Bakery", "Hotel", "Pharmacy"])
    return Kind(
        {"name": lambda: owner() + " " + trade} | columns, tuple(name for name in columns if name != "region")
    )


def _combinations(rng: Generator, count: int) -> Kind:
    """Things that only two or three columns together tell apart, such as a chain's shop in a town."""
    options = {
        "town": _pool(rng, count, rng.choice([10, 60, 300])),
        "year": lambda: numbers(rng, count, 1990, 2025),
        "volume": lambda: _chosen(rng, count, ["100", "200", "330", "500", "750", "1500"]) + " ml",
        "grade": lambda: _chosen(rng, count, ["junior", "senior", "mixed", "open", "veteran"]),
        "floor": lambda: numbers(rng, count, 1, 15),
    }
    owner = _pool(rng, count, count // rng.choice([2, 4, 12]) + 2)
    trade, header = rng.choice(["", " Club", " Cider", " Clinic"]), rng.choice(["name", "title", "outlet"])
    others = rng.permutation(list(options))[: rng.choice([1, 1, 2])]
    return Kind({str(header): lambda: owner() + trade} | {str(name): options[name] for name in others}, ())


def _works(rng: Generator, count: int) -> Kind:
    """Things that share several rare values, and that one more tells apart: editions, branches, sequels."""
    columns: dict[str, Draw] = {"work": lambda: words.spelled(words.phrases(rng, count, 2, 5))}
    if rng.random() < 0.3:  # The first of a series has no mark.
        marks = (
            ["2", "3", "4", "5"] if rng.random() < 0.5 else list(words.spelled(words.phrases(rng, 4, 1, 1)))
        )
        columns["mark"] = lambda: _chosen(rng, count, ["", "", *marks])
        return Kind(columns, ("mark",), merged={"name": ("work", "mark")})
    shared: dict[str, Draw] = {
        "author": _pool(rng, count, 5 * count),
        "phone": lambda: "0345 " + numbers(rng, count, 2_000_000, 9_999_999),
        "founded": lambda: _days(rng, count, "1930-01-01", 28_000),
        "price": lambda: numbers(rng, count, 5, 90) + ".95",
    }
    own: dict[str, Draw] = {
        "year": lambda: numbers(rng, count, 1950, 2025),
        "volume": lambda: numbers(rng, count, 1, 9),
        "town": _pool(rng, count, 5 * count),
        "finish": _pool(rng, count, 6),
        "issued": lambda: _days(rng, count, "2023-01-01", 500),
    }
    apart = str(rng.choice(list(own)))
    return Kind(columns | _some(rng, shared, author=0.6, phone=0.35) | {apart: own[apart]}, (apart,))


def _answers(rng: Generator, count: int) -> Kind:
    """No names: only many coarse values, or a running number with a few."""
    if rng.random() < 0.3:
        columns: dict[str, Draw] = {
            "invoice": lambda: pl.Series(rng.permutation(count) + 52_000).cast(pl.String),
            "total": lambda: numbers(rng, count, 1, rng.choice([30, 3000])) + ".50",
            "issued": lambda: _days(rng, count, "2022-01-01", 60),
        }
        return Kind(columns, ())
    options = rng.integers(3, 9)
    return Kind(
        {f"item_{n}": lambda: numbers(rng, count, 0, options) for n in range(rng.integers(9, 20))}, ()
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
                "house": lambda: numbers(rng, count, 1, 90) + _chosen(rng, count, ["", "", "a", "b"]),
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
# These have no plain answer, even without errors.
LOOSE = "made-up offers"
KINDS = {
    LOOSE: _offers,
    "made-up people": _people,
    "made-up namesakes": _namesakes,
    "made-up products": _products,
    "made-up places": _places,
    "made-up combinations": _combinations,
    "made-up works": _works,
    # Each name has its own seed and weight, so this kind counts twice.
    "more made-up works": _works,
    "made-up answers": _answers,
    "made-up lists": _lists,
    "made-up typed lists": _typed_lists,
    "made-up collections": _collections,
    **dict.fromkeys(CROWDED, _crowded_lists),
}
# The share of the tables of people in which relatives are twins.
TWINS = 0.25
TRADES = [
    "Trading Group Ltd",
    "Engineering Services Inc",
    "Logistics GmbH",
    "and Sons",
    "Consulting Partners LLP",
]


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


def numbers(rng: Generator, count: int, low: int, high: int) -> pl.Series:
    return pl.Series(rng.integers(low, high, count)).cast(pl.String)


def _days(rng: Generator, count: int, first: str, span: int) -> pl.Series:
    return pl.Series(np.datetime64(first) + rng.integers(0, span, count)).cast(pl.String)
