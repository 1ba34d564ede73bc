"""What the user states: fields to ignore, to require, to name by and to type, and what to match within."""

import random

import polars as pl
import pytest
from click.testing import CliRunner

import graphkin
from graphkin.cli.program import cli
from tests.matching import ids, paired, summary, table, term

SHOPS = table("""
    id | name          | town  | licence
    a  | Mill Bakery   | Leeds | 7041
    b  | Fox Garage    | Ripon | 8265
    c  | Oak Dental    | York  |
    d  | Harbour Books | Hull  | 5310
""")
REGISTER = table("""
    id | name          | place | permit
    w  | Mill Bakery   | LEEDS | 7041
    x  | Fox Garage    | Ripon | 8266
    y  | Oak Dental    | York  | 9922
    z  | Harbour Books | Hull  | 5310.0
""")
ALL = paired("a=w b=x c=y d=z")
KITCHEN = "".join(
    [
        term("tool", "Tool"),
        term("whisk", "Whisk", "rdfs:subClassOf :tool"),
        term("food", "Food"),
        term("bread", "Bread", "rdfs:subClassOf :food"),
        ':loaf a :bread ; rdfs:label "Sunday loaf" . :old a :whisk ; rdfs:label "Old balloon whisk" .',
    ]
)


def test_a_required_field_must_agree_where_both_have_a_value(match):
    assert ids(match(SHOPS, REGISTER)) == ALL
    assert ids(match(SHOPS, REGISTER, require="licence=permit")) == ALL - paired("b=x")
    assert ids(match(SHOPS, REGISTER, require="town=place")) == ALL


@pytest.mark.parametrize("seed", range(5))
def test_no_pair_breaks_a_requirement_even_among_ranked_candidates(match, seed):
    draw = random.Random(seed)
    names = [f"{draw.choice(['Mill', 'Fox', 'Oak'])} {draw.choice(['Bakery', 'Garage'])}" for _ in range(20)]
    ours, theirs = (
        pl.DataFrame(
            {"id": [f"{side}{row}" for row in range(20)], "name": names, "grade": draw.choices("ABC", k=20)}
        )
        for side in "st"
    )
    found = match(ours, theirs, require="grade", cardinality="n:m", top=3, keep="grade").to_polars()
    chosen = found.filter(relation="=")
    assert len(chosen) and (chosen["source_grade"] == chosen["target_grade"]).all()


def test_an_ignored_field_gives_the_result_of_inputs_without_it(match):
    ignored = match(SHOPS, REGISTER, ignore=["town=place", "licence=permit"])
    dropped = match(SHOPS.select("id", "name"), REGISTER.select("id", "name"))
    columns = ["source", "target", "confidence", "evidence"]
    assert ignored.to_polars().select(columns).equals(dropped.to_polars().select(columns))


def test_an_ignored_column_of_names_gives_no_names(match):
    assert "name" not in "".join(match(SHOPS, REGISTER, ignore="name").to_polars()["evidence"])


def test_a_named_field_gives_the_labels(match):
    found = match(SHOPS, REGISTER, name="town=place").to_polars()
    assert set(found["source_label"]) <= set(SHOPS["town"]) and len(found) > 2


def test_a_property_of_a_graph_may_hold_the_names(match):
    ours = ':c1 a owl:Class ; :zz "Coping saw" . :c2 a owl:Class ; :zz "Spirit level" .'
    theirs = term("t1", "Spirit level") + term("t2", "Coping saw")
    assert ids(match(ours, theirs, name="zz")) == paired("c1=t2 c2=t1")


def test_a_name_on_a_blank_node_names_its_holder(match):
    ours = ':a a :Shop ; :sign [ :zz "Mill Bakery" ] . :b a :Shop ; :sign [ :zz "Fox Garage" ] .'
    found = match(ours, REGISTER, name="zz", kinds="instance").to_polars()
    assert sorted(found["source_label"]) == sorted(found["target_label"]) == ["Fox Garage", "Mill Bakery"]


def test_a_stated_type_reads_what_the_values_do_not_show(match):
    ours = table("id | name | x\n a | Ann Lund | 27067\n b | Ann Lund | 36161")
    theirs = table("id | name | x\n y | Ann Lund | 01/01/99\n z | Ann Lund | 07/02/74")
    found = match(ours, theirs, type={"x": "date"})
    assert ids(found) == paired("a=z b=y") and summary(found).count("x (date)") == 2


@pytest.mark.parametrize("option", ["source_within", "target_within"])
def test_only_a_class_and_what_lies_below_it_is_matched(match, option):
    assert ids(match(KITCHEN, KITCHEN, **{option: "Food"})) == paired("food=food bread=bread loaf=loaf")


def test_only_a_namespace_is_matched(match):
    ours = KITCHEN + '<http://more.example/pan> a owl:Class ; rdfs:label "Frying pan" .'
    found = match(ours, KITCHEN + term("pan", "Frying pan"), source_within="http://more.example/")
    assert ids(found) == paired("pan=pan")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore": "twon"}, r'no field "twon"\.\n.* has: town,'),
        ({"require": "town"}, "Name the field of each side as A=B"),
        ({"name": "town=palce"}, r'no field "palce"\.\n.* has: place,'),
        ({"type": "town:city"}, 'unknown type "city". Choose from: text'),
        ({"type": "town:date"}, 'no value of "town" can be read as date. One of them is "hull"'),
        ({"type": "town"}, "FIELD:TYPE"),
        ({"source_within": "Shop"}, 'no namespace or class "Shop"'),
    ],
)
def test_a_mistaken_rule_is_refused_with_the_choices(match, options, message):
    with pytest.raises(graphkin.GraphkinError, match=message):
        match(SHOPS, REGISTER, **options)


@pytest.mark.parametrize("how", [["--require", "licence=permit"], ["--settings", "rules.toml"]])
def test_rules_come_from_options_or_a_settings_file(tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    SHOPS.write_csv("shops.csv")
    REGISTER.write_csv("register.csv")
    graphkin.Settings(require="licence=permit").save("rules.toml")
    done = CliRunner().invoke(cli, ["match", "shops.csv", "register.csv", "-o", "pairs.csv", *how])
    assert done.exit_code == 0, done.output
    assert set(pl.read_csv("pairs.csv").select("source", "target").rows()) == ALL - paired("b=x")


def test_duplicates_keep_a_requirement_through_a_row_without_a_value():
    rows = table("""
        id | name        | town  | licence
        a  | Mill Bakery | Leeds | 7041
        b  | Mill Bakery | Leeds |
        c  | Mill Bakery | Leeds | 7042
        d  | Fox Garage  | Ripon | 8265
        e  | Fox Garage  | Ripon | 8265
    """)
    clusters = dict(graphkin.dedupe(rows, require="licence").select("id", "cluster").rows())
    assert clusters["a"] != clusters["c"] and clusters["d"] == clusters["e"]
