"""Walks, bags, itemsets and the semantic check."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from graphkin import GraphkinError, Settings, read
from graphkin.index import Index
from graphkin.methods.networks.itemsets import frequent_itemsets
from graphkin.methods.networks.relevance import Relevance, Setup
from graphkin.methods.networks.walks import ClassGraph, bags, visited_bags

BAND = """:Flute rdfs:subClassOf :Wind . :Oboe rdfs:subClassOf :Wind . :Wind rdfs:subClassOf :Instrument .
:Instrument rdfs:subClassOf owl:Thing . :Stage rdfs:subClassOf owl:Thing .
:plays a owl:ObjectProperty ; rdfs:domain :Player ; rdfs:range :Instrument ."""


@pytest.fixture
def band(ontology):
    return read(ontology("band", "Flute Oboe Wind Instrument Player Stage", BAND))


def names(iris):
    return {iri.rpartition("#")[2] for iri in iris}


def test_walks_follow_subclass_and_domain_range_edges_evenly_in_both_directions(band):
    graph = ClassGraph(band)
    walks = band.labels.to_numpy()[graph.ids][graph.walks(6000, np.random.default_rng(0))]
    assert walks.shape == (6000, 4)
    steps = np.char.add(np.char.add(walks[:, :-1].astype(str), " "), walks[:, 1:].astype(str)).ravel()
    edges = {"Flute Wind", "Oboe Wind", "Instrument Wind", "Instrument Player", "Stage Stage"}
    assert set(steps) == edges | {" ".join(edge.split()[::-1]) for edge in edges}
    onward = [np.count_nonzero(steps == f"Wind {name}") for name in ("Flute", "Oboe", "Instrument")]
    assert max(onward) < 1.15 * min(onward)


def test_a_bag_survives_if_one_of_its_nodes_reaches_the_quartile():
    windows = bags(np.array([[0, 1, 2, 3]]), nodes=4, window=2, shift=1)
    kept = visited_bags(windows, np.array([1, 2, 3, 9]), quartile=3)
    assert kept.toarray().astype(int).tolist() == [[0, 0, 1, 1]]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 4)), min_size=1, max_size=10), st.sampled_from([0.1, 0.3, 0.5]))
def test_apriori_finds_the_itemsets_that_counting_them_all_does(baskets, support):
    every = (itemset for size in (1, 2, 3) for itemset in combinations(range(5), size))
    shares = {itemset: sum(set(itemset) <= bag for bag in baskets) / len(baskets) for itemset in every}
    found = frequent_itemsets(csr_array([[node in bag for node in range(5)] for bag in baskets]), support, 3)
    assert {tuple(nodes): share for nodes, share in found.rows()} == {
        itemset: share for itemset, share in shares.items() if share >= support
    }


def test_a_higher_support_keeps_only_central_classes(band):
    relevance = Relevance(Setup(support=0.36, similarity=0, walks=300), Settings())
    assert names(relevance.nodes(Index(band), Index(band))) == {"Wind", "Instrument"}


@pytest.mark.parametrize("classes", [100, 6_000])
def test_the_support_keeps_the_inner_classes_at_any_size(ontology, classes):
    links = " ".join(f":C{number} rdfs:subClassOf :C{(number - 1) // 5} ." for number in range(1, classes))
    tree = Index(read(ontology("tree", "C0", links)))
    usual, central = (
        names(Relevance(Setup(similarity=0, **given), Settings()).nodes(tree, tree))
        for given in ({}, {"relative_support": 1})
    )
    assert {f"C{number}" for number in range(classes // 5 - 1)} <= central < usual
    assert len(central) < 0.3 * classes < len(usual) < classes


def test_the_semantic_check_keeps_classes_with_a_likely_partner(band, ontology):
    other = Index(read(ontology("shop", "Flute Invoice Wind", ":Flute rdfs:subClassOf :Wind .")))
    assert names(Relevance(Setup(), Settings()).nodes(Index(band), other)) == {"Flute", "Wind"}
    assert len(Relevance(Setup(nodes="random-nodes"), Settings()).nodes(Index(band), other)) == 2


def test_a_shift_may_not_skip_nodes():
    with pytest.raises(GraphkinError, match="shift is 3"):
        Setup(window=2, shift=3)
