import numpy as np
import pytest

from graphkin.model.decision import Rivals
from graphkin.model.scorer import shipped

SIZE = 2000
SEEDS = range(10)


def pool(seed, shared, cardinality="auto", copies=1):
    """Weak right pairs for `shared` targets, each with so many sources, among random weaker ones."""
    rng, right = np.random.default_rng(seed), np.arange(shared * copies)
    wrong = rng.integers(0, SIZE, (2, 3 * SIZE))
    wrong = wrong[:, wrong[0] // copies != wrong[1]]
    ends = np.r_[right, wrong[0]], np.r_[right // copies, wrong[1]]
    odds = np.r_[rng.normal(-1 + copies // 2 * 2, 1, len(right)), rng.normal(-6, 1.2, wrong.shape[1])]
    rivals = Rivals("instance", ends, np.zeros(len(odds)), (SIZE, SIZE), cardinality, {"values": 0.6})
    confidence, figures = rivals.confidences(shipped(), odds.astype(np.float32))
    return confidence[: len(right)], confidence[len(right) :], figures


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shared", [0, 500, 2000])
def test_the_losses_tell_how_many_pairs_are_right_whatever_their_log_odds(seed, shared):
    assert pool(seed, shared)[2].matches == pytest.approx(shared, abs=0.1 * SIZE)


@pytest.mark.parametrize("seed", SEEDS)
def test_weak_pairs_are_taken_where_all_have_a_partner_and_strangers_are_not(seed):
    assert (pool(seed, SIZE)[0] > 0.5).mean() > 0.97
    assert (pool(seed, 0)[1] > 0.5).sum() <= 2


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_on_one_side_all_get_the_partner_unless_the_user_allows_one(seed):
    assert (pool(seed, 600, copies=3)[0] > 0.55).mean() > 0.8
    assert (pool(seed, 600, "1:1", copies=3)[0] > 0.55).mean() <= 1 / 3


@pytest.mark.parametrize("seed", SEEDS)
def test_allowing_several_partners_does_not_let_strangers_in(seed):
    assert (pool(seed, SIZE, "n:m")[1] > 0.5).mean() < 0.01
