"""Who may match whom."""

import pytest

from tests.matching import classes, ids, match, paired, table

DEVICES = ["Pump", "Boiler", "Valve", "Door", "Chiller"]
CITIES = ["Lisbon", "Porto Alegre", "San Sebastian", "Kathmandu"]


def members(prefix, sort, labels):
    return "".join(f':{prefix}{n} a {sort} ; rdfs:label "{label}" .\n' for n, label in enumerate(labels))


def same(these, those, count):
    return {(f"{these}{n}", f"{those}{n}") for n in range(count)}


@pytest.mark.parametrize("side", [0, 1])
def test_a_stray_concept_changes_nothing_for_other_entities(tmp_path, side):
    inputs = [
        classes(*DEVICES) + members("i", ":Town", CITIES),
        classes(*DEVICES[:3]) + members("k", ":Keyword", DEVICES) + members("i", ":Town", CITIES),
    ]
    before = match(tmp_path, *inputs)
    inputs[side] += ":Draft a skos:Concept ."
    assert (
        ids(match(tmp_path, *inputs))
        == ids(before)
        == same("c", "c", 3) | same("i", "i", 4) | paired("Town=Town")
    )


@pytest.mark.parametrize("swapped", [False, True])
def test_the_concepts_of_one_thesaurus_match_classes_and_individuals(tmp_path, swapped):
    thesaurus = members("d", "skos:Concept", DEVICES) + members("p", "skos:Concept", CITIES)
    graph = classes(*DEVICES) + members("i", ":Town", CITIES)
    found = ids(match(tmp_path, *[thesaurus, graph][:: -1 if swapped else 1]))
    assert {pair[:: -1 if swapped else 1] for pair in found} == same("d", "c", 5) | same("p", "i", 4)


def test_a_concept_with_no_close_name_goes_where_most_others_do(tmp_path):
    thesaurus = members("p", "skos:Concept", [*CITIES[:3], "Katmandu"])
    graph = classes(*DEVICES) + members("i", ":Town", CITIES)
    assert ids(match(tmp_path, thesaurus, graph)) == same("p", "i", 4)


def test_a_concept_prefers_a_class_to_an_individual_of_the_same_name(tmp_path):
    graph = classes(*DEVICES) + members("k", ":Keyword", DEVICES)
    assert ids(match(tmp_path, members("d", "skos:Concept", DEVICES), graph)) == same("d", "c", 5)


def test_rows_match_classes_and_individuals(tmp_path):
    rows = table("id | name \n r1 | Boiler \n r2 | Lisbon")
    graph = classes(*DEVICES) + members("i", ":Town", CITIES)
    assert ids(match(tmp_path, rows, graph)) == paired("r1=c1 r2=i0")
