"""Shows whether a confidence is a probability: of the pairs given 0.8, about 80% should be right."""

from itertools import pairwise
from pathlib import Path

import click
import polars as pl

from benchmarks.harness import Case, print_table, read_track, tracks_option
from graphkin.alignment import PAIR, Alignment
from graphkin.results.evaluation import evaluate

# The first edge is the run's threshold, low enough to show the pairs that a default run drops.
EDGES = (0.05, 0.3, 0.5, 0.7, 0.9, 0.97, 1.0)
# One of each kind of input, with enough pairs to fill the bins.
TRACKS = ("anatomy", "conference", "disease", "tables", "kg-entities/srprs-en-fr")


@click.command()
@click.argument("names", nargs=-1)
@tracks_option
def command(names: tuple[str, ...], tracks: Path) -> None:
    """Show the share of right pairs at each confidence.

    NAMES are tracks or TRACK/TASK. Default: one for each kind of input.
    """
    rows = []
    for name in names or TRACKS:
        judged = (verdicts(case, case.match(threshold=EDGES[0])) for case in read_track(tracks, name))
        rows.append({"track": name, **binned(pl.concat(judged))})
    print_table(rows, "Share of right pairs, by confidence")


def verdicts(case: Case, alignment: Alignment) -> pl.DataFrame:
    """The `confidence` of each pair that the reference judges, and whether it is `right`."""
    found, expected = case.judged(alignment), case.expected()
    wrong = evaluate(found, expected, partial=case.partial).errors.filter(error="wrong")
    right = found.frame.join(expected.frame.filter(relation="="), on=PAIR, how="semi")
    return pl.concat([right.select("confidence", right=True), wrong.select("confidence", right=False)])


def binned(pairs: pl.DataFrame) -> dict[str, object]:
    """For each bin the share of right pairs, and over all pairs its mean `gap` to their bin's confidence."""
    cells: dict[str, object] = {}
    gap = 0.0
    for low, high in pairwise(EDGES):
        inside = pairs.filter(pl.col("confidence").is_between(low, high, "left" if high < 1 else "both"))
        right, confidence = inside.select(pl.sum("right"), pl.sum("confidence")).row(0)
        cells[f"{low} to {high}"] = f"{right / len(inside):.0%} of {len(inside):,}" if len(inside) else None
        gap += abs(right - confidence)
    return {**cells, "gap": gap / max(len(pairs), 1)}
