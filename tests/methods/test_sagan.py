"""The generator and the discriminator, on objectives whose best point is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin.methods.sagan import Parameters, discriminate, f_measure, search
from graphkin.results.evaluation import Scores

PEAK = np.array([0.2, 0.9, 0.6, 0.3, 0.7, 0.1])
MIDDLE = np.full(6, 0.5)


def hill(point):
    return Scores(round(900 * (1 - np.abs(point - PEAK).mean())), 1000, 1000)


def trade_off(point):
    """The lower the only coordinate, the more pairs are found, and the fewer of the new ones are right."""
    share = 1 - point[0]
    return Scores(round(1000 * share * (2 - share)), round(2000 * share), 1000)


def test_annealing_climbs_to_the_peak_within_its_budget():
    found = search(hill, MIDDLE, Parameters(evaluations=1000))
    assert np.abs(found.best - PEAK).mean() < 0.05
    assert len(found.history) == 1000
    assert found.history == sorted(found.history)
    assert found.history[-1] == hill(found.best).f1


def test_the_unscaled_energy_wanders():
    scaled, unscaled = (search(hill, MIDDLE, Parameters(epochs=1, energy_scale=s)) for s in (10_000, 1))
    assert unscaled.history[-1] < scaled.history[-1]


def test_a_seed_repeats_its_search():
    first, again, other = (search(hill, MIDDLE, Parameters(evaluations=50), seed) for seed in (1, 1, 2))
    assert first.history == again.history != other.history


def test_a_perfect_score_ends_the_search():
    assert len(search(lambda point: Scores(5, 5, 5), MIDDLE, Parameters()).history) == 1


def test_an_epoch_ends_when_it_stagnates():
    assert len(search(lambda point: Scores(0, 0, 5), MIDDLE, Parameters(epochs=1)).history) == 1 + 30 * 9


def test_the_balance_trades_recall_for_precision():
    eager, careful = (
        trade_off(search(trade_off, MIDDLE[:1], Parameters(balance=balance, epochs=2)).best)
        for balance in (0.2, 0.8)
    )
    assert careful.precision > eager.precision
    assert careful.recall < eager.recall


def test_alpha_moves_towards_the_weaker_measure_unless_it_is_fixed():
    def imprecise(point):
        return Scores(50, 100, 50)

    moved = search(imprecise, MIDDLE, Parameters(epochs=3)).alphas
    assert (moved[0], moved[-1]) == pytest.approx((0.51, 0.55))
    assert search(imprecise, MIDDLE, Parameters(epochs=3, alpha_margin=0)).alphas == [0.5] * 3


@pytest.mark.parametrize("evaluations", [20, 300, 3000])
def test_the_discriminator_has_its_turns_within_any_budget(evaluations):
    found = search(trade_off, MIDDLE[:1], Parameters(evaluations=evaluations))
    assert len(found.history) == evaluations
    assert len(found.alphas) >= 4
    assert found.alphas[-1] != found.alphas[0]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 50), st.integers(0, 50), st.integers(0, 50), st.floats(0.45, 0.55))
def test_the_discriminator_never_raises_the_measure(correct, wrong, missed, alpha):
    scores = Scores(correct, correct + wrong, correct + missed)
    after = discriminate(scores, alpha, Parameters())
    assert 0.45 <= after <= 0.55
    assert f_measure(scores, after) <= f_measure(scores, alpha) + 1e-12
