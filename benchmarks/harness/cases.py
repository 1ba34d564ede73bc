"""Matching tasks with their answers, and the rules by which an alignment is scored."""

import tempfile
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import click
import polars as pl

from benchmarks.harness.processes import GRAPHKIN, Cost, time_process
from graphkin.alignment import Alignment
from graphkin.results.evaluation import Scores, evaluate


@dataclass(frozen=True)
class Case:
    """Two inputs and their reference: one task of a track, or a generated one."""

    name: str
    source: Path
    target: Path
    reference: Path
    partial: bool = False
    """Whether only pairs that touch an entity of the reference are judged."""
    scope: Path | None = None
    """A list of the sources that are judged."""
    known: Path | None = None

    def expected(self) -> Alignment:
        return Alignment.of(read_tsv(self.reference))

    def match(self, **options: Any) -> Alignment:
        """Match in this process, with the options of `graphkin.match`."""
        from graphkin.api import match

        return match(self.source, self.target, **{"known": self.known, **options})

    def judged(self, alignment: Alignment) -> Alignment:
        """The equivalences whose source is in scope."""
        frame = alignment.frame.filter(relation="=")
        if self.scope:
            frame = frame.filter(pl.col("source").is_in(self.scope.read_text(encoding="utf-8").split("\n")))
        return Alignment(frame)

    def score(self, found: Alignment | Path) -> Scores:
        """The counts of an alignment, or of a TSV file that holds one."""
        alignment = Alignment.of(read_tsv(found)) if isinstance(found, Path) else found
        result = evaluate(self.judged(alignment), self.expected(), partial=self.partial)
        return Scores(result.correct, result.judged, result.expected)


def read_tsv(path: Path) -> pl.DataFrame:
    """Every cell as text."""
    return pl.read_csv(path, separator="\t", infer_schema=False)


def read_track(tracks: Path, name: str) -> list[Case]:
    """The tasks of `TRACK`, or the one task `TRACK/TASK`. Each is named `TRACK/TASK`."""
    track, _, only = name.partition("/")
    folder = tracks / track
    table = folder / "tasks.tsv"
    cases = [
        Case(
            f"{track}/{row['task']}",
            folder / row["source"],
            folder / row["target"],
            folder / row["reference"],
            partial=row["rule"] == "partial",
            scope=folder / row["scope"] if row["scope"] else None,
            known=folder / row["known"] if row["known"] else None,
        )
        for row in (read_tsv(table).to_dicts() if table.is_file() else [])
        if only in ("", row["task"])
    ]
    if not cases:
        raise click.ClickException(f'{tracks} has no track or task "{name}": {table} should list it.')
    return cases


def total(scores: Iterable[Scores]) -> Scores:
    """The counts of several tasks, summed.

    >>> total([Scores(1, 2, 3), Scores(4, 4, 4)])
    Scores(correct=5, judged=6, expected=7)
    """
    return Scores(*map(sum, zip(*map(astuple, scores), strict=True)))


def time_match(case: Case, *options: object, runs: int = 1) -> tuple[Cost, Scores]:
    """Run `graphkin match` with these command-line options as a whole process, and score what it writes."""
    known = ["--known", case.known] if case.known else []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "alignment.tsv")
        command = [*GRAPHKIN, "match", case.source, case.target, "-o", output, *known, *options]
        return time_process(command, runs), case.score(output)
