from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphkin.model.competition import Competition, Tolerance
from tests.matching import examples


@st.composite
def trees(draw):
    """Sources, targets and log odds of candidates that form no cycle."""
    pairs = [(0, 0)]
    for new in range(1, draw(st.integers(1, 8))):
        source, target = draw(st.sampled_from(pairs))
        pairs.append((source, new) if draw(st.booleans()) else (new, target))
    return *np.array(pairs).T, np.array([draw(st.floats(-6, 6)) for _ in pairs])


def marginals(sources, targets, log_odds):
    """By listing every one-to-one alignment."""
    subsets = map(np.array, product([False, True], repeat=len(sources)))
    matchings = np.array([s for s in subsets if len(set(sources[s])) == len(set(targets[s])) == s.sum()])
    weights = np.exp(matchings @ log_odds)
    return weights @ matchings / weights.sum()


@examples(60)
@given(trees())
def test_without_cycles_the_probabilities_are_exact(tree):
    sources, targets, log_odds = tree
    found = Competition(sources, targets, Tolerance()).probabilities(log_odds, rounds=15)
    assert found == pytest.approx(marginals(*tree), abs=1e-6)


@examples(60)
@given(st.lists(st.floats(-100, 100), min_size=9, max_size=9))
def test_no_entity_is_given_away_more_than_once_even_at_extreme_odds(log_odds):
    sources, targets = np.indices((3, 3)).reshape(2, 9)
    found = Competition(sources, targets, Tolerance()).probabilities(np.array(log_odds), rounds=15)
    assert found.min() >= 0
    assert max(np.bincount(side, found).max() for side in (sources, targets)) < 1.001


def test_tolerance_lets_duplicates_share_a_partner_on_its_own_side_only():
    def chances(tolerance):
        return Competition(np.array([0, 0]), np.array([0, 1]), tolerance).probabilities(np.full(2, 6.0), 15)

    assert chances(Tolerance(source=15)).min() > 0.99
    assert chances(Tolerance(target=15)) == pytest.approx(0.5, abs=0.01)
