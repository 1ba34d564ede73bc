"""Starts the jobs of a run in parts. A job may be given the futures of others, also in lists."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass
from operator import getitem
from typing import Any

from graphkin.execution.threads import THREADS

Future = Any

# Budgets for one machine: the jobs that run at once, each on threads of its own, and the rows in a part.
MOST_LOCAL_JOBS, LOCAL_PART_ROWS = 4, 250_000


class Jobs(ABC):
    """A result stays where it was made for as long as its future is held."""

    @abstractmethod
    def part_size(self, height: int) -> int:
        """The rows in each part of a table."""

    @abstractmethod
    def start(self, part: int | None, job: Callable[..., Any], *arguments: Any) -> Future:
        """A job that belongs with a part, or a slight one that goes to where its arguments are."""

    @abstractmethod
    def send(self, value: object) -> Future:
        """A value that many jobs will need."""

    @abstractmethod
    def results(self, started: Sequence[Future]) -> list[Any]: ...

    def each(
        self, job: Callable[..., Any], *by_part: Sequence[Any], then: Sequence[Any] = ()
    ) -> list[Future]:
        """A job for each part, with its own arguments and `then` those of all."""
        return [self.start(part, job, *own, *then) for part, own in enumerate(zip(*by_part, strict=True))]

    def exchanged(self, lists: Sequence[Future], count: int) -> list[list[Future]]:
        """Each part has a list with a piece for each of `count` others, which get the pieces for them."""
        return [[self.start(None, getitem, own, at) for own in lists] for at in range(count)]


@contextmanager
def local_jobs() -> Iterator[Jobs]:
    threads = futures.ThreadPoolExecutor(min(THREADS, MOST_LOCAL_JOBS))
    try:
        yield _LocalJobs(threads)
    finally:
        threads.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class _LocalJobs(Jobs):
    """Jobs begin in the order in which they were started, so none waits for one that has no thread."""

    threads: futures.Executor

    def part_size(self, height: int) -> int:
        return LOCAL_PART_ROWS

    def start(self, part: int | None, job: Callable[..., Any], *arguments: Any) -> Future:
        return self.threads.submit(lambda: job(*map(_awaited, arguments)))

    def send(self, value: object) -> Future:
        return value

    def results(self, started: Sequence[Future]) -> list[Any]:
        return list(map(_awaited, started))


def _awaited(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_awaited, value))
    return value.result() if isinstance(value, futures.Future) else value
