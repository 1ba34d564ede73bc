from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphkin.model.competition import Competition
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
    found = Competition(sources, targets).probabilities(log_odds, (0, 0), rounds=15)
    assert found == pytest.approx(marginals(*tree), abs=1e-6)


@examples(60)
@given(st.lists(st.floats(-100, 100), min_size=9, max_size=9))
def test_no_entity_is_given_away_more_than_once_even_at_extreme_odds(log_odds):
    sources, targets = np.indices((3, 3)).reshape(2, 9)
    found = Competition(sources, targets).probabilities(np.array(log_odds), (0, 0), rounds=15)
    assert found.min() >= 0
    assert max(np.bincount(side, found).max() for side in (sources, targets)) < 1.001


def test_duplicates_share_a_partner_only_on_the_side_that_has_some_to_spare():
    def chances(spare):
        return Competition(np.array([0, 0]), np.array([0, 1])).probabilities(np.full(2, 6.0), spare)

    assert chances((0.5, 0)).min() > 0.99
    assert chances((0, 0.5)) == pytest.approx(0.5, abs=0.01)


def test_a_rival_with_a_better_partner_of_its_own_is_no_surplus():
    sources, targets = np.indices((50, 2)).reshape(2, -1)
    duplicates = Competition(sources, 2 * sources + targets).surplus(np.full(100, 8.0))
    near_misses = Competition(sources, sources ^ targets).surplus(np.where(targets == 0, 12.0, 4.0))
    assert duplicates == pytest.approx([1, 0], abs=0.03)
    assert near_misses == pytest.approx([0, 0], abs=0.03)
