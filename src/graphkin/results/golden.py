"""One row for each cluster, with the best-supported value of each column."""

from dataclasses import replace

import polars as pl

from graphkin import text
from graphkin.formats.frames.table import Column, Table, plain_text


def golden(table: Table, clusters: pl.Series) -> Table:
    """`clusters` numbers each row's cluster from 0, without gaps. The result is in that order.

    >>> rows = Table.of(pl.DataFrame({"town": ["Lodnon", "London", "LONDON", "London", None]}))
    >>> golden(rows, pl.Series([0, 0, 0, 0, 1])).to_polars()["town"].to_list()
    ['London', None]
    """
    columns = {name: column.take(_best_rows(column, clusters)) for name, column in table.columns.items()}
    return replace(table, columns=columns, index=None)


def _best_rows(column: Column, clusters: pl.Series) -> pl.Series:
    """The row whose cell most members agree with, letter case and punctuation aside.

    Ties go to the cell with the most whole words. Since a slip is rare, they then go to the one whose words
    the other members have, and to the one that the column has most often.
    """
    spelled = plain_text(column.cells)
    folded = text.fold(spelled.str.strip_chars().str.to_lowercase())
    # In a number, punctuation is meaning.
    value = (
        folded.str.replace_all(r"[^\w]+", " ")
        .str.strip_chars()
        .zip_with(folded.str.contains(r"\p{L}"), folded)
    )
    filled = ((folded != "") & ~text.is_placeholder(spelled)).fill_null(False)
    cells = pl.DataFrame({"cluster": clusters, "spelled": spelled, "value": value, "filled": filled})
    cells = cells.with_row_index("row").with_columns(common=pl.len().over("value"))
    lone = cells["cluster"].is_unique()
    merits = [
        pl.col("filled"),
        pl.len().over("cluster", "value"),
        pl.col("value").str.count_matches(r"\w\w+"),
        pl.col("support"),
        pl.col("common"),
        pl.len().over("cluster", "spelled"),
        pl.col("spelled").str.contains(r"\p{Lu}") & pl.col("spelled").str.contains(r"\p{Ll}"),
        pl.col("spelled").str.strip_chars().str.len_bytes(),
        pl.col("spelled"),
    ]
    ranked = _with_support(cells.filter(~lone)).sort(
        merits, descending=[True] * (len(merits) - 1) + [False], nulls_last=True
    )
    best = ranked.unique("cluster", keep="first").drop("support")
    return pl.concat([cells.filter(lone), best]).sort("cluster")["row"]


def _with_support(cells: pl.DataFrame) -> pl.DataFrame:
    """With how often a cluster has the words of each cell, where its members disagree."""
    disputed = cells.filter("filled").filter(pl.col("value").n_unique().over("cluster") > 1)
    words = disputed.select("row", "cluster", word=pl.col("value").str.split(" ")).explode("word")
    support = (
        words.with_columns(support=pl.len().over("cluster", "word")).group_by("row").agg(pl.sum("support"))
    )
    return cells.join(support, on="row", how="left")
