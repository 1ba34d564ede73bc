import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin.index.dense import Vectors
from graphkin.index.embeddings import Embeddings
from graphkin.index.encoders import load_encoder

TEXTS = st.lists(st.sampled_from(["oak", "Elm", "red", "bark", "", "é"]), max_size=3).map(" ".join)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.lists(TEXTS, max_size=8), max_size=5))
def test_a_text_has_the_vector_it_has_alone_whatever_came_before(batches):
    kept, encoder = Embeddings("auto"), load_encoder("auto")
    found = [kept.of(pl.Series(texts, dtype=pl.String)) for texts in batches]
    for texts, (vectors, rows) in zip(batches, found, strict=True):
        for text, row in zip(texts, rows, strict=True):
            alone = encoder.encode([text])
            assert (vectors[[row]] == Vectors.of(alone)[[0]]).all()
            np.testing.assert_allclose(vectors[[row]], alone, atol=0.003)
    assert not found or len(found[-1][0].codes) == len(set().union(*batches))
