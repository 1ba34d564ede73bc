"""What runs in the client: it deals out a task's jobs, and sends the inputs that workers cannot read."""

import dataclasses
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from graphkin.execution.cluster.connection import Connection, connect
from graphkin.execution.cluster.worker import File, Lacking, Ticket, do, fingerprint, forget
from graphkin.index import Index, Task
from graphkin.index.task import Result

# The fields of a task that do not travel as they are.
HELD_BACK = ("source", "target", "background", "workers")


@dataclass(frozen=True, eq=False)
class Cluster:
    """The `Workers` of a task, not yet connected. Within one `session`, they prepare its inputs only once."""

    address: str
    files: Mapping[Index, File]
    """The inputs that were read from a path."""

    @contextmanager
    def session(self) -> Iterator["Session"]:
        with connect(self.address) as connection:
            session = Session(connection, self.files)
            try:
                yield session
            finally:
                session.close()

    @property
    def count(self) -> int:
        with self.session() as session:
            return session.count

    def run(self, task: Task, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        with self.session() as session:
            return session.run(task, work, jobs)


class Session:
    """The `Workers` of one run."""

    def __init__(self, connection: Connection, files: Mapping[Index, File]) -> None:
        self.connection, self._files, self._name = connection, files, uuid.uuid4().hex
        self.sent: dict[str, Any] = {}
        """By fingerprint, the inputs that some worker could not read."""
        self._variants: dict[Task, tuple[Ticket, Any]] = {}
        self._fingerprint = cache(fingerprint)

    @property
    def count(self) -> int:
        return len(self.connection.workers())

    def run(self, task: Task, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        """`work(task, *job)` for each job, in order. Dask gives the jobs of a lost worker to the others."""
        graphs = {self._fingerprint(index.graph): index.graph for index in (*task.indexes, *task.background)}
        ticket, fields = self._describe(task)
        waiting, results = dict(enumerate(self._with_common_arguments_sent(jobs))), {}
        # Jobs first go without inputs, since a worker that is prepared has no use for them.
        attached: dict[str, Any] = {}
        while waiting:
            workers = self.connection.workers()
            start = partial(self.connection.submit, do, ticket, fields, dict(attached), work)
            started = {
                number: start(*job, workers=[workers[number % len(workers)]], allow_other_workers=True)
                for number, job in waiting.items()
            }
            for number in list(started):
                answer = started.pop(number).result()
                if isinstance(answer, Lacking):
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

    def _describe(self, task: Task) -> tuple[Ticket, Any]:
        if task not in self._variants:
            indexes = (*task.indexes, *task.background)
            inputs = tuple((self._fingerprint(index.graph), self._files.get(index)) for index in indexes)
            names = (field.name for field in dataclasses.fields(task) if field.name not in HELD_BACK)
            fields = self.connection.send({name: getattr(task, name) for name in names})
            self._variants[task] = Ticket(self._name, len(self._variants), inputs), fields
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
