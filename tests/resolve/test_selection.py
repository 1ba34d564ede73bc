import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphkin.resolve.selection import best_threshold, rank, select
from tests.matching import examples

PAIRS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=15, unique=True)
CARDINALITIES = st.sampled_from(["1:1", "1:n", "n:1", "n:m"])


def candidates(rows):
    return pl.DataFrame(rows, ["source", "target", "confidence"], orient="row")


def kept(selected):
    return set(selected.filter(pl.col("lost").is_null()).select("source", "target").rows())


@examples(80)
@given(PAIRS, CARDINALITIES)
def test_without_ties_selection_takes_the_surest_free_pair_each_time(pairs, cardinality):
    rows = [(*pair, 1 - place / 20) for place, pair in enumerate(pairs)]
    expected = set()
    for source, target, confidence in rows:
        source_is_free = cardinality[2] != "1" or all(source != taken for taken, _ in expected)
        target_is_free = cardinality[0] != "1" or all(target != taken for _, taken in expected)
        if confidence >= 0.5 and source_is_free and target_is_free:
            expected.add((source, target))
    assert kept(select(candidates(rows[::-1]), cardinality, 0.5)) == expected


@examples(60)
@given(PAIRS, CARDINALITIES, st.randoms(use_true_random=False))
def test_neither_ids_nor_order_nor_sides_break_a_tie(pairs, cardinality, random):
    rows = [(*pair, random.choice([0.3, 0.6, 0.9])) for pair in pairs]
    mirrored = [(9 - target, 9 - source, confidence) for source, target, confidence in rows[::-1]]
    other = cardinality if cardinality == "n:m" else cardinality[::-1]
    back = {(9 - target, 9 - source) for source, target in kept(select(candidates(mirrored), other, 0.5))}
    assert kept(select(candidates(rows), cardinality, 0.5)) == back


def test_each_lost_pair_says_why():
    rows = [(1, 1, 0.1), (1, 2, 0.9), (2, 3, 0.9), (3, 4, 0.8), (3, 5, 0.8), (4, 6, 0.2)]
    pairs = candidates(rows).with_columns(known=pl.Series([True, None, False, None, None, None]))
    assert select(pairs, "1:1", 0.5)["lost"].to_list() == [
        None,
        "rival",
        "refused",
        "tie",
        "tie",
        "threshold",
    ]


@pytest.mark.parametrize(("other", "lost"), [(0.1, "rival"), (0.8, None)])
def test_a_known_partner_is_the_only_one_unless_other_entities_have_several(other, lost):
    pairs = pl.DataFrame(
        [(1, 1, 1.0, True), (1, 2, 0.9, None), (3, 3, 0.9, None), (3, 4, other, None)],
        ["source", "target", "confidence", "known"],
        orient="row",
    )
    assert select(pairs, "auto", 0.5)["lost"][:3].to_list() == [None, lost, None]


@pytest.mark.parametrize(("confidences", "count"), [([], 0), ([0.2] * 9, 0), ([0.99, 0.9, 0.6, 0.2], 3)])
def test_the_fitted_cut_keeps_likely_pairs_and_never_noise(confidences, count):
    confidences = pl.Series(confidences, dtype=pl.Float32)
    assert (confidences >= best_threshold(confidences)).sum() == count


def test_tied_candidates_share_the_lower_rank():
    ranked = rank(candidates([(1, 1, 0.9), (1, 2, 0.5), (1, 3, 0.5), (1, 4, 0.1)]), 3)
    assert ranked.select("target", "rank").rows() == [(1, 1), (2, 3), (3, 3)]
