"""`dedupe` on the public tables, and on generated ones as they grow."""

from pathlib import Path

import click

from benchmarks.generate.customers import customers
from benchmarks.harness import (
    GRAPHKIN,
    cost_cells,
    optional_tracks_option,
    print_table,
    score_cells,
    work_option,
)
from benchmarks.harness.duplicates import read_duplicates


@click.command()
@optional_tracks_option
@work_option
@click.option(
    "--size",
    "sizes",
    type=click.IntRange(min=100),
    multiple=True,
    default=(100_000, 1_000_000),
    help="The rows of a generated table. Repeatable. Default: 100,000 and 1,000,000.",
)
def command(tracks: Path | None, work: Path, sizes: tuple[int, ...]) -> None:
    """Score and time the search for duplicates, by the pairs within its clusters."""
    rows = []
    public = read_duplicates(tracks, "duplicates") if tracks else []
    for case in [*public, *(customers(work, size) for size in sizes)]:
        cost, scores = case.timed([*GRAPHKIN, "dedupe", *case.tables, "-o"])
        rows.append({"task": case.name, **score_cells(scores), **cost_cells(cost)})
    print_table(rows, "Duplicates")
