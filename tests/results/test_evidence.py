import polars as pl
import pytest

from graphkin import api
from graphkin.results.evidence import evidence

HEAD = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> ."""


@pytest.fixture
def task(tmp_path):
    texts = {
        "source": """:Oboe rdfs:subClassOf :Woodwind ; obo:hasDbXref "MIMO:3102" .
            :Reed rdfs:subClassOf [ owl:onProperty :partOf ; owl:someValuesFrom :Oboe ] .
            :plays rdfs:domain :Player ; rdfs:range :Oboe .
            :Odd a owl:Class ; rdfs:label 'a"; values agree' .""",
        "target": """:Hautboy rdfs:subClassOf :Woodwind ; obo:hasDbXref "mimo:3102" .
            :Reed rdfs:subClassOf [ owl:onProperty :in ; owl:someValuesFrom :Hautboy ] .
            :plays rdfs:domain :Player ; rdfs:range :Hautboy .""",
        "middle": ':M1 a owl:Class ; rdfs:label "soprano oboe" ; obo:hasExactSynonym "oboe" , "hautboy" .',
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.ttl").write_text(f"{HEAD} @prefix : <http://{name}.example/> . {text}")
    source, target, middle = (tmp_path / f"{name}.ttl" for name in texts)
    return api.prepare(source, target, background=[middle])


def ids(task, *pairs):
    return pl.DataFrame(
        {
            side: index.graph.ids(pl.Series([f"http://{side}.example/{pair[n]}" for pair in pairs]))
            for n, (side, index) in enumerate(zip(("source", "target"), task.indexes, strict=True))
        }
    )


def said(task, pair, **signals):
    accepted = ids(task, ("Woodwind", "Woodwind"), ("Oboe", "Hautboy"), ("Player", "Player"))
    return evidence(task, ids(task, pair).with_columns(**signals), {}, accepted).item()


@pytest.mark.parametrize(
    ("pair", "signals", "text"),
    [
        (("Reed", "Reed"), {"words": 1.0, "exact": 1.0, "meaning": 1.0}, 'same name "Reed"'),
        (("Oboe", "Hautboy"), {"words": 0.0, "translation": 0.95}, 'similar meaning "Oboe" and "Hautboy"'),
        (("Oboe", "Hautboy"), {"identifier": 0.7, "known": True}, 'known pair; same identifier "MIMO:3102"'),
        (("Oboe", "Hautboy"), {"background": 1.0}, 'background links both to "soprano oboe"'),
        (("Oboe", "Hautboy"), {"neighbours": 0.9}, 'neighbours match: parent "Woodwind"'),
        (("Reed", "Reed"), {"neighbours": 0.9}, 'neighbours match: "Oboe" = "Hautboy" through "partOf"'),
        (("plays", "plays"), {"signature": 1.0}, 'domain and range fit: domain "Player", range "Oboe"'),
        (("Oboe", "Reed"), {"letters": 0.2}, 'similar names "Oboe" and "Reed", but only slightly'),
        (("Oboe", "Reed"), {}, "nothing speaks for it"),
    ],
)
def test_evidence_names_what_speaks_for_a_pair(task, pair, signals, text):
    assert said(task, pair, **signals) == text


def test_a_name_cannot_close_its_quotes(task):
    assert said(task, ("Odd", "Reed"), words=0.9).startswith('similar names "a\'; values agree" and "Reed"')


def test_evidence_names_the_columns_that_agree_in_any_row_order():
    books = pl.DataFrame(
        {
            "id": ["a", "b", "c"],
            "title": ["Winter gardens", "Tidal charts", "Knots at sea"],
            "author": ["Ines Vidal", "Omar Haddad", "Lena Berg"],
            "shelf": ["north", "east", "cellar"],
        }
    )
    loans = books.with_columns(shelf=pl.Series(["van", "desk", "loft"]))
    found = [
        api.match(rows, loans).frame.sort("source")["evidence"].to_list() for rows in (books, books.reverse())
    ]
    assert found[0] == found[1]
    assert len(found[0]) == 3
    assert all('values agree in "author"' in text and "shelf" not in text for text in found[0])


def test_evidence_does_not_repeat_a_name_as_a_value_but_finds_it_in_another_column():
    films = pl.DataFrame({"title": ["Silent Harbour", "Iron Orchard", "Paper Moons"]})
    assert api.match(films, films).frame["evidence"].str.contains("^same name [^;]*$").all()
    films = films.with_columns(maker=pl.Series(["Northlight", "Bluebell", "Kestrel"]))
    shifted = pl.concat([films[:2], pl.DataFrame({"title": ["Kestrel"], "maker": ["Paper Moons"]})])
    [evidence] = api.match(films, shifted, top=1).frame.filter(source="Paper Moons")["evidence"]
    assert 'values share "kestrel", "moon", "paper"' in evidence
