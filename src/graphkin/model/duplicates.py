"""How candidates compete where the source is the target, which may be several inputs in one graph."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.vectors import Ids, Mask, sides


class Contest(NamedTuple):
    """Some rows of the candidates, as they would stand in a match of two inputs, or of one with itself."""

    name: str
    rows: Ids
    ends: tuple[Ids, Ids]
    sizes: tuple[int, int]


def rival_ends(task: Task, candidates: pl.DataFrame) -> tuple[Ids, Ids]:
    """The ends of the candidates as they compete: an entity has a partner of its own in each input."""
    (these, those), inputs = sides(candidates), _inputs(task)
    count = inputs.max(initial=0) + 1
    return these * count + inputs[those], those * count + inputs[these]


def contests(task: Task, candidates: pl.DataFrame, pool: str, competing: Mask) -> Iterator[Contest]:
    """One for each two inputs. In that of an input with itself, each pair stands both ways."""
    (these, those), inputs = sides(candidates), _inputs(task)
    these, those = np.where(inputs[these] > inputs[those], (those, these), (these, those))
    counts = np.bincount(inputs[task.members(pool)[0]])
    groups = pl.DataFrame({"ours": inputs[these], "theirs": inputs[those]}).with_row_index("row")
    for (ours, theirs), group in groups.filter(competing).group_by("ours", "theirs"):
        rows = group["row"].to_numpy()
        ends = these[rows], those[rows]
        if ours == theirs:
            rows, ends = np.tile(rows, 2), (np.concatenate(ends), np.concatenate(ends[::-1]))
        name = pool if task.source.graph.inputs is None else f"{pool}-{ours + 1}-{theirs + 1}"
        yield Contest(name, rows, ends, (int(counts[ours]), int(counts[theirs])))


def _inputs(task: Task) -> Ids:
    graph = task.source.graph
    inputs = np.zeros(len(graph), np.int64)
    if graph.inputs is not None:
        inputs[: len(graph.inputs)] = graph.inputs.to_numpy()
    return inputs
