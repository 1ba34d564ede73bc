"""What a run on a cluster costs the client, the workers and the network, for each row."""

import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import numpy as np
import polars as pl
import psutil  # type: ignore[import-untyped]

from benchmarks.generate import tables
from benchmarks.harness import GRAPHKIN, print_table, run_process, work_option
from benchmarks.harness.processes import MEGABYTE
from graphkin.execution.parts.dealing import MOST_SEARCHED_ROWS

# The least that is matched in parts. What that costs, imports above all, is taken off.
FEW_ROWS = MOST_SEARCHED_ROWS
HUGE_ROWS = 10**8
COSTS = ["CPU: client", "memory: client", "CPU: all workers", "memory: all workers", "traffic"]
# Idle workers would spend CPU on watching themselves, for a dashboard that is not there.
UNWATCHED = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
}


@contextmanager
def loopback_cluster(workers: int) -> Iterator[Any]:
    """The client of a new scheduler with worker processes, which are started again if they die."""
    import dask
    from distributed import Client, LocalCluster

    with (
        dask.config.set(UNWATCHED),
        LocalCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=2,
            memory_limit=0,
            dashboard_address=None,
            # Without a dashboard, a scheduler still answers health checks over HTTP.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs="CRITICAL",
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def parquet_tables(work: Path, rows: int) -> list[Path]:
    """The generated source and target, as Parquet."""
    case = tables(work, rows)
    for path in (case.source, case.target):
        pl.read_csv(path).write_parquet(path.with_suffix(".parquet"))
    return [path.with_suffix(".parquet") for path in (case.source, case.target)]


@click.command()
@work_option
@click.option("--rows", type=click.IntRange(min=2 * FEW_ROWS), default=1_000_000, help="Rows on each side.")
@click.option("--workers", type=click.IntRange(min=1), default=8, help="Worker processes on loopback.")
def command(work: Path, rows: int, workers: int) -> None:
    """Match two Parquet tables alone and with workers, and scale the costs to 100M rows."""
    few, many = parquet_tables(work, FEW_ROWS), parquet_tables(work, rows)
    outputs, costs = {count: many[0].with_name(f"with-{count}.tsv") for count in (0, workers)}, []
    for count, output in outputs.items():
        with loopback_cluster(count) as client:
            # The first run has the workers import what they need.
            _, small, large = (_costs(client, inputs, output) for inputs in (few, few, many))
        costs.append(dict(zip(COSTS, (large - small) / (rows - FEW_ROWS), strict=True)))
    if outputs[0].read_bytes() != outputs[workers].read_bytes():
        raise click.ClickException(f"{outputs[0]} and {outputs[workers]} differ.")
    alone = {name.replace("client", "with no cluster"): costs[0][name] for name in COSTS[:2]}
    print_table(
        [_row(name, cost) for name, cost in sorted((alone | costs[1]).items())],
        f"The costs of {rows:,} × {rows:,} rows on {workers} workers; the output equals the local one",
    )


def _row(name: str, cost: float) -> dict[str, object]:
    if name.startswith("CPU"):
        return {
            "cost": name,
            "per row": f"{cost * 1e6:,.0f} µs",
            "× 100M": f"{cost * HUGE_ROWS / 60:,.0f} min",
        }
    return {"cost": name, "per row": f"{cost:,.0f} B", "× 100M": f"{cost * HUGE_ROWS / 1e9:,.0f} GB"}


def _costs(client: Any, inputs: list[Path], output: Path) -> np.ndarray:
    """The `COSTS` of one `graphkin match`, in seconds and bytes. A worker's memory is its peak so far."""
    option = ["--cluster", client.scheduler.address] if client.nthreads() else []
    before = _used(client)
    cost, _ = run_process([*GRAPHKIN, "match", *inputs, "-o", output, *option])
    own, workers, traffic = _used(client) - before
    peaks = client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).values()
    unit = 1 if sys.platform == "darwin" else 1024
    return np.array([own, cost.megabytes * MEGABYTE, workers, sum(peaks) * unit, traffic])


def _used(client: Any) -> np.ndarray:
    """So far: the CPU seconds of ended processes and of the workers, and the bytes sent on loopback."""
    workers = client.run(lambda: sum(resource.getrusage(resource.RUSAGE_SELF)[:2])).values()
    cards = psutil.net_io_counters(pernic=True)
    sent = sum(card.bytes_sent for name, card in cards.items() if name in ("lo", "lo0"))
    return np.array([sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), sum(workers), sent])
