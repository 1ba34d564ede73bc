"""The default method, from two prepared inputs to decided candidates."""

from collections.abc import Mapping

import polars as pl

from graphkin.candidates import propose
from graphkin.decision.calibration import Calibration
from graphkin.decision.cardinality import spelled
from graphkin.decision.propagation import propagate
from graphkin.decision.selection import best_threshold, select
from graphkin.index import Task
from graphkin.progress import stage
from graphkin.results import Run
from graphkin.signals import measure


def run(task: Task) -> Run:
    """Propose, measure, decide and propagate, then select."""
    with stage("propose"):
        pairs = propose(task)
    with stage("measure"):
        candidates = measure(task, pairs)
    return conclude(task, *propagate(task, candidates))


def conclude(task: Task, candidates: pl.DataFrame, calibrations: Mapping[str, Calibration]) -> Run:
    """Select among candidates that have a confidence, under each pool's cardinality."""
    selected = [select(candidates.clear(), "1:1", 1)]
    with stage("select"):
        for pool, calibration in calibrations.items():
            members = candidates.filter(pl.col("pool") == pool)
            threshold = task.settings.threshold
            threshold = best_threshold(members["confidence"]) if threshold is None else threshold
            selected.append(select(members, spelled(calibration.tolerance), threshold))
    return Run(task, pl.concat(selected), calibrations)
