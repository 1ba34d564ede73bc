"""Two inputs side by side, along the pairs of an alignment."""

from dataclasses import dataclass

import polars as pl

from graphkin.alignment import PAIR
from graphkin.formats.frames.records import Records
from graphkin.formats.frames.table import Column, Table

JOINS = ("left", "inner", "full")


@dataclass(frozen=True, eq=False)
class Joined:
    """The joined table, and the sentences for the summary."""

    table: Table
    notes: tuple[str, ...]


def joined(source: Records, target: Records, pairs: pl.DataFrame, others: pl.DataFrame, how: str) -> Joined:
    """`pairs` and the `others`, which were not chosen, have entities and a `confidence`.

    Rows stay in the source's order. Those that only the target has come last.
    """
    pairs, others = (_by_rows(source, target, each) for each in (pairs, others))
    sources = pl.int_range(len(source), dtype=pl.UInt32, eager=True).to_frame("source")
    rows = sources.join(
        pairs, on="source", how="inner" if how == "inner" else "left", maintain_order="left_right"
    )
    if how == "full":
        targets = pl.int_range(len(target), dtype=pl.UInt32, eager=True).to_frame("target")
        rows = pl.concat(
            [rows, targets.join(pairs, on="target", how="anti", maintain_order="left")], how="diagonal"
        )
    added: dict[str, Column | pl.Series] = {
        f"target_{name}": column.take(rows["target"]) for name, column in target.table.columns.items()
    }
    added |= {name: rows[name] for name in ("relation", "confidence") if name in rows}
    if how != "inner":
        lonely = others.join(pairs, on="source", how="anti", maintain_order="left").unique(
            "source", keep="first"
        )
        nearest = rows.select("source").join(lonely, on="source", how="left", maintain_order="left")
        added |= {
            "nearest_id": target.ids.take(nearest["target"]),
            "nearest_label": target.graph.labels.replace("", None).gather(
                target.entities.gather(nearest["target"])
            ),
            "nearest_confidence": nearest["confidence"],
        }
    table = source.table.take(rows["source"]).beside(added)
    return Joined(table, (*_counts(pairs, len(source), how), *renamed(added, table)))


def renamed(added: dict[str, Column | pl.Series], table: Table) -> list[str]:
    """What to say of the last columns of a table, where they could not have their usual names."""
    names = zip(added, list(table.columns)[-len(added) :], strict=True)
    return [
        f'The name "{usual}" is taken, so that column is "{name}".' for usual, name in names if usual != name
    ]


def _by_rows(source: Records, target: Records, pairs: pl.DataFrame) -> pl.DataFrame:
    """With rows in place of entities, and each source's surest first."""
    merit = [name for name in ("confidence", "odds") if name in pairs]
    pairs = pairs.sort([*merit, "target"], descending=[*[True] * len(merit), False]).drop(
        "odds", strict=False
    )
    pairs = pairs.with_columns(
        pl.col("confidence").cast(pl.Float64).round(3),
        source=source.rows(pairs["source"]),
        target=target.rows(pairs["target"]),
    )
    return pairs.drop_nulls(PAIR).unique(PAIR, keep="first", maintain_order=True)


def _counts(pairs: pl.DataFrame, rows: int, how: str) -> list[str]:
    found = pairs["source"].n_unique()
    notes = [f"Joined {found:,} of {rows:,} source rows."]
    if several := pairs.filter(pl.col("source").is_duplicated())["source"].n_unique():
        notes.append(f"Source rows that come once for each of several partners: {several:,}.")
    if how == "inner" and found < rows:
        notes.append(f"Source rows without a partner, which were left out: {rows - found:,}.")
    return notes
