"""Whole runs on small inputs in which one typed value, written in two ways, tells namesakes apart."""

import datetime
import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl
import pytest

import graphkin
from tests.matching import ids, turtle

GIVEN = ["Mary", "Peter", "Anna", "David", "Rita", "Carl", "Nina", "Hugh", "Rose"]
GIVEN += ["Simon", "Ines", "Tariq", "Olga", "Kofi", "Lucy", "Omar", "Vera", "Paul"]
FAMILY = ["Okoro", "Reeve", "Lund", "Amory", "Knapp", "Dance", "Usher", "Tull"]
FAMILY += ["Payne", "Marsh", "Ibbot", "Voss", "Quist", "Eyre", "Birch", "Holt"]
PLACES = ["Ormsby", "Kelsale", "Dunmere", "Elsham", "Corsley", "Aldwick"]
PLACES += ["Tenby", "Harlow", "Ripon", "Selby", "Jevington", "Farley"]
GOODS = ["flour", "rice", "sugar", "coffee", "oats", "salt"]
GOODS += ["lentils", "cocoa", "raisins", "almonds", "semolina", "barley"]
MONTHS = ["janvier", "février", "mars", "avril", "mai", "juin"]
MONTHS += ["juillet", "août", "septembre", "octobre", "novembre", "décembre"]
Cells = dict[str, object]


def person(draw):
    return f"{draw.choice(GIVEN)} {draw.choice(FAMILY)}"


def shop(draw):
    return f"{draw.choice(FAMILY)} {draw.choice(['Bakery', 'Garage', 'Books', 'Dental', 'Cycles'])}"


def product(draw):
    return f"{draw.choice(FAMILY)} {draw.choice(GOODS)}"


def day(draw):
    return datetime.date(1940, 1, 1) + datetime.timedelta(draw.randrange(24_000))


def door(draw):
    return draw.randint(1, 90), draw.choice(FAMILY), draw.randint(1, 9)


def spot(draw):
    return draw.uniform(47, 54), draw.uniform(6, 14)


@dataclass(frozen=True)
class Kind:
    name: Callable[[random.Random], str]
    value: Callable[[random.Random], object]
    ours: Callable[..., Cells]
    theirs: Callable[..., Cells]
    rare: bool = True
    """Whether strangers seldom share a value. Only then do some namesakes have no partner."""


KINDS = {
    "month names": Kind(
        person,
        day,
        lambda day: {"naissance": f"{day.day} {MONTHS[day.month - 1]} {day.year}"},
        lambda day: {"dob": f"{day:%m/%d/%y}"},
    ),
    "split dates": Kind(
        person,
        day,
        lambda day: {"birth_day": day.day, "birth_month": day.month, "birth_year": day.year},
        lambda day: {"born": f"{day:%d.%m.%Y}"},
    ),
    "years": Kind(
        person,
        lambda draw: day(draw).replace(year=draw.randrange(1800, 2000, 4)),
        lambda day: {"year_of_birth": day.year},
        lambda day: {"birthDate": day},
    ),
    "phones": Kind(
        shop,
        lambda draw: str(draw.randrange(10**8, 10**9)),
        lambda digits: {"Telefon": f"0{digits[:2]}/{digits[2:]}"},
        lambda digits: {"contact": f"+49 {digits[:2]} {digits[2:5]} {digits[5:]}"},
    ),
    "emails": Kind(
        person,
        lambda draw: f"{draw.choice(GOODS)}{draw.randrange(999)}@{draw.choice(PLACES)}.example",
        lambda address: {"email": address.upper()},
        lambda address: {"mail": f"mailto:{address}"},
    ),
    "weights": Kind(
        product,
        lambda draw: draw.choice([100, 250, 500, 750, 1000, 1500, 2000, 5000]),
        lambda grams: {"pack": f"{grams / 1000:g} kg"},
        lambda grams: {"pack_size": f"{grams}g"},
        rare=False,
    ),
    "units in headers": Kind(
        product,
        lambda draw: draw.choice([100, 250, 500, 750, 1000, 1500, 2000, 5000]),
        lambda grams: {"weight_kg": grams / 1000},
        lambda grams: {"Weight (g)": grams},
        rare=False,
    ),
    "codes": Kind(
        product,
        lambda draw: draw.randrange(10**6, 10**7),
        lambda number: {"article": f"ART-{number}"},
        lambda number: {"article_no": number},
    ),
    "places": Kind(
        shop,
        spot,
        lambda spot: {"lat": f"{spot[0]:.5f}", "lng": f"{spot[1]:.5f}"},
        lambda spot: {"geometry": f"POINT ({spot[1] + 2e-4:.4f} {spot[0]:.4f})"},
    ),
    "addresses": Kind(
        shop,
        door,
        lambda door: {"Straße": f"{door[1]}str.", "Hausnummer": door[0]},
        lambda door: {"address": f"{door[1]}straße {door[0]}"},
    ),
    "flats": Kind(
        person,
        lambda draw: (draw.choice([12, 70]), "Minster", draw.randint(1, 30)),
        lambda door: {"address": f"Flat {door[2]}, {door[0]} {door[1]} Lane"},
        lambda door: {"street": f"{door[0]} {door[1].upper()} LN", "apt": door[2]},
    ),
    "towns": Kind(
        shop,
        lambda draw: draw.choice(PLACES),
        lambda town: {"town": town},
        lambda town: {"city": town.upper()},
        rare=False,
    ),
}


