"""The errors that right answers remove, and that a simulated judge does."""

import random
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import polars as pl

from benchmarks.harness import Case, print_table, read_track, total, tracks_option
from benchmarks.reviewer import Reviewer, errors
from graphkin import api
from graphkin.judge import consult
from graphkin.results.evaluation import Scores

# Those whose references are complete, so that every pair can be answered.
TRACKS = (
    *("anatomy", "biblio", "biomappings", "citations", "conference", "directories", "lookups"),
    *("multilingual", "people", "recipes", "tables", "television", "thesauri"),
)
# The answers after which the errors are counted. The mean is taken at 50, over tracks with 50 to 500 errors.
STEPS, HEADLINE, ERRORS = (10, 25, 50, 100), 50, range(50, 501)
# How often each simulated judge is wrong. Each gets a question for so many pairs of the reference.
JUDGES, PAIRS_PER_QUESTION = {"errs in 1 of 10": 0.1, "guesses": 0.5}, 5

Row = dict[str, Any]


@click.command()
@click.argument("names", nargs=-1)
@tracks_option
@click.option("--only", type=click.Choice(["curve", "judge"]), help="Run one of the two parts.")
@click.option("--seeds", default=2, help="Simulated judges of each sort to average.")
def command(names: tuple[str, ...], tracks: Path, only: str | None, seeds: int) -> None:
    """Errors against right answers, and with a simulated judge.

    NAMES are tracks or TRACK/TASK. Default: the complete tracks.
    """
    cases = {name: read_track(tracks, name) for name in names or TRACKS}
    if only != "judge":
        rows = [_logged({"track": name} | _curve(each)) for name, each in cases.items()]
        counted = [row for row in rows if row["0"] in ERRORS]
        mean = _mean(counted, "mean of those with 50 to 500 errors")
        print_table([*rows, mean], "Errors after so many right answers in the review page's order")
    if only != "curve":
        rows = [_logged({"track": name} | _judged(each, seeds)) for name, each in cases.items()]
        print_table([*rows, _mean(rows, "mean")], "Simulated judges")


def _curve(cases: list[Case]) -> Row:
    """The tasks of a track share the answers: each goes to the task with the most doubtful pair."""
    with tempfile.TemporaryDirectory() as folder:
        reviewers = []
        for number, case in enumerate(cases):
            task = api.prepare(case.source, case.target, known=case.known)
            reviewers.append(
                Reviewer(case, task, api.run(task).alignment(), Path(folder, f"{number}.sssom.tsv"))
            )
        left = {0: sum(each.errors() for each in reviewers)}
        for step in STEPS:
            tops = {each: each.most_doubtful() for each in reviewers}
            for _ in range(step - max(left)):
                reviewer = max(tops.items(), key=lambda top: top[1][0])[0]
                if pair := tops[reviewer][1]:
                    reviewer.decide(pair)
                    tops[reviewer] = reviewer.most_doubtful()
            left[step] = sum(each.errors() for each in reviewers)
    removed = 1 - left[HEADLINE] / left[0] if left[0] else 0.0
    return {str(step): count for step, count in left.items()} | {f"removed by {HEADLINE}": removed}


def _judged(cases: list[Case], seeds: int) -> Row:
    scores: dict[tuple[str, int], list[Scores]] = {}
    for case in cases:
        task = api.prepare(case.source, case.target, known=case.known)
        run = api.run(replace(task, settings=replace(task.settings, repair=False)))
        questions = round(len(case.expected().frame.filter(relation="=")) / PAIRS_PER_QUESTION)
        for name, seed in [("none", 0), *((name, seed) for name in JUDGES for seed in range(seeds))]:
            judge = _simulated(case, JUDGES.get(name, 0), seed)
            settings = replace(task.settings, judge=judge, questions=questions * (name in JUDGES))
            found = consult(replace(task, settings=settings), lambda _, run=run: run).alignment()
            scores.setdefault((name, seed), []).append(case.score(found))
    before = total(scores["none", 0])
    row: Row = {"errors": errors(before)}
    for name in JUDGES:
        after = [total(scores[name, seed]) for seed in range(seeds)]
        row[f"{name}: removed"] = 1 - statistics.mean(map(errors, after)) / max(errors(before), 1)
        row[f"{name}: change of F1"] = statistics.mean(each.f1 for each in after) - before.f1
    return row


def _simulated(case: Case, wrong: float, seed: int) -> Callable[[pl.DataFrame], list[bool]]:
    """As a model does, it gives one pair the same verdict whenever it is asked."""
    right = set(case.expected().frame.filter(pl.col("relation").is_in(["=", "?"]))[:, :2].rows())
    return lambda pairs: [
        (pair in right) != (random.Random(f"{seed} {pair}").random() < wrong)
        for pair in pairs.select("source", "target").rows()
    ]


def _mean(rows: list[Row], name: str) -> Row:
    shares = (column for row in rows[:1] for column, cell in row.items() if isinstance(cell, float))
    return {"track": name} | {column: statistics.mean(row[column] for row in rows) for column in shares}


def _logged(row: Row) -> Row:
    click.echo(row, err=True)
    return row
