"""Runs a task on a cluster, and says in its notes who had to hold the inputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from graphkin import pipeline
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import Indivisible, whole_copies
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.results.run import Run
from graphkin.settings import Settings


def check_shareable(settings: Settings) -> None:
    if settings.method != "auto":
        raise GraphkinError(
            f"{settings.method} runs on one machine only. Leave out --cluster, or use --method auto."
        )


@contextmanager
def divided(task: Task, why_read: str) -> Iterator[tuple[Run, Executor]]:
    """The run, in parts if that can be, and the executor that can word its alignment meanwhile."""
    from graphkin.execution.cluster.dealing import check_divisible, dealt_out

    assert task.cluster is not None
    check_shareable(task.settings)
    try:
        check_divisible(task)
    except Indivisible as cause:
        why_whole = str(cause)
    else:
        noted = _noted(
            task, f"This machine read all rows and dealt them out to the workers, because {why_read}."
        )
        with dealt_out(noted, task.cluster) as running:
            yield running
        return
    yield on_whole_copies(task, why_whole), LOCAL


def of_whole_task(run: Run, task: Task) -> Run:
    """A run from `divided`, for use on this machine. Only the workers knew the numbers of its names."""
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
