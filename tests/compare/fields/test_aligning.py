import pickle
import random

import polars as pl
import pytest

from graphkin.compare.fields import DIFFERENT, EQUAL, FAINT
from graphkin.formats import read
from graphkin.index import Index
from tests.compare.columns import align_fields, aligned, alongside, headers, indexed, levels

GIVEN = ["Mary", "Peter", "Anna", "David", "Rita", "Carl", "Nina", "Hugh", "Rose", "Simon"]
FAMILY = ["Okoro", "Reeve", "Lund", "Amory", "Knapp", "Dance", "Usher", "Tull", "Payne", "Marsh", "Ibbot"]
TOWNS = ["Leeds", "York", "Hull", "Ripon", "Selby"]


def people(seed: int, rows: int) -> dict[str, list[str]]:
    draw = random.Random(seed)
    return {
        "name": [f"{draw.choice(GIVEN)} {draw.choice(FAMILY)}" for _ in range(rows)],
        "town": draw.choices(TOWNS, k=rows),
        "born": [
            f"{draw.randint(1940, 2005)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            for _ in range(rows)
        ],
    }


def renamed(columns: dict[str, list[str]], *names: str) -> dict[str, list[str]]:
    return dict(zip(names, columns.values(), strict=True))


def answers(seed: int, rows: int) -> dict[str, list[str]]:
    draw = random.Random(seed)
    return {f"q{number}": draw.choices("12345", k=rows) for number in range(12)}


@pytest.mark.parametrize("anchored", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_registers_that_share_nobody_are_aligned_and_firm(seed, anchored):
    theirs = renamed(people(seed + 100, 40), "person", "residence", "Date of birth")
    fields = aligned(people(seed, 40), theirs, anchored=anchored)
    assert set(fields) == {"name=person", "town=residence", "born=Date of birth"}
    assert all(field.firm for field in fields.values())


@pytest.mark.parametrize("seed", range(5))
def test_coded_answers_pair_by_header_under_wrong_anchors(seed):
    fields = aligned(answers(seed, 8), answers(seed + 100, 8), anchored=True)
    assert set(fields) == {f"q{number}=q{number}" for number in range(12)}


def test_unlike_headers_are_paired_by_the_anchors_and_never_by_chance():
    ours, letters = answers(0, 60), "lkjihgfedcba"
    assert aligned(ours, renamed(ours, *letters)) == {}
    assert aligned(ours, renamed(answers(1, 60), *letters), anchored=True) == {}
    found = aligned(ours, renamed(ours, *letters), anchored=True)
    assert set(found) == {f"q{number}={letter}" for number, letter in enumerate(letters)}


def test_the_anchors_overrule_misleading_headers():
    ours = answers(0, 60)
    ours = {"a": ours["q0"], "b": ours["q1"]}
    assert set(aligned(ours, renamed(ours, "b", "a"), anchored=True)) == {"a=b", "b=a"}


def test_other_events_and_private_keys_do_not_contradict():
    dates = people(0, 30)["born"]
    ours = {
        "start_date": dates,
        "ref": [f"A{number * 7919}" for number in range(11, 41)],
        "price": ["9.99"] * 30,
    }
    theirs = {
        "end_date": dates[::-1],
        "ref": [f"Z{number * 613}" for number in range(17, 47)],
        "price": ["8.50"] * 30,
    }
    assert not any(field.firm for field in aligned(ours, theirs).values())


def test_columns_that_repeat_others_count_once():
    table = people(0, 30)
    table["first_name"], table["surname"] = map(list, zip(*map(str.split, table["name"]), strict=True))
    table |= {
        "birth_year": [day[:4] for day in table["born"]],
        "town_upper": [each.upper() for each in table["town"]],
    }
    index = indexed(table)
    fields = align_fields(index, index, alongside(index, index).clear())
    assert sorted((field.type, field.aspect, field.holds_names) for field in fields) == [
        ("date", "", False),
        ("person", "family", True),
        ("person", "given", True),
        ("text", "", False),
    ]


@pytest.mark.parametrize("header", ["Hausnummer", "Nr"])
def test_a_house_number_does_not_take_the_address_from_its_street(header):
    houses = [str(3 * number + 1) for number in range(22)]
    ours = {"Straße": [f"{name}str." for name in FAMILY] * 2, header: houses}
    theirs = {"address": [f"{name}straße {house}" for name, house in zip(FAMILY * 2, houses, strict=True)]}
    assert list(aligned(ours, theirs, anchored=True)) == [f"{header}+Straße=address"]


def test_own_keys_are_firm_if_they_are_shared_but_for_a_prefix():
    numbers = [str(100_003 + 7919 * number) for number in range(12)]
    (field,) = aligned({"order_no": [f"PO-{each}" for each in numbers]}, {"order_no": numbers}).values()
    assert field.firm


def test_a_value_is_found_inside_a_title():
    colours = ["red", "navy blue", "black", "white"] * 4
    codes = [f"KX{number * 37}TG" for number in range(20, 36)]
    titles = [f"{FAMILY[at % 11]} desk lamp KX-{code[2:]}, {colours[at]}" for at, code in enumerate(codes)]
    titles[:2] = ["Okoro desk lamp, black", "Reeve desk lamp"]
    ours = {"name": [f"{FAMILY[at % 11]} desk lamp" for at in range(16)], "colour": colours, "model": codes}
    *_, by_colour, by_code = levels(ours, {"title": titles}, anchored=True)
    assert sorted([by_colour, by_code]) == [[DIFFERENT, FAINT, *[EQUAL] * 14], [FAINT, FAINT, *[EQUAL] * 14]]


@pytest.mark.parametrize("seed", range(3))
def test_fields_depend_on_neither_the_order_of_columns_nor_the_sides(seed):
    ours = people(seed, 30) | answers(seed, 30)
    theirs = renamed(ours, "who", "where", "when", *"abcdefghijkl")
    fields = aligned(ours, theirs, anchored=True)
    assert len(fields) == 15 and pickle.loads(pickle.dumps(fields)) == fields
    assert list(aligned(dict(reversed(ours.items())), theirs, anchored=True)) == list(fields)
    turned = aligned(theirs, ours, anchored=True)
    assert ["=".join(name.split("=")[::-1]) for name in turned] == list(fields)
    assert [field.firm for field in turned.values()] == [field.firm for field in fields.values()]


def test_a_table_aligns_with_a_graph_whose_closest_value_counts(tmp_path):
    from graphkin.compare.fields import field_levels

    path = tmp_path / "shops.ttl"
    path.write_text("""@prefix : <https://example.org/> .
        :a a :Shop ; :telephone "+44 20 7946 0018", "+44 20 7946 0999" .
        :b a :Shop ; :telephone "+44 161 496 0000" .""")
    source, target = indexed({"phone": ["020 7946 0999", "0113 496 0111"]}), Index(read(path))
    shops = target.graph.ids(pl.Series(["https://example.org/a", "https://example.org/b"]))
    pairs = alongside(source, source).with_columns(target=shops)
    (field,) = align_fields(source, target, pairs.clear())
    assert headers(field, source, target) == "phone=telephone"
    assert field_levels(field, source, target, pairs).tolist() == [EQUAL, DIFFERENT]
