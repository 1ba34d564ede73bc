"""Queries against one prepared target."""

from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generate import ontologies
from graphkin import api
from graphkin.formats import read
from graphkin.lookup import MOST_HOLDERS, Lookup, Query
from graphkin.settings import Settings

INS = "https://example.org/instruments/INS_"
EX = "https://example.org/"
PLACES = f"""
@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Place a owl:Class . :Person a owl:Class . :Town a owl:Class ; rdfs:subClassOf :Place .
:hasMayor a owl:ObjectProperty .
:c1 a :Place ; rdfs:label "France" . :c2 a :Place ; rdfs:label "Canada" .
:t1 a :Town ; rdfs:label "Paris" ; :country :c1 .
:t2 a :Town ; rdfs:label "Paris" ; :country :c2 .
:p1 a :Person ; rdfs:label "Paris" .
:old a owl:Class ; rdfs:label "Hamlet" ; owl:deprecated true .
"""


@pytest.fixture(scope="module")
def instruments():
    return Lookup(read(Path(__file__).parents[2] / "examples/instruments.obo"))


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    path = tmp_path_factory.mktemp("places") / "places.ttl"
    path.write_text(PLACES)
    return Lookup(read(path))


@pytest.fixture(scope="module")
def people():
    rows = [
        ("1", "Ann Lee", "25/03/1980", "Oslo", "ann@example.org"),
        ("2", "Ann Lee", "01/02/1975", "Oslo", "lee@example.org"),
        ("3", "Bo Chan", "14/07/1990", "Lima", "bo@example.org"),
    ]
    return Lookup(read(pl.DataFrame(rows, ["id", "name", "born", "city", "email"], orient="row")))


def best(lookup, *arguments, **fields):
    return lookup.find([Query(*arguments, **fields)]).select("id", "match").row(0)


@pytest.mark.parametrize("text", ["violin", " VIOLINS ", "fiddle", INS + "03", "INS:03"])
def test_a_name_synonym_or_id_is_a_match(instruments, text):
    assert best(instruments, text) == (INS + "03", True)


def test_a_misspelt_name_comes_first(instruments):
    assert best(instruments, "harpsicord")[0] == INS + "10"


@pytest.mark.parametrize("text", ["bass clarinet", "instrument", "lawn mower", "", "the", "?!", "小提琴"])
def test_what_the_target_lacks_is_no_match(instruments, text):
    assert not instruments.find([Query(text)])["match"].any()


def test_namesakes_are_no_match_even_when_only_one_is_asked_for(places):
    assert places.find([Query("Paris", limit=1)])["match"].to_list() == [False]


def test_a_type_admits_the_instances_of_its_subclasses(places):
    assert best(places, "Paris", types=(EX + "Person",)) == (EX + "p1", True)
    assert set(places.find([Query("Paris", (EX + "Place",))])["id"]) - {EX + "c1", EX + "c2"} == {
        EX + "t1",
        EX + "t2",
    }
    assert (
        places.find([Query("Paris", (EX + "Nothing",)), Query(EX + "p1", (EX + "Town",))])
        .filter("match")
        .is_empty()
    )


def test_a_class_as_type_admits_its_descendants_only(instruments):
    assert set(instruments.find([Query("bass", (INS + "02",))])["id"]) == {INS + "05"}


@pytest.mark.parametrize("pid", [EX + "country", "country"])
@pytest.mark.parametrize("value", ["canada", EX + "c2"])
def test_a_link_tells_namesakes_apart(places, pid, value):
    assert best(places, "Paris", properties=((pid, value),))[0] == EX + "t2"
    assert best(places, "Paris", (EX + "Town",), ((pid, value),)) == (EX + "t2", True)


@pytest.mark.parametrize("born", ["1975-02-01", "01/02/1975", "1 February 1975"])
def test_a_date_tells_namesakes_apart_however_it_is_spelled(people, born):
    assert best(people, "Ann Lee", properties=(("born", born),)) == ("2", True)


def test_a_value_alone_is_a_match_only_where_it_is_unique(people):
    assert best(people, properties=(("email", "bo@example.org"),)) == ("3", True)
    assert best(people, properties=(("city", "Oslo"),)) == ("1", False)


def test_a_differing_value_withholds_the_match_and_an_unknown_property_does_not(people):
    assert best(people, "Bo Chan", properties=(("born", "1962-11-03"),)) == ("3", False)
    assert best(people, "Bo Chan", properties=(("height", "180"),)) == ("3", True)


def test_a_row_number_is_listed_but_no_match_and_a_column_is_not_listed(people):
    assert best(people, "3") == ("3", False)
    assert "city" not in people.find([Query("city")])["id"]


