"""Work on several cores at once, which Polars, numpy and SciPy allow by letting go of Python's lock."""

import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from math import ceil
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar, cast

Result = TypeVar("Result")


def allowed_cores(quota_file: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The cores that `taskset` leaves this process, or fewer under a container's quota of CPU time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # Without a quota there is no file, or it says "max".
        quota, period = map(int, quota_file.read_text().split())
        return min(cores, ceil(quota / period))
    return cores


THREADS = allowed_cores()


def parallel_map(calls: Iterable[Callable[[], Result]], worthwhile: bool = True) -> list[Result]:
    """The results of some calls, in order. On small inputs, threads are not `worthwhile`.

    >>> parallel_map([list, str])
    [[], '']
    """
    calls = list(calls)
    if len(calls) < 2 or not worthwhile:
        return [call() for call in calls]
    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(lambda call: call(), calls))


if TYPE_CHECKING:
    once = cached_property
else:

    class once(cached_property):
        """A cached property that one thread computes while others wait for it.

        The standard one holds a lock for all instances up to Python 3.11, and none after.
        """

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return computed_once(vars(instance), self.attrname, partial(self.func, instance))


def computed_once(results: dict[Any, Any], key: Hashable, compute: Callable[[], Result]) -> Result:
    """What `results` has under a key. If it is not there yet, one thread computes it while others wait."""
    with _COMPUTING.setdefault((id(results), key), Lock()):
        try:
            if key not in results:
                results[key] = compute()
        finally:
            _COMPUTING.pop((id(results), key), None)
    return cast("Result", results[key])


_COMPUTING: dict[tuple[int, Hashable], Lock] = {}
