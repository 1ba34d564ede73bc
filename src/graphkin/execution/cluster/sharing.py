"""What runs in the client: it deals out a task's jobs, and sends the inputs that workers cannot read."""

import dataclasses
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from graphkin.execution.cluster.connection import Connection, connect
from graphkin.execution.cluster.worker import MissingInputs, TaskKey, do, fingerprint, forget
from graphkin.execution.executor import LOCAL, EntityWork, PairWork
from graphkin.execution.threads import Result
from graphkin.index import Task
from graphkin.index.pairs import blocks

# The fields of a task that do not travel as they are.
HELD_BACK = ("source", "target", "background")


@contextmanager
def whole_copies(address: str) -> Iterator["WholeCopies"]:
    """An executor for one run, after which the workers free its inputs."""
    with connect(address) as connection, closing(WholeCopies(connection)) as executor:
        yield executor


class WholeCopies:
    """The executor whose workers each hold the inputs whole, and prepare them only once."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self._name, self._turn = connection, uuid.uuid4().hex, Lock()
        self.sent: dict[str, Any] = {}
        """By fingerprint, the inputs that some worker could not read."""
        self._variants: dict[Task, tuple[TaskKey, Any]] = {}
        self._fingerprint = cache(fingerprint)

    def prepare(self, task: Task) -> None:
        """Each worker prepares what its jobs need, and the client needs little."""

    def on_pairs(self, task: Task, work: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
        results = self.run(task, work, [(block, *arguments) for block in blocks(pairs)])
        return pl.concat(results, how="vertical_relaxed")

    def per_pair(self, task: Task, work: Callable[..., np.ndarray], pairs: pl.DataFrame) -> np.ndarray:
        """The client has the cells already, since it aligns the columns."""
        return LOCAL.per_pair(task, work, pairs)

    def per_entity(self, task: Task, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
        return LOCAL.per_entity(task, works, side)

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        parts = len(self.connection.workers())
        return self.run(task, search, [(*arguments, slice(part, None, parts)) for part in range(parts)])

    def run(self, task: Task, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        """`work(task, *job)` for each job, in order. Dask gives the jobs of a lost worker to the others."""
        with self._turn:  # Searches come from several threads, and each input is to be sent once.
            return self._run(task, work, jobs)

    def _run(self, task: Task, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        graphs = {self._fingerprint(index.graph): index.graph for index in (*task.indexes, *task.background)}
        key, fields = self._describe(task)
        waiting, results = dict(enumerate(self._with_common_arguments_sent(jobs))), {}
        # Jobs first go without inputs, since a worker that is prepared has no use for them.
        attached: dict[str, Any] = {}
        while waiting:
            workers = self.connection.workers()
            start = partial(self.connection.submit, do, key, fields, dict(attached), work)
            started = {
                number: start(*job, workers=[workers[number % len(workers)]], allow_other_workers=True)
                for number, job in waiting.items()
            }
            for number in list(started):
                answer = started.pop(number).result()
                if isinstance(answer, MissingInputs):
                    self.sent |= {
                        m: self.connection.send(graphs[m]) for m in answer.fingerprints - self.sent.keys()
                    }
                    attached |= {mark: self.sent[mark] for mark in answer.fingerprints}
                else:
                    results[number] = answer
                    del waiting[number]
        return [results[number] for number in range(len(jobs))]

    def close(self) -> None:
        """Have the workers free this run's inputs."""
        if self.connection.client.status == "running":
            with suppress(OSError):
                self.connection.client.run(forget, self._name, on_error="ignore")

    def _describe(self, task: Task) -> tuple[TaskKey, Any]:
        if task not in self._variants:
            indexes = (*task.indexes, *task.background)
            inputs = tuple((self._fingerprint(index.graph), index.file) for index in indexes)
            names = (field.name for field in dataclasses.fields(task) if field.name not in HELD_BACK)
            fields = self.connection.send({name: getattr(task, name) for name in names})
            self._variants[task] = TaskKey(self._name, len(self._variants), inputs), fields
        return self._variants[task]

    def _with_common_arguments_sent(self, jobs: Sequence[tuple[Any, ...]]) -> Sequence[tuple[Any, ...]]:
        """The parts of a search all name the same entities, which need leave this process only once."""
        if len(jobs) < 2:
            return jobs
        columns = (
            [self.connection.send(column[0])] * len(jobs)
            if all(item is column[0] for item in column)
            else column
            for column in zip(*jobs, strict=True)
        )
        return list(zip(*columns, strict=True)) or jobs
