"""Matches large tables that this process has read. It deals out their rows, and prepares only samples."""

from dataclasses import replace

import polars as pl

from graphkin import pipeline
from graphkin.execution.parts.jobs import Jobs
from graphkin.execution.parts.rows import Outline, Rows
from graphkin.execution.parts.tiles import Held, Tiles
from graphkin.graph import sample_spacing
from graphkin.index import Index, Task
from graphkin.index.prepared import MANY_ROWS
from graphkin.index.stacking import restricted
from graphkin.results.run import Run
from graphkin.settings import Settings

# Up to this size, rows also search all others for their neighbours.
MOST_SEARCHED_ROWS = 2 * MANY_ROWS


class Indivisible(Exception):
    """The inputs cannot be read or matched in parts. Its message follows "because"."""


def check_options(settings: Settings) -> None:
    """Raise `Indivisible` for an option that needs whole tables."""
    options = {
        "--broader": settings.broader,
        "--judge": settings.judge is not None,
        "--top": settings.top,
        "--model": settings.model not in ("auto", "none"),
    }
    for option, given in options.items():
        if given:
            raise Indivisible(f"{option} needs them")


def check_height(name: str, height: int) -> None:
    if height < MOST_SEARCHED_ROWS:
        raise Indivisible(f"{name} has fewer than {MOST_SEARCHED_ROWS:,} rows")


def check_keyed(task: Task) -> None:
    if not task.keyed:
        raise Indivisible("the tables differ in language, or share too few words for blocking keys")


def check_divisible(task: Task) -> None:
    """Raise `Indivisible` unless the task can be `dealt_out`."""
    check_options(task.settings)
    if task.background:
        raise Indivisible("--background needs them")
    for index in task.indexes:
        details = index.graph.entities["detail"]
        columns, height = (int((details == detail).sum()) for detail in ("column", "row"))
        if (details.head(columns) != "column").any() or columns + height < len(details):
            raise Indivisible(f"{index.graph.origin} is not a plain table")
        check_height(index.graph.origin, height)
    check_keyed(task)


def dealt_out(task: Task, jobs: Jobs) -> tuple[Run, Tiles]:
    """The run that whole tables would give, though of a task with only samples; and where its rows are."""
    indexes, tables = zip(*(_dealt(jobs, index) for index in task.indexes[task.within_one :]), strict=True)
    if task.within_one:
        indexes = (indexes[0].with_parts(fingerprints=task.source.fingerprints),)
    tiles = Tiles(jobs, tables)
    return pipeline.run(replace(task, source=indexes[0], target=indexes[-1]), tiles, tiles.propose), tiles


def _dealt(jobs: Jobs, index: Index) -> tuple[Index, Held]:
    """What the decision needs of a table, and what the jobs do."""
    assert index.sample and index.sample.whole_rows
    graph, height = index.sample.graph, index.sample.whole_rows
    columns = len(graph) - height
    row = graph.entities["id"].cast(pl.Int64) - columns
    sample = restricted(graph, (row < 0) | (row % sample_spacing(height) == 0))
    outline = Outline(sample, columns, height, jobs.part_size(height))
    parts = [jobs.send(rows) for rows in outline.deal(Rows.of(index.graph))]
    return Index(graph).with_parts(sample=index.sample), Held(outline, jobs.send(outline), parts)
