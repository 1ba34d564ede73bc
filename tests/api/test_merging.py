"""A merged graph, and an alignment as OWL, as other tools read them."""

# ruff: noqa: E501
from pathlib import Path

import pytest
import rdflib
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace, URIRef
from rdflib.compare import to_canonical_graph

import graphkin
from benchmarks import hermit
from graphkin.cli import cli
from graphkin.errors import GraphkinError
from tests.matching import classes, examples, known, table, term, turtle

S, T = Namespace("http://s.example/"), Namespace("http://t.example/")
SOURCE = (
    ':onto a owl:Ontology ; owl:versionIRI :v1 ; rdfs:comment "Ours" .'
    + term("fish", "Fish")
    + term(
        "whale",
        "Whale",
        "rdfs:subClassOf :fish, [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :krill ]",
    )
    + term("krill", "Krill", 'rdfs:comment "Tiny & <pink>\\r\\n"@en-GB')
    + ':eats a owl:ObjectProperty ; rdfs:label "eats" . :size a owl:ObjectProperty ; rdfs:label "size" .'
    + ':keiko a owl:NamedIndividual, :whale ; rdfs:label "Keiko" .'
)
TARGET = (
    ":onto a owl:Ontology ."
    + term("t1", "fish", "owl:disjointWith :t2")
    + term(
        "t2",
        "whale",
        "rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p1 ; owl:allValuesFrom [ a owl:Class ; owl:unionOf (:t1 :t3) ] ]",
    )
    + term("t3", "krill", 'skos:altLabel "euphausiid"')
    + ':p1 a owl:ObjectProperty ; rdfs:label "eats" . :p2 a owl:DatatypeProperty ; rdfs:label "size" .'
    + ':i1 a owl:NamedIndividual, :t2 ; rdfs:label "Keiko" ; :p2 7.3 .'
)
PAIRS = known("krill = t3", "whale = t2", "eats = p1", "size = p2", "keiko = i1", "fish > t3")


def loaded(path):
    return rdflib.Graph().parse(path, format={".owl": "xml", ".nt": "nt"}.get(path.suffix, "turtle"))


def in_owlready(*paths):
    import owlready2

    world = owlready2.World()
    for path in paths:
        world.get_ontology(path.as_uri()).load(only_local=True)
    return world


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("merge")
    return turtle(folder, "s", SOURCE), turtle(folder, "t", TARGET)


@pytest.mark.parametrize("suffix", [".ttl", ".nt", ".owl"])
def test_the_graph_is_both_inputs_under_one_iri_for_each_pair(inputs, tmp_path, suffix):
    graphkin.merge(*inputs, pairs=PAIRS).write(tmp_path / f"both{suffix}")
    both, expected = loaded(tmp_path / f"both{suffix}"), rdflib.Graph()
    kept = {T.t3: S.krill, T.t2: S.whale, T.p1: S.eats, T.i1: S.keiko}
    for triple in loaded(inputs[0]) + loaded(inputs[1]):
        if OWL.Ontology not in triple and OWL.versionIRI not in triple:
            expected.add(tuple(kept.get(node, node) for node in triple))
    for former, iri in kept.items():
        expected.add((iri, OWL.sameAs if former == T.i1 else SKOS.exactMatch, former))
    expected += [(S.size, SKOS.exactMatch, T.p2), (S.krill, RDFS.subClassOf, S.fish)]
    (ontology,) = both.subjects(RDF.type, OWL.Ontology)
    assert set(both.objects(ontology, rdflib.DCTERMS.source)) == {S.onto, T.onto}
    for header in ((ontology, None, None), (None, RDF.type, OWL.AnnotationProperty), (None, None, S.v1)):
        both.remove(header)
    assert set(to_canonical_graph(both)) == set(to_canonical_graph(expected))


def test_the_command_writes_a_graph_that_a_reasoner_accepts(inputs, tmp_path):
    done = CliRunner().invoke(cli, ["merge", *map(str, inputs), "-o", str(tmp_path / "both.owl")])
    assert done.exit_code == 0, done.output
    world = in_owlready(tmp_path / "both.owl")
    assert {"Krill", "krill"} == set(world[str(S.krill)].label)
    assert str(T.t3) not in {each.iri for each in world.classes()}
    assert hermit.unsatisfiable(hermit.load(tmp_path / "both.owl")) == set()


def test_bridge_axioms_are_coherent_beside_their_ontologies(inputs, tmp_path):
    graphkin.write_alignment(graphkin.match(*inputs), tmp_path / "bridge.owl")
    world = in_owlready(tmp_path / "bridge.owl")
    for one, other in ((S.krill, T.t3), (S.eats, T.p1), (S.keiko, T.i1)):
        assert [each.iri for each in world[str(one)].equivalent_to] == [str(other)]
    everything = [triple for path in (*inputs, tmp_path / "bridge.owl") for triple in hermit.load(path)]
    assert hermit.unsatisfiable(everything) == set()


