"""PropMatch on small ontologies, one part of the method at a time."""

import random

import polars as pl
import pytest

import graphkin
from graphkin import Alignment, GraphkinError
from graphkin.methods.propmatch import method as propmatch

PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def turtle(line):
    """From "Domain property Range" or "property inverse property". A union is written "A|B"."""
    first, name, last = line.split()
    if name == "inverse":
        return f":{first} owl:inverseOf :{last} ."
    sort = "Datatype" if last.startswith("xsd:") else "Object"
    ends = [
        f"; rdfs:{role} "
        + (f"[ owl:unionOf (:{end.replace('|', ' :')}) ]" if "|" in end else end if ":" in end else f":{end}")
        for role, end in (("domain", first), ("range", last))
        if end != "-"
    ]
    return f":{name} a owl:{sort}Property {' '.join(ends)} ."


@pytest.fixture
def align(tmp_path):
    def align(source, target, parameters=None, **options):
        for name, lines in (("s", source), ("t", target)):
            body = "\n".join(map(turtle, lines))
            (tmp_path / f"{name}.ttl").write_text(f"@prefix : <http://{name}.example/> . {PREFIXES}{body}")
        files = tmp_path / "s.ttl", tmp_path / "t.ttl"
        return graphkin.match(
            *files, method="propmatch", parameters={"propmatch": parameters or {}}, **options
        )

    return align


def pairs(alignment):
    return set(alignment.frame.select(pl.col("source", "target").str.extract(r"(\w+)$")).rows())


def verdict(source, target, relation="="):
    iris = {"source": [f"http://s.example/{source}"], "target": [f"http://t.example/{target}"]}
    return Alignment.of(iris | {"relation": [relation]})


@pytest.mark.parametrize(
    ("source", "target", "without"),
    [
        ("Ship hasDraught xsd:int", "Ship draught_of_the_hull xsd:int", {"core_words": False}),
        ("Ship colour xsd:string", "Ship color xsd:string", {"word_threshold": 1}),
        ("Ship hasFlag Flag", "Ship has Flag", {"trim": False}),
        ("Ship tonnage xsd:int", "Boat tonnage xsd:int", {"word_vectors": False}),
    ],
)
def test_each_way_to_compare_finds_a_pair_that_is_lost_without_it(align, source, target, without):
    others = ["Crew has_flag xsd:date"], ["Dock colour_code xsd:date", "Dock draught xsd:date"]
    inputs = [source, *others[0]], [target, *others[1]]
    wanted = (source.split()[1], target.split()[1])
    assert pairs(align(*inputs, {"sentences": False})) == {wanted}
    assert not pairs(align(*inputs, {"sentences": False, **without}))


def test_the_weakest_of_label_domain_and_range_decides(align):
    inputs = ["Ship length xsd:int"], ["Ship length xsd:string"]
    assert not pairs(align(*inputs))
    assert pairs(align(*inputs, {"combine": "mean"})) == {("length", "length")}


def test_sentences_are_compared_only_where_the_classes_agree(align):
    inputs = ["Harbour buys Fuel"], ["Harbour purchases Fuel"]
    assert align(*inputs).frame["evidence"].item().startswith("meaning")
    assert not pairs(align(*inputs, model="none"))
    assert not pairs(align(inputs[0], ["Harbour purchases Fuel_Tank"]))


def test_a_union_is_one_class_in_any_order(align):
    found = align(["Ship|Raft speed xsd:int"], ["Raft|Ship speed xsd:int"], model="none")
    assert found.frame["confidence"].to_list() == [1]


def test_two_missing_domains_agree_but_object_and_datatype_properties_never_do(align):
    assert pairs(align(["- owner -"], ["- owner -"])) == {("owner", "owner")}
    assert not pairs(align(["Ship age xsd:int"], ["Ship age Int"]))


def test_inverses_follow_whichever_way_they_are_stated(align):
    source = ["Pilot steers Ship", "Ship helm Pilot", "steers inverse helm"]
    target = ["Pilot steers Ship", "Ship guided_by Pilot", "guided_by inverse steers"]
    assert ("helm", "guided_by") in pairs(align(source, target, model="none"))
    assert pairs(align(source, target, {"inverses": False}, model="none")) == {("steers", "steers")}


FLEET = ["Ship tonnage xsd:int", "Pilot steers Ship"], ["Boat tonnage xsd:int", "Pilot steers Boat"]


def test_matched_domains_lift_a_range_in_the_next_pass(align):
    assert pairs(align(*FLEET, {"passes": 1})) == {("tonnage", "tonnage")}
    assert align(*FLEET).frame.select("source_label", "confidence").rows() == [
        ("tonnage", 1),
        ("steers", 0.66),
    ]


def test_a_threshold_cuts_the_final_confidences(align):
    assert len(align(*FLEET, threshold=0.66)) == 2
    assert pairs(align(*FLEET, threshold=0.67)) == {("tonnage", "tonnage")}


def test_a_known_pair_vouches_for_its_domains_and_a_refused_one_does_not(align):
    assert not pairs(align(*FLEET, model="none"))
    assert ("steers", "steers") in pairs(align(*FLEET, model="none", known=verdict("tonnage", "tonnage")))
    assert not pairs(align(*FLEET, known=verdict("tonnage", "tonnage", "!=")))


def test_a_property_keeps_its_best_partner_unless_more_are_asked_for(align):
    inputs = ["Ship colour xsd:string"], ["Ship colour xsd:string", "Ship color xsd:string"]
    assert pairs(align(*inputs)) == {("colour", "colour")}
    assert len(align(*inputs, cardinality="1:n")) == 2
    assert align(*inputs, top=2).frame.select("target_label", "rank").rows() == [("colour", 1), ("color", 2)]


def test_a_tie_is_left_undecided(align):
    assert not pairs(align(["Ship speed xsd:int"], ["Ship hasSpeed xsd:int", "Ship the_speed xsd:int"]))


def test_the_order_of_the_files_does_not_matter(align):
    source, target = ([*side, "Ship colour xsd:string", "Pilot|Crew rank xsd:int"] for side in FLEET)
    expected = align(source, target).frame
    for seed in range(3):
        shuffled = (random.Random(seed).sample(side, len(side)) for side in (source, target))
        assert align(*shuffled).frame.equals(expected)


def test_labels_without_core_words_are_no_obstacle(align):
    assert pairs(align(["Ship in Dock"], ["Ship in Dock", "Ship of Dock"], model="none")) == {("in", "in")}


def test_properties_that_both_inputs_share_leave_nothing_to_compare(tmp_path):
    (tmp_path / "one.ttl").write_text(f"@prefix : <http://s.example/> . {PREFIXES}{turtle('Ship in Dock')}")
    found = graphkin.match(tmp_path / "one.ttl", tmp_path / "one.ttl", method="propmatch")
    assert ("in", "in") in pairs(found)


def test_unsuitable_input_is_refused(align, monkeypatch):
    with pytest.raises(GraphkinError, match=r"orchestra\.ttl: there is no object or datatype property"):
        graphkin.match("examples/orchestra.ttl", "examples/instruments.obo", method="propmatch")
    with pytest.raises(GraphkinError, match="only properties"):
        align(*FLEET, kinds=["class"])
    with pytest.raises(GraphkinError, match="must exceed the threshold"):
        align(*FLEET, {"threshold": 0.7})
    monkeypatch.setattr(propmatch, "MOST_PAIRS", 3)
    with pytest.raises(GraphkinError, match="at most 3 pairs"):
        align(*FLEET)
