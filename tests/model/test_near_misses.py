"""Rows without a partner stay without one, however close their nearest miss is."""

import random
from itertools import product

import polars as pl
import pytest

from tests.matching import ids

GIVEN = ["Anna", "Boris", "Carla", "Dmitri", "Elif", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Kira"]
GIVEN += ["Lars", "Maya", "Nils", "Olga", "Pavel", "Rosa", "Sven", "Tara", "Umar", "Vera", "Wim", "Yara"]
GIVEN += ["Zoe"]
SYLLABLES = ["ber", "son", "man", "ski", "ova", "ton", "ley", "wick"]
SYLLABLES += ["gard", "holm", "stein", "mar", "kov", "lin", "dal", "ros"]
SURNAMES = [(first + last).title() for first, last in product(SYLLABLES, repeat=2)]
TOWNS = ["Leeds", "Bath", "York", "Derby", "Truro", "Ripon", "Ely", "Hull"]


# A fault that is known fails on nearly every seed, so one will do.
ONE_SEED = pytest.mark.parametrize("dice", [0], indirect=True)
CROWDED = pytest.mark.xfail(reason="Names built from few syllables pass for variants of each other.")


@pytest.fixture(params=range(6))
def dice(request):
    return random.Random(request.param)


def address(dice):
    return {"street": f"{dice.randint(1, 99)} {dice.choice(SURNAMES[::5])} Road", "town": dice.choice(TOWNS)}


def person(dice):
    born = f"{dice.randint(1940, 2005)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
    return {"first": dice.choice(GIVEN), "last": dice.choice(SURNAMES), "born": born, **address(dice)}


def relative(dice, of):
    first = dice.choice([name for name in GIVEN if name != of["first"]])
    return {**of, "first": first, "born": person(dice)["born"]}


def mistyped(dice, row):
    """A letter is missing from about every third cell."""
    places = {column: dice.randrange(3 * len(cell)) for column, cell in row.items()}
    return {column: cell[: places[column]] + cell[places[column] + 1 :] for column, cell in row.items()}


def shuffled(dice, rows):
    rows = list(rows)
    dice.shuffle(rows)
    return list(enumerate(rows))


@pytest.fixture
def counts(match):
    """The numbers of right and of wrong pairs between two lists of (thing, row)."""

    def count(source, target):
        frames = (pl.DataFrame([{"id": n, **row} for n, (_, row) in enumerate(s)]) for s in (source, target))
        right = [source[int(this)][0] == target[int(that)][0] for this, that in ids(match(*frames))]
        return sum(right), len(right) - sum(right)

    return count


@pytest.mark.parametrize("shared", [20, 200])
def test_people_who_only_share_a_name_a_birthday_or_a_street_are_not_matched(counts, dice, shared):
    people = shuffled(dice, (person(dice) for _ in range(800)))
    right, wrong = counts(people[:400], people[400 - shared : 800 - shared])
    assert right == shared
    assert wrong <= 4


@CROWDED
@ONE_SEED
@pytest.mark.parametrize("shared", [0, 20])
def test_names_that_share_one_word_are_not_matched(counts, dice, shared):
    names = shuffled(dice, ({"name": " ".join(name)} for name in product(GIVEN, SURNAMES)))
    right, wrong = counts(names[:400], names[400 - shared : 800 - shared])
    assert right == shared
    assert wrong <= 2


def test_members_of_one_household_are_not_taken_for_each_other(counts, dice):
    people = shuffled(dice, (person(dice) for _ in range(400)))
    right, wrong = counts(people, people[:200] + [(None, relative(dice, row)) for _, row in people[200:]])
    assert right == 200
    assert wrong <= 10


def test_people_who_moved_are_still_found(counts, dice):
    people = shuffled(dice, (person(dice) for _ in range(400)))
    later = [(n, row if n % 4 else row | address(dice)) for n, row in people[100:]]
    assert counts(people[:300], later) == (200, 0)


@pytest.mark.parametrize(("titled", "least_right", "most_wrong"), [(False, 90, 2), (True, 70, 45)])
def test_another_size_or_colour_is_seldom_taken_for_the_same_product(
    counts, dice, titled, least_right, most_wrong
):
    names = map(" ".join, product(SURNAMES[::32], ["shirt", "jacket", "boots"]))
    variants = product(names, ["S", "M", "L", "XL"], ["red", "navy", "black"])
    wares = shuffled(dice, (dict(zip(["name", "size", "colour"], row, strict=True)) for row in variants))
    title = "{name} - {colour}, size {size}".format
    right, wrong = counts(wares[:190], [(n, {"title": title(**v)} if titled else v) for n, v in wares[100:]])
    assert right >= least_right
    assert wrong <= most_wrong


@pytest.mark.xfail(reason="A few weak pairs among many strangers get too low a confidence.")
@ONE_SEED
def test_weak_pairs_are_kept_where_they_are_few_and_nothing_is_better(counts, dice):
    words = ["".join(dice.choices("bdfgklmnprtaeiou", k=6)) for _ in range(1920)]
    titles = shuffled(dice, (words[start : start + 6] for start in range(0, 1920, 6)))
    ours = [(n, {"title": " ".join(title[:5])}) for n, title in titles[:170]]
    theirs = [(n, {"title": " ".join(title[dice.randint(1, 2) :])}) for n, title in titles[158:]]
    assert counts(ours, theirs) == (12, 0)


@CROWDED
@ONE_SEED
def test_a_few_equal_names_are_found_among_rows_whose_other_columns_are_unrelated(counts, dice):
    names = shuffled(dice, map(" ".join, product(GIVEN, SURNAMES)))
    members = [(n, {"name": name, "town": dice.choice(TOWNS)}) for n, name in names[:400]]
    orders = [(n, {"name": name, "order": f"batch {dice.randrange(10**5)}"}) for n, name in names[380:780]]
    right, wrong = counts(members, orders)
    assert right == 20
    assert wrong <= 2


@pytest.mark.parametrize("dice", range(20), indirect=True)
def test_mistyped_duplicates_on_one_side_all_get_the_partner(counts, dice):
    people = shuffled(dice, (person(dice) for _ in range(300)))
    copies = [(n, mistyped(dice, row)) for n, row in people[100:] for _ in range(1 + n % 3)]
    right, wrong = counts(*(people[:200], copies)[:: dice.choice([1, -1])])
    assert right >= 0.97 * sum(n < 200 for n, _ in copies)
    assert wrong <= 2


@pytest.mark.parametrize("differing", ["first", "born"])
def test_twins_and_sons_of_the_same_name_are_not_taken_for_errors(counts, dice, differing):
    people = shuffled(dice, (person(dice) for _ in range(300)))
    kin = [(None, row | {differing: relative(dice, row)[differing]}) for _, row in people[200:]]
    right, wrong = counts(people, people[:200] + kin)
    assert right == 200
    assert wrong <= 10
