"""Starts the jobs of a run in parts, each on the worker that holds its part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import getitem
from typing import Any

from graphkin.execution.cluster.connection import Connection, Pending
from graphkin.execution.cluster.worker import alone

Future = Any


@dataclass(frozen=True)
class Jobs:
    """Starts jobs whose results stay with the workers. Dask does again what a lost worker held."""

    connection: Connection
    workers: list[str]

    def start(self, part: int, job: Callable[..., Any], *arguments: Any) -> Future:
        """A job that belongs with a part, which has its own worker for as long as that lives."""
        worker = self.workers[part % len(self.workers)]
        return self.connection.submit(
            alone, job, *arguments, workers=[worker], allow_other_workers=True
        ).future

    def each(
        self, job: Callable[..., Any], *by_part: Sequence[Any], then: Sequence[Any] = ()
    ) -> list[Future]:
        """A job for each part, with its own arguments and `then` those of all."""
        return [self.start(part, job, *own, *then) for part, own in enumerate(zip(*by_part, strict=True))]

    def exchanged(self, lists: Sequence[Future], count: int) -> list[list[Future]]:
        """Each part has a list with a piece for each of `count` others, which get the pieces for them."""
        return [[self.connection.submit(getitem, own, at).future for own in lists] for at in range(count)]

    def results(self, futures: Sequence[Future]) -> list[Any]:
        return [Pending(self.connection, future).result() for future in futures]
