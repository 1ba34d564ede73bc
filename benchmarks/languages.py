"""What a match costs in two languages, beside the same match in one."""

from pathlib import Path

import click

from benchmarks.harness import (
    cost_cells,
    print_table,
    read_track,
    runs_option,
    score_cells,
    time_match,
    tracks_option,
)

# The same two ontologies, first both in English; then a large pair.
SMALL = ("conference/cmt-confOf", "multilingual/cmt-confOf-de-en", "multilingual/cmt-confOf-cn-en")
LARGE = "kg-entities/dbp15k-zh-en"


@click.command()
@tracks_option
@runs_option
def command(tracks: Path, runs: int) -> None:
    """Time a small pair in one language and in two, and a large pair in two."""
    cases = [case for name in (*SMALL, LARGE) for case in read_track(tracks, name)]
    results = [time_match(case, runs=1 if case.name == LARGE else runs) for case in cases]
    rows = []
    for case, (cost, scores) in zip(cases, results, strict=True):
        times = f"{cost.seconds / results[0][0].seconds:.1f}×" if case.name in SMALL else ""
        rows.append({"task": case.name, **cost_cells(cost), "of one language": times, **score_cells(scores)})
    print_table(rows)
