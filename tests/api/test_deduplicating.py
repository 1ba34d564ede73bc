"""`graphkin.dedupe`."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import graphkin
from benchmarks.generate import words
from benchmarks.generate.customers import customer_rows
from tests.matching import classes, table, turtle

ROOT = Path(__file__).parents[2]
CUSTOMERS = pl.read_csv(ROOT / "examples/customers.csv")
TOOLS = table(
    """
    id | name         | maker
    1  | Coping saw   | Bahco
    2  | Spirit level | Stabila
    3  | Coping saw   | Bahco
    4  | Garden hose  | Hozelock
    5  | Coping saw   | Bahco
    """
)


def groups(rows, column="id"):
    return sorted(
        sorted(ids) for ids in rows.group_by("cluster").agg(column)[column].to_list() if len(ids) > 1
    )


def test_every_row_comes_back_once_and_as_it_was():
    rows = graphkin.dedupe(CUSTOMERS)
    assert rows.drop("cluster", "confidence").equals(CUSTOMERS)
    assert [2, 6] in groups(rows)
    assert rows["confidence"].is_between(0, 1).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_rows_changes_nothing(seed):
    shuffled = CUSTOMERS.sample(fraction=1, shuffle=True, seed=seed)
    assert graphkin.dedupe(shuffled).sort("id").equals(graphkin.dedupe(CUSTOMERS))


@pytest.mark.parametrize("columns", [["name"], ["id", "name", "maker"]])
def test_a_thousand_identical_rows_are_one_cluster_and_cost_no_pairs(columns):
    found = graphkin.find_duplicates(pl.concat([TOOLS[:1]] * 1000).select(columns))
    assert found.rows()["cluster"].unique().to_list() == [1]
    assert found.clustering.weighed.candidates.is_empty()
    assert len(found.pairs()) == 999


def test_rows_that_say_nothing_are_not_duplicates():
    rows = graphkin.dedupe(pl.DataFrame({"id": [1, 2, 3, 4], "name": ["Saw", None, None, "File"]}))
    assert groups(rows) == []


def test_a_refusal_parts_identical_rows_and_a_known_pair_joins_unlike_ones():
    clusters = graphkin.dedupe(TOOLS, known=[(3, 1, "!="), (4, 2)])["cluster"]
    assert clusters[0] != clusters[2]
    assert clusters[1] == clusters[3]


def test_a_row_that_has_no_partner_stays_alone():
    assert groups(graphkin.dedupe(TOOLS, known=[(1, None, "!=")])) == [["3", "5"]]


def test_several_tables_keep_their_columns_and_may_share_ids():
    other = TOOLS[:2].with_columns(id=pl.Series([2, 1])).rename({"maker": "Maker"})
    found = graphkin.find_duplicates({"shop": TOOLS, "shed": other}, known=[("shop:4", "shed:1")])
    assert found.rows().columns == ["id", "name", "maker", "Maker", "cluster", "confidence", "input"]
    assert found.rows()["input"].to_list() == ["shop"] * 5 + ["shed"] * 2
    assert found.golden().select("maker", "size", "members").rows()[1] == (
        "Bahco",
        4,
        "shed:2|shop:1|shop:3|shop:5",
    )


def test_columns_under_other_headers_are_aligned():
    other = CUSTOMERS.with_columns(pl.col("id") + 10).rename({"town": "city", "born": "dob"})
    found = graphkin.find_duplicates(CUSTOMERS, other)
    assert "Columns aligned: city = town, dob = born." in found.notes
    assert [3, 13] in groups(found.rows())


def test_pandas_keeps_its_index_and_types():
    tools = TOOLS.to_pandas().astype({"id": "int16", "maker": "category"}).set_index("id")
    rows = graphkin.dedupe(tools)
    pd.testing.assert_frame_equal(rows[["name", "maker"]], tools)
    assert graphkin.dedupe(tools, golden=True).dtypes[["id", "maker"]].tolist() == [
        tools.index.dtype,
        "category",
    ]


def test_a_graph_gives_its_ids_and_labels(tmp_path):
    rows = graphkin.dedupe(
        turtle(tmp_path, "s", classes("Heart valve", "Liver", "heart valves")), model="none"
    )
    assert rows.columns == ["id", "label", "cluster", "confidence"]
    assert groups(rows, "label") == [["Heart valve", "heart valves"]]


def test_the_golden_row_has_the_best_supported_value_of_each_column():
    rows = table(
        """
        id | name       | town    | phone
        1  | A. Bell    | Lodnon  | N/A
        2  | ANNA BELL  | London  | N/A
        3  | Anna Bell  |         | 555 0100
        4  | Carl Young | London  |
        """
    )
    golden = graphkin.dedupe(rows, known=[(1, 2), (2, 3), (3, 4, "!=")], golden=True)
    assert golden.drop("id").row(0) == ("Anna Bell", "London", "555 0100", 1, 3, "1|2|3")


def test_the_golden_name_is_spelled_as_the_other_members_spell_its_words():
    rows = table("id|name\n1|Marta Lindquist\n2|Marta Lindqvist\n3|M. Lindqvist")
    assert graphkin.dedupe(rows, known=[(1, 2), (2, 3)], golden=True)["name"].to_list() == ["Marta Lindqvist"]


@pytest.mark.parametrize("columns", [["id", "name", "maker"], ["name", "maker"]])
def test_earlier_cluster_ids_are_kept_when_rows_are_added(columns):
    previous = graphkin.dedupe(TOOLS[columns]).with_columns(pl.col("cluster") * 10)
    more = pl.concat([table("id|name|maker\n0|Anvil|Record\n6|Garden hose|Hozelock"), TOOLS])[columns]
    assert graphkin.dedupe(more, previous=previous)["cluster"].to_list() == [31, 30, 10, 20, 10, 30, 10]


def test_the_summary_counts_merges_and_splits():
    previous = TOOLS.with_columns(cluster=pl.Series(list("abacd")).replace("c", "b"))
    found = graphkin.find_duplicates(TOOLS, previous=previous)
    assert found.rows()["cluster"].to_list() == ["a", "b", "a", "1", "a"]
    assert found.notes[-1].endswith("1 merge, 1 split.")


def test_an_earlier_result_as_input_loses_no_column():
    again = graphkin.dedupe(graphkin.dedupe(TOOLS).with_columns(cluster=pl.Series([1, 2, 3, 2, 5])))
    assert again["cluster"].to_list() == [1, 2, 3, 2, 5]
    assert again["cluster_2"].to_list() == [1, 2, 1, 3, 1]


@pytest.mark.parametrize(
    "wrong", [{"golden": "x.csv"}, {"previous": 5}, {"previous": TOOLS}, {"top": 2}, {"keep": "a"}]
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(graphkin.GraphkinError, match=next(iter(wrong))):
        graphkin.dedupe(TOOLS, **wrong)


def test_a_row_with_a_gap_does_not_bridge_two_that_break_a_requirement():
    rows = pl.concat([CUSTOMERS.filter(id=3)] * 3).with_columns(
        id=pl.Series([21, 22, 23]), shop=pl.Series(["east", None, "west"])
    )
    found = graphkin.dedupe(
        pl.concat([rows, CUSTOMERS.filter(pl.col("id") != 3)], how="diagonal"), require="shop", threshold=0.3
    )
    assert found["cluster"][0] != found["cluster"][2]
    assert found["cluster"][:3].n_unique() == 2


def test_rows_that_differ_only_in_an_ignored_column_are_copies():
    found = graphkin.find_duplicates(TOOLS.with_columns(shelf=pl.Series(list("abcde"))), ignore="shelf")
    assert found.pairs().frame["evidence"].to_list() == ["identical"] * 2


def test_groups_of_two_and_of_hundreds_are_found_among_relatives():
    rng = np.random.default_rng(0)
    rows = customer_rows(rng, 1500)
    crowd = pl.concat([rows.drop_nulls()[:1]] * 300).with_columns(id=pl.format("x{}", pl.int_range(300)))
    crowd = crowd.with_columns(
        words.mistyped(rng, crowd[name], 0.5).alias(name) for name in ("street", "town")
    )
    rows = pl.concat([rows, crowd])
    found = graphkin.dedupe(rows.drop("cluster"))
    assert found["cluster"].tail(300).n_unique() == 1
    assert graphkin.evaluate(found, rows["id", "cluster"]).b_cubed.f1 > 0.98


def test_entities_of_a_graph_with_one_name_are_told_apart_by_their_neighbours(tmp_path):
    towns = {"a1": "Kent", "a2": "Kent", "b1": "Ohio", "b2": "Ohio", "c": "Fife", "d": "Bavaria"}
    names = {"c": "Cupar", "d": "Passau"}
    lines = (
        f':{town} a :Town; rdfs:label "{names.get(town, "Dover")}"; :in :{region}; :mayor :of{region} .'
        for town, region in towns.items()
    )
    pairs = graphkin.find_duplicates(
        turtle(tmp_path, "towns", "\n".join(lines) + '\n:a2 rdfs:comment "A port" .')
    )
    odds = {
        tuple(pairs.clustering.task.source.graph.entities["iri"][end][-2:] for end in ends): odds
        for *ends, odds in pairs.clustering.candidates.select("source", "target", "odds").rows()
    }
    assert odds["a1", "a2"] > odds["a1", "b1"] + 1


@pytest.mark.parametrize("command", ["dedupe", "join"])
def test_the_readme_shows_the_real_rows(command, monkeypatch):
    monkeypatch.chdir(ROOT)
    shown = re.search(
        rf"graphkin {command} (examples/.*)\n((?: {{4}}.*\n)+)", (ROOT / "README.md").read_text()
    )
    found = getattr(graphkin, command)(*shown[1].split()).cast(pl.String)
    real = [set(row) for row in found.rows()]
    for line in shown[2].splitlines()[1:-1]:
        cells = {cell for cell in re.split(" {2,}", line.strip()) if not re.fullmatch(r"…|\d\.\d+", cell)}
        assert any(cells <= row for row in real), line


def test_html_that_was_left_in_a_name_hides_no_duplicate():
    marked = CUSTOMERS.with_columns(pl.col("name").replace("Marta Lindqvist", "<b>Marta Lindqvist</b>&nbsp;"))
    assert groups(graphkin.dedupe(marked)) == groups(graphkin.dedupe(CUSTOMERS))


def test_an_empty_column_of_a_workbook_comes_back_without_a_warning(tmp_path, caplog):
    TOOLS.cast({"id": int}).with_columns(note=pl.lit(None, pl.String)).write_excel(tmp_path / "tools.xlsx")
    rows = graphkin.dedupe(tmp_path / "tools.xlsx")
    assert rows["note"].count() == 0 and rows["id"].dtype == pl.Int64
    assert not caplog.records
