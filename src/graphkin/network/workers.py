"""Maps a job over pairs of inputs: in this process, in worker processes, or on any executor."""

import os
import signal
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from graphkin.errors import GraphkinError
from graphkin.network.inputs import Network, Pair
from graphkin.progress import stage

Result = TypeVar("Result")

# Starting a worker takes as long as matching this many small pairs.
PAIRS_PER_WORKER = 4
# A pair of larger inputs keeps the cores busy by itself, and a copy for each worker would cost memory.
MOST_ENTITIES = 50_000
# Among many pairs, this many sources and targets travel together, so each is sent a quarter as often.
TILE, MANY_PAIRS = 4, 200
# On small frames, threads cost more than they gain. Loky would take a worker's growth for a leak.
WORKER_ENVIRONMENT = {
    **dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "RAYON_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",
}
# A worker whose parent was killed ends by itself after this many seconds.
LONGEST_IDLE = 600


def map_pairs(
    job: Callable[..., Result], calls: Mapping[Pair, tuple[Any, ...]], executor: Executor | None
) -> dict[Pair, Result]:
    """`job(*arguments)` for each pair. Without an executor, it runs here, one pair after another."""
    tiles = _tiles(list(calls), TILE if len(calls) >= MANY_PAIRS else 1)
    batches = [partial(_run_batch, job, [calls[pair] for pair in tile]) for tile in tiles]
    results: dict[Pair, Result] = {}
    try:
        waits = [executor.submit(batch).result if executor else batch for batch in batches]
        for tile, finished in zip(tiles, waits, strict=True):
            with stage(f"pair {len(results) + 1:,} of {len(calls):,}"):
                results.update(zip(tile, finished(), strict=True))
    except BrokenExecutor as error:
        raise GraphkinError(
            "a worker process died, most likely for lack of memory. "
            "Allow fewer workers, as with LOKY_MAX_CPU_COUNT=1."
        ) from error
    return {pair: results[pair] for pair in calls}


@contextmanager
def local_workers(network: Network) -> Iterator[Executor | None]:
    """Worker processes, if they pay on this network. They load the engine while the caller goes on."""
    small = all(len(index.graph) <= MOST_ENTITIES for index in network.indexes.values())
    wanted = len(network.pairs) // PAIRS_PER_WORKER if small else 0
    if wanted < 2:
        yield None
        return
    # Polars cannot be forked, and the standard library's fresh workers would run the user's script again.
    import loky  # type: ignore[import-untyped]

    count = min(wanted, loky.cpu_count())
    if count < 2:
        yield None
        return
    pool = loky.ProcessPoolExecutor(count, timeout=LONGEST_IDLE, initializer=_start, env=WORKER_ENVIRONMENT)
    try:
        pool.submit(os.getpid)
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports an interrupt, and ends its workers.
    import_module("graphkin.network.pairwise")


def _tiles(pairs: list[Pair], side: int) -> list[list[Pair]]:
    sources, targets = (
        {name: at // side for at, name in enumerate(dict.fromkeys(pair[end] for pair in pairs))}
        for end in (0, 1)
    )
    tiles = defaultdict(list)
    for source, target in pairs:
        tiles[sources[source], targets[target]].append((source, target))
    return list(tiles.values())


def _run_batch(job: Callable[..., Result], batch: list[tuple[Any, ...]]) -> list[Result]:
    return [job(*arguments) for arguments in batch]
