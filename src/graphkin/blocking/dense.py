"""Proposes the pairs whose main names an encoder puts close together."""

import polars as pl

from graphkin.index import Task
from graphkin.index.dense import dense_neighbours
from graphkin.index.vectors import Ids, id_pairs

# Spelling finds most partners within one language, so meaning adds only its best few.
NEAREST = 3
# Unrelated names reach this cosine.
LEAST_MEANING = 0.4


def by_meaning(task: Task, sources: Ids, targets: Ids) -> pl.DataFrame:
    """Neighbours by the task's model."""
    these, those = (
        index.names.of(ids).filter(pl.col("entity").is_first_distinct())
        for index, ids in zip(task.indexes, (sources, targets), strict=True)
    )
    source, source_rows = task.source.embed(these["text"], task.settings.model)
    target, target_rows = task.target.embed(those["text"], task.settings.model)
    rows, columns = dense_neighbours(source[source_rows], target[target_rows], NEAREST, LEAST_MEANING)
    return id_pairs(these["entity"].to_numpy()[rows], those["entity"].to_numpy()[columns])


def by_translation(task: Task, sources: Ids, targets: Ids, count: int) -> pl.DataFrame:
    """Neighbours by the task's translator, among the entities that it covers."""
    assert task.translator
    sources, targets = (
        sources[task.translator.covers(0, sources)],
        targets[task.translator.covers(1, targets)],
    )
    (source, source_rows), (target, target_rows) = (
        task.translator.embed(task.indexes, 0, sources),
        task.translator.embed(task.indexes, 1, targets),
    )
    rows, columns = dense_neighbours(source[source_rows], target[target_rows], count, LEAST_MEANING)
    return id_pairs(sources[rows], targets[columns])
