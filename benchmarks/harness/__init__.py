"""What benchmarks share: their options, tasks and scoring, timed processes, and Markdown tables.

@click.command()
@tracks_option
def command(tracks: Path) -> None:
    rows = []
    for case in read_track(tracks, "anatomy"):
        cost, scores = time_match(case, "--model", "none")
        rows.append({"task": case.name, **cost_cells(cost), **score_cells(scores)})
    print_table(rows, "Anatomy")
"""

from benchmarks.harness.cases import Case, read_track, time_match, total
from benchmarks.harness.options import optional_tracks_option, runs_option, tracks_option, work_option
from benchmarks.harness.processes import GRAPHKIN, Cost, run_process, time_process
from benchmarks.harness.report import cost_cells, print_table, score_cells

__all__ = [
    "GRAPHKIN",
    "Case",
    "Cost",
    "cost_cells",
    "optional_tracks_option",
    "print_table",
    "read_track",
    "run_process",
    "runs_option",
    "score_cells",
    "time_match",
    "time_process",
    "total",
    "tracks_option",
    "work_option",
]
