import pickle
import random

import polars as pl
import pytest

from graphkin.compare.values import CLOSE, DIFFERENT, EQUAL, FAINT, MISSING, PARTIAL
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
    assert sorted(levels(ours, {"title": titles}, anchored=True)) == [
        [MISSING, MISSING, *[EQUAL] * 14],  # the model
        [DIFFERENT, FAINT, *[EQUAL] * 14],  # the colour
        [EQUAL] * 16,  # the name
    ]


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


def test_names_give_way_to_a_column_that_shares_far_more():
    names = ["Aoife Brennan", "Max Dietrich", "Lola Okoro", "Rita Vance", "Hedda Lund", "Pia Amato"]
    mails = [f"{name[0]}.{name.split()[1]}@example.org" for name in names]
    assert list(aligned({"name": names, "email": mails}, {"login": mails})) == ["email=login"]


def test_the_parts_of_a_short_list_of_titles_are_found_without_anchors():
    parts = {
        "style": ["Harbour Crew T-Shirt", "Harbour Crew T-Shirt", "Fell Jacket", "Dune Shirt", "Tor Jumper"],
        "colour": ["Navy", "White", "Green", "Sand", "Grey"],
        "weight": ["150 g", "160 g", "0.7 kg", "200 g", "450 g"],
    }
    titles = {"title": [", ".join(row) + ", new in box" for row in zip(*parts.values(), strict=True)]}
    fields = aligned(parts, titles)
    assert {name: (field.container, field.firm) for name, field in fields.items()} == {
        f"{header}=title": (1, True) for header in parts
    }
    assert levels(parts, titles) == [[EQUAL] * 5] * 3


@pytest.mark.parametrize(
    ("values", "paired"),
    [
        (["120", "40", "35", "61", "24", "216", "28"], True),
        (["3", "4", "5", "6", "7", "8", "10"], False),
        (["10", "10", "50", "50", "100", "100", "200"], False),
    ],
)
def test_shared_numbers_pair_their_columns_unless_chance_explains_them(values, paired):
    assert ("seats=capacity" in aligned({"seats": values}, {"capacity": values})) == paired


def test_dates_that_both_inputs_have_are_firm_under_any_header():
    days = ["2024-05-13", "2024-05-20", "2024-06-14", "2024-04-29", "2024-07-18", "2024-03-30"]
    assert aligned({"date": days}, {"departure": [f"{day}T07:40:00" for day in days]})["date=departure"].firm


def test_codes_are_paired_with_their_links():
    dois = [f"10.5555/{journal}.{7 * number}" for number, journal in enumerate(["age", "eco", "alg", "beh"])]
    assert levels({"doi": dois}, {"link": [f"https://doi.org/{doi}" for doi in dois]}) == [[EQUAL] * 4]


def test_a_word_that_one_column_has_throughout_is_left_out():
    counties = ["Lake", "Lincoln", "Jefferson", "Orange"]
    assert levels({"area": counties}, {"area": [f"{name} County" for name in counties]}) == [[EQUAL] * 4]


def test_debits_are_compared_without_their_sign():
    amounts = ["950.00", "84.17", "32.00"]
    assert levels({"amount": amounts}, {"debit": [f"-{each}" for each in amounts]}) == [[EQUAL] * 3]


def test_an_amount_in_litres_is_no_money():
    ours, theirs = ["1 L", "2.5 L", "0.5 kg"], ["1000 mL", "2500 mL", "500 g"]
    assert levels({"amount": ours}, {"amount": theirs}) == [[EQUAL] * 3]


def test_shortened_words_are_close_and_other_words_are_not():
    ours = ["St. Luke's Medical Center", "Lakewood Eye Clinic"]
    theirs = ["ST LUKES MED CTR", "LAKEWOOD HEART CLINIC"]
    assert levels({"site": ours}, {"site": theirs}) == [[CLOSE, PARTIAL]]


def test_the_first_letters_of_a_header_pair_it_if_the_values_fit():
    numbers, others = ["1", "2", "3", "1", "2"], ["7", "8", "9", "7", "8"]
    assert list(aligned({"episode": numbers, "season": numbers}, {"ep": numbers, "s": others})) == [
        "episode=ep"
    ]


def test_a_mailbox_spells_a_name():
    ours = {"name": ["Clara Jensen", "Ruth Adler", "Peter Mori"]}
    theirs = {"name": [name.replace(" ", ".") + "@example.org" for name in ours["name"]]}
    assert levels(ours, theirs) == [[EQUAL] * 3] * 2


def test_names_without_a_word_in_common_are_no_field():
    sites, plots = ["Old Quarry", "Beck Foot", "High Moss"], ["Plot Kappa", "Plot Chi", "Plot Rho"]
    assert not aligned({"site": sites}, {"label": plots})
