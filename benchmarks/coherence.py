"""Counts with HermiT the classes that alignments leave unsatisfiable, and what repair does to F1."""

from pathlib import Path

import click

from benchmarks import hermit
from benchmarks.harness import Case, print_table, read_track, total, tracks_option, work_option
from benchmarks.harness.options import peers_option
from benchmarks.peers.install import LOGMAP_JAR
from benchmarks.peers.runners import run_peer, unzipped
from graphkin.alignment import Alignment
from graphkin.api.repairing import repair
from graphkin.results.evaluation import Scores


@click.command()
@click.argument("names", nargs=-1)
@tracks_option
@peers_option
@work_option
def command(names: tuple[str, ...], tracks: Path, peers: Path, work: Path) -> None:
    """Check coherence with HermiT, beside LogMap if `peers --install` has installed it.

    NAMES are tracks or tasks in RDF/XML or Turtle. Default: anatomy and conference.
    """
    table = []
    for name in names or ("anatomy", "conference"):
        results: dict[str, list[tuple[Scores, int]]] = {}
        for case in read_track(tracks, name):
            triples = hermit.load(case.source) + hermit.load(case.target)
            alone = hermit.unsatisfiable(triples)
            for label, alignment in _alignments(case, peers, work).items():
                pairs = alignment.frame.filter(relation="=").select("source", "target").rows()
                broken = hermit.unsatisfiable(triples, pairs) - alone
                results.setdefault(label, []).append((case.score(alignment), len(broken)))
        table += [
            {
                "track": name,
                "alignment": label,
                "F1": total(scores for scores, _ in rows).f1,
                "newly unsatisfiable classes": sum(broken for _, broken in rows),
                "incoherent tasks": f"{sum(broken > 0 for _, broken in rows)} of {len(rows)}",
            }
            for label, rows in results.items()
        ]
    print_table(table, "Coherence")


def _alignments(case: Case, peers: Path, work: Path) -> dict[str, Alignment]:
    found = {"graphkin, no repair": case.match(repair=False), "graphkin": case.match()}
    if (peers / LOGMAP_JAR).exists():
        _, found["LogMap"] = run_peer("LogMap", peers, unzipped(case, work), runs=1)
        found["LogMap, then graphkin repair"] = repair(case.source, case.target, found["LogMap"])
    return found
