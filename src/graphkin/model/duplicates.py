"""Decides the candidates of a task whose source is its target, where partners come in groups."""

from collections.abc import Callable

import numpy as np
import polars as pl

from graphkin.index import Task
from graphkin.index.vectors import Ids, Scores, sides

Contest = Callable[[Ids, tuple[Ids, Ids], tuple[int, int]], Scores]
"""The confidences of some rows of the candidates, given their ends and the numbers of sources and targets."""


def rival_ends(task: Task, candidates: pl.DataFrame) -> tuple[Ids, Ids]:
    """The ends of the candidates as they compete: an entity has a partner of its own in each input."""
    (these, those), inputs = sides(candidates), _inputs(task)
    count = inputs.max(initial=0) + 1
    return these * count + inputs[those], those * count + inputs[these]


def contested(task: Task, candidates: pl.DataFrame, pool: str, contest: Contest) -> Scores:
    """The confidences that the candidates would get in a match of their two inputs, or of one with itself."""
    (these, those), inputs = sides(candidates), _inputs(task)
    these, those = np.where(inputs[these] > inputs[those], (those, these), (these, those))
    counts, found = np.bincount(inputs[task.members(pool)[0]]), np.zeros(len(candidates), np.float32)
    groups = pl.DataFrame({"ours": inputs[these], "theirs": inputs[those]}).with_row_index("row")
    for (ours, theirs), group in groups.group_by("ours", "theirs"):
        rows, sizes = group["row"].to_numpy(), (int(counts[ours]), int(counts[theirs]))
        if ours != theirs:
            found[rows] = contest(rows, (these[rows], those[rows]), sizes)
        else:
            both = np.r_[these[rows], those[rows]], np.r_[those[rows], these[rows]]
            found[rows] = contest(np.tile(rows, 2), both, sizes)[: len(rows)]
    return found


def _inputs(task: Task) -> Ids:
    graph = task.source.graph
    inputs = np.zeros(len(graph), np.int64)
    if graph.inputs is not None:
        inputs[: len(graph.inputs)] = graph.inputs.to_numpy()
    return inputs
