"""Runs a task in parts or on a cluster, and says in its notes who had to hold the inputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from graphkin import pipeline
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import cluster_jobs, whole_copies
from graphkin.execution.executor import LOCAL, Executor
from graphkin.execution.parts import Indivisible, check_divisible, dealt_out, local_jobs
from graphkin.index import Task
from graphkin.results.run import Run
from graphkin.settings import Settings

# A budget: prepared whole, tables with more cells than this would take over 6 GB. In parts they take longer.
MOST_WHOLE_CELLS = 16_000_000


def may_be_divided(task: Task) -> bool:
    """Whether a task is for a cluster, or too large to prepare whole."""
    settings, cells = task.settings, sum(len(index.graph.values) for index in set(task.indexes))
    is_huge = task.of_tables and cells > MOST_WHOLE_CELLS and settings.method == "auto"
    return (task.cluster is not None or is_huge) and not (settings.judge or settings.fitted or task.save_to)


def check_shareable(settings: Settings) -> None:
    if settings.method != "auto":
        raise GraphkinError(
            f"{settings.method} runs on one machine only. Leave out --cluster, or use --method auto."
        )


@contextmanager
def divided(task: Task, why_read: str) -> Iterator[tuple[Run, Executor]]:
    """The run, in parts if that can be, and the executor that can word its alignment meanwhile."""
    check_shareable(task.settings)
    try:
        check_divisible(task)
    except Indivisible as cause:
        why_whole = str(cause)
    else:
        with cluster_jobs(task.cluster) if task.cluster else local_jobs() as jobs:
            note = f"This machine read all rows and dealt them out to the workers, because {why_read}."
            yield dealt_out(_noted(task, note) if task.cluster else task, jobs)
        return
    if task.cluster:
        yield on_whole_copies(task, why_whole), LOCAL
    else:
        yield pipeline.run(_noted(task, f"The tables were prepared whole, because {why_whole}.")), LOCAL


def of_whole_task(run: Run, task: Task) -> Run:
    """A run from `divided`, for use on this machine. Only its tiles knew the numbers of its names."""
    if run.task.source is task.source:
        return run
    candidates = run.candidates.drop("source_name", "target_name")
    return replace(run, task=replace(run.task, source=task.source, target=task.target), candidates=candidates)


def on_whole_copies(task: Task, cause: str) -> Run:
    assert task.cluster is not None
    check_shareable(task.settings)
    with whole_copies(task.cluster) as executor:
        return pipeline.run(_noted(task, f"Each worker held both inputs whole, because {cause}."), executor)


def _noted(task: Task, note: str) -> Task:
    return replace(task, cluster=None, notes=(*task.notes, note))
