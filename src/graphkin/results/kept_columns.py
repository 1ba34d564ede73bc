"""Copies chosen columns of the inputs into an alignment, which makes it a join."""

import dataclasses
from collections.abc import Sequence

import polars as pl

from graphkin.alignment import Alignment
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
    frame = alignment.frame
    for column in dict.fromkeys(columns):
        for side, index in zip(("source", "target"), task.indexes, strict=True):
            graph, properties = index.graph, _properties(index.graph, column)
            if properties.is_empty():
                continue
            cells = graph.values.filter(pl.col("property").is_in(properties.implode()))
            cells = cells.group_by("entity").agg(pl.col("text").sort().str.join("|"))
            copied = (
                graph.ids(frame[side])
                .to_frame("entity")
                .join(cells, on="entity", how="left", maintain_order="left")
            )
            name = f"{side}_{column}"
            frame = frame.with_columns(copied["text"].alias(f"{name}_kept" if name in frame else name))
    return dataclasses.replace(alignment, frame=frame)


def _properties(graph: Graph, column: str) -> pl.Series:
    """The ids of the columns or properties with this header, IRI or label, in any letter case."""
    named = (graph.entities["iri"].str.to_lowercase() == column.lower()) | (
        graph.labels.str.to_lowercase() == column.lower()
    )
    return graph.entities.filter(named, pl.col("kind") == "property")["id"]
