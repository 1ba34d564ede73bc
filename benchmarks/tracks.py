"""Holds the F1 on each track to its floor."""

import math
import shlex
from pathlib import Path
from typing import Any

import click
import polars as pl

from benchmarks.harness import print_table, read_track, score_cells, total, tracks_option
from benchmarks.harness.cases import read_tsv
from graphkin.cli.options import MatchOptions, match_options
from graphkin.results.evaluation import Scores

# Beside one pair's worth of F1, since processors round differently and a close call may go either way.
MARGIN = 0.005


@click.command()
@click.argument("names", nargs=-1)
@tracks_option
@click.option(
    "--floors",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=Path(__file__).with_name("floors.tsv"),
    help="A table of name, options and floor. Default: benchmarks/floors.tsv.",
)
@click.option("--rewrite", is_flag=True, help="Set each floor to the F1 reached, less a small margin.")
def command(names: tuple[str, ...], tracks: Path, floors: Path, rewrite: bool) -> None:
    """Score the tracks, and fail if one falls below its floor.

    NAMES are tracks or TRACK/TASK. Default: every row of the floors.
    """
    rows = read_tsv(floors).with_columns(pl.col("floor").cast(pl.Float64)).to_dicts()
    if unknown := set(names).difference(*(_names(row) for row in rows)):
        raise click.UsageError(f"{floors} has no row for {', '.join(sorted(unknown))}.")
    results, short = [], []
    for row in rows:
        if names and _names(row).isdisjoint(names):
            continue
        scores = _score(tracks, row["name"], row["options"] or "")
        if rewrite:
            row["floor"] = max(math.floor(1000 * (scores.f1 - MARGIN - 1 / scores.expected)) / 1000, 0.0)
        label = f"{row['name']} {row['options'] or ''}".strip()
        click.echo(f"{label}: {scores.f1:.3f}", err=True)
        results.append({"track": label, **score_cells(scores), "floor": row["floor"]})
        if round(scores.f1, 3) < row["floor"]:
            short.append(label)
    print_table(results, "Tracks")
    if rewrite:
        pl.DataFrame(rows).write_csv(floors, separator="\t", float_precision=3)
    if short:
        raise click.ClickException(f"below the floor: {', '.join(short)}")


def _names(row: dict[str, Any]) -> set[str]:
    return {row["name"], row["name"].partition("/")[0]}


def _score(tracks: Path, name: str, options: str) -> Scores:
    """`options` are those of `graphkin match`, with `{track}` for the track's folder."""
    given: dict[str, Any] = {}

    @click.command()
    @match_options
    def parse(options: MatchOptions) -> None:
        given.update(options.given())

    folder = tracks / name.partition("/")[0]
    parse.main([word.format(track=folder) for word in shlex.split(options)], standalone_mode=False)
    return total(case.score(case.match(**given)) for case in read_track(tracks, name))
