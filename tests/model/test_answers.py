"""How a shift of one pair's log odds reaches its rivals."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphkin.model.answers import revised
from tests.matching import examples

SHIFTS = st.lists(st.floats(-4, 4), min_size=3, max_size=3).map(np.array)
RIVALS = np.zeros(3, int), np.arange(3)


@examples(50)
@given(st.lists(st.floats(0.05, 0.3), min_size=3, max_size=3).map(np.array), SHIFTS)
def test_the_rivals_for_one_entity_follow_bayes_rule(chances, shifts):
    weights = chances * np.exp(shifts)
    expected = weights / (weights.sum() + 1 - chances.sum())
    assert np.allclose(revised(RIVALS, chances, shifts, [0, 0]), expected)


@examples(50)
@given(st.lists(st.floats(0, 1), min_size=3, max_size=3).map(np.array), SHIFTS)
def test_any_chances_stay_chances_and_no_shift_changes_none(chances, shifts):
    found = revised(RIVALS, chances, shifts, [0, 0])
    assert ((found >= 0) & (found <= 1)).all()
    assert (revised(RIVALS, chances, shifts * 0, [0, 0]) == chances).all()