def drawn(kind: Kind, seed: int) -> tuple[list[Cells], list[Cells], int]:
    """Two tables, and how many of their first rows belong together. The others are namesakes."""
    draw = random.Random(seed)
    names = list(dict.fromkeys(kind.name(draw) for _ in range(40)))[:14]

    def values(count):
        found = list(dict.fromkeys(kind.value(draw) for _ in range(30)))
        return found[:count]

    both = [(name, value) for at, name in enumerate(names[:12]) for value in values(1 + (at < 2))]
    apart = [(name, values(2)) for name in names[12:] if kind.rare]
    ours, theirs = (
        [{"name": name, **cells(value)} for name, value in both + [(name, two[at]) for name, two in apart]]
        for at, cells in enumerate((kind.ours, kind.theirs))
    )
    return ours, theirs, len(both)


def row_id(side: str, row: int) -> str:
    """Says nothing of the row's place."""
    return f"{side}{random.Random(side + str(row)).randrange(10**6, 10**7)}"


def table(rows: list[Cells], side: str, _folder) -> pl.DataFrame:
    return pl.DataFrame(
        {"id": row_id(side, number)} | {header: str(cell) for header, cell in row.items()}
        for number, row in enumerate(rows)
    )


def graph(rows: list[Cells], side: str, folder, *, nested: bool = False, linked: bool = False):
    """With the values on the entity itself, on a blank node of its own, or as labels of what it links to."""
    lines = []
    for number, row in enumerate(rows):
        cells = {re.sub(r"\W+", "_", header): json.dumps(str(cell)) for header, cell in row.items()}
        label = cells.pop("name")
        if linked:
            nodes = {cell: f":n{int.from_bytes(cell.encode()) % 99_991}" for cell in cells.values()}
            lines += [f"{node} a :Place ; rdfs:label {cell} ." for cell, node in nodes.items()]
            cells = {header: nodes[cell] for header, cell in cells.items()}
        facts = " ; ".join(f":{header} {cell}" for header, cell in cells.items())
        facts = f":details [ {facts} ]" if nested else facts
        lines.append(f":{row_id(side, number)} a :Entry ; rdfs:label {label} ; {facts} .")
    return turtle(folder, side, "\n".join(lines))


def errors(kind: Kind, seed: int, folder=None, ours=table, theirs=table) -> set[tuple[int, int]]:
    """The pairs of row numbers that are missed or wrong."""
    source, target, shared = drawn(kind, seed)
    pairs = ids(graphkin.match(ours(source, "s", folder), theirs(target, "t", folder), model="none"))
    numbers = {row_id(side, row): row for side in "st" for row in range(len(source))}
    found = {(numbers.get(one), numbers.get(other)) for one, other in pairs} - {(None, None)}
    return found ^ {(row, row) for row in range(shared)}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(KINDS)))
def test_a_value_tells_namesakes_apart_however_it_is_written(seed, name):
    assert not errors(KINDS[name], seed)


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("month names", graph, graph),
        ("phones", table, graph),
        ("places", table, partial(graph, nested=True)),
        ("addresses", graph, partial(graph, nested=True)),
        ("towns", table, partial(graph, linked=True)),
    ],
)
def test_so_does_a_value_in_a_graph(tmp_path, name, ours, theirs):
    assert not errors(KINDS[name], 0, tmp_path, ours, theirs)
