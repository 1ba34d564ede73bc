"""Maps a job over pairs of inputs: in this process, in worker processes, or on any executor."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from graphkin.execution.processes import process_pool, reporting_deaths
from graphkin.network import pairwise
from graphkin.network.inputs import Network, Pair
from graphkin.progress import stage

Result = TypeVar("Result")

# Starting a worker takes as long as matching this many small pairs.
PAIRS_PER_WORKER = 4
# A pair of larger inputs keeps the cores busy by itself, and a copy for each worker would cost memory.
MOST_ENTITIES = 50_000
# Among many pairs, this many sources and targets travel together, so each is sent a quarter as often.
BATCH_SIDE, MANY_PAIRS = 4, 200


def map_pairs(
    job: Callable[..., Result], calls: Mapping[Pair, tuple[Any, ...]], executor: Executor | None
) -> dict[Pair, Result]:
    """`job(*arguments)` for each pair. Without an executor, it runs here, one pair after another."""
    groups = _batches(list(calls), BATCH_SIDE if len(calls) >= MANY_PAIRS else 1)
    batches = [partial(_run_batch, job, [calls[pair] for pair in group]) for group in groups]
    results: dict[Pair, Result] = {}
    with reporting_deaths():
        waits = [executor.submit(batch).result if executor else batch for batch in batches]
        for group, finished in zip(groups, waits, strict=True):
            with stage(f"pair {len(results) + 1:,} of {len(calls):,}"):
                results.update(zip(group, finished(), strict=True))
    return {pair: results[pair] for pair in calls}


def local_workers(network: Network) -> AbstractContextManager[Executor | None]:
    """Worker processes, if they pay on this network."""
    small = all(len(index.graph) <= MOST_ENTITIES for index in network.indexes.values())
    return process_pool(len(network.pairs) // PAIRS_PER_WORKER if small else 0, pairwise.__name__)


def _batches(pairs: list[Pair], side: int) -> list[list[Pair]]:
    sources, targets = (
        {name: at // side for at, name in enumerate(dict.fromkeys(pair[end] for pair in pairs))}
        for end in (0, 1)
    )
    batches = defaultdict(list)
    for source, target in pairs:
        batches[sources[source], targets[target]].append((source, target))
    return list(batches.values())


def _run_batch(job: Callable[..., Result], batch: list[tuple[Any, ...]]) -> list[Result]:
    return [job(*arguments) for arguments in batch]
