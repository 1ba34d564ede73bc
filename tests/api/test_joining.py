"""`graphkin.join`, with every kind of frame."""

import datetime
import decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphkin
from tests.matching import classes, examples, turtle

SHOP = pl.DataFrame({"id": [30, 7, 12], "name": ["Linen apron", "Copper pot", "Bamboo steamer"]})
STOCK = pl.DataFrame(
    {
        "sku": [2**60 + 1, 5, 9],
        "title": ["Bamboo steamer", "Copper pot", "Egg timer"],
        "since": [datetime.date(2020, 1, day) for day in (1, 2, 3)],
    }
)
PAIRS = [(7, 5), (12, 2**60 + 1)]


def test_every_source_row_stays_in_its_place_and_gets_its_partner():
    joined = graphkin.join(SHOP, STOCK, model="none")
    assert joined.select(SHOP.columns).equals(SHOP)
    assert joined["target_sku"].to_list() == [None, 5, 2**60 + 1]
    assert joined["target_since"].dtype == pl.Date
    assert joined["confidence"].is_null().to_list() == joined["nearest_id"].is_not_null().to_list()
    assert joined["nearest_id"].dtype == pl.Int64


@pytest.mark.parametrize(
    ("how", "rows"),
    [("inner", PAIRS), ("left", [(30, None), *PAIRS]), ("full", [(30, None), *PAIRS, (None, 9)])],
)
def test_how_says_which_rows_without_a_partner_stay(how, rows):
    assert graphkin.join(SHOP, STOCK, how=how, pairs=PAIRS).select("id", "target_sku").rows() == rows


def test_a_refusal_wins_and_an_open_pair_is_only_the_nearest():
    joined = graphkin.join(SHOP, STOCK, pairs=[*PAIRS, (7, 5, "!="), (30, 9, "?")])
    assert joined.select("target_sku", "nearest_label").rows() == [
        (None, "Egg timer"),
        (None, None),
        (2**60 + 1, None),
    ]


def test_swapped_pairs_are_refused():
    with pytest.raises(graphkin.GraphkinError, match="swapped"):
        graphkin.join(SHOP, STOCK, pairs=[(5, 7)])


def test_free_text_gets_the_terms_of_an_ontology(tmp_path):
    terms = turtle(tmp_path, "t", classes("Copper pot", "Egg timer") + ':c0 :note "A pot." .')
    orders = pl.DataFrame({"id": [1, 1, 2], "name": ["copper pot", "Copper pots", "Quince"]})
    joined = graphkin.join(orders, terms, model="none", cardinality="n:1", keep="note")
    assert joined.select("target_id", "target_label", "target_note").rows() == [
        *[("http://t.example/c0", "Copper pot", "A pot.")] * 2,
        (None, None, None),
    ]


def test_a_column_of_the_source_keeps_a_name_that_the_join_would_use():
    joined = graphkin.join(SHOP.with_columns(confidence=pl.lit("high")), STOCK, pairs=PAIRS, how="inner")
    assert joined.select("confidence", "confidence_2").row(0) == ("high", 1.0)


@pytest.mark.parametrize("stock", [STOCK, STOCK.to_pandas()])
def test_pandas_keeps_its_index_labels_and_types(stock):
    shop = SHOP.to_pandas().set_index("id").astype({"name": "category"})
    shop[0] = [{"a": 1}, 2.5, None]
    joined = graphkin.join(shop, stock, pairs=PAIRS)
    pd.testing.assert_frame_equal(joined[shop.columns], shop)
    assert "id" not in joined
    assert joined["target_sku"].tolist() == [pd.NA, 5, 2**60 + 1]


def test_pandas_keeps_an_index_with_repeats_and_an_empty_row():
    shop = pd.DataFrame({"name": ["Copper pot", None, "Egg timer"]}, index=[4, 4, 2])
    joined = graphkin.join(shop, STOCK, model="none", how="full")
    assert joined.index.tolist() == [4, 4, 2, pd.NA]
    assert joined["target_sku"].tolist() == [5, pd.NA, 9, 2**60 + 1]


def test_arrow_keeps_its_types():
    shop = SHOP.to_arrow().cast(pa.schema({"id": pa.int16(), "name": pa.string()}))
    shop = shop.append_column("price", pa.array([decimal.Decimal("1.50")] * 3))
    shop = shop.append_column("sort", pa.array(list("aba")).dictionary_encode())
    assert graphkin.join(shop, STOCK, pairs=PAIRS).select(shop.column_names).to_pylist() == shop.to_pylist()
    assert graphkin.join(shop, STOCK, pairs=PAIRS).schema.types[:4] == shop.schema.types


def test_a_relation_keeps_its_types_and_its_connection():
    connection = duckdb.connect()
    shop = connection.sql("select *, uuid() as key, interval 3 month as warranty from SHOP")
    joined = graphkin.join(shop, STOCK, pairs=PAIRS)
    assert joined.types[:4] == shop.types
    assert connection.sql("select count(target_sku), max(warranty)::text from joined").fetchall() == [
        (2, "3 months")
    ]


def test_a_lazy_frame_comes_back_lazy():
    assert isinstance(graphkin.join(SHOP.lazy(), STOCK, pairs=PAIRS), pl.LazyFrame)


@examples(25)
@given(st.lists(st.tuples(st.text(max_size=6), st.none() | st.floats(allow_nan=False)), max_size=6))
def test_no_row_is_lost_and_no_cell_changed(rows):
    shop = pl.DataFrame([("Pot", 1.0), *rows], {"name": pl.String, "price": pl.Float64}, orient="row")
    assert graphkin.join(shop, STOCK, pairs=[]).select(shop.columns).equals(shop)


@pytest.mark.parametrize(
    "wrong",
    [
        {"source": 5},
        {"target": pd.Series([1])},
        {"how": "outer"},
        {"pairs": 5},
        {"known": [("a",)]},
        {"known": {"a": "b"}},
        {"keep": 5},
        {"source_id": 0},
        {"settings": {}},
        {"threshold": "high"},
        {"treshold": 0.5},
        {"top": 3},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises((graphkin.GraphkinError, TypeError), match=next(iter(wrong))):
        graphkin.join(**{"source": SHOP, "target": STOCK} | wrong)


@pytest.mark.parametrize(
    "known",
    [
        [(30, 9)],
        {(30, 9, True)},
        pl.DataFrame({"mine": [30], "yours": [9]}),
        pd.DataFrame([[30.0, 9]]),
        pa.table({"target": [9], "source": [30]}),
        [pd.DataFrame({"left_id": [30], "right_id": [9], "label": [1]}), [(7, 5)]],
    ],
)
def test_known_pairs_may_be_frames_and_lists(known):
    assert ("30", "9") in graphkin.match(SHOP, STOCK, known=known, model="none").frame[:, :2].rows()
