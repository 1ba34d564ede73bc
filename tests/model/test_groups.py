"""The calibration of duplicates by transitivity."""

import numpy as np
import polars as pl
import pytest

from graphkin.index.vectors import id_pairs
from graphkin.model.groups import fit_groups, in_groups
from graphkin.model.scorer import chance

ENTITIES = 600


def calibrated(rng, size, right_odds, wrong_odds):
    """Entities in groups of `size`, with all pairs within these and three strangers each."""
    these, those = np.triu_indices(ENTITIES, 1)
    right = these // size == those // size
    taken = right | (rng.random(len(right)) < 6 / ENTITIES)
    right = right[taken]
    odds = rng.normal(np.where(right, right_odds, wrong_odds), 1.5).astype(np.float32)
    pairs = id_pairs(these[taken], those[taken]).with_columns(odds=odds, confidence=pl.Series(chance(odds)))
    weights = fit_groups(pairs, rng.integers(2**63, size=ENTITIES, dtype=np.uint64), ENTITIES)
    return right, odds > 0, in_groups(pairs, weights) > 0.5


@pytest.mark.parametrize("seed", range(5))
def test_pairs_that_the_scorer_doubts_are_accepted_in_large_groups(seed):
    right, before, after = calibrated(np.random.default_rng(seed), 10, 0.5, -6)
    assert before[right].mean() < 0.7
    assert after[right].mean() > 0.8
    assert right[after].mean() > 0.97


@pytest.mark.parametrize("seed", range(5))
def test_lookalikes_that_form_no_groups_gain_nothing(seed):
    _, before, after = calibrated(np.random.default_rng(seed), 1, 0, -2)
    assert after.sum() <= before.sum()
