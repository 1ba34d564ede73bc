"""Tasks whose answers are clusters."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import polars as pl

import graphkin
from benchmarks.harness.cases import read_tsv
from benchmarks.harness.processes import Cost, time_process
from graphkin.results.evaluation import Scores


@dataclass(frozen=True)
class DuplicatesCase:
    """One table or several, and a reference that gives each id its cluster."""

    name: str
    tables: tuple[Path, ...]
    reference: Path

    def score(self, found: Any) -> Scores:
        """The pairwise counts of a table of clusters, or of its file."""
        result = graphkin.evaluate(found, self.reference)
        return Scores(result.correct, result.judged, result.expected)

    def timed(self, command: Sequence[object], runs: int = 1) -> tuple[Cost, Scores]:
        """Run a command whose last argument, which is added, is the TSV file to write."""
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "clusters.tsv")
            return time_process([*command, output], runs, cwd=Path(folder)), self.score(output)


def read_duplicates(tracks: Path, name: str) -> list[DuplicatesCase]:
    """The tasks of `TRACK` that have the rule `clusters`, or the one task `TRACK/TASK`."""
    track, _, only = name.partition("/")
    folder = tracks.absolute() / track
    table = folder / "tasks.tsv"
    rows = read_tsv(table).filter(pl.col("rule") == "clusters").to_dicts() if table.is_file() else []
    cases = [
        DuplicatesCase(
            f"{track}/{row['task']}",
            tuple(folder / each for each in row["source"].split()),
            folder / row["reference"],
        )
        for row in rows
        if only in ("", row["task"])
    ]
    if not cases:
        raise click.ClickException(f'{tracks} has no duplicates called "{name}": {table} should list them.')
    return cases
