"""What the letters of two words say, whichever input has which."""

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from graphkin.index.spelling import Spelling
from tests.matching import examples


@examples(60)
@given(st.lists(st.text("aelnrst", min_size=1, max_size=7), min_size=2, max_size=30, unique=True))
def test_two_words_compare_alike_either_way(words):
    spelling, (left, right) = Spelling(pl.Series(words)), np.triu_indices(len(words), 1)
    forward, backward = spelling.compare(left, right), spelling.compare(right, left)
    for name, ours, theirs in zip(forward._fields, forward, backward, strict=True):
        assert (ours == theirs).all(), name
        assert ((ours >= 0) & (ours <= 1)).all(), name


def test_a_rare_word_may_be_a_slip_for_a_common_one():
    spelling = Spelling(pl.Series(["wieght", "wight", "height", "weight"]))
    unknown, rare, common = spelling.compare(np.arange(3), np.full(3, 3)).two_words
    assert unknown == 0 < rare < common
