"""Worker processes on this machine, for many small jobs that each keep only one core busy."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from importlib import import_module

from graphkin.errors import GraphkinError

# On small frames, threads cost more than they gain. Loky would take a worker's growth for a leak.
WORKER_ENVIRONMENT = {
    **dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "RAYON_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}
# A worker whose parent was killed ends by itself after this many seconds.
LONGEST_IDLE = 600


@contextmanager
def process_pool(wanted: int, module: str) -> Iterator[Executor | None]:
    """Up to `wanted` processes, or None if that would be fewer than two.

    They import `module` while the caller goes on.
    """
    if wanted < 2:
        yield None
        return
    # Polars cannot be forked, and the standard library's fresh workers would run the user's script again.
    import loky  # type: ignore[import-untyped]

    count = min(wanted, loky.cpu_count())
    if count < 2:
        yield None
        return
    pool = loky.ProcessPoolExecutor(
        count, timeout=LONGEST_IDLE, initializer=_start, initargs=(module,), env=WORKER_ENVIRONMENT
    )
    try:
        pool.submit(os.getpid)
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def reporting_deaths() -> Iterator[None]:
    """Turns the loss of a pool's process into a message."""
    try:
        yield
    except BrokenExecutor as error:
        raise GraphkinError(
            "a worker process died, most likely for lack of memory. "
            "Allow fewer workers, as with LOKY_MAX_CPU_COUNT=1."
        ) from error


def _start(module: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports an interrupt, and ends its workers.
    import_module(module)
