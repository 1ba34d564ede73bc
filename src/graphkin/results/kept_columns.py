"""Copies chosen columns of the inputs into an alignment, which makes it a join."""

import dataclasses
from collections.abc import Sequence

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.graph import Graph
from graphkin.index import Task


def check_columns(task: Task, columns: Sequence[str]) -> None:
    """Refuse, before any long work, a column that neither input has."""
    source, target = (index.graph for index in task.indexes)
    for column in columns:
        if _properties(source, column).is_empty() and _properties(target, column).is_empty():
            raise GraphkinError(
                f'neither {source.origin} nor {target.origin} has a column "{column}" to keep. '
                "The ids are always in the result."
            )


def with_columns(alignment: Alignment, task: Task, columns: Sequence[str]) -> Alignment:
    """With `source_COLUMN` and `target_COLUMN` for each side that has the column."""
    if not columns:
        return alignment
    frame = alignment.frame
    pairs = pl.DataFrame(
        {side: index.graph.ids(frame[side]) for side, index in zip(PAIR, task.indexes, strict=True)}
    )
    return dataclasses.replace(alignment, frame=with_cells(frame, pairs, task, columns))


def with_cells(rows: pl.DataFrame, pairs: pl.DataFrame, task: Task, columns: Sequence[str]) -> pl.DataFrame:
    """`with_columns` for rows whose ids are at hand, in `pairs`."""
    for column in dict.fromkeys(columns):
        for side, index in zip(PAIR, task.indexes, strict=True):
            graph, properties = index.graph, _properties(index.graph, column)
            if properties.is_empty():
                continue
            cells = graph.values.filter(
                pl.col("property").is_in(properties.implode()), pl.col("entity").is_in(pairs[side].implode())
            )
            cells = cells.group_by("entity").agg(pl.col("text").sort().str.join("|"))
            copied = pairs.select(entity=side).join(cells, on="entity", how="left", maintain_order="left")
            name = f"{side}_{column}"
            rows = rows.with_columns(copied["text"].alias(f"{name}_kept" if name in rows else name))
    return rows


def _properties(graph: Graph, column: str) -> pl.Series:
    """The ids of the columns or properties with this header, IRI or label, in any letter case."""
    properties = graph.entities.filter(kind="property")
    names = properties["iri"], graph.labels.gather(properties["id"])
    return properties.filter(pl.any_horizontal(name.str.to_lowercase() == column.lower() for name in names))[
        "id"
    ]
