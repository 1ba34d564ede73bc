"""Speed and quality of the reconciliation service, as its clients see them."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.harness import Case, print_table, read_track, tracks_option
from benchmarks.harness.servers import reconcile, served
from graphkin.formats import read

# Queries in a batch, and clients at once. The first run's answers are those that the others must repeat.
LOADS = [(1000, 1), (100, 1), (10, 1), (100, 8)]


@click.command()
@tracks_option
@click.option("--track", default="disease", help="The track or TRACK/TASK whose source is served.")
def command(tracks: Path, track: str) -> None:
    """Serve a task's source, and look up the labels that its target has in the reference."""
    case = read_track(tracks, track)[0]
    labels, expected = _questions(case)
    with served("serve", case.source) as server:
        rows, alone = [], None
        for size, clients in LOADS:
            start = time.perf_counter()
            with ThreadPoolExecutor(clients) as threads:
                answers = list(threads.map(partial(reconcile, server, labels), [size] * clients))
            rate = clients * len(labels) / (time.perf_counter() - start)
            alone = alone or answers[0]
            same = "yes" if all(each == alone for each in answers) else "NO"
            rows.append(
                {"batch": size, "clients": clients, "queries a second": round(rate), "same answers": same}
            )
    print_table(rows, f"Reconciliation against {case.source.name}, ready after {server.startup:.1f} s")
    print_table([_quality(alone or [], expected)], "Answers to the reference's labels")
    if any(row["same answers"] != "yes" for row in rows):
        raise click.ClickException("the answers depend on the batch or on other clients.")


def _questions(case: Case) -> tuple[list[str], list[list[str]]]:
    """The label of each target in the reference, and the sources that are right for it."""
    pairs = case.expected().frame.filter(relation="=").group_by("target").agg("source").sort("target")
    graph = read(case.target)
    return graph.labels[graph.ids(pairs["target"])].to_list(), pairs["source"].to_list()


def _quality(results: list[list[dict[str, Any]]], expected: list[list[str]]) -> dict[str, object]:
    hits = [
        [found["id"] in right for found in result] for result, right in zip(results, expected, strict=True)
    ]
    matched = [hit[0] for hit, result in zip(hits, results, strict=True) if result and result[0]["match"]]
    return {
        "queries": len(hits),
        "Hits@1": sum(any(hit[:1]) for hit in hits) / len(hits),
        "Hits@5": sum(any(hit[:5]) for hit in hits) / len(hits),
        "marked as match": len(matched) / len(hits),
        "of those, right": sum(matched) / max(len(matched), 1),
    }
