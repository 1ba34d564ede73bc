"""What a run on a cluster costs the client, the workers and the network, for each row."""

import dataclasses
import pickle
import resource
import sys
import time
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
    """Stands for two workers, and does their jobs twice: the second time, nothing is left to prepare."""

    task: Task
    count: int = 2
    seconds: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros(2))
    """The CPU seconds of the first time, and of the second."""
    common: int = 0
    """The pickled bytes of the arguments that all jobs share."""
    total: int = 0
    """The same of all jobs and results. Pickle writes an object once, however many jobs name it."""

    def run(self, task: Task, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> list[Any]:
        for attempt in range(2):
            start = time.process_time()
            results = [work(self.task, *job) for job in jobs]
            self.seconds[attempt] += time.process_time() - start
        common = [item for item, other in zip(jobs[0], jobs[-1], strict=True) if item is other and jobs[1:]]
        self.common += len(pickle.dumps(common))
        self.total += len(pickle.dumps((jobs, results)))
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
    """Match two Parquet tables alone and with two workers, and scale the costs to 100M rows."""
    few, many = parquet_tables(work, FEW_ROWS), parquet_tables(work, rows)
    outputs, costs = {workers: many[0].with_name(f"with-{workers}.tsv") for workers in (0, 2)}, []
    for workers, output in outputs.items():
        with loopback_cluster(workers) as client:
            small, large = (_costs(client, inputs, output) for inputs in (few, many))
        costs.append((large - small) / (rows - FEW_ROWS))
    if outputs[0].read_bytes() != outputs[2].read_bytes():
        raise click.ClickException(f"{outputs[0]} and {outputs[2]} differ.")
    alone, shared = costs
    api.match(*few)  # Imports and loads the model, which is no cost of a row.
    start = time.process_time()
    meter = Meter(api.prepare(*many))
    reading = time.process_time() - start
    api.run(dataclasses.replace(api.prepare(*many), workers=meter))
    first, second = meter.seconds
    seconds = {
        "CPU: with no cluster": alone[0],
        "CPU: client": shared[0],
        "CPU: repeated by each worker": (reading + first - second) / rows,
        "CPU: divided among workers": second / rows,
    }
    graphs = pickle.dumps([index.graph for index in meter.task.indexes])
    sizes = {
        "memory: with no cluster": alone[1],
        "memory: client": shared[1],
        "memory: each worker": shared[2],
        "traffic: jobs and results": meter.total / rows,
        "traffic: to each worker": meter.common / rows,
        "traffic: to each worker that cannot read the files": len(graphs) / rows,
    }
    table = [(name, f"{s * 1e6:,.0f} µs", f"{s * HUGE_ROWS / 3600:,.1f} h") for name, s in seconds.items()]
    table += [(name, f"{b:,.0f} B", f"{b * HUGE_ROWS / 1e9:,.0f} GB") for name, b in sizes.items()]
    print_table(
        [dict(zip(("cost", "per row", "× 100M"), row, strict=True)) for row in table],
        f"A cluster's costs at {rows:,} × {rows:,} rows; the outputs are equal",
    )


def _costs(client: Any, inputs: list[Path], output: Path) -> np.ndarray:
    """The CPU seconds and peak bytes of one `graphkin match`, and the highest peak of any worker so far."""
    option = ["--cluster", client.scheduler.address] if client.nthreads() else []
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost, _ = run_process([*GRAPHKIN, "match", *inputs, "-o", output, *option])
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    peaks = client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).values()
    unit = 1 if sys.platform == "darwin" else 1024
    return np.array([seconds, cost.megabytes * MEGABYTE, max(peaks, default=0) * unit])
