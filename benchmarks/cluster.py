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

# A run of this size costs what every run does, imports above all. It is taken off.
FEW_ROWS = 1_000
HUGE_ROWS = 10**8


@contextmanager
def loopback_cluster(workers: int) -> Iterator[Any]:
    """The client of a new scheduler with worker processes, which are started again if they die."""
    from distributed import Client, LocalCluster

    with (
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
@click.option("--rows", type=click.IntRange(min=10 * FEW_ROWS), default=50_000, help="Rows on each side.")
def command(work: Path, rows: int) -> None:
    """Match two Parquet tables alone, with one worker and with two, and scale the costs to 100M x 100M.

    Traffic is all that crosses loopback meanwhile, so nothing else should use it.
    """
    few, many = parquet_tables(work, FEW_ROWS), parquet_tables(work, rows)
    outputs, costs = [many[0].with_name(f"with-{workers}.tsv") for workers in range(3)], []
    for workers, output in enumerate(outputs):
        with loopback_cluster(workers) as client:
            *_, small, large = (_costs(client, inputs, output) for inputs in (few, few, many))
        costs.append((large - small) / (rows - FEW_ROWS))
    if len({output.read_bytes() for output in outputs}) > 1:
        raise click.ClickException(f"the outputs differ: {', '.join(map(str, outputs))}")
    (cpu, memory, *_), one, two = costs
    # What a second worker adds is repeated by every worker; the rest of one worker's cost is shared.
    repeated, shared = two - one, 2 * one - two
    seconds = {
        "CPU: with no cluster": cpu,
        "CPU: client": two[0],
        "CPU: repeated by each worker": repeated[2],
        "CPU: divided among workers": shared[2],
    }
    sizes = {
        "memory: with no cluster": memory,
        "memory: client": two[1],
        "memory: each worker": two[3],
        "traffic: for each worker": repeated[4],
        "traffic: once": shared[4],
    }
    table = [(name, f"{s * 1e6:,.0f} µs", f"{s * HUGE_ROWS / 3600:,.1f} h") for name, s in seconds.items()]
    table += [(name, f"{b:,.0f} B", f"{b * HUGE_ROWS / 1e9:,.0f} GB") for name, b in sizes.items()]
    print_table(
        [dict(zip(("cost", "per row", "× 100M"), row, strict=True)) for row in table],
        f"A cluster's costs at {rows:,} × {rows:,} rows; the outputs are equal",
    )


def _costs(client: Any, inputs: list[Path], output: Path) -> np.ndarray:
    """The client's CPU seconds and peak bytes, the workers' summed seconds and highest peak, and traffic."""

    def usage(who: int = resource.RUSAGE_SELF) -> tuple[float, int]:
        used = resource.getrusage(who)
        return used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def counters() -> np.ndarray:
        seconds, peaks = np.array([(0, 0), *client.run(usage).values()]).T
        sent = (nic.bytes_sent for name, nic in psutil.net_io_counters(True).items() if name.startswith("lo"))
        return np.array([usage(resource.RUSAGE_CHILDREN)[0], seconds.sum(), sum(sent), peaks.max()])

    option = ["--cluster", client.scheduler.address] if client.nthreads() else []
    before = counters()
    cost, _ = run_process([*GRAPHKIN, "match", *inputs, "-o", output, *option])
    after = counters()
    own, theirs, traffic, _ = after - before
    return np.array([own, cost.megabytes * MEGABYTE, theirs, after[-1], traffic])