def test_each_bridge_axiom_fits_its_entities_and_has_its_confidence(inputs, tmp_path):
    rows = [
        (S.krill, T.t3, "="),
        (S.eats, T.p1, "="),
        (S.keiko, T.i1, "="),
        (S.size, T.p2, "="),
        (S.fish, T.t3, ">"),
        (S.fish, T.t2, "!="),
    ]
    found = graphkin.match(*inputs, known=[tuple(map(str, row)) for row in rows], threshold=1)
    graphkin.write_alignment(found, tmp_path / "bridge.owl")
    bridge = loaded(tmp_path / "bridge.owl")
    ends = (
        OWL.annotatedSource,
        OWL.annotatedProperty,
        OWL.annotatedTarget,
        URIRef("https://w3id.org/sssom/confidence"),
    )
    axioms = {
        tuple(bridge.value(axiom, end) for end in ends) for axiom in bridge.subjects(RDF.type, OWL.Axiom)
    }
    assert all(axiom[:3] in bridge and 0 < axiom[3].value <= 1 for axiom in axioms)
    assert {axiom[:3] for axiom in axioms} - {(S.whale, OWL.equivalentClass, T.t2)} == {
        *(
            (S.krill, OWL.equivalentClass, T.t3),
            (S.eats, OWL.equivalentProperty, T.p1),
            (S.keiko, OWL.sameAs, T.i1),
        ),
        *((S.size, SKOS.exactMatch, T.p2), (T.t3, RDFS.subClassOf, S.fish)),
    }


def test_given_pairs_are_merged_even_in_a_conflict_which_is_told(inputs):
    both = graphkin.merge(*inputs, pairs=known("fish = t1", "whale = t2", "krill = t3", "krill != t3"))
    assert "unsatisfiable" in " ".join(both.notes)
    assert {str(T.t1), str(T.t2), str(T.t3)} & set(both.triples["subject"]) == {str(T.t3)}


def test_a_loaded_import_is_taken_in_and_another_is_still_asked_for(tmp_path):
    turtle(tmp_path, "part", "<http://s.example/part> a owl:Ontology ." + classes("Tongs"))
    source = turtle(tmp_path, "s", ":onto a owl:Ontology ; owl:imports :part, :absent ." + classes("Anvil"))
    triples = graphkin.merge(source, turtle(tmp_path, "t", classes("Anvil")), pairs=[]).triples
    assert triples.filter(predicate=str(OWL.imports))["object"].to_list() == [str(S.absent)]
    assert "Tongs" in triples["text"]


def test_an_obsolete_term_does_not_pass_its_fate_to_its_partner(tmp_path):
    source, target = (
        turtle(tmp_path, "s", classes("Anvil")),
        turtle(tmp_path, "t", classes("Tongs") + term("old", "Anvil", "owl:deprecated true")),
    )
    triples = graphkin.merge(source, target, pairs=known("c0 = old")).triples
    assert triples.filter(predicate=str(OWL.deprecated))["subject"].to_list() == [str(T.old)]


def test_rows_join_the_class_that_they_stand_for_with_all_their_cells(tmp_path):
    rows = table("id | name | 2024 price (€)\n1 | Stithy | 90\n2 | anvils | 95\n3 4 | Tongs | 7")
    pairs = [(row, str(T.c0)) for row in "12"]
    graphkin.merge(rows, turtle(tmp_path, "t", classes("Anvil")), pairs=pairs).write(tmp_path / "both.owl")
    both = loaded(tmp_path / "both.owl")
    assert {str(each) for each in both.objects(T.c0) if isinstance(each, Literal)} == {
        "Anvil",
        "Stithy",
        "anvils",
        "90",
        "95",
    }
    assert list(both.objects(T.c0, RDF.type)) == [OWL.Class]
    assert list(both.subjects(RDF.type, OWL.NamedIndividual)) == [URIRef("urn:graphkin:source:3%204")]


def test_what_cannot_be_written_whole_is_refused(tmp_path):
    source, target = (
        turtle(tmp_path, "s", term("a", "Anvil", ":7 1")),
        turtle(tmp_path, "t", classes("Anvil")),
    )
    with pytest.raises(GraphkinError, match=r"ends in no name\. Write \.ttl"):
        graphkin.merge(source, target, pairs=[]).write(tmp_path / "both.owl")
    with pytest.raises(GraphkinError, match="Give its file"):
        graphkin.merge(graphkin.read(source), target)


@examples(6)
@given(st.text("a é<>&\"'\\\n\r\t]#{}", min_size=1).filter(lambda text: text == text.strip()))
def test_any_text_stays_text(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    source = turtle(folder, "s", classes("Anvil") + f":c0 rdfs:comment {Literal(text).n3()} .")
    both = graphkin.merge(source, Path(__file__).parents[2] / "examples/instruments.obo", pairs=[])
    for name in ("both.ttl", "both.nt", "both.owl"):
        both.write(folder / name)
        assert loaded(folder / name).value(S.c0, RDFS.comment) == Literal(text)
