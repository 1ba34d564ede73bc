"""What holds for any input."""

import random
from contextlib import suppress

import pyoxigraph as ox
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphkin.errors import GraphkinError
from graphkin.formats import read
from tests.formats.graphs.reading import HEADER, content
from tests.formats.graphs.test_syntaxes import DOCUMENTS, rdfxml


def quick(examples):
    reused_folder = [HealthCheck.function_scoped_fixture]
    return settings(
        derandomize=True, max_examples=examples, deadline=None, suppress_health_check=reused_folder
    )


NODES = st.sampled_from([":A", ":B", ":p", ":x", "_:a", "_:b", "_:c", "rdf:nil", "owl:Thing"])
TYPES = "owl:Class owl:Ontology skos:Concept owl:ObjectProperty owl:Axiom owl:AllDisjointClasses xsd:int"
PREDICATES = """:p :q a rdfs:label rdfs:subClassOf rdfs:subPropertyOf rdfs:domain rdfs:range
    rdf:first rdf:rest
    owl:unionOf owl:intersectionOf owl:complementOf owl:oneOf owl:equivalentClass owl:onProperty
    owl:members
    owl:someValuesFrom owl:hasValue owl:cardinality owl:onClass owl:sameAs owl:imports skos:narrower
    xl:prefLabel xl:literalForm oio:hasDbXref oio:hasSynonymType owl:annotatedSource
    owl:annotatedTarget"""
OBJECTS = NODES | st.sampled_from([*TYPES.split(), '"a"', '""', "1", "-1", "(:A :B)", "(:B _:a 1)"])
STATEMENTS = st.lists(st.tuples(NODES, st.sampled_from(PREDICATES.split()), OBJECTS), min_size=8, max_size=40)


@quick(100)
@given(STATEMENTS, st.integers(0, 9))
def test_any_triples_give_one_consistent_graph_in_any_order(write, statements, seed):
    def outcome():
        text = "".join(" ".join(statement) + " .\n" for statement in statements)
        with suppress(GraphkinError):
            return read(write("a.ttl", HEADER + ":Z a owl:Class ." + text))

    graph = outcome()
    random.Random(seed).shuffle(statements)
    shuffled = outcome()
    if graph is None:
        assert shuffled is None
        return
    assert content(graph) == content(shuffled)
    assert graph.entities["iri"].is_sorted() and "" not in graph.entities["iri"].to_list()
    assert graph.links.select("subject", "property", "object").to_numpy().max(initial=0) < len(graph)


@quick(60)
@given(
    st.text(min_size=1).map(str.strip).filter(bool),
    st.sampled_from([ox.RdfFormat.N_TRIPLES, ox.RdfFormat.JSON_LD]),
)
def test_any_text_survives_reading(write, text, syntax):
    triple = ox.Triple(ox.NamedNode("a:1"), ox.NamedNode("a:p"), ox.Literal(f"<{text}>"))
    assert read(write("a", ox.serialize([triple], format=syntax))).values["text"].to_list() == [f"<{text}>"]


DAMAGE = st.sampled_from(
    [b"", b'"', b"\\", b"\n", b"\r", b" ", b"<", b">", b":", b"[", b"%", b"\0", b"\xff", b"&#10;"]
)
SAMPLES = [*DOCUMENTS.values(), rdfxml('<Dog rdf:ID="a" xml:lang="en"><age rdf:datatype="#n">3</age></Dog>')]


@quick(300)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), DAMAGE), max_size=3))
def test_a_damaged_document_is_read_or_refused_by_name(write, document, edits):
    data = document.encode()
    for place, length, insert in edits:
        at = int(place * len(data))
        data = data[:at] + insert + data[at + length :]
    try:
        assert read(write("damaged.owl", data)).entities["matchable"].any()
    except GraphkinError as error:
        assert "damaged.owl: " in str(error)
