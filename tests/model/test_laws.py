"""What must hold of any inputs."""

import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.matching import classes, examples, ids, labels, summary

SEEDS = st.integers(0, 10**6)
UNRELATED = "different subjects"


def word(dice, letters="bdfgklmnprst"):
    return "".join(dice.choice(letters) + dice.choice("aeiou") for _ in range(4))


CELLS = {
    "name": lambda dice: f"{word(dice)} {word(dice)}",
    "size": lambda dice: dice.choice(["S", "M", "L"]),
    "day": lambda dice: f"2021-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}",
    "price": lambda dice: f"{dice.randint(1, 300)}.50",
    "code": lambda dice: f"K{dice.randrange(10**6):06}",
}
COLUMNS = st.sets(st.sampled_from(list(CELLS)), min_size=1).filter(lambda names: names & {"name", "code"})


def rows(dice, columns, count):
    return [{name: CELLS[name](dice) for name in sorted(columns)} for _ in range(count)]


def shuffled(dice, side, table):
    """As a frame whose ids, but for the side, are the places in `table`."""
    numbered = [{"id": f"{side}{place}", **row} for place, row in enumerate(table)]
    return pl.DataFrame(dice.sample(numbered, len(table)))


def twins(count):
    return {(f"s{place}", f"t{place}") for place in range(count)}


@examples(10)
@given(SEEDS, COLUMNS, st.integers(3, 300))
def test_a_table_matches_its_shuffled_copy(match, seed, columns, count):
    dice = random.Random(seed)
    table = rows(dice, columns, count)
    assert ids(match(shuffled(dice, "s", table), shuffled(dice, "t", table))) == twins(count)


@examples(10)
@given(SEEDS, st.integers(1, 200))
def test_an_ontology_matches_its_shuffled_copy(match, seed, count):
    dice = random.Random(seed)
    names = [CELLS["name"](dice) for _ in range(count)]
    assert labels(match(classes(*names), classes(*dice.sample(names, count)))) == set(
        zip(names, names, strict=True)
    )


@examples(10)
@given(SEEDS, COLUMNS, st.integers(1, 400))
def test_unrelated_additions_change_little(match, seed, columns, added):
    dice = random.Random(seed)
    source = rows(dice, columns | {"name"}, 100)
    target = [row | {"name": row["name"][dice.randrange(2) :]} for row in source[:70]]
    more = rows(dice, columns | {"name"}, added)
    before, after = (
        ids(match(shuffled(dice, "s", source), shuffled(dice, "t", t))) for t in (target, target + more)
    )
    assert len(before) >= 68
    assert len(before ^ after) <= 2


@examples(12)
@given(SEEDS, st.integers(0, 400), st.integers(0, 400), st.booleans())
def test_an_equal_name_without_a_rival_is_matched_whatever_else_there_is(match, seed, ours, theirs, listed):
    dice = random.Random(seed)
    source = ["Oyster", *(f"{word(dice, 'bdf')} {word(dice, 'bdf')}" for _ in range(ours))]
    target = ["oyster", *(f"{word(dice, 'klm')} {word(dice, 'klm')}" for _ in range(theirs))]
    inputs = (pl.DataFrame({"name": names}) if listed else classes(*names) for names in (source, target))
    assert ("Oyster", "oyster") in labels(match(*inputs, model="none"))


@pytest.mark.parametrize("count", [50, 51, 300])
def test_identical_rows_are_all_partners_however_many_there_are(match, count):
    table = [{"name": "Acme Tools", "town": "Leeds"}] * count
    dice = random.Random(count)
    found = match(shuffled(dice, "s", table), shuffled(dice, "t", table))
    assert len(found) == count * count
    assert UNRELATED not in summary(found)
