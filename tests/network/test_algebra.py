"""The laws of the algebra, on generated ontologies, against a plain closure of sets."""

import itertools

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin import GraphkinError, read
from graphkin.graph import ENTITIES, LINKS, NAMES, Graph
from graphkin.network.algebra import difference, intersection, projection, qualified, union, vocabulary
from tests.formats.graphs.reading import links as sentences
from tests.matching import turtle

LETTERS = "abcdefg"
law = settings(max_examples=30, derandomize=True, deadline=None)
subsets = st.sets(st.sampled_from(LETTERS))


def built(classes, links=()):
    """Links are (subject, role, object)."""
    iris = [*sorted(classes), "says"]
    entities = [(n, iri, "class", None, True) for n, iri in enumerate(iris[:-1])]
    entities.append((len(classes), "says", "property", "builtin", False))
    names = [(n, iri.upper(), None, "label") for n, iri in enumerate(iris[:-1])]
    rows = [(iris.index(a), len(classes), iris.index(b), role, None, None, None) for a, role, b in links]
    return Graph(
        pl.DataFrame(entities, ENTITIES, orient="row"),
        pl.DataFrame(names, NAMES, orient="row"),
        links=pl.DataFrame(rows, LINKS, orient="row"),
    )


@st.composite
def ontologies(draw):
    classes = sorted(draw(st.sets(st.sampled_from(LETTERS), min_size=4)))
    roles = st.sampled_from(["parent"] * 4 + ["disjoint", "disjoint", "equivalent"])
    link = st.tuples(st.sampled_from(classes), roles, st.sampled_from(classes))
    return built(classes, draw(st.lists(link, min_size=3, max_size=9)))


def stated(graph):
    iris = graph.entities["iri"]
    return {(iris[a], role, iris[b]) for a, role, b in graph.links["subject", "role", "object"].rows()}


def closed(classes, links):
    below = {(c, c) for c in classes} | {(a, b) for a, role, b in links if role in ("parent", "equivalent")}
    below |= {(b, a) for a, role, b in links if role == "equivalent"}
    while new := {(a, d) for a, b in below for c, d in below if b == c} - below:
        below |= new
    apart = {pair for a, role, b in links if role == "disjoint" for pair in ((a, b), (b, a))}
    inherited = {(a, c) for (a, b), (c, d) in itertools.product(below, below) if (b, d) in apart}
    return {(a, "parent", b) for a, b in below} | {(a, "disjoint", b) for a, b in inherited}


def meaning(graph):
    """Its classes and all that it implies; each class is below itself."""
    return closed(vocabulary(graph), stated(graph))


@law
@given(ontologies(), subsets)
def test_a_projection_implies_just_what_its_graph_did_about_the_kept_classes(graph, kept):
    assert meaning(projection(graph, kept)) == {link for link in meaning(graph) if {link[0], link[2]} <= kept}


@law
@given(ontologies(), ontologies())
def test_an_intersection_implies_just_what_both_do(first, second):
    assert meaning(intersection(first, second)) == meaning(first) & meaning(second)


@law
@given(ontologies(), ontologies())
def test_a_union_implies_just_what_both_do_together(first, second):
    together = closed({*vocabulary(first), *vocabulary(second)}, stated(first) | stated(second))
    assert meaning(union(first, second)) == together


@settings(law, max_examples=8)
@given(ontologies(), ontologies(), ontologies())
@pytest.mark.parametrize("operation", [union, intersection])
def test_union_and_intersection_are_idempotent_commutative_and_associative(operation, a, b, c):
    assert meaning(operation(a, a)) == meaning(a)
    assert stated(operation(a, b)) == stated(operation(b, a))
    assert meaning(operation(operation(a, b), c)) == meaning(operation(a, operation(b, c)))


@settings(law, max_examples=8)
@given(ontologies(), ontologies())
def test_each_absorbs_the_other_and_a_difference_leaves_what_is_not_shared(a, b):
    assert meaning(union(a, intersection(a, b))) == meaning(intersection(a, union(a, b))) == meaning(a)
    assert sorted([*vocabulary(difference(a, b)), *vocabulary(intersection(a, b))]) == sorted(vocabulary(a))


@settings(law, max_examples=8)
@given(ontologies(), subsets, subsets)
def test_two_projections_are_one_on_the_classes_in_both(graph, these, those):
    assert meaning(projection(projection(graph, these), those)) == meaning(projection(graph, these & those))


def test_a_projection_bridges_a_removed_class_and_keeps_labels():
    chain = built("abc", [("a", "parent", "b"), ("b", "parent", "c")])
    ends = projection(chain, ["a", "c"])
    assert stated(ends) == {("a", "parent", "c")}
    assert ends.names["text"].to_list() == ["A", "C"]


def test_links_that_follow_from_others_are_dropped():
    needed = {("a", "parent", "b"), ("b", "parent", "c"), ("c", "disjoint", "d")}
    redundant = built("abcd", [("a", "parent", "c"), ("a", "disjoint", "d")])
    assert stated(union(built("abcd", needed), redundant)) == needed


def test_a_union_of_classes_stays_whole_or_goes(ontology):
    graph = read(
        ontology("a", "Tune", ":plays rdfs:domain [ owl:unionOf (:Band :Soloist) ] ; rdfs:range :Tune .")
    )
    without = projection(graph, [iri for iri in vocabulary(graph) if not iri.endswith("Band")])
    assert without.links["role"].to_list() == ["range"]
    for same in (union(graph, graph), intersection(graph, graph)):
        assert same.links.equals(graph.links)


def test_blank_nodes_of_two_graphs_stay_apart_and_go_with_their_owner(ontology):
    first = read(ontology("a", "", ':ann common:lives [ common:town "Oslo" ] .'))
    second = read(ontology("b", "", ':bob common:lives [ common:town "Rome" ] .'))
    both = union(first, second)
    assert both.values["entity"].n_unique() == 2
    without_bob = projection(both, vocabulary(first))
    assert without_bob.values["text"].to_list() == ["Oslo"]


def test_tables_are_combined_only_under_namespaces():
    shop, stock = (read(pl.DataFrame({"id": [1], "name": [name]})) for name in ("saw", "hose"))
    with pytest.raises(GraphkinError, match="qualified"):
        union(shop, stock)
    assert len(vocabulary(union(qualified(shop, "shop:"), qualified(stock, "stock:")))) == 4


def test_a_large_set_of_disjoint_classes_is_inherited_and_shared(tmp_path):
    members = " ".join(f":C{n}" for n in range(50))
    text = f":Heir rdfs:subClassOf :C0 . [] a owl:AllDisjointClasses ; owl:members ({members}) ."
    graph = read(turtle(tmp_path, "s", text))
    few = projection(graph, [f"http://s.example/{name}" for name in ("Heir", "C1", "C2")])
    pairs = {frozenset(link.split(" disjoint ")) for link in sentences(intersection(graph, few))}
    assert pairs == set(map(frozenset, itertools.combinations(("Heir", "C1", "C2"), 2)))
