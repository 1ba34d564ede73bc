"""What is learnt of duplicates within each of several inputs."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from graphkin.formats import read
from graphkin.index.vectors import id_pairs
from graphkin.resolve.clusters import cluster
from graphkin.resolve.sources import Sources

ROWS = 200


@pytest.mark.parametrize(("sure_within", "joined"), [(0, False), (60, True)])
def test_a_doubtful_pair_within_an_input_counts_only_if_that_has_duplicates(sure_within, joined):
    graph = read(pl.DataFrame({"id": range(2 * ROWS), "name": "Saw"}))
    graph = replace(graph, inputs=pl.Series([0] * (ROWS + 1) + [1] * ROWS))
    across, within = np.arange(1, 50), np.arange(60, 60 + 2 * sure_within, 2)
    pairs = id_pairs(np.r_[198, across, within], np.r_[199, across + ROWS, within + 1])
    pairs = pairs.with_columns(
        confidence=np.r_[0.8, [0.99] * (len(pairs) - 1)], known=pl.lit(None, pl.Boolean)
    )
    ids = np.arange(len(graph))
    clusters = cluster(pairs, ids.astype(np.uint64), 0.5, Sources.fitted(graph, ids, pairs))
    assert (clusters[198] == clusters[199]) == joined
    assert (clusters[across] == clusters[across + ROWS]).all()
