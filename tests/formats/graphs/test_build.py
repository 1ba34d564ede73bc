import pytest

from graphkin.graph import ENTITIES, LINKS, NAMES, VALUES
from tests.formats.graphs.reading import links, matchable, names, values


def test_frames_have_the_schemas_of_the_data_model(turtle):
    graph = turtle(":a :p :b .")
    frames = (graph.entities, graph.names, graph.values, graph.links)
    assert [frame.schema for frame in frames] == [ENTITIES, NAMES, VALUES, LINKS]
    assert graph.entities["id"].to_list() == [0, 1, 2]


def test_undeclared_terms_get_their_kind_from_use(turtle):
    graph = turtle(
        ':rex a :Dog; :chases :tom; :age 3 . :Dog rdfs:subClassOf :Pet; :editor "Ann" . :x skos:broader :y .'
    )
    assert matchable(graph) == {
        **{"rex": "instance", "tom": "instance", "Dog": "class", "Pet": "class"},
        **{"chases": "object", "age": "datatype", "x": "concept", "y": "concept"},
    }


def test_a_class_that_is_also_an_individual_is_a_class(turtle):
    graph = turtle(":Eagle a owl:NamedIndividual, :Species . :sam a :Eagle .")
    assert matchable(graph) == {"Eagle": "class", "Species": "class", "sam": "instance"}


def test_subclasses_of_skos_concept_make_concepts(turtle):
    assert matchable(turtle(":Topic rdfs:subClassOf skos:Concept . :birds a :Topic ."))["birds"] == "concept"


def test_bookkeeping_is_never_matchable(turtle):
    graph = turtle("""<http://example.org/zoo> a owl:Ontology; dc:license <http://example.org/licence> .
        :scheme a skos:ConceptScheme . :group a skos:Collection; skos:member :A .
        :note a owl:AnnotationProperty . :size rdfs:range xsd:int .
        :A a owl:Class; :note "x"; rdfs:seeAlso <http://example.org/page>; oio:inSubset :slim .
        [] a owl:Axiom; owl:annotatedSource :A; :source :paper .""")
    assert matchable(graph) == {"A": "class", "size": "datatype"}
    assert ("int", "int", "local") in names(graph, local=True)
    assert graph.iri == "http://example.org/zoo"


def test_a_vocabulary_for_bookkeeping_is_matchable_in_its_own_file(turtle):
    graph = turtle('dc:creator a rdf:Property; rdfs:label "Creator"; dc:issued "2008" .')
    assert set(matchable(graph)) == {"creator"}


def test_names_have_roles_and_primary_languages(turtle):
    graph = turtle(""":short rdfs:subPropertyOf skos:altLabel . skos:altLabel rdfs:subPropertyOf rdfs:label .
        :A a owl:Class; rdfs:label " Big_Cat "@EN-gb, ""; skos:hiddenLabel "bgi cat"; :short "cat";
           oio:hasExactSynonym "pantherine", "BC"; oio:hasBroadSynonym "felid" .
        [] owl:annotatedSource :A; owl:annotatedTarget "BC"; oio:hasSynonymType obo:OMO_0003000 .""")
    assert {(text, role) for _, text, role in names(graph)} == {
        *{("Big_Cat", "label"), ("bgi cat", "hidden"), ("cat", "synonym")},
        *{("pantherine", "exact"), ("BC", "abbreviation"), ("felid", "broad")},
    }
    assert graph.names.filter(role="label")["language"].to_list() == ["en"]


def test_nodes_that_carry_texts_give_them_up_and_are_no_entities(turtle):
    graph = turtle(""":A a skos:Concept; xl:prefLabel :l1; oio:hasRelatedSynonym :s1; skos:definition :d1 .
        :l1 xl:literalForm "lion" . :s1 rdfs:label "king" . :d1 rdf:value "A cat." .""")
    assert names(graph) == {("A", "lion", "label"), ("A", "king", "related")}
    assert values(graph) == {("A", "definition", "A cat.", "definition")}
    assert set(matchable(graph)) == {"A"}


def test_values_have_roles(turtle):
    graph = turtle(""":A a owl:Class; rdfs:comment "A kind."; oio:hasDbXref "DB:1"; dc:creator "Ann" .
        :x foaf:name "Rex"; :age 3; owl:sameAs <http://example.net/9>, :y . :y :age 3 .""")
    assert values(graph) == {
        *{("A", "comment", "A kind.", "definition"), ("A", "hasDbXref", "DB:1", "xref")},
        *{("A", "creator", "Ann", "annotation"), ("x", "sameAs", "http://example.net/9", "xref")},
        *{("x", "name", "Rex", "attribute"), ("x", "age", "3", "attribute"), ("y", "age", "3", "attribute")},
    }
    assert names(graph) == {("x", "Rex", "label")}
    assert links(graph) == {"x equivalent y"}


def test_blank_nodes_with_facts_stay_and_lists_are_flattened(turtle):
    graph = turtle(""":book :shop [:city "Oslo"]; :author (:ann :bob); :tag [a rdf:Bag; rdf:_1 "old"] .""")
    assert links(graph) == {"book shop _:b1", "book author ann", "book author bob"}
    assert values(graph) == {("_:b1", "city", "Oslo", "attribute"), ("book", "tag", "old", "attribute")}
    assert "_:b1" not in matchable(graph)


def test_deprecated_terms_are_counted_and_not_matchable(turtle):
    graph = turtle(""":A a owl:Class; owl:deprecated true . :B a owl:DeprecatedClass .
        :C a owl:Class; rdfs:label "OBSOLETE: cage" . :D rdfs:subClassOf oio:ObsoleteClass .
        :E a owl:Class; owl:deprecated false . :F a owl:Class; rdfs:label "obsolete equipment" .""")
    assert set(matchable(graph)) == {"E", "F"}
    assert graph.notes == ("4 deprecated terms were left out.",)


@pytest.mark.parametrize(
    ("endings", "expected"),
    [
        (["Q1", "Q22", "Q333"], set()),
        (["7c9e6679-7425-40de-944b-e07fc1f90ae7", "pcrt4xLa7Pgm", "_8dcfed63"], set()),
        (
            ["1984", "Br%C3%BCcke", "Star:_One", "bigCat", "AC/DC"],
            {"1984", "Brücke", "Star:_One", "bigCat", "AC/DC"},
        ),
        (["hasURL", "isAPart", "memberOfX"], {"hasURL", "isAPart", "memberOfX"}),
        (["T1", "T2", "T3", "unsorted"], {"unsorted"}),
    ],
)
def test_the_end_of_an_iri_is_a_name_unless_its_namespace_holds_codes(turtle, endings, expected):
    graph = turtle("".join(f"<http://example.org/id/{end}> a owl:NamedIndividual ." for end in endings))
    assert {text for _, text, _ in names(graph, local=True)} == expected
