"""Scores each track with a scorer that was trained without it, and without the tracks of its family."""

import zlib
from dataclasses import replace
from pathlib import Path
from statistics import mean

import click
import polars as pl

from benchmarks.calibration import EDGES, binned, verdicts
from benchmarks.harness import Case, print_table, read_track, total, tracks_option
from graphkin import api, pipeline
from graphkin.graph import Graph
from graphkin.model.scorer import Scorer
from graphkin.results.evaluation import Scores
from graphkin.results.run import Run


@click.command()
@click.argument("names", nargs=-1)
@tracks_option
@click.option("--folds", default=4, help="The families of tracks are dealt into so many groups.")
@click.option("--seed", default=0, help="The start of every random step.")
def command(names: tuple[str, ...], tracks: Path, folds: int, seed: int) -> None:
    """Show the F1 to expect on other data, also where partners are missing, and the calibration gap.

    NAMES are tracks. Default: all that have two inputs.
    """
    from training.course import recorded
    from training.examples import folds_of, track_names
    from training.fitting import fit

    rounds, rows = recorded(tracks, seed), []
    for left_out in folds_of(track_names(tracks), folds):
        if wanted := [track for track in left_out if not names or track in names]:
            scorer = fit([each for each in rounds if each.track not in left_out], seed)
            rows += [measured(tracks, track, scorer) for track in wanted]
    rows.sort(key=lambda row: row["track"])
    figures = {name: [row[name] for row in rows if row[name] is not None] for name in list(rows[0])[1:]}
    means = {name: mean(values) if values else None for name, values in figures.items()}
    print_table([*rows, {"track": "mean", **means}], "Left out of training")


def measured(tracks: Path, track: str, scorer: Scorer) -> dict[str, object]:
    """A track's F1, that with orphans if it can have them, and the gap if its references are complete."""
    plain, orphans, judged = [], [], []
    for case in read_track(tracks, track):
        run = pipeline.run(api.prepare(case.source, case.target, known=case.known), scorer=scorer)
        plain.append(case.score(run.alignment()))
        if not case.partial:
            judged.append(verdicts(case, _with_doubtful(run).alignment()))
        if not case.known and {".csv", ".nt", ".obo"} & set(case.target.suffixes):
            orphans.append(_orphaned(case, *(index.graph for index in run.task.indexes), scorer))
    click.echo(f"{track}: {total(plain).f1:.3f}", err=True)
    return {
        "track": track,
        "F1": total(plain).f1,
        "with orphans": total(orphans).f1 if orphans else None,
        "gap": binned(pl.concat(judged))["gap"] if judged else None,
    }


def _with_doubtful(run: Run) -> Run:
    assert run.fit
    task = replace(run.task, settings=replace(run.task.settings, threshold=EDGES[0]))
    return pipeline.conclude(task, run.candidates.drop("lost", "conflict_with", strict=False), run.fit)


def _orphaned(case: Case, source: Graph, target: Graph, scorer: Scorer) -> Scores:
    """With half of the answers' targets taken out, so that their sources have no partner."""
    from training.graphs import without

    partners = case.expected().frame.filter(relation="=")["target"]
    gone = partners.filter(pl.Series([zlib.crc32(iri.encode()) % 2 == 1 for iri in partners]))
    scores = case.score(pipeline.run(api.prepare(source, without(target, gone)), scorer=scorer).alignment())
    return replace(scores, expected=scores.expected - len(gone))
