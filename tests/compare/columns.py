"""Small tables whose rows are compared one with one."""

import numpy as np
import polars as pl

from graphkin.compare.fields import Field, field_levels, task_fields
from graphkin.formats import read
from graphkin.index import Index, Task

Columns = dict[str, list[str | None]]


def align_fields(source, target, anchors):
    return task_fields(Task(source, target), anchors)


def indexed(columns: Columns) -> Index:
    rows = len(next(iter(columns.values())))
    return Index(read(pl.DataFrame({"id": [f"r{row:06}" for row in range(rows)], **columns})))


def alongside(source: Index, target: Index, shift: int = 0) -> pl.DataFrame:
    """Each row with the row of the same number, or with a later one."""
    ours, theirs = (index.graph.entities.filter(detail="row")["id"] for index in (source, target))
    return pl.DataFrame({"source": ours, "target": np.roll(theirs.to_numpy(), -shift), "confidence": 1.0})


def types(columns: Columns) -> dict[str, str]:
    index = indexed(columns)
    return {index.graph.titles[each]: type_ for each, type_ in index.cells.types.items()}


def headers(field: Field, source: Index, target: Index) -> str:
    """Such as "lat+lon=place"."""
    sides = (index.graph.titles.gather(field.properties(at)) for at, index in enumerate((source, target)))
    return "=".join("+".join(side) for side in sides)


def aligned(ours: Columns, theirs: Columns, *, anchored: bool = False) -> dict[str, Field]:
    source, target = indexed(ours), indexed(theirs)
    anchors = alongside(source, target)
    fields = align_fields(source, target, anchors if anchored else anchors.clear())
    return {headers(field, source, target): field for field in fields}


def levels(ours: Columns, theirs: Columns, *, anchored: bool = False) -> list[list[int]]:
    """For each field, the level of each row with the row of the same number."""
    source, target = indexed(ours), indexed(theirs)
    pairs = alongside(source, target)
    fields = align_fields(source, target, pairs if anchored else pairs.clear())
    return [field_levels(field, source, target, pairs).tolist() for field in fields]


def graded(header: str, cases: list[tuple[str, str, object]]) -> list[tuple[str, str, object]]:
    """The cases with the level that each gets, or its levels, when they make up one column on each side."""
    left, right, _ = map(list, zip(*cases, strict=True))
    found = levels({header: left}, {header: right})
    return list(zip(left, right, found[0] if len(found) == 1 else zip(*found, strict=True), strict=True))
