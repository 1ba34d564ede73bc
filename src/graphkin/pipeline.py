"""The default method, from two prepared inputs to decided candidates."""

import dataclasses
from collections.abc import Mapping

import polars as pl

from graphkin.candidates import propose
from graphkin.decision.calibration import Calibration
from graphkin.decision.cardinality import spelled
from graphkin.decision.languages import plan_translation
from graphkin.decision.propagation import propagate
from graphkin.decision.repair import repair
from graphkin.decision.selection import best_threshold, select
from graphkin.index import Task
from graphkin.progress import stage
from graphkin.results import Run
from graphkin.signals import measure


def run(task: Task) -> Run:
    """Weigh the candidates, again with a multilingual encoder if that is called for, and conclude."""
    candidates, calibrations = weigh(task)
    translator, notes = plan_translation(task, candidates)
    if translator:
        task = dataclasses.replace(task, translator=translator)
        candidates, calibrations = weigh(task)
    return conclude(task, candidates, calibrations, notes)


def weigh(task: Task) -> tuple[pl.DataFrame, Mapping[str, Calibration]]:
    """Propose, measure, decide and propagate."""
    with stage("propose"):
        pairs = propose(task)
    with stage("measure"):
        candidates = measure(task, pairs)
    return propagate(task, candidates)


def conclude(task: Task, candidates: pl.DataFrame, calibrations: Mapping[str, Calibration], notes: tuple[str, ...] = ()) -> Run:
    """Select among candidates that have a confidence, under each pool's cardinality."""
    selected = [select(candidates.clear(), "1:1", 1)]
    with stage("select"):
        for pool, calibration in calibrations.items():
            members = candidates.filter(pl.col("pool") == pool)
            threshold = task.settings.threshold
            threshold = best_threshold(members["confidence"]) if threshold is None else threshold
            selected.append(select(members, spelled(calibration.tolerance), threshold))
    candidates = pl.concat(selected)
    if task.settings.repair:
        with stage("repair"):
            candidates, dropped = repair(task, candidates)
        notes += dropped
    return Run(task, candidates, calibrations, notes)
