"""The published strategies, with a matcher that pairs equal labels."""

import polars as pl
import pytest

from graphkin import Alignment
from graphkin.api.networks import match_network
from graphkin.network.algebra import vocabulary

DIRECT = {"a#Flute b#Flute"}
THROUGH_SHARED = {"a#Violin s#Violin", "s#Drum b#Drum"}


def equal_labels(source, target):
    these, those = (
        graph.entities.with_columns(graph.labels).filter("matchable") for graph in (source, target)
    )
    return these.join(those, on="label").select(source="iri", target="iri_right")


@pytest.fixture
def networks(ontology):
    shared = ontology("s", "Violin Drum Invoice Carpet", ":Violin rdfs:subClassOf :Drum .")
    a = ontology("a", "Flute Violin", ":Violin rdfs:subClassOf :Flute .")
    return [a, shared], [ontology("b", "Flute Drum", ":Drum rdfs:subClassOf :Flute ."), shared]


@pytest.mark.parametrize(
    ("strategy", "expected", "calls"),
    [
        ("all", DIRECT | THROUGH_SHARED, 3),
        ("naive", DIRECT | THROUGH_SHARED, 1),
        ("subinternm", DIRECT, 1),
        ("sub-rw-fis", DIRECT | THROUGH_SHARED, 1),
        ("sub-rw-fis-pairwise", DIRECT | THROUGH_SHARED, 3),
    ],
)
def test_pruning_loses_the_shared_inputs_matches_and_restoring_wins_them_back(
    networks, pairs, strategy, expected, calls
):
    seen = []

    def matcher(source, target):
        seen.append({*vocabulary(source), *vocabulary(target)})
        return equal_labels(source, target)

    result = match_network(*networks, strategy=strategy, matcher=matcher)
    assert pairs(result) == expected
    assert len(seen) == calls
    assert any("http://example.org/s#Carpet" in each for each in seen) == (strategy in ("all", "naive"))
    for side in ("source", "target"):
        assert result.frame[f"{side}_input"].equals(result.frame[side].str.extract(r"(\w)#") + ".ttl")


def test_our_matcher_is_the_default_and_compares_less_after_pruning(networks, pairs):
    brute, pruned = (match_network(*networks, strategy=name) for name in ("all", "sub-rw-fis-pairwise"))
    assert pairs(brute) & pairs(pruned) >= DIRECT | THROUGH_SHARED
    assert (brute.comparisons, pruned.comparisons) == (20, 8)


@pytest.mark.parametrize("strategy", ["naive", "sub-rw-fis", "sub-rw-fis-pairwise"])
def test_tables_keep_their_own_ids_all_against_all(strategy):
    names = {"a": ["saw", "hose"], "b": ["hose", "rake"], "c": ["rake", "saw"]}
    tables = {table: pl.DataFrame({"id": [1, 2], "name": rows}) for table, rows in names.items()}
    result = match_network(tables, strategy=strategy, matcher=equal_labels, kinds=("instance",))
    assert result.frame.select("source_input", "source", "target_input", "target").rows() == [
        ("a", "2", "b", "1"),
        ("a", "1", "c", "2"),
        ("b", "2", "c", "1"),
    ]


def test_known_pairs_overrule_the_matcher(networks, pairs):
    iri = "http://example.org/{}".format
    known = {
        "source": [iri("a#Flute"), iri("b#Flute"), iri("s#Drum")],
        "target": [iri("b#Flute"), iri("s#Carpet"), None],
        "relation": ["!=", "=", "!="],
    }
    result = match_network(*networks, strategy="all", matcher=equal_labels, known=Alignment.of(known))
    assert pairs(result) == {"a#Violin s#Violin", "s#Carpet b#Flute"}


def test_networks_that_share_everything_give_nothing(networks):
    result = match_network(networks[0], networks[0], strategy="subinternm", matcher=equal_labels)
    assert len(result) == 0
    assert len(result.shared) == 6
