"""What a run on a cluster costs the client, the workers and the network, for each row."""

import dataclasses
import pickle
import resource
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import numpy as np
import polars as pl

from benchmarks.generate import tables
from benchmarks.harness import GRAPHKIN, print_table, run_process, work_option
from benchmarks.harness.processes import MEGABYTE
from graphkin import api
from graphkin.index import Task

# A run of this size costs what every run does, imports above all. It is taken off.
FEW_ROWS = 1_000
HUGE_ROWS = 10**8


@dataclasses.dataclass
class Meter:
    """Does the jobs of two workers here, and counts the pickled bytes that would travel."""

    count: int = 2
    inputs: int = 0
    common: int = 0
    own: int = 0

    def run(self, task: Task, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
        results = [work(task, *job) for job in jobs]
        common = [item for item, other in zip(jobs[0], jobs[-1], strict=True) if item is other and jobs[1:]]
        self.inputs = self.inputs or len(pickle.dumps([index.graph for index in task.indexes]))
        self.common += len(pickle.dumps(common))
        # Pickle writes an object once, however many jobs name it.
        self.own += len(pickle.dumps((jobs, results))) - len(pickle.dumps(common))
        return results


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
    """Match two Parquet tables alone, with one worker and with two, and scale the costs up."""
    few, many = parquet_tables(work, FEW_ROWS), parquet_tables(work, rows)
    outputs, costs = [many[0].with_name(f"with-{workers}.tsv") for workers in range(3)], []
    for workers, output in enumerate(outputs):
        with loopback_cluster(workers) as client:
            *_, small, large = (_costs(client, inputs, output) for inputs in (few, few, many))
        costs.append((large - small) / (rows - FEW_ROWS))
    if len({output.read_bytes() for output in outputs}) > 1:
        raise click.ClickException(f"the outputs differ: {', '.join(map(str, outputs))}")
    (cpu, memory, *_), one, two = costs
    meter = Meter()
    api.run(dataclasses.replace(api.prepare(*many), workers=meter))
    # What a second worker adds is repeated by every worker; the rest of one worker's cost is shared.
    repeated, shared = two[2] - one[2], 2 * one[2] - two[2]
    seconds = {
        "CPU: with no cluster": cpu,
        "CPU: client": two[0],
        "CPU: repeated by each worker": repeated,
        "CPU: divided among workers": shared,
    }
    sizes = {
        "memory: with no cluster": memory,
        "memory: client": two[1],
        "memory: each worker": two[3],
        "traffic: to each worker": meter.common / rows,
        "traffic: jobs and results": meter.own / rows,
        "traffic: inputs, to each worker that cannot read them": meter.inputs / rows,
    }
    table = [(name, f"{s * 1e6:,.0f} µs", f"{s * HUGE_ROWS / 3600:,.1f} h") for name, s in seconds.items()]
    table += [(name, f"{b:,.0f} B", f"{b * HUGE_ROWS / 1e9:,.0f} GB") for name, b in sizes.items()]
    print_table(
        [dict(zip(("cost", "per row", "× 100M"), row, strict=True)) for row in table],
        f"A cluster's costs at {rows:,} × {rows:,} rows; the outputs are equal",
    )


def _costs(client: Any, inputs: list[Path], output: Path) -> np.ndarray:
    """The client's CPU seconds and peak bytes, and the workers' summed seconds and highest peak."""

    def usage(who: int = resource.RUSAGE_SELF) -> tuple[float, int]:
        used = resource.getrusage(who)
        return used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def counters() -> np.ndarray:
        seconds, peaks = np.array([(0, 0), *client.run(usage).values()]).T
        return np.array([usage(resource.RUSAGE_CHILDREN)[0], seconds.sum(), peaks.max()])

    option = ["--cluster", client.scheduler.address] if client.nthreads() else []
    before = counters()
    cost, _ = run_process([*GRAPHKIN, "match", *inputs, "-o", output, *option])
    after = counters()
    own, theirs, _ = after - before
    return np.array([own, cost.megabytes * MEGABYTE, theirs, after[-1]])
