"""`python -m benchmarks peers`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import click

from benchmarks import generate
from benchmarks.generate.customers import customers
from benchmarks.harness import (
    Case,
    Cost,
    cost_cells,
    optional_tracks_option,
    print_table,
    read_track,
    runs_option,
    time_match,
    total,
    work_option,
)
from benchmarks.harness.duplicates import DuplicatesCase, read_duplicates
from benchmarks.harness.options import peers_option
from benchmarks.harness.processes import GRAPHKIN
from benchmarks.harness.report import target_cells
from benchmarks.peers.install import install
from benchmarks.peers.runners import dedupe_command, run_peer, unzipped
from graphkin.results.evaluation import Scores

GENERATED, DUPLICATES = "generated tables", "duplicates"
CUSTOMERS = f"{DUPLICATES} among generated customers"
NO_MODEL = ("--model", "none")

Result = tuple[Cost, Scores]


@dataclass(frozen=True)
class Comparison:
    """One piece of work, and what graphkin should reach on it."""

    track: str
    peer: str
    speed: float
    """How many times as fast as the peer."""
    options: tuple[str, ...] = ()
    memory_share: float = math.inf
    megabytes: float = math.inf
    higher_f1: bool = False
    peer_track: str | None = None
    """Other work for the peer, where its time only serves as a yardstick."""


COMPARISONS = {
    "anatomy": Comparison("anatomy", "LogMap", 4, memory_share=1 / 3, megabytes=700),
    "anatomy-lite": Comparison("anatomy", "LogMapLt", 2, NO_MODEL, megabytes=700),
    "disease": Comparison("disease", "LogMap", 4, memory_share=1 / 3),
    "disease-lite": Comparison("disease", "LogMapLt", 2, NO_MODEL),
    "conference": Comparison("conference", "LogMap", 2),
    "graph": Comparison("kg-entities/dbp15k-fr-en", "LogMap", 1, megabytes=2048, peer_track="anatomy"),
    "abt-buy": Comparison("tables/abt-buy", "pyJedAI", 2),
    "dblp-acm": Comparison("tables/dblp-acm", "pyJedAI", 2),
    "amazon-google": Comparison("tables/amazon-google", "pyJedAI", 2),
    "splink": Comparison(GENERATED, "Splink", 2, higher_f1=True),
    "splink-febrl": Comparison(f"{DUPLICATES}/febrl3", "Splink", 1),
    "splink-historical": Comparison(f"{DUPLICATES}/historical-50k", "Splink", 2, higher_f1=True),
    "splink-customers": Comparison(CUSTOMERS, "Splink", 2, higher_f1=True),
    "goldenmatch-febrl": Comparison(f"{DUPLICATES}/febrl3", "GoldenMatch", 1, higher_f1=True),
    "goldenmatch-historical": Comparison(f"{DUPLICATES}/historical-50k", "GoldenMatch", 2, higher_f1=True),
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(COMPARISONS)), metavar="[NAMES]...")
@optional_tracks_option
@peers_option
@work_option
@runs_option
@click.option("--rows", default=100_000, show_default=True, help="The size of the tables for Splink.")
@click.option("--install", "installing", is_flag=True, help="Install the peers that NAMES need, and stop.")
def command(
    names: tuple[str, ...],
    tracks: Path | None,
    peers: Path,
    work: Path,
    runs: int,
    rows: int,
    installing: bool,
) -> None:
    """Time graphkin beside LogMap, LogMapLt, pyJedAI, Splink and GoldenMatch.

    NAMES: anatomy, anatomy-lite, disease, disease-lite, conference, graph, abt-buy, dblp-acm, amazon-google,
    splink, splink-febrl, splink-historical, splink-customers, goldenmatch-febrl, goldenmatch-historical.
    Default: all.
    """
    chosen = [COMPARISONS[name] for name in names or COMPARISONS]
    if installing:
        for peer in sorted({comparison.peer.removesuffix("Lt").lower() for comparison in chosen}):
            install(peers, peer)
        return

    def folder_of(track: str) -> Path:
        if tracks is None:
            raise click.UsageError(f"{track} needs --tracks.")
        return tracks

    @cache
    def cases(track: str) -> list[Case]:
        if track == GENERATED:
            return [generate.tables(work, rows)]
        return [unzipped(case, work) for case in read_track(folder_of(track), track)]

    def duplicates(track: str) -> DuplicatesCase:
        return customers(work, rows) if track == CUSTOMERS else read_duplicates(folder_of(track), track)[0]

    @cache
    def theirs(peer: str, track: str) -> Result:
        runs_of_peer = ((case, *run_peer(peer, peers, case, runs)) for case in cases(track))
        return _summed((cost, case.score(found)) for case, cost, found in runs_of_peer)

    table = []
    try:
        for comparison in chosen:
            click.echo(f"{comparison.track} beside {comparison.peer}", err=True)
            if comparison.track.startswith(DUPLICATES):
                table.append(_on_duplicates(comparison, duplicates(comparison.track), peers, runs))
                continue
            peer_result = theirs(comparison.peer, comparison.peer_track or comparison.track)
            ours = _summed(
                time_match(case, *comparison.options, runs=runs) for case in cases(comparison.track)
            )
            table.append(compared(comparison, ours, peer_result))
    finally:
        # A failure late in a long run should not cost the rows before it.
        if table:
            print_table(table, "Beside the peers")


def _on_duplicates(comparison: Comparison, case: DuplicatesCase, peers: Path, runs: int) -> dict[str, object]:
    theirs = case.timed([*dedupe_command(comparison.peer, peers), *case.tables], runs)
    return compared(comparison, case.timed([*GRAPHKIN, "dedupe", *case.tables, "-o"], runs), theirs)


def compared(comparison: Comparison, ours: Result, theirs: Result) -> dict[str, object]:
    """One row of the table."""
    (cost, scores), (peer_cost, peer_scores) = ours, theirs
    speed, memory = peer_cost.seconds / cost.seconds, cost.megabytes / peer_cost.megabytes
    targets = {f"{comparison.speed}× speed": speed >= comparison.speed}
    if comparison.memory_share < math.inf:
        targets[f"{comparison.memory_share:.2f}× memory"] = memory <= comparison.memory_share
    if comparison.megabytes < math.inf:
        targets[f"under {comparison.megabytes:,} MB"] = cost.megabytes < comparison.megabytes
    if comparison.higher_f1:
        targets["higher F1"] = scores.f1 > peer_scores.f1
    return {
        "work": " ".join([comparison.track, *comparison.options]),
        **cost_cells(cost),
        "F1": scores.f1,
        "peer": comparison.peer + (f" on {comparison.peer_track}" if comparison.peer_track else ""),
        **{f"its {name}": cell for name, cell in cost_cells(peer_cost).items()},
        "its F1": None if comparison.peer_track else peer_scores.f1,
        "speed": f"{speed:.2f}×",
        "memory": f"{memory:.2f}×",
        **target_cells(targets),
    }


def _summed(results: Iterable[Result]) -> Result:
    costs, scores = zip(*results, strict=True)
    return sum(costs, Cost(0, 0)), total(scores)
