"""Which columns give a table's ids, names and values."""

import polars as pl
import pytest

from graphkin.errors import GraphkinError
from graphkin.formats.tables import read_table


def table(id_column=None, **columns):
    return read_table(pl.DataFrame(columns), id_column=id_column)


def iris(graph, kind="instance"):
    return graph.entities.filter(kind=kind)["iri"].to_list()


def names(graph, role="label"):
    return graph.names.filter(pl.col("entity") >= len(iris(graph, "property")), role=role)["text"].to_list()


def test_rows_are_instances_and_filled_cells_are_their_values():
    graph = table(name=["Pot", "Pan"], ID=["010", "009"], price=[" 1,50", " "])
    assert graph.local_ids
    assert graph.entities.rows() == [
        (0, "name", "property", "column", True),
        (1, "price", "property", "column", True),
        (2, "009", "instance", "row", True),
        (3, "010", "instance", "row", True),
    ]
    assert graph.values.select("entity", "property", "text").rows() == [
        (2, 0, "Pan"),
        (3, 0, "Pot"),
        (3, 1, " 1,50"),
    ]
    assert graph.labels.to_list() == ["name", "price", "Pan", "Pot"]
    assert graph.notes == ('data frame: ids from column "ID"; names from "name".',)


@pytest.mark.parametrize(
    ("header", "ids", "is_evidence"),
    [
        ("no", ["1", "2"], False),
        ("item", ["SKU 1", "SKU 2"], False),
        ("page", ["http://a.example/x", "http://a.example/y"], False),
        ("id", ["qzk", "wvb"], False),
        ("city", ["Bern", "Lyon"], True),
        ("city", ["北京", "上海"], True),
        ("name", ["BRCA1", "TP53"], True),
        ("id", ["Coping saw", "Tape measure"], True),
    ],
)
def test_a_unique_first_column_is_the_id_and_is_evidence_only_if_it_holds_names(header, ids, is_evidence):
    graph = table(**{header: ids, "size": ["1", "1"]})
    assert iris(graph) == sorted(ids)
    assert (header in iris(graph, "property")) == is_evidence
    assert names(graph) == (sorted(ids) if is_evidence else [])


def test_rows_are_numbered_when_the_first_column_repeats():
    graph = table(name=["Pot", "Pan", "Pot"], size=["2", "1", "1"])
    assert list(zip(iris(graph), names(graph), strict=True)) == [("2", "Pan"), ("3", "Pot"), ("1", "Pot")]


def test_the_id_column_can_be_named():
    assert iris(table("Code", id=["1", "2"], code=["b7", "a3"])) == ["a3", "b7"]
    with pytest.raises(GraphkinError, match=r'no column "sku"\. The columns are: id, code'):
        table("sku", id=["1"], code=["b7"])


def test_running_numbers_and_unused_ids_are_no_evidence():
    graph = table(
        "sku",
        sku=["s1", "s2", "s3", "s4", "s5"],
        id=["x1", "x7", "x3", "x9", "x5"],
        no=[2, 1, 3, 5, 4],
        size=[2, 1, 3, 5, 8],
    )
    roles = graph.values.unique("property", maintain_order=True)["role"].to_list()
    assert roles == ["annotation", "annotation", "attribute"]


def test_the_order_of_rows_changes_nothing():
    frame = pl.DataFrame({"id": ["3", "1", "2"], "name": ["c", "a", "b"], "size": ["1", None, "3"]})
    one, other = read_table(frame), read_table(frame.reverse())
    assert all(getattr(one, part).equals(getattr(other, part)) for part in ("entities", "names", "values"))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"maker": ["Ash", "Elm"], "Title": ["Pot", "Pot"]}, ["Pot", "Pot"]),
        ({"brand_name": ["Ash", "Ash"], "productName": ["Pot", "Pan"]}, ["Pot", "Pan"]),
        ({"Ort": ["Bern", "Bern"], "Firma": ["Holz AG", "Stein AG"]}, ["Holz AG", "Stein AG"]),
        ({"Surname": ["Ash", "Elm"], "First name": ["Ann", None]}, ["Ann Ash", "Elm"]),
        ({"text": ["long " * 40, "longer " * 40], "year": ["1990", "1991"]}, []),
    ],
)
def test_the_name_column_is_told_by_its_header_or_else_its_content(columns, expected):
    assert names(table(id=["1", "2"], **columns)) == expected


def test_the_branches_of_chains_are_not_named_by_their_towns():
    words = [start + middle + "lin" for start in "BCDFGHJKLMNPRSTVWZ" for middle in "aeiou"]
    chains = [f"{word} Bakery" for word in words[:30]] * 3
    assert set(names(table(id=[f"r{n}" for n in range(90)], chain=chains, town=words))) == set(chains)


def test_synonym_columns_are_split_into_names():
    graph = table(id=["1"], name=["Pot"], Synonyms=["pan | kettle; pot, large"], altLabel=[["urn", "crock"]])
    assert names(graph, "synonym") == ["pan", "kettle", "pot, large", "urn", "crock"]
