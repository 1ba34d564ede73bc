"""How many errors a short review removes, and how quickly the page answers on a large alignment."""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import click
import polars as pl

from benchmarks.generate.table import tables
from benchmarks.harness import Case, optional_tracks_option, print_table, read_track, work_option
from benchmarks.reviewer import Pair, Reviewer, errors
from graphkin import api
from graphkin.web.review.decisions import DecisionFile
from graphkin.web.review.session import Review

TASKS = ("anatomy", "tables/amazon-google")
DECISIONS = 50


@click.command()
@optional_tracks_option
@work_option
@click.option("--seeds", default=5, help="Random orders of each sort to average.")
@click.option("--pairs", default=100_000, help="The size of the alignment whose page is timed; 0 for none.")
def command(tracks: Path | None, work: Path, seeds: int, pairs: int) -> None:
    """Errors removed by 50 decisions and a rematch, and the page's speed."""
    if tracks:
        rows = [_compare(case, seeds) for name in TASKS for case in read_track(tracks, name)]
        print_table(rows, f"Errors removed by {DECISIONS} decisions and a rematch")
    if pairs:
        print_table(_latencies(tables(work, pairs, overlap=1.0)), f"Review of {pairs:,} pairs")


def _compare(case: Case, seeds: int) -> dict[str, object]:
    task = api.prepare(case.source, case.target)
    alignment = api.run(task).alignment()

    def removed(order: Callable[[Reviewer], Iterator[Pair]]) -> int:
        with tempfile.TemporaryDirectory() as folder:
            reviewer = Reviewer(case, task, alignment, Path(folder, "decisions.sssom.tsv"))
            before = reviewer.errors()
            for pair in islice(order(reviewer), DECISIONS):
                reviewer.decide(pair)
            return before - reviewer.errors()

    ours, means = removed(_page_order), []
    row: dict[str, object] = {
        "task": case.name,
        "errors": errors(case.score(alignment)),
        "page's order": ours,
    }
    for name, among in (("alignment", pl.col("included")), ("list", pl.lit(True))):
        counts = [removed(partial(_random_order, seed, among)) for seed in range(seeds)]
        means.append(statistics.mean(counts))
        row[f"random in the {name}"] = f"{means[-1]:.1f} ({min(counts)} to {max(counts)})"
    return row | {"ratio to the better": f"{ours / max(means):.1f}" if max(means) > 0 else None}


def _page_order(reviewer: Reviewer) -> Iterator[Pair]:
    while pair := reviewer.most_doubtful()[1]:
        yield pair


def _random_order(seed: int, among: pl.Expr, reviewer: Reviewer) -> Iterator[Pair]:
    pairs = sorted(reviewer.review.snapshot().pairs.filter(among).select("source", "target").rows())
    return filter(reviewer.can_judge, random.Random(seed).sample(pairs, len(pairs)))


def _latencies(case: Case) -> list[dict[str, object]]:
    """The requests of the page, over HTTP, while it accepts pair after pair of the reference."""
    import httpx

    from benchmarks.harness.threaded import serving
    from graphkin.web.review.server import review_app

    seconds: dict[str, list[float]] = {}

    def timed(name: str, path: str, **request: object) -> httpx.Response:
        start = time.perf_counter()
        reply = client.request("POST" if "json" in request else "GET", f"/api/{path}", **request)
        seconds.setdefault(name, []).append(time.perf_counter() - start)
        return reply.raise_for_status()

    with tempfile.TemporaryDirectory() as folder:
        decisions = DecisionFile(Path(folder, "decisions.sssom.tsv"))
        review = Review(api.prepare(case.source, case.target), case.expected(), decisions, case.name)
        with (
            serving(review_app(review)) as url,
            httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
        ):
            for _ in range(DECISIONS):
                row = timed("list after a decision", "queue").json()["rows"][0]
                pair = {"source": row["source"], "target": row["target"]}
                timed("show a pair", "pair", params=pair)
                timed("signals, which follow", "reasons", params=pair)
                timed("search", "search", params={"side": "target", "text": row["target_label"][:8]})
                timed(
                    "save a decision",
                    "decide",
                    json=[{**pair, "before": None, "after": {"relation": "="}, "several": True}],
                )
    return [
        {
            "request": name,
            "median ms": round(1000 * statistics.median(times)),
            "slowest ms": round(1000 * max(times)),
        }
        for name, times in seconds.items()
    ]
