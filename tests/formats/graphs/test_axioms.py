import pytest

from graphkin.errors import GraphkinError
from tests.formats.graphs.reading import links, matchable, values

SOME_C = "[owl:onProperty :p; owl:someValuesFrom :C]"
B_OR_C = "[owl:unionOf (:B :C)]"
B_AND_C = "[owl:intersectionOf (:B :C)]"


def restricted(rest):
    return f":A rdfs:subClassOf [a owl:Restriction; owl:onProperty :p; {rest}]"


@pytest.mark.parametrize(
    ("axioms", "expected"),
    [
        (":A rdfs:subClassOf :B, owl:Thing, :A", {"A parent B"}),
        (f":A owl:equivalentClass [owl:intersectionOf (:B {SOME_C})]", {"A parent B", "A p some C"}),
        (f"[owl:intersectionOf (:D {B_AND_C})] owl:equivalentClass :A", {f"A parent {x}" for x in "BCD"}),
        (f":A owl:intersectionOf (:B {SOME_C})", {"A parent B", "A p some C"}),
        (f":A rdfs:subClassOf {B_OR_C}", {"A parent B|C"}),
        (f":A owl:equivalentClass {B_OR_C}", {"A parent B|C", "B parent A", "C parent A"}),
        (f"{B_OR_C} rdfs:subClassOf :A", {"B parent A", "C parent A"}),
        (":A owl:disjointUnionOf (:B :C)", {"A parent B|C", "B parent A", "C parent A", "B disjoint C"}),
        (
            ":A owl:disjointUnionOf (:B :C), (:D :E)",
            {"A parent B|C|D|E", *(f"{name} parent A" for name in "BCDE"), "B disjoint C", "D disjoint E"},
        ),
        (":A rdfs:subClassOf [owl:unionOf (:B)]", {"A parent B"}),
        (":A rdfs:subClassOf [owl:complementOf :B]", {"A disjoint B"}),
        (f":A owl:disjointWith {B_OR_C}", {"A disjoint B", "A disjoint C"}),
        (
            "[] a owl:AllDisjointClasses; owl:members (:C :A :B)",
            {"A disjoint B", "A disjoint C", "B disjoint C"},
        ),
        (":A owl:equivalentClass :B, [owl:oneOf (:x :y)]", {"A equivalent B", "x type A", "y type A"}),
        (f":p rdfs:domain {B_OR_C}; rdfs:range {B_AND_C}", {"p domain B|C", "p range B", "p range C"}),
        (":p schema:domainIncludes :A, :B", {"p domain A|B|Thing"}),
        (":p owl:inverseOf :q; rdfs:subPropertyOf :r", {"p inverse q", "p parent r"}),
        (":p a owl:ObjectProperty, owl:FunctionalProperty", {"p type FunctionalProperty"}),
        (restricted(f"owl:allValuesFrom {B_OR_C}"), {"A p only B|C"}),
        (restricted("owl:hasValue :x"), {"A p value x"}),
        (restricted("owl:minCardinality 2"), {"A p min 2 Thing"}),
        (restricted("owl:maxQualifiedCardinality 0; owl:onClass :B"), {"A p max 0 B"}),
        (
            ":a skos:broader :b . :b skos:narrower :a, :c; skos:related :d",
            {"a parent b", "c parent b", "b related d"},
        ),
        (
            ":a skos:broader :b; skos:broaderTransitive :b, :c . :b skos:broaderTransitive :c",
            {"a parent b", "b parent c"},
        ),
    ],
)
def test_axioms_become_links(turtle, axioms, expected):
    assert links(turtle(axioms + " .")) == expected


@pytest.mark.parametrize(
    ("axioms", "expected"),
    [
        (f":A rdfs:subClassOf [owl:unionOf (:B {SOME_C})]", {"A parent B|Thing"}),
        (f":A rdfs:subClassOf [owl:unionOf ({SOME_C} {B_AND_C})]", set()),
        (f"{B_AND_C} rdfs:subClassOf :A", set()),
        (f":A owl:disjointWith {B_AND_C}", set()),
        (f":A rdfs:subClassOf [owl:complementOf {SOME_C}]", set()),
        (restricted(f"owl:someValuesFrom {SOME_C}"), {"A p some Thing"}),
        (restricted(f"owl:allValuesFrom {SOME_C}"), set()),
        (restricted(f"owl:maxQualifiedCardinality 1; owl:onClass {B_AND_C}"), set()),
        (restricted(f"owl:qualifiedCardinality 2; owl:onClass {B_AND_C}"), {"A p min 2 B", "A p min 2 C"}),
        (":A rdfs:subClassOf [owl:onProperty [owl:inverseOf :p]; owl:someValuesFrom :B]", set()),
    ],
)
def test_what_links_cannot_say_is_weakened_and_never_strengthened(turtle, axioms, expected):
    graph = turtle(f":A a owl:Class . {axioms} .")
    assert links(graph) == expected
    assert "blank" not in graph.entities["detail"].to_list()


def test_a_restriction_to_a_literal_is_an_attribute_of_the_class(turtle):
    graph = turtle(restricted('owl:hasValue "red"') + " .")
    assert values(graph) == {("A", "p", "red", "attribute")}


def test_circular_hierarchies_and_lists_end(turtle):
    graph = turtle(""":A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :p rdfs:domain [owl:unionOf _:x] .
        _:x rdf:first :A; rdf:rest _:y . _:y rdf:first :B; rdf:rest _:x .""")
    assert links(graph) == {"A parent B", "B parent A", "p domain A|B"}
    assert set(matchable(graph)) == {"A", "B", "p"}


def test_an_expression_that_contains_itself_is_refused(turtle):
    with pytest.raises(GraphkinError, match=r"zoo\.ttl.*contains itself"):
        turtle(":A rdfs:subClassOf _:x . _:x owl:intersectionOf (:B _:x) .")


def test_a_large_set_of_disjoint_classes_has_a_link_for_each(turtle):
    members = " ".join(f":C{number}" for number in range(3000))
    graph = turtle(f"[] a owl:AllDisjointClasses; owl:members ({members}) .")
    assert len(graph.links) == graph.entities["matchable"].sum() == 3000
