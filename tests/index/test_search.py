"""Sparse and dense searches against the full product."""

import tracemalloc
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from graphkin.index import dense, vectors
from graphkin.index.trigrams import spelled_alike, trigram_bag
from graphkin.index.vectors import unit
from tests.matching import examples

COUNTS = st.integers(1, 5)


@st.composite
def matrices(draw):
    """Two matrices of small whole numbers, so that products are exact and often tie."""
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    shapes = [(draw(st.integers(1, 15)), 6) for _ in range(2)]
    return [random.choice(4, shape, p=[0.55, 0.15, 0.15, 0.15]).astype(np.float32) for shape in shapes]


def pairs(rows, columns):
    return set(zip(rows.tolist(), columns.tolist(), strict=True))


def among_the_best(products, count):
    """Whether each product is one of the `count` best of its row, however ties are broken."""
    return (products[:, None, :] >= products[:, :, None]).sum(axis=2) <= count


@examples(80)
@given(matrices(), COUNTS)
def test_a_sparse_search_finds_the_best_rows_and_leaves_out_ties_for_the_last_place(both, count):
    products = both[0] @ both[1].T
    found = vectors.top_products(*map(csr_array, both), count)
    assert pairs(*found) == pairs(*np.nonzero(among_the_best(products, count) & (products > 0)))


@examples(80)
@given(matrices(), COUNTS)
def test_a_dense_search_finds_the_best_rows_across_blocks(both, count):
    with patch.object(dense, "BLOCK", 30), patch.object(dense, "GROUPS", 1):
        found = dense.dense_nearest(*both, count)
    assert pairs(*found) == pairs(*np.nonzero(among_the_best(both[0] @ both[1].T, count)))


@examples(50)
@given(st.integers(0, 10_000), COUNTS)
def test_dense_neighbours_hold_the_nearest_of_every_row_on_either_side(seed, count):
    left, right = np.split(unit(np.random.default_rng(seed).normal(size=(25, 4))), [11])
    products = left @ right.T
    with patch.object(dense, "BLOCK", 30):
        found = pairs(*dense.dense_neighbours(left, right, count, 0.5))

    def best(among):
        either = among_the_best(products, among) | among_the_best(products.T, among).T
        return pairs(*np.nonzero(either & (products > 0.5)))

    assert best(1) <= found <= best(count)


@examples(30)
@given(st.integers(0, 10_000), COUNTS)
def test_sorting_out_crowds_of_namesakes_changes_no_neighbour(seed, count):
    rng = np.random.default_rng(seed)
    names = unit(rng.normal(size=(40, 3)))
    left, right = (names[rng.integers(0, 40, 80).clip(20)] for _ in range(2))
    found = []
    for crowd in (0, 1, 1000):
        with patch.object(dense, "BLOCK", 1000), patch.object(dense, "CROWD", crowd):
            found.append(pairs(*dense.dense_neighbours(left, right, count, 0.5)))
    assert found[0] == found[1] == found[2]


def test_namesakes_are_not_held_pair_by_pair():
    others = np.tile(unit(np.ones((1, 4))), (3000, 1))
    tracemalloc.start()
    with patch.object(dense, "BLOCK", 300_000):
        assert not pairs(*dense.dense_neighbours(others, others, 3, 0.5))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(others) ** 2


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_finds_what_numpy_does(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("torch has no GPU")
    left, right = np.split(unit(np.random.default_rng(0).normal(size=(700, 8))), [300])
    found = []
    for arrays in ((np, "cpu"), (torch, device)):
        with patch.multiple(dense, _arrays=lambda arrays=arrays: arrays, BLOCK=20_000, CROWD=1):
            found.append([dense.dense_nearest(left, right, 3), dense.dense_neighbours(left, right, 3, 0.5)])
    assert pairs(*found[0][0]) == pairs(*np.nonzero(among_the_best(left @ right.T, 3)))
    assert [pairs(*each) for each in found[0]] == [pairs(*each) for each in found[1]]


@examples(30)
@given(matrices())
def test_products_of_chosen_rows_agree_with_the_full_product(both):
    left, right = both
    rows, columns = (each.ravel() for each in np.indices((len(left), len(right))))
    with patch.object(vectors, "BLOCK_ENTRIES", 50):
        sparse = vectors.row_products(csr_array(left), rows, csr_array(right), columns)
    assert sparse.tolist() == (left @ right.T).ravel().tolist()
    assert dense.dense_products(left, rows, right, columns).tolist() == sparse.tolist()


@examples(40)
@given(st.lists(st.text("ab1 ", min_size=1, max_size=6), min_size=1, max_size=5))
def test_a_bag_counts_the_trigrams_that_two_texts_share(texts):
    trigrams = [{f" {text} "[at : at + 3] for at in range(len(text))} for text in texts]
    bag = trigram_bag(pl.Series(texts)).amounts.toarray()
    assert (bag @ bag.T).tolist() == [[len(one & other) for other in trigrams] for one in trigrams]
    with patch("graphkin.index.trigrams.TEXT_BLOCK", 2):
        alike = spelled_alike(pl.Series(texts), pl.Series(texts[::-1]))
    cosines = [len(a & b) / (len(a) * len(b)) ** 0.5 for a, b in zip(trigrams, trigrams[::-1], strict=True)]
    assert np.allclose(alike, cosines)


entries = st.lists(st.tuples(st.integers(0, 4), st.sampled_from("abcd"), st.integers(1, 9)), max_size=20)


@examples(40)
@given(entries, st.sampled_from([(np.add, sum), (np.maximum, max)]))
def test_a_bag_merges_repeats(given_entries, merge):
    frame = pl.DataFrame(given_entries, {"row": pl.UInt32, "word": pl.String, "amount": int}, orient="row")
    bag = vectors.Bag.of(frame["row"], frame["word"], 5, frame["amount"], merge[0])
    columns = np.searchsorted(bag.features, frame["word"].hash())
    assert bag.amounts.nnz == frame.n_unique(["row", "word"])
    for (row, word, _), column in zip(given_entries, columns, strict=True):
        assert bag.amounts[row, column] == merge[1](n for *at, n in given_entries if at == [row, word])


@examples(30)
@given(entries, entries, st.integers(0, 5))
def test_a_part_with_the_counts_of_the_whole_weighs_words_as_the_whole_does(ours, theirs, cut):
    def bag(some):
        frame = pl.DataFrame(some, {"row": pl.UInt32, "word": pl.String, "amount": int}, orient="row")
        return vectors.Bag.of(frame["row"], frame["word"], 5)

    first, rest, target = (
        bag([e for e in ours if e[0] < cut]),
        bag([e for e in ours if e[0] >= cut]),
        bag(theirs),
    )
    counts = [vectors.Counts.of(each.amounts, each.features) for each in (first, rest, target)]
    part = vectors.Space.of(first, target, whole=[vectors.Counts.sum(counts[:2]), counts[2]]).tfidf()
    whole, rows = vectors.Space.of(bag(ours), target).tfidf(), np.arange(cut)
    assert part.products(rows, rows).tolist() == whole.products(rows, rows).tolist()
