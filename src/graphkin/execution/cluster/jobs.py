"""Starts the jobs of a run in parts, each on the worker that holds its part."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Any

from graphkin.execution.cluster.connection import Connection, Pending, connect
from graphkin.execution.cluster.worker import alone
from graphkin.execution.parts.jobs import Future, Jobs

# A budget: a part of this size takes some GB. Each sends a piece to every other, so few parts make few jobs.
MOST_PART_ROWS = 1_000_000


@contextmanager
def cluster_jobs(address: str) -> Iterator[Jobs]:
    with connect(address) as connection:
        yield _ClusterJobs(connection, connection.workers())


@dataclass(frozen=True)
class _ClusterJobs(Jobs):
    """A part has its own worker for as long as that lives. Dask does again what a lost worker held."""

    connection: Connection
    workers: list[str]

    def part_size(self, height: int) -> int:
        """All workers have equally many parts."""
        return ceil(height / (len(self.workers) * ceil(height / len(self.workers) / MOST_PART_ROWS)))

    def start(self, part: int | None, job: Callable[..., Any], *arguments: Any) -> Future:
        if part is None:
            return self.connection.submit(job, *arguments).future
        worker = self.workers[part % len(self.workers)]
        return self.connection.submit(
            alone, job, *arguments, workers=[worker], allow_other_workers=True
        ).future

    def send(self, value: object) -> Future:
        return self.connection.send(value)

    def results(self, started: Sequence[Future]) -> list[Any]:
        return [Pending(self.connection, future).result() for future in started]
