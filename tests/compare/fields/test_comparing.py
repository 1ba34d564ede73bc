import random

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from graphkin.alignment import PAIR
from graphkin.compare.fields import (
    EQUAL,
    MISSING,
    VARIANT,
    field_blocks,
    field_density,
    field_keys,
    field_levels,
)
from graphkin.compare.values import TYPES, canonical
from graphkin.text import fold
from tests.compare.columns import align_fields, alongside, indexed
from tests.compare.values.test_levels import CASES


def all_pairs(ours, theirs):
    source, target = indexed(ours), indexed(theirs)
    rows = alongside(source, target)
    return source, target, rows.select("source").join(rows.select("target"), how="cross")


def meeting(keys_of, field, source, target):
    both = keys_of(field, source, 0).join(keys_of(field, target, 1), on="key")
    return set(both.select("entity", "entity_right").rows())


@pytest.mark.parametrize("header", CASES)
def test_keys_are_shared_exactly_by_equal_values_and_a_level_needs_no_other_pair(header):
    left, right, _ = map(list, zip(*CASES[header], strict=True))
    source, target, pairs = all_pairs({header: left}, {header: right})
    for field in align_fields(source, target, alongside(source, target)):
        levels = field_levels(field, source, target, pairs)
        equal = set(pairs.filter(levels == EQUAL).rows())
        assert (
            meeting(field_keys, field, source, target)
            == equal
            <= meeting(field_blocks, field, source, target)
        )
        assert field_levels(field, source, target, pairs[1::3]).tolist() == levels[1::3].tolist()
        assert len(field_levels(field, source, target, pairs.clear())) == 0


@pytest.mark.parametrize("name", TYPES)
def test_a_column_with_no_value_of_a_type_can_be_read_as_it(name):
    for texts in ["ask", "none yet"], ["ask"] * 5, []:
        assert len(canonical(pl.Series(texts, dtype=pl.String), name, frozenset())) == len(texts)


@pytest.mark.parametrize("seed", range(3))
def test_places_a_few_metres_apart_share_a_block(seed):
    draw = random.Random(seed)
    spots = [(draw.uniform(-60, 60), draw.uniform(-180, 179)) for _ in range(200)]

    def surveyed():
        north, east = ([f"{spot[at] + draw.uniform(0, 5e-4):.6f}" for spot in spots] for at in (0, 1))
        return indexed({"lat": north, "lon": east})

    source, target = surveyed(), surveyed()
    pairs = alongside(source, target)
    (field,) = align_fields(source, target, pairs.clear())
    assert (field_levels(field, source, target, pairs) == VARIANT).all()
    assert meeting(field_blocks, field, source, target) == set(pairs.select(PAIR).rows())


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("order_no", [f"INV-{100_000 + row}" for row in range(50)], 1 / 50),
        ("year", ["1990", "1999"], 1 / 10),
        ("day", ["2024-03-01", "2024-03-28"], 1 / 28),
        ("town", ["Leeds", "York"], 0),
    ],
)
def test_the_density_is_one_over_the_span(header, values, expected):
    index = indexed({header: values})
    (field,) = align_fields(index, index, alongside(index, index))
    assert field_density(field, index, index) == pytest.approx(expected)


PIECES = [
    *"0123456789 ,.-/:+|@#()'\"e",
    "12",
    "1999",
    "jr",
    "flat ",
    "mg",
    " ltd",
    "feb",
    "é",
    "王",
    "n",
    "\n",
]


@settings(max_examples=15, deadline=None, derandomize=True, phases=[Phase.generate])
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join), min_size=20, max_size=40)
)
def test_any_text_can_be_read_and_compared_as_any_type(texts):
    for name, type_ in TYPES.items():
        values = canonical(fold(pl.Series(texts)), name, frozenset()).drop_nulls().unique().sort()
        for aspect, part in (type_.aspects or {"": lambda each: each}).items():
            some = values.filter(part(values).is_not_null() & part(values).is_first_distinct())
            format_ = frozenset([aspect])
            there, back = (
                type_.levels(*ends, format_) for ends in ((some[1:], some[:-1]), (some[:-1], some[1:]))
            )
            assert there.tolist() == back.tolist() and ((there > MISSING) & (there < EQUAL)).all()
            assert type_.domain(some) >= 1
            assert all(len(block) == len(some) for block in (type_.blocks or (lambda *_: []))(some, format_))
