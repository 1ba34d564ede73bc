"""Rows of tables as people keep them."""

import random
from itertools import product

import polars as pl
import pytest

from graphkin import Alignment
from tests.compare.columns import indexed
from tests.matching import classes, ids, paired, summary, table

# In each case the rows a, b and c are the rows z, x and y.
CASES = {
    "codes": (
        "id | code \n a | KX-4410/B \n b | KX-4411/B \n c | ZT 900 A",
        "id | part \n x | kx4411b \n y | ZT900A \n z | KX4410B",
    ),
    "dates": (
        "id | when | amount \n a | 2024-03-14 | 12.50 \n b | 2024-03-15 | 12.50 \n c | 2024-05-20 | 12.50",
        "id | day | total \n x | 15/03/2024 | 12.5 \n y | 20/05/2024 | 12.5 \n z | 14/03/2024 | 12.5",
    ),
    "prices": (
        "id | name | price \n a | Gift card | 25.50 \n b | Gift card | 1250 \n c | Gift card | 70",
        "id | item | cost \n x | gift card | $1,250.00 \n y | gift card | $70.00 \n z | gift card | $25.5",
    ),
    "full-width digits": (
        "id | name | price \n a | Gift card | 25.50 \n b | Gift card | 1250 \n c | Gift card | 70",
        "id | item | cost \n x | gift card | １２５０ \n y | gift card | ７０ \n z | gift card | ２５．５",
    ),
    "lists": (
        "id | cast \n a | Ada Brandt; Lio Moss \n b | Lio Moss; Eva Roth \n c | Eva Roth; Kai Sand",
        "id | actors \n x | Eva Roth, Lio Moss \n y | Kai Sand, Eva Roth \n z | Lio Moss, Ada Brandt",
    ),
    "names in either order": (
        "id | name \n a | Ingrid Halvorsen \n b | Amara Okonkwo \n c | Mei Tanaka",
        "id | name \n x | Okonkwo, Amara \n y | TANAKA Mei \n z | Halvorsen, Ingrid",
    ),
    "split names": (
        "id | name \n a | Ingrid Halvorsen \n b | Amara Okonkwo \n c | Erik Halvorsen",
        "id | first | last \n x | Amara | Okonkwo \n y | Erik | Halvorsen \n z | Ingrid | Halvorsen",
    ),
    "HTML entities": (
        "id | name \n a | Caf&eacute; Ol&#233; \n b | B&amp;B \n c | &Aring;s",
        "id | name \n x | B&B \n y | Ås \n z | Café Olé",
    ),
    "wrong columns": (
        "id | title | maker | year \n a | Silent Harbour | Northlight | 1999 \n"
        "b | Iron Orchard | Bluebell | 2011 \n c | Paper Moons | Kestrel | 2004",
        "id | title | maker | year \n x | Iron Orchard Bluebell 2011 | | \n"
        "y | Paper Moons | | 2004 Kestrel \n z | | Silent Harbour Northlight | 1999",
    ),
    "empty cells": (
        "id | name | town \n a | Anvil Works | \n b | Bellows Ltd | Graz \n c | Crucible Co | \n d | |",
        "id | name | town \n w | | \n x | Bellows Ltd | \n y | Crucible Co | Riga \n z | Anvil Works |",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_rows_match_however_their_cells_are_written(match, case):
    assert ids(match(*map(table, CASES[case]))) == paired("a=z b=x c=y")


def test_a_row_whose_cells_changed_places_is_matched(match):
    source, target = CASES["wrong columns"]
    target = target.replace("Paper Moons | | 2004 Kestrel", "Kestrel | Paper Moons | 2004")
    assert ("c", "y") in ids(match(table(source), table(target)))


def test_people_match_despite_typos_and_not_by_a_name_or_an_address_alone(match):
    members = table("""id | name | born | street
        1 | Ingrid Halvorsen  | 1971-03-14 | 12 Birch Street
        2 | Tomasz Wierzbicki | 1985-11-02 | 7 Mill Lane
        3 | Amara Okonkwo     | 1990-07-23 | 45 Harbour Road
        4 | John Smith        | 1960-01-05 | 3 Elm Court
        5 | John Smith        | 1992-09-30 | 88 Quarry Avenue
        6 | Mei Tanaka        | 1978-05-19 | 21 Station Road""")
    donors = table("""id | surname | given | dob | address
        1 | Smith      | John   | 30/09/1992 | 88 Quarry Ave
        2 | Okonkow    | Amara  | 23/07/1990 | 45 Harbour Rd
        3 | Halvorsen  | Ingrid | 14/03/1971 | 12 Birch St
        4 | Smith      | Jon    | 05/01/1960 | 3 Elm Ct.
        5 | Wierzbicki | Tomas  | 02/11/1985 | 7 Mill Ln
        6 | Tanaka     | Ken    | 08/12/2005 | 21 Station Road""")
    assert ids(match(members, donors)) == paired("1=3 2=5 3=2 4=4 5=1")


def test_columns_are_aligned_in_the_summary_and_written_only_on_request(match):
    rows = "a | Claw hammer | 12.50 \n b | Coping saw | 8.20 \n c | Spirit level | 19.90 \n d | Awl | 3.10"
    tables = [table(f"id | {header} \n {rows}") for header in ("name | price", "item | cost")]
    assert "name = item, price = cost" in summary(match(*tables))
    assert ids(match(*tables, kinds=["property"])) == paired("name=item price=cost")


def test_the_summary_names_the_columns_that_were_compared(match):
    found = match(*map(table, CASES["split names"]))
    assert "Columns aligned: name = first, name = last." in found.notes


@pytest.mark.parametrize("numbers", [[1, 2, 3, 4], [101, 102, 103, 104], ["R01", "R02", "R03", "R04"]])
def test_running_numbers_and_the_order_of_rows_are_no_evidence(match, numbers):
    tools = pl.DataFrame({"id": numbers, "line": numbers, "name": ["Anvil", "Tongs", "Bellows", "Crucible"]})
    fish = tools.with_columns(name=pl.Series(["Trout", "Salmon", "Perch", "Pike"]))
    assert not ids(match(tools, fish))


def test_one_row_matches_one_row_with_its_id_as_typed(match):
    assert ids(match(table("id | name \n 007 | Anvil"), table("id | name \n 1.50 | anvil"))) == {
        ("007", "1.50")
    }


def test_duplicates_on_one_side_all_get_the_partner(match):
    found = match(table("id|name \n a|Anvil \n b|Tongs"), table("id|name \n x|ANVIL \n y|anvil \n z|tongs"))
    assert ids(found) == paired("a=x a=y b=z")
    assert "several partners" in summary(found)


def test_duplicates_on_both_sides_match_many_to_many(match):
    tools = ["anvil", "tongs", "bellows", "crucible", "chisel", "mallet", "rasp", "vice", "punch", "swage"]
    twice = pl.DataFrame({"id": range(20), "name": tools * 2})
    assert ids(match(twice, twice)) == {(str(a), str(b)) for a in range(20) for b in (a % 10, a % 10 + 10)}


def test_where_few_rows_have_a_partner_the_others_get_none(match):
    colours = ["red", "green", "blue", "black", "white", "amber", "grey"]
    things = ["lion", "swan", "anchor", "crown", "horse", "barrel", "plough", "bell", "oak", "fox"]
    towns = ["Leeds", "Bath", "York", "Derby", "Truro", "Ripon", "Ely"]
    inns = [f"{colour} {thing}" for colour in colours for thing in things]
    rows = pl.DataFrame({"id": range(70), "name": inns, "town": towns * 10}).sample(
        fraction=1, shuffle=True, seed=1
    )
    assert ids(match(rows[:38], rows[33:])) == {(str(n), str(n)) for n in rows["id"][33:38]}


def test_many_rows_of_one_name_do_not_hide_the_others(match):
    rows = pl.DataFrame({"id": range(3_001), "name": ["Tongs"] + ["Anvil"] * 3_000})
    found = ids(match(rows, rows))
    assert ("0", "0") in found
    assert len(found) < 10 * len(rows)


def test_a_list_of_terms_matches_the_classes_of_an_ontology(match):
    found = match(table("term \n anvils \n TONGS \n trout"), classes("Anvil", "Tongs", "Forge"))
    assert ids(found) == paired("anvils=c0 TONGS=c1")


def test_a_table_matches_the_instances_of_a_graph(match):
    rivers = table(
        "id | name | length \n a | Avon | 137 \n b | Avon | 96 \n c | Rhine | 1233 \n d | Volga | 3530"
    )
    graph = "".join(
        f':{n} a :River ; rdfs:label "{name}" ; :kilometres {length} .'
        for n, (name, length) in enumerate([("Avon", 96), ("Avon", 137), ("Rhine", 1233), ("Loire", 1006)])
    )
    assert ids(match(rivers, graph, kinds=["instance"])) == paired("a=1 b=0 c=2")


def test_a_first_column_of_codes_is_both_id_and_evidence(match):
    source = table("sku|price \n KX-4410-B|3 \n KX-4411-B|4 \n ZT-900-A|8")
    target = table("part|stock \n kx4411b|50 \n ZT900A|60 \n KX4410B|70")
    assert ids(match(source, target)) == paired("KX-4410-B=KX4410B KX-4411-B=kx4411b ZT-900-A=ZT900A")


def test_a_code_is_the_same_without_the_hyphens_between_its_letters():
    keys = [set(indexed({"model": [code]}).identifiers["key"]) for code in ("MB13-BLU-SEE", "MB13BLUSEE")]
    assert keys[1] and keys[1] <= keys[0]


def test_codes_of_digits_match_with_or_without_punctuation(match):
    source = table("id|code \n a|978-2-1404-1577-2 \n b|978-9-3999-3405-4 \n c|(020) 7946-0555")
    target = table("id|code \n x|9789399934054 \n y|02079460555 \n z|9782140415772")
    assert ids(match(source, target)) == paired("a=z b=x c=y")


def test_placeholders_are_no_names(match):
    rows = table("id|name \n a|N/A \n b|NULL \n c|Anvil")
    assert ids(match(rows, rows)) == paired("c=c")


def test_many_rows_that_name_one_customer_all_find_it(match):
    names = [
        " ".join(name)
        for name in product(["Ada", "Kai", "Mei", "Lio", "Eva"], ["Roth", "Sand", "Moss", "Brandt"])
    ]
    orders = pl.DataFrame(
        {"id": range(75), "name": names[:15] * 5, "total": random.Random(1).sample(range(900), 75)}
    )
    customers = pl.DataFrame({"id": range(20), "name": names})
    assert ids(match(orders, customers)) == {(str(n), str(n % 15)) for n in range(75)}


def test_known_pairs_with_several_partners_show_that_other_rows_have_several(match):
    sizes = [(row, row // 2) for row in range(80)]
    source = pl.DataFrame({"id": range(40), "depth": [f"{n * 37 + 5} m" for n in range(40)]})
    target = pl.DataFrame(
        [{"id": row, "depth": f"{n * 37 + 5} m", "seen": row * 13 % 97} for row, n in sizes]
    )
    right = {(str(n), str(row)) for row, n in sizes}
    given = pl.DataFrame([pair for pair in right if int(pair[0]) < 15], ["source", "target"], orient="row")
    assert ids(match(source, target, known=Alignment.of(given))) == right


@pytest.mark.parametrize("seed", range(4))
def test_crowds_of_loose_copies_on_both_sides_are_named_and_matched_on_request(match, seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("bcdfgklmnprtaeiou", k=7)) for _ in range(400)]
    dishes = [rng.sample(words, 10) for _ in range(60)]

    def recipes(copies):
        cells = [", ".join(rng.sample(dish, 8)) for dish in dishes for _ in range(copies)]
        return pl.DataFrame({"id": range(len(cells)), "ingredients": cells, "serves": 4})

    crowds = recipes(4), recipes(4)
    assert "add --cardinality n:m" in summary(match(*crowds))
    assert "add --cardinality" not in summary(match(recipes(1), recipes(1)))
    right = [int(this) // 4 == int(that) // 4 for this, that in ids(match(*crowds, cardinality="n:m"))]
    assert sum(right) >= 0.8 * 60 * 16
    assert sum(right) >= 0.98 * len(right)
