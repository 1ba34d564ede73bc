import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphkin.errors import GraphkinError
from graphkin.model.factors import TERMS
from graphkin.model.scorer import Scorer, shipped
from graphkin.model.signals import SIGNALS
from graphkin.settings import KINDS
from tests.matching import examples

NAMES = st.sampled_from(list(SIGNALS))
PAIRS = st.dictionaries(NAMES, st.floats(-1, 3, width=32), min_size=1)
POOLS = st.sampled_from(KINDS)


@examples(200)
@given(PAIRS, POOLS, NAMES, st.floats(0.01, 2))
def test_more_agreement_never_lowers_the_score(pair, pool, name, more):
    before = {name: 0.0} | pair
    after = before | {name: before[name] + more * SIGNALS[name].direction}
    low, high = shipped().odds(pl.DataFrame([before, after]), pool)
    assert high >= low - 1e-4


@examples(100)
@given(st.lists(PAIRS, min_size=1, max_size=4), POOLS)
def test_the_shares_add_up_to_the_log_odds(pairs, pool):
    candidates, scorer = pl.DataFrame(pairs), shipped()
    total = scorer.base(pool) + scorer.shares(candidates, pool).sum_horizontal().to_numpy()
    assert total == pytest.approx(scorer.odds(candidates, pool), abs=0.02)


def test_a_weight_scales_the_share_of_its_signal_alone():
    pair = pl.DataFrame({"words": [0.8], "description": [0.6]})
    usual, doubled = (each.shares(pair, "class") for each in (shipped(), shipped().weighted({"words": 2})))
    assert abs(usual["words"][0]) > 0.01
    assert doubled["words"][0] == pytest.approx(2 * usual["words"][0])
    assert doubled.drop("words").equals(usual.drop("words"))


def test_a_weight_on_an_unknown_signal_is_refused_with_the_known_ones():
    with pytest.raises(GraphkinError, match=r'"wrods".*words'):
        shipped().weighted({"wrods": 2})


def test_the_data_file_is_small_and_knows_every_signal():
    text = shipped().to_json()
    assert len(text) < 10**6
    assert set(SIGNALS) <= set(shipped().by_signals.inputs)
    assert Scorer.from_json(text).by_standing == shipped().by_standing


def test_each_term_of_the_standing_has_a_weight_of_its_sign():
    for factor, terms in TERMS.items():
        assert all(shipped().by_standing[factor][name] * sign >= 0 for name, sign in terms.items())
