"""The default method, from two prepared inputs to decided candidates."""

import dataclasses
from collections.abc import Callable

import polars as pl

from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.model.decision import Fit
from graphkin.model.languages import plan_translation
from graphkin.model.propagation import propagate
from graphkin.model.scorer import Scorer, shipped
from graphkin.model.teaching import taught
from graphkin.progress import stage
from graphkin.resolve.repair import repair
from graphkin.resolve.selection import is_crowded, select
from graphkin.results.run import Run

Blocker = Callable[[Task, Executor], pl.DataFrame]
"""Gives the distinct pairs (source, target, pool) that are worth comparing, in the order of their ids."""


def run(
    task: Task,
    executor: Executor = LOCAL,
    blocker: Blocker = propose,
    grow: bool = True,
    scorer: Scorer | None = None,
) -> Run:
    """Weigh the candidates, again with a multilingual encoder if that is called for, and conclude."""
    scorer = (scorer or shipped()).weighted(task.settings.weights)
    with stage("prepare"):
        executor.prepare(task)
    candidates, fit = weigh(task, scorer, executor, blocker, grow)
    translator, notes = plan_translation(task, candidates)
    if translator:
        task = dataclasses.replace(task, translator=translator)
        candidates, fit = weigh(task, scorer, executor, blocker, grow)
    candidates, lessons = taught(task, candidates, fit, executor)
    return conclude(task, candidates, fit, notes + lessons)


def weigh(
    task: Task, scorer: Scorer, executor: Executor, blocker: Blocker, grow: bool
) -> tuple[pl.DataFrame, Fit]:
    """Propose, measure, decide and propagate."""
    with stage("propose"):
        pairs = blocker(task, executor)
    with stage("measure"):
        candidates = measure(task, pairs, executor)
    return propagate(task, scorer, candidates, executor, grow)


def conclude(task: Task, candidates: pl.DataFrame, fit: Fit, notes: tuple[str, ...] = ()) -> Run:
    """Select among candidates that have a confidence, and repair."""
    settings = task.settings
    with stage("select"):
        pools = candidates.partition_by("pool", as_dict=True) or {("",): candidates}
        candidates = pl.concat(
            select(members, settings.cardinality, settings.threshold_of(str(pool)))
            for (pool,), members in pools.items()
        )
    if settings.cardinality == "auto" and not task.within_one and is_crowded(candidates):
        notes += (
            "Most matches have close rivals on both sides. If those are copies, add --cardinality n:m.",
        )
    conflicts: tuple[str, ...] = ()
    if settings.repair:
        with stage("repair"):
            candidates, conflicts = repair(task, candidates)
    if settings.broader:
        from graphkin.resolve.broader import broaden

        with stage("broader"):
            candidates = broaden(task, candidates)
    return Run(task, candidates, fit, notes, conflicts)
