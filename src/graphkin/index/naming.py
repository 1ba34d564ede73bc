"""Mends the guess of a table's column of names, which was made without a look at the other input."""

import polars as pl

from graphkin.index.prepared import MANY_ROWS, Index
from graphkin.index.rules import named_by


def named_alike(source: Index, target: Index) -> tuple[Index, Index]:
    """Beside a list of customers, a table of orders is named by its buyers, and not by its items.

    Among more rows, the columns outweigh the names anyway.
    """
    if max(len(source.graph), len(target.graph)) > MANY_ROWS:
        return source, target
    ours, theirs = _better_column(source, target), _better_column(target, source)
    if (ours is None) == (theirs is None):
        return source, target
    return _renamed(source, ours), _renamed(target, theirs)


def _better_column(table: Index, other: Index) -> int | None:
    """The column that mostly holds the other's names, if the table's own have next to no word of them."""
    if not table.is_table or table.graph.values["property"].n_unique() < 2:
        return None
    own, names = _labels(table), _labels(other)
    words = _words(own)
    if own.is_empty() or 4 * words.is_in(_words(names).implode()).sum() > len(words):
        return None
    cells = table.graph.values.filter(role="attribute").select("property", _plain(pl.col("text"))).unique()
    shared = pl.col("text").is_in(names.implode()).sum()
    found = cells.group_by("property").agg(shared=shared, fewer=pl.len().clip(upper_bound=len(names)))
    found = found.filter(pl.col("shared") > 1, 2 * pl.col("shared") >= pl.col("fewer"))
    return int(found["property"][0]) if len(found) == 1 else None


def _renamed(table: Index, column: int | None) -> Index:
    if column is None:
        return table
    return Index(named_by(table.graph, [column], "since it has those of the other input"))


def _labels(index: Index) -> pl.Series:
    """Of rows, and not of columns."""
    graph = index.graph
    of_things = (graph.entities["kind"] != "property").gather(graph.names["entity"])
    return graph.names.filter(of_things, role="label").select(_plain(pl.col("text")).unique()).to_series()


def _plain(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().str.to_lowercase()


def _words(names: pl.Series) -> pl.Series:
    return names.str.extract_all(r"\w+").explode().drop_nulls()
