"""`python -m benchmarks scale`."""

import json
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks import generate
from benchmarks.harness import Case, Cost, cost_cells, print_table, run_process, score_cells, work_option
from benchmarks.harness.options import ROOT
from benchmarks.harness.report import by_size, target_cells
from graphkin.results.evaluation import Scores

# The time may grow this much faster than the size: 13 times for 10 times.
GROWTH = 1.3


@dataclass(frozen=True)
class Workload:
    """A kind of input, and what graphkin should reach on it."""

    generator: Callable[[Path, int], Case]
    sizes: tuple[int, ...]
    limits: Mapping[int, tuple[int, int]]
    """By size, the seconds and the gigabytes that a run may take on two cores."""
    f1: float | None = None


TABLES = {
    each.__name__: Workload(each, (100_000, 1_000_000), {1_000_000: (30, 4), 10_000_000: (600, 16)}, f1=0.95)
    for each in (generate.tables, generate.titles, generate.people, generate.firms)
}
WORKLOADS = TABLES | {
    "ontologies": Workload(generate.ontologies, (30_000, 300_000), {300_000: (25, 3)}),
    "graphs": Workload(generate.graphs, (100_000, 1_000_000), {1_000_000: (60, 6)}),
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WORKLOADS)))
@work_option
@click.option(
    "--size", "sizes", type=click.IntRange(min=100), multiple=True, help="Entities on each side. Repeatable."
)
@click.option("--recall/--no-recall", default=True, help="Compare the candidate search with an exact one.")
def command(names: tuple[str, ...], work: Path, sizes: tuple[int, ...], recall: bool) -> None:
    """Time generated tables, ontologies and graphs at two sizes, stage by stage."""
    chosen = {name: WORKLOADS[name] for name in names or WORKLOADS}
    cases = {
        name: {size: workload.generator(work, size) for size in sorted(sizes or workload.sizes)}
        for name, workload in chosen.items()
    }
    largest = {name: _time(name, workload, cases[name]) for name, workload in chosen.items()}
    if tables := {name: result for name, result in largest.items() if name in TABLES}:
        print_table(_with_worst(tables), "Generated tables of the largest size")
    # Last, since it leaves this process large.
    if recall:
        from benchmarks.scale.recall import recall_rows

        rows = [
            {"input": name, "size": size, **row}
            for name in chosen
            for size, case in cases[name].items()
            for row in recall_rows(case)
        ]
        print_table(rows, "Recall of the candidate search")


def _with_worst(results: dict[str, tuple[Cost, Scores]]) -> list[dict[str, object]]:
    costs, scores = zip(*results.values(), strict=True)
    worst = Cost(max(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
    return [
        {"input": name, **cost_cells(cost), "F1": own.f1}
        for name, (cost, own) in (results | {"worst": (worst, min(scores, key=lambda own: own.f1))}).items()
    ]


def _time(name: str, workload: Workload, cases: dict[int, Case]) -> tuple[Cost, Scores]:
    """Print the costs and scores at each size, and return those of the last."""
    rows: list[dict[str, object]] = []
    stages: dict[int, dict[str, Cost]] = {}
    smaller: tuple[int, Cost] | None = None
    for size, case in cases.items():
        cost, scores, stages[size] = measure(case)
        click.echo(f"{name} of {size:,}: {cost.seconds:.1f} s", err=True)
        row = {"size": size, **cost_cells(cost), **score_cells(scores), "growth": None}
        targets = {f"F1 {workload.f1}": scores.f1 >= workload.f1} if workload.f1 else {}
        if size in workload.limits:
            seconds, gigabytes = workload.limits[size]
            targets[f"{seconds} s"] = cost.seconds <= seconds
            targets[f"under {gigabytes} GB"] = cost.megabytes < gigabytes * 1024
        if smaller:
            growth, allowed = cost.seconds / smaller[1].seconds, GROWTH * size / smaller[0]
            row["growth"] = f"{growth:.1f}×"
            targets[f"growth {allowed:.3g}×"] = growth <= allowed
        smaller = size, cost
        rows.append({**row, **target_cells(targets)})
    print_table(rows, f"Generated {name}")
    print_table(by_size("stage", stages))
    return cost, scores


def measure(case: Case) -> tuple[Cost, Scores, dict[str, Cost]]:
    """The cost of a whole process with the default settings, its scores, and the cost of each stage."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "alignment.tsv")
        worker = [sys.executable, "-m", "benchmarks.scale.stages", case.source, case.target, output]
        cost, printed = run_process(worker, cwd=ROOT)
        return cost, case.score(output), {name: Cost(**part) for name, part in json.loads(printed).items()}
