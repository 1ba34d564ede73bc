"""Matches two large tables that the client has read. It deals out their rows, and prepares only samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from graphkin import pipeline
from graphkin.execution.cluster.connection import connect
from graphkin.execution.cluster.jobs import Jobs
from graphkin.execution.cluster.rows import Outline, Part, Rows, part_size
from graphkin.execution.cluster.sharing import Indivisible
from graphkin.execution.cluster.tiles import Held, Tiles
from graphkin.graph import sample_spacing
from graphkin.index import Index, Task
from graphkin.index.prepared import MANY_ROWS
from graphkin.index.stacking import restricted
from graphkin.results.run import Run
from graphkin.settings import Settings

# Up to this size, rows also search all others for their neighbours.
MOST_SEARCHED_ROWS = 2 * MANY_ROWS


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


@contextmanager
def dealt_out(task: Task, address: str) -> Iterator[tuple[Run, Tiles]]:
    """The run that one machine would give, though of a task with only samples; and where its rows are."""
    with connect(address) as connection:
        jobs = Jobs(connection, connection.workers())
        source, ours = _dealt(jobs, task.source)
        target, theirs = (source, ours) if task.within_one else _dealt(jobs, task.target)
        if task.within_one:
            source = target = source.with_parts(fingerprints=task.source.fingerprints)
        task = replace(task, source=source, target=target)
        tiles = Tiles(jobs, [ours, theirs], task)
        yield pipeline.run(task, tiles, tiles.propose), tiles


def _dealt(jobs: Jobs, index: Index) -> tuple[Index, Held]:
    """What stays with the client, and what the workers get."""
    assert index.sample and index.sample.whole_rows
    graph, height = index.graph, index.sample.whole_rows
    columns = len(graph) - height
    row = graph.entities["id"].cast(pl.Int64) - columns
    sample = restricted(graph, (row < 0) | (row % sample_spacing(height) == 0))
    outline = Outline(sample, columns, height, part_size(height, len(jobs.workers)))
    sent = jobs.connection.send(outline)
    held = jobs.each(Part, [[rows] for rows in outline.deal(Rows.of(graph))], then=[sent])
    return Index(index.sample.graph), Held(outline, sent, held)