def test_a_property_is_found_by_its_own_name_and_a_deprecated_class_is_not(places):
    assert best(places, "hasMayor") == (EX + "hasMayor", True)
    assert EX + "old" not in places.find([Query("Hamlet")])["id"]


def test_a_crowd_of_namesakes_is_listed_but_never_a_match():
    count = 3 * MOST_HOLDERS
    towns = ["Oslo" if n == 0 or n >= MOST_HOLDERS else "Lima" for n in range(count)]
    table = pl.DataFrame({"id": [f"p{n:03}" for n in range(count)], "name": "Ann Lee", "town": towns})
    found = Lookup(read(table)).find([Query("Anne Lee"), Query("Ann Lee", properties=(("town", "Oslo"),))])
    assert found["query"].to_list() == [0] * 5 + [1] * 5
    assert not found["match"].any()


def test_settings_choose_the_kinds_and_how_sure_a_match_is(places):
    graph = places.catalogue.graph
    assert (
        Lookup(graph, Settings(kinds=("class",), model="none"))
        .find([Query("Paris")])
        .filter(name="Paris")
        .is_empty()
    )
    assert best(Lookup(graph, Settings(threshold=0.999)), "France") == (EX + "c1", False)
    assert not Lookup(graph, Settings(threshold=0.0)).find([Query("Paris")])["match"].any()


def test_a_target_without_names_is_found_by_id(tmp_path):
    (tmp_path / "bare.nt").write_text(f"<{EX}1> <{EX}3> <{EX}2> .\n")
    assert best(Lookup(read(tmp_path / "bare.nt")), EX + "2") == (EX + "2", True)


def test_an_empty_batch_has_no_answers(instruments):
    assert instruments.find([]).is_empty()


def test_a_query_has_the_odds_and_the_outcome_of_its_row_in_a_match(tmp_path):
    case = ontologies(tmp_path, 300)
    lookup, source = Lookup(read(case.target)), read(case.source)
    for name in source.labels.filter(source.entities["kind"] == "class").gather_every(100):
        run = api.run(api.prepare(pl.DataFrame({"name": [name]}), lookup.catalogue.graph, cardinality="1:1"))
        ours = lookup.weigh([Query(name)]).join(run.candidates, on="target").sort("odds")[-1]
        # In a match, the query's own words count among the frequencies.
        assert ours["odds"].item() == pytest.approx(ours["odds_right"].item(), abs=0.75)
        confidence, is_likely = ours["confidence"].item(), ours["odds"].item() > 0
        assert confidence > 0.55 if best(lookup, name)[1] else confidence < 0.8 or not is_likely


def test_values_are_compared_as_fields_and_find_a_row_whose_name_is_written_otherwise(people):
    assert best(people, "Chan, B.", properties=(("born", "14 July 1990"), ("city", "LIMA"))) == ("3", True)
    assert best(people, properties=(("name", "Bo Chan"),)) == ("3", True)


def test_a_code_in_the_name_finds_the_row_that_has_it_in_another_column():
    names = [f"{size} {tool}" for size in ("small", "large", "heavy") for tool in ("saw", "drill", "plane")]
    stock = pl.DataFrame({"id": range(9), "name": names, "model": [f"KX-{700 + 13 * n}" for n in range(9)]})
    assert best(Lookup(read(stock)), "Acme KX752")[0] == "4"


def test_queries_with_and_without_values_do_not_affect_each_other(people):
    values = [(), (("born", "1975-02-01"),), (("city", "Oslo"), ("email", "ann@example.org")), ()]
    queries = [Query("Ann Lee", properties=each) for each in values]
    alone = pl.concat(people.find([query]) for query in queries)
    assert people.find(queries).drop("query").equals(alone.drop("query"))


WORDS = st.sampled_from(["bass", "drum", "horn", "English", "string", "instrument", "violins", "2", "kazoo"])
QUERIES = st.builds(
    Query,
    st.lists(WORDS, max_size=3).map(" ".join) | st.text(max_size=8),
    st.sampled_from([(), (INS + "02",)]),
    limit=st.integers(0, 8),
)


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.lists(QUERIES, min_size=2, max_size=5))
def test_an_answer_does_not_depend_on_its_batch(instruments, queries):
    together = instruments.find(queries)
    for number, query in enumerate(queries):
        assert together.filter(query=number).drop("query").equals(instruments.find([query]).drop("query"))


def test_queries_teach_each_other_nothing_about_their_words(instruments):
    """Within one input, names that differ in one word show that the two words differ in meaning."""
    texts = ["string instrument", "stringed instrument", "English horn", "English hornet", "big bass drum"]
    together = instruments.find([Query(text) for text in texts])
    alone = pl.concat(instruments.find([Query(text)]) for text in texts)
    assert together.drop("query").equals(alone.drop("query"))
