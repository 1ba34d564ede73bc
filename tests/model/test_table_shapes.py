"""Tables that share half of their rows, where the answer is plain but the columns mislead."""

import random
from datetime import datetime, timedelta
from itertools import product

import polars as pl
import pytest

from tests.matching import ids
from tests.model.test_near_misses import GIVEN, SURNAMES

SHARED = 30


@pytest.fixture(params=range(3))
def dice(request):
    return random.Random(request.param)


@pytest.fixture
def mistakes(match):
    """How many pairs are wrong or missed, if each side writes two thirds of the things in its own way."""

    def count(things, ours, theirs):
        frames = (
            pl.DataFrame([{"id": f"r{n}", **write(*things[n])} for n in range(start, start + 2 * SHARED)])
            for start, write in ((0, ours), (SHARED, theirs))
        )
        return len(set(ids(match(*frames))) ^ {(f"r{n}", f"r{n}") for n in range(SHARED, 2 * SHARED)})

    return count


def drawn(dice, *columns):
    return dice.sample(list(product(*columns)), 3 * SHARED)


def names(dice, count):
    return [f"{dice.choice(GIVEN)} {last}" for last in dice.sample(SURNAMES, count)]


def test_marks_of_another_term_do_not_outweigh_a_name_and_a_birth_date(mistakes, dice):
    pupils = [(name, f"2011-{dice.randint(1, 12):02}-{dice.randint(13, 28)}") for name in names(dice, 90)]

    def write(name, born):
        return {"name": name, "born": born, **{f"mark {n}": dice.randrange(100) for n in range(12)}}

    assert mistakes(pupils, write, write) == 0


def test_a_memo_that_holds_a_name_and_an_invoice_is_not_read_as_a_name(mistakes, dice):
    customers = names(dice, 9)
    invoices = [(f"INV-{n}", dice.choice(customers)) for n in dice.sample(range(30000, 31000), 90)]
    found = mistakes(
        invoices,
        lambda number, name: {"invoice": number, "name": name},
        lambda number, name: {"memo": f"Payment {number} {name.upper()}"},
    )
    assert found == 0


def test_a_title_that_is_put_together_from_columns_agrees_in_each(mistakes, dice):
    shirts = drawn(dice, names(dice, 12), ["S", "M", "L", "XL"], ["red", "blue", "black"])
    found = mistakes(
        shirts,
        lambda name, size, colour: {"name": f"{name} shirt", "size": size, "colour": colour},
        lambda name, size, colour: {"title": f"{name} shirt - {colour} / {size}"},
    )
    assert found <= 1


def test_times_tell_the_visits_of_one_client_apart(mistakes, dice):
    clients, start = names(dice, 10), datetime(2024, 1, 1)
    visits = [(dice.choice(clients), start + timedelta(minutes=n)) for n in dice.sample(range(30000), 90)]
    found = mistakes(
        visits,
        lambda name, time: {"name": name, "time": time.isoformat()},
        lambda name, time: {"name": name, "when": f"{time:%m/%d/%Y %I:%M %p}"},
    )
    assert found <= 1


def test_names_that_many_rows_bear_must_agree(mistakes, dice):
    schools = drawn(dice, dice.sample(SURNAMES, 5), dice.sample(SURNAMES, 60))
    found = mistakes(
        schools,
        lambda name, town: {"name": f"{name} School", "town": town},
        lambda name, town: {"school": f"{name} School", "place": town},
    )
    assert found <= 1


def test_the_first_day_of_a_spreadsheet_is_no_birth_date(mistakes, dice):
    people = [(name, f"19{dice.randint(40, 99)}-03-{dice.randint(13, 28)}") for name in names(dice, 90)]
    unknown = {name for name, _ in people[SHARED : SHARED + 2]}
    found = mistakes(
        people,
        lambda name, born: {"name": name, "born": born},
        lambda name, born: {"name": name, "born": "1900-01-01" if name in unknown else born},
    )
    assert found == 0


def test_the_year_tells_the_editions_of_a_book_apart(mistakes, dice):
    works = [(f"The {last} Affair", name) for last, name in zip(SURNAMES[::8], names(dice, 32), strict=True)]
    editions = [(*work, year) for work in works for year in dice.sample(range(1960, 2024), 3)]
    dice.shuffle(editions)

    def write(title, author, year):
        return {"title": title, "author": author, "year": year}

    assert mistakes(editions, write, write) <= 2
