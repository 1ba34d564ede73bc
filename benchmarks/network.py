"""`graphkin network` against one `graphkin match` process for each pair: quality, time and memory."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click
import polars as pl
import psutil  # type: ignore[import-untyped]

from benchmarks.generate import ontology_network
from benchmarks.harness import (
    GRAPHKIN,
    Case,
    Cost,
    cost_cells,
    optional_tracks_option,
    print_table,
    read_track,
    run_process,
    runs_option,
    score_cells,
    time_match,
    total,
    work_option,
)
from benchmarks.harness.cases import read_tsv
from benchmarks.harness.processes import MEGABYTE
from graphkin.alignment import Alignment
from graphkin.results.evaluation import Scores

Row = dict[str, object]
# Seconds between two looks at the memory of the processes.
WATCH = 0.1


@click.command()
@optional_tracks_option
@work_option
@runs_option
@click.option("--inputs", default=30, help="Generated ontologies in each of two networks; 0 for none.")
@click.option("--classes", default=2000, help="Classes in each generated ontology.")
@click.option("--sample", default=12, help="Separate runs from which all of them are estimated.")
def command(tracks: Path | None, work: Path, runs: int, inputs: int, classes: int, sample: int) -> None:
    """Networks: the conference track all against all, and two generated networks against each other."""
    if tracks:
        cases = read_track(tracks, "conference")
        print_table(list(_compared(cases, inputs_of(cases), len(cases), runs)), "Conference, all against all")
    if inputs:
        cases = ontology_network(work, classes, 2 * inputs)
        files = inputs_of(cases)
        cases = [case for case in cases if case.source in files[:inputs] and case.target in files[inputs:]]
        arguments = [*files[:inputs], *(f"--with={file}" for file in files[inputs:])]
        title = f"{inputs} × {inputs} generated ontologies of {classes:,} classes"
        print_table(list(_compared(cases, arguments, min(sample, len(cases)), runs)), title)


def inputs_of(cases: Sequence[Case]) -> list[Path]:
    """The files of all against all, each source before its targets."""
    sources = [case.source for case in cases]
    return sorted({*sources, *(case.target for case in cases)}, key=sources.count, reverse=True)


def network_scores(cases: Sequence[Case], rows: pl.DataFrame) -> Scores:
    """Each case judged on the rows between its two inputs, whichever of them was the source."""
    by_inputs = rows.partition_by("source_input", "target_input", as_dict=True)

    def found(case: Case) -> Alignment:
        names = case.source.name, case.target.name
        forward, backward = (by_inputs.get(key, rows.clear()) for key in (names, names[::-1]))
        return Alignment(pl.concat([forward, backward.with_columns(source="target", target="source")]))

    return total(case.score(found(case)) for case in cases)


def _compared(cases: Sequence[Case], arguments: Sequence[object], sample: int, runs: int) -> Iterator[Row]:
    chosen = random.Random(0).sample(list(cases), sample)
    costs, scores = zip(*(time_match(case, runs=runs) for case in chosen), strict=True)
    separate = sum(costs, Cost(0, 0))
    separate = replace(separate, seconds=separate.seconds * len(cases) / sample)
    estimated = f", estimated from {sample}" if sample < len(cases) else ""
    yield {"run": f"{len(cases)} × match{estimated}", **score_cells(total(scores)), **cost_cells(separate)}
    with tempfile.TemporaryDirectory() as folder:
        # `match` writes shared IRIs among its pairs, so both files are scored.
        output, shared = Path(folder, "network.tsv"), Path(folder, "shared.tsv")
        network = [*GRAPHKIN, "network", *arguments, "-o", output, "--shared", shared]
        cost = sorted(_watched(network) for _ in range(runs))[(runs - 1) // 2]
        rows = pl.concat([read_tsv(output), read_tsv(shared)])
    yield {
        "run": "network",
        **score_cells(network_scores(cases, Alignment.of(rows).frame)),
        **cost_cells(cost),
        "times as fast": f"{separate.seconds / cost.seconds:.1f}",
    }


def _watched(command: Sequence[object]) -> Cost:
    """The cost of a command, with the memory of all its processes added up."""
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_process, command)
        while wait([running], WATCH).not_done:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in psutil.Process().children(True)))
    cost = running.result()[0]
    return replace(cost, megabytes=max(cost.megabytes, peak / MEGABYTE))
