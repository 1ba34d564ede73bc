"""What is learnt of duplicates within each of several inputs."""

from dataclasses import replace
from itertools import combinations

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


def in_inputs(count):
    """A graph of `count` inputs of ROWS rows each. Row n of input i is the entity 1 + n + i * ROWS."""
    graph = read(pl.DataFrame({"id": range(count * ROWS), "name": "Saw"}))
    return replace(graph, inputs=pl.Series(np.r_[0, np.repeat(np.arange(count), ROWS)]))


def weighed(*parts):
    frames = (id_pairs(these, those).with_columns(confidence=sure) for these, those, sure in parts)
    return pl.concat(frames).with_columns(known=pl.lit(None, pl.Boolean))


def test_lookalikes_with_partners_of_their_own_show_an_input_to_be_clean():
    graph, rows = in_inputs(2), np.arange(1, ROWS + 1)
    variants = rows[::2], rows[1::2], 0.8
    refuted = weighed(variants, (rows, rows + ROWS, 0.99))
    confirmed = pl.concat(
        [refuted, weighed((rows[::2], rows[1::2] + ROWS, 0.9), (rows[1::2], rows[::2] + ROWS, 0.9))]
    )
    ids = np.arange(len(graph))
    assert Sources.fitted(graph, ids, refuted).penalties[0] < -3
    assert Sources.fitted(graph, ids, confirmed).penalties[0] > -1


@pytest.mark.parametrize("count", [2, 4])
def test_a_lone_row_gains_only_where_three_inputs_or_more_have_nearly_everything(count):
    graph, rows = in_inputs(count), np.arange(1, ROWS + 1)
    # Each input has five rows that resemble their partners little.
    pairs = weighed(
        *(
            (
                rows + one * ROWS,
                rows + other * ROWS,
                np.where(np.isin(rows // 5, [one + 1, other + 1]), 0.3, 0.99),
            )
            for one, other in combinations(range(count), 2)
        )
    )
    ids = np.arange(len(graph))
    sources = Sources.fitted(graph, ids, pairs)
    clusters = cluster(pairs, ids.astype(np.uint64), 0.5, sources)
    gains = sources.completing(pairs, clusters, clusters)[pairs["confidence"] < 0.5]
    assert (gains > 1).all() if count > 2 else np.allclose(gains, 0)
