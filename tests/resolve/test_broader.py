import polars as pl
import pytest

from graphkin import Alignment, api

HEAD = (
    "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
)


@pytest.fixture
def ontology(tmp_path):
    """From lines such as "Cat<Animal", "Cat|Dog" for disjoint classes, and "Cat" alone."""

    def write(side, lines):
        links = {"<": " a owl:Class ; rdfs:subClassOf :", "|": " a owl:Class ; owl:disjointWith :"}
        text = "".join(
            f":{line.translate(str.maketrans(links))} .\n" for line in lines.split() if not line.isalpha()
        )
        text += "".join(f":{line} a owl:Class .\n" for line in lines.split() if line.isalpha())
        (tmp_path / f"{side}.ttl").write_text(f"{HEAD} @prefix : <http://{side}.example/> . {text}")
        return tmp_path / f"{side}.ttl"

    return write


def placed(source, target, same="", refused=()):
    """The broader and narrower pairs, given that exactly the classes named in `same` are equivalent."""
    rows = [(name, name, "=") for name in same.split()] + [(*pair, "!=") for pair in refused]
    rows = [(f"http://s.example/{s}", f"http://t.example/{t}", relation) for s, t, relation in rows]
    known = Alignment.of(pl.DataFrame(rows, ["source", "target", "relation"], orient="row")) if rows else None
    frame = api.match(source, target, known=known, threshold=1.0, model="none", broader=True).frame
    frame = frame.filter(pl.col("relation") != "=")
    assert frame["confidence"].is_between(0.5, 1).all()
    assert frame["evidence"].str.contains("^(similar names|neighbours)").all()
    return {" ".join(row) for row in frame.select("source_label", "relation", "target_label").rows()}


def test_a_class_goes_under_the_partner_of_its_nearest_matched_ancestor(ontology):
    source = ontology("s", "Oboe<Reed Reed<Wind Wind<Instrument")
    found = placed(source, ontology("t", "Wind<Instrument"), "Wind Instrument")
    assert found == {"Oboe < Wind", "Reed < Wind"}


def test_swapping_the_inputs_mirrors_the_result(ontology):
    assert placed(ontology("s", "Wind"), ontology("t", "Oboe<Wind"), "Wind") == {"Wind > Oboe"}


def test_a_class_with_nothing_above_it_gets_a_narrower_partner(ontology):
    assert placed(ontology("s", "Oboe<Wind"), ontology("t", "Oboe"), "Oboe") == {"Wind > Oboe"}


def test_a_name_leads_closer_than_the_hierarchy(ontology):
    source = ontology("s", "GrandPiano<Keyboard Organ<Keyboard")
    target = ontology("t", "Piano<Keyboard Organ<Keyboard")
    assert placed(source, target, "Keyboard Organ") == {"GrandPiano < Piano", "Keyboard > Piano"}


def test_only_the_head_of_a_name_places_a_row(ontology):
    names = ["grand piano", "piano stool", "lid of the piano", "piano with pedals", "violin and piano"]
    found = placed(pl.DataFrame({"name": [*names, "non-reed organ"]}), ontology("t", "Piano ReedOrgan Tuba"))
    assert found == {"grand piano < Piano", "piano with pedals < Piano"}


def test_the_longest_contained_name_is_the_closest(ontology):
    found = placed(pl.DataFrame({"name": ["concert grand piano"]}), ontology("t", "Piano GrandPiano"))
    assert found == {"concert grand piano < GrandPiano"}


def test_a_refused_pair_does_not_come_back(ontology):
    assert placed(ontology("s", "Oboe<Wind"), ontology("t", "Wind"), "Wind", [("Oboe", "Wind")]) == set()


def test_no_placing_makes_a_class_unsatisfiable(ontology):
    found = placed(ontology("s", "SeaHorse<Fish"), ontology("t", "Horse|Fish"), "Fish")
    assert "SeaHorse < Horse" not in found


def test_a_cycle_ends(ontology):
    assert placed(ontology("s", "Ant<Bee Bee<Ant Bee<Insect"), ontology("t", "Insect"), "Insect") == {
        "Ant < Insect",
        "Bee < Insect",
    }


def test_unrelated_inputs_get_nothing(ontology):
    assert placed(ontology("s", "Oboe<Wind"), ontology("t", "Pear<Fruit")) == set()
