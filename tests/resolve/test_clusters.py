"""Clusters from weighed pairs."""

from itertools import combinations

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from graphkin.resolve.clusters import cluster
from tests.matching import examples

SCHEMA = {"source": pl.UInt32, "target": pl.UInt32, "confidence": pl.Float32, "known": pl.Boolean}
SIZE = 9
PAIRS = st.dictionaries(
    st.sampled_from(list(combinations(range(SIZE), 2))),
    st.tuples(st.sampled_from([0.0, 0.3, 0.6, 0.9, 1.0]), st.sampled_from([None] * 6 + [True, False])),
)


def clustered(pairs, size, order=None):
    """The cluster of each entity, when `order` gives each its number."""
    order = np.arange(size) if order is None else np.array(order)
    rows = [(*sorted(order[[a, b]].tolist()), *rest) for (a, b), rest in pairs.items()]
    hashes = np.random.default_rng(0).integers(2**63, size=size, dtype=np.uint64)[order.argsort()]
    return cluster(pl.DataFrame(rows, SCHEMA, orient="row"), hashes, 0.5)[order]


def groups(clusters):
    return {frozenset(np.flatnonzero(clusters == each).tolist()) for each in clusters}


def clique(members, confidence=0.99):
    return dict.fromkeys(combinations(members, 2), (confidence, None))


def test_one_link_does_not_chain_two_groups():
    pairs = clique(range(4)) | clique(range(4, 8)) | {(3, 4): (0.9, None)}
    assert groups(clustered(pairs, 8)) == {frozenset(range(4)), frozenset(range(4, 8))}


def test_a_loose_copy_joins_the_group_that_it_resembles_more():
    loose = {(member, 6): (0.8 if member < 3 else 0.6, None) for member in range(6)}
    clusters = clustered(clique(range(3)) | clique(range(3, 6)) | loose, 7)
    assert groups(clusters) == {frozenset({0, 1, 2, 6}), frozenset({3, 4, 5})}


@examples(150)
@given(PAIRS)
def test_a_refused_pair_never_shares_a_cluster_and_else_a_known_one_does(pairs):
    clusters = clustered(pairs, SIZE)
    together = {
        known: [clusters[a] == clusters[b] for (a, b), (_, k) in pairs.items() if k is known]
        for known in (True, False)
    }
    assert not any(together[False])
    assert together[False] or all(together[True])


@examples(150)
@given(PAIRS, st.permutations(range(SIZE)))
def test_the_order_of_the_entities_changes_nothing(pairs, order):
    assert groups(clustered(pairs, SIZE)) == groups(clustered(pairs, SIZE, order))


def test_a_huge_group_that_is_compared_only_with_its_hubs_is_one_cluster():
    size = 5_000
    pairs = {(hub, member): (0.99, None) for hub in range(4) for member in range(hub + 1, size)}
    assert len(set(clustered(pairs, size))) == 1


def test_a_large_group_never_takes_in_both_ends_of_a_refused_pair():
    pairs = clique(range(16)) | {(member, loose): (0.7, None) for member in range(16) for loose in (16, 17)}
    clusters = clustered(pairs | {(16, 17): (0.0, False)}, 18)
    assert sorted(map(len, groups(clusters))) == [1, 17]
