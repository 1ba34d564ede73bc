"""Fits the weights of the signals and the threshold to pairs that are known to be right."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graphkin import api
from graphkin.alignment import Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import GivenAlignment, named_alignment
from graphkin.index import Task
from graphkin.index.known import verdicts
from graphkin.methods import sagan
from graphkin.methods.parameters import filled
from graphkin.methods.tuning.answers import Answers, as_scores, held_out
from graphkin.methods.tuning.replay import Replay
from graphkin.methods.tuning.result import Tuning
from graphkin.progress import stage
from graphkin.results.evaluation import Scores
from graphkin.results.run import Run
from graphkin.settings import Settings

__all__ = ["Tuning", "tune"]

Reference = GivenAlignment | None

# The options of `match` that are not settings, and hold for every task.
READING = ("background", "source_id", "target_id", "encoding", "cluster")
# The α of F0.5 and of F2, in which the one counts twice as much as the other.
BALANCES = {"precision": 0.8, "recall": 0.2}
# Unless told, the search weighs about this many candidates in all, within these numbers of evaluations.
WORK, FEWEST_EVALUATIONS, MOST_EVALUATIONS = 50_000_000, 300, 3_000


def tune(
    source: api.Input,
    target: api.Input,
    reference: Reference = None,
    *,
    also: Sequence[tuple[api.Input, api.Input, Reference]] = (),
    partial: bool | None = None,
    favour: str | None = None,
    evaluations: int | None = None,
    **options: Any,
) -> Tuning:
    """Search for settings that reproduce a reference better than the default ones, which stay otherwise.

    `also` lists further tasks for the same settings. `favour` is "precision" or "recall". Without a
    reference, the engine's own surest pairs stand in. `options` are those of `match`; `known` pairs belong
    to the first task, and a `threshold` is kept as given.

    >>> import polars as pl
    >>> tools = pl.DataFrame({"name": ["Coping saw", "Spirit level"]})
    >>> stock = pl.DataFrame({"name": ["spirit levels", "Garden hose"]})
    >>> tuning = tune(tools, stock, Alignment.of({"source": ["Spirit level"], "target": ["spirit levels"]}))
    >>> tuning.default["all"].f1, tuning.improved
    (1.0, False)
    """
    reading = {name: options.pop(name) for name in READING if name in options}
    known = options.pop("known", None)
    base = _untuned(api.resolve_settings(**options), options.get("threshold"))
    if base.judge is not None:
        raise GraphkinError("tune takes no judge. Leave out --judge here, and give it to match.")
    parameters = _parameters(base, favour, evaluations)
    tasks: list[Task] = []
    runs: list[Run] = []
    answers, notes = [], []
    for first, second, given in [(source, target, reference), *also]:
        named = None if given is None else named_alignment(given, "the reference", reading.get("encoding"))
        task = api.prepare(first, second, settings=base, known=None if runs else known, **reading)
        tasks.append(task)
        runs.append(api.run(task))
        found, note = _estimated(runs[-1]) if named is None else _referenced(runs[-1], *named, partial)
        answers.append(found)
        notes.append(f"{task.source.graph.origin} and {task.target.graph.origin}: {note}")
    tuning = _tune(tasks, runs, answers, parameters)
    return dataclasses.replace(tuning, notes=(*notes, *tuning.notes))


def _tune(
    tasks: Sequence[Task], runs: Sequence[Run], answers: Sequence[Answers], parameters: sagan.Parameters
) -> Tuning:
    first, base = tasks[0], tasks[0].settings
    known = first.source.graph.entities["iri"].gather(first.known.filter("known")["source"])
    held = held_out(answers, known, base.seed)
    parts = {
        "training": [each.only(~held) for each in answers],
        "held-out": [each.only(held) for each in answers],
    }
    parts = (parts if any(len(each.frame) for each in parts["held-out"]) else {}) | {"all": list(answers)}
    with stage("search"):
        replay = Replay(runs, parts.get("training", answers), base.threshold)
        affordable = min(max(WORK // max(replay.size, 1), FEWEST_EVALUATIONS), MOST_EVALUATIONS)
        parameters = dataclasses.replace(parameters, evaluations=parameters.evaluations or affordable)
        search = sagan.search(replay, replay.start, parameters, base.seed)
        best = plainest(replay, search.best, parameters.balance)
    settings = dataclasses.replace(base, weights=replay.weights(best), threshold=replay.threshold(best))
    with stage("verify"):
        default = _scores(runs, parts)
        tuned = _scores([api.run(dataclasses.replace(task, settings=settings)) for task in tasks], parts)
    gain = {
        part: sagan.f_measure(tuned[part], parameters.balance) - sagan.f_measure(scores, parameters.balance)
        for part, scores in default.items()
    }
    improved = gain["all"] > 0 and gain.get("held-out", 0) >= 0
    history = tuple(search.history)
    return Tuning(
        settings if improved else base, improved, default, tuned, parameters.balance, history, _verdict(gain)
    )


def plainest(replay: Replay, point: sagan.Point, balance: float) -> sagan.Point:
    """The point with each coordinate as near its default as it can go at no cost.

    Annealing lets coordinates that make no difference here drift, and on other inputs they would make one.
    """
    merit = sagan.f_measure(replay(point), balance)
    for share in (1, 1, 0.5, 0.5):
        for at in abs(point - replay.start).argsort(kind="stable"):
            nearer = point.copy()
            nearer[at] += share * (replay.start[at] - point[at])
            if nearer[at] != point[at] and (found := sagan.f_measure(replay(nearer), balance)) >= merit:
                point, merit = nearer, found
    return point


def _untuned(settings: Settings, threshold: float | None) -> Settings:
    if settings.method != "auto":
        raise GraphkinError(
            f'tune weighs the signals of the default method, which "{settings.method}" does not use. '
            "Leave out --method."
        )
    if settings.top:
        raise GraphkinError("tune judges decisions, and --top makes none. Leave it out.")
    return dataclasses.replace(settings, weights={}, threshold=threshold)


def _parameters(settings: Settings, favour: str | None, evaluations: int | None) -> sagan.Parameters:
    if favour is not None and favour not in BALANCES:
        raise GraphkinError(f'cannot favour "{favour}". Choose from: {", ".join(BALANCES)}.')
    table = dict(settings.parameters.get("sagan", {}))
    table |= {} if favour is None else {"balance": BALANCES[favour]}
    table |= {} if evaluations is None else {"evaluations": evaluations}
    return filled(sagan.Parameters, table, "[parameters.sagan]")


def _estimated(run: Run) -> tuple[Answers, str]:
    """The answers where there is no reference, and a note on them."""
    answers = Answers.estimated(run)
    if not (answers.equivalences["right"] == 1).any():
        inputs = " and ".join(index.graph.origin for index in run.task.indexes)
        raise GraphkinError(
            f"{inputs} have no pair that is sure enough to learn from. "
            "Give some right pairs with --reference."
        )
    return answers, "without a reference, every figure is the engine's own estimate."


def _referenced(run: Run, origin: str, reference: Alignment, partial: bool | None) -> tuple[Answers, str]:
    """The answers of a reference, and a note on how it was taken."""
    if not verdicts(reference, run.task.source.graph, run.task.target.graph, origin)["known"].any():
        raise GraphkinError(f"{origin}: it has no equivalence to learn from. List some with the relation =.")
    answers = Answers.of(reference, run.alignment(), partial)
    rule = "partial: pairs of other entities are not judged" if answers.partial else "complete"
    return answers, f"{len(answers.equivalences):,} pairs in {origin}, taken as {rule}."


def _scores(runs: Sequence[Run], parts: Mapping[str, Sequence[Answers]]) -> dict[str, Scores]:
    found = [run.alignment() for run in runs]
    return {
        part: as_scores(
            np.sum([each.counts(pairs) for each, pairs in zip(answers, found, strict=True)], axis=0)
        )
        for part, answers in parts.items()
    }


def _verdict(gain: Mapping[str, float]) -> tuple[str, ...]:
    if gain["all"] <= 0:
        return ("The search found nothing better, so the default settings stay.",)
    if "held-out" not in gain:
        return (
            "The tuned settings are kept. With too few pairs to hold any out, their score is an upper bound.",
        )
    if gain["held-out"] < 0:
        return ("The tuned settings do worse on the held-out pairs, so the default settings stay.",)
    return ("The tuned settings are kept.",)
