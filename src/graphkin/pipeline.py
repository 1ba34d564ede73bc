"""The default method, from two prepared inputs to decided candidates."""

import dataclasses
from collections.abc import Callable

import polars as pl

from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.model.calibration import apply
from graphkin.model.cardinality import doubts, spelled, with_twins
from graphkin.model.languages import plan_translation
from graphkin.model.odds import default_weights
from graphkin.model.propagation import Calibrations, propagate
from graphkin.progress import stage
from graphkin.resolve.repair import repair
from graphkin.resolve.selection import best_threshold, select
from graphkin.results.run import Run

Blocker = Callable[[Task, Executor], pl.DataFrame]
"""Gives the distinct pairs (source, target, pool) that are worth comparing, in the order of their ids."""


def run(task: Task, executor: Executor = LOCAL, blocker: Blocker = propose, grow: bool = True) -> Run:
    """Weigh the candidates, again with a multilingual encoder if that is called for, and conclude."""
    default_weights(task.settings.weights)  # An unknown signal is refused before any long work.
    with stage("prepare"):
        executor.prepare(task)
    candidates, calibrations = weigh(task, executor, blocker, grow)
    translator, notes = plan_translation(task, candidates)
    if translator:
        task = dataclasses.replace(task, translator=translator)
        candidates, calibrations = weigh(task, executor, blocker, grow)
    return conclude(task, *reweigh(task, candidates, calibrations), notes)


def weigh(
    task: Task, executor: Executor = LOCAL, blocker: Blocker = propose, grow: bool = True
) -> tuple[pl.DataFrame, Calibrations]:
    """Propose, measure, decide and propagate."""
    with stage("propose"):
        pairs = blocker(task, executor)
    with stage("measure"):
        candidates = measure(task, pairs, executor)
    return propagate(task, candidates, executor, grow)


def reweigh(
    task: Task, candidates: pl.DataFrame, calibrations: Calibrations
) -> tuple[pl.DataFrame, Calibrations]:
    """Decide once more, with the user's factors on the fitted weights."""
    if not task.settings.weights or not calibrations:
        return candidates, calibrations
    calibrations = {pool: fitted.reweighed(task.settings.weights) for pool, fitted in calibrations.items()}
    pools = (
        apply(candidates.filter(pl.col("pool") == pool), fitted) for pool, fitted in calibrations.items()
    )
    return pl.concat(pools), calibrations


def conclude(
    task: Task, candidates: pl.DataFrame, calibrations: Calibrations, notes: tuple[str, ...] = ()
) -> Run:
    """Select among candidates that have a confidence, under each pool's cardinality, and repair."""
    settings, selected = task.settings, [select(candidates.clear(), "1:1", 1)]
    with stage("select"):
        for pool, calibration in calibrations.items():
            members = candidates.filter(pl.col("pool") == pool)
            threshold = (
                best_threshold(members["confidence"]) if settings.threshold is None else settings.threshold
            )
            notes += tuple(note for note in doubts(calibration.tolerance) if note not in notes)
            members = select(members, spelled(calibration.tolerance), threshold)
            duplicates = settings.cardinality == "auto" and pool == (
                "instance" if task.of_tables else "class"
            )
            selected.append(with_twins(members, threshold) if duplicates else members)
    candidates = pl.concat(selected)
    conflicts: tuple[str, ...] = ()
    if settings.repair:
        with stage("repair"):
            candidates, conflicts = repair(task, candidates)
    if settings.broader:
        from graphkin.resolve.broader import broaden

        with stage("broader"):
            candidates = broaden(task, candidates)
    return Run(task, candidates, calibrations, notes, conflicts)
