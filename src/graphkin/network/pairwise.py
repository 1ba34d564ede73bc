"""What is done for one pair of inputs, in whichever process gets it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR, Alignment
from graphkin.graph import Graph
from graphkin.index import Index, Task
from graphkin.model.decision import Fit
from graphkin.results.run import Run
from graphkin.settings import Settings

Method = Callable[[Task], Run]
Matcher = Callable[[Graph, Graph], Any]
"""Any pairwise matcher. It gives an Alignment, or the columns that `Alignment.of` takes."""

# Doubted more than this, a candidate neither lends support nor gains from having been measured.
NEAR_MISS = 0.002


@dataclass(frozen=True, eq=False)
class Outcome:
    """The `rows` of one pair's alignment, and what it takes to decide them again."""

    rows: pl.DataFrame
    comparisons: int
    notes: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    candidates: pl.DataFrame | None = None
    """Kept pairs and near misses, if the method's confidences are probabilities."""
    fit: Fit | None = None


def by_method(method: Method, task: Task, again: bool = False) -> Outcome:
    """Run one of graphkin's methods. If it is sure to be decided `again`, its rows are not worded yet."""
    run = method(task)
    if not run.fit or task.settings.top:
        return Outcome(run.alignment().frame, _comparisons(task), run.notes, run.conflicts)
    near = run.candidates.filter((pl.col("confidence") > NEAR_MISS) | pl.col("lost").is_null())
    if "relation" in near:  # Broader and narrower partners are no equivalents, and are chosen anew.
        near = near.filter(pl.col("relation").fill_null("=") == "=").drop("relation")
    rows = (Alignment.of() if again else run.alignment()).frame
    return Outcome(rows, _comparisons(task), run.notes, run.conflicts, near, run.fit)


def by_matcher(matcher: Matcher, task: Task) -> Outcome:
    """Run the user's matcher."""
    source, target = (index.graph for index in task.indexes)
    found = matcher(source, target)
    rows = (found if isinstance(found, Alignment) else Alignment.of(found)).frame
    rows = rows.filter(pl.col("relation").is_in(["=", "<", ">"]))
    return Outcome(rows, _comparisons(task))


def reconsidered(task: Task, outcome: Outcome, revisions: pl.DataFrame) -> Outcome:
    """Select again, with the confidences that the rest of the network has `revised`."""
    assert outcome.candidates is not None and outcome.fit
    before = outcome.candidates.drop("lost", "conflict_with", strict=False)
    new = task.in_pools(revisions.select(PAIR).join(before, on=PAIR, how="anti"))
    new = new.join(task.known, on=PAIR, how="anti").filter(pl.col("pool").is_in(list(outcome.fit.pools)))
    candidates = pl.concat([before, new], how="diagonal").join(revisions, on=PAIR).sort(PAIR)
    run = pipeline.conclude(task, candidates.with_columns(confidence="revised"), outcome.fit)
    clauses = pl.col("evidence").replace("", None), pl.when("closes").then(pl.lit("closes a triangle"))
    told = run.explained(run.kept).with_columns(
        evidence=pl.concat_str(clauses, separator="; ", ignore_nulls=True)
    )
    rows = replace(run, candidates=told).alignment().frame
    return Outcome(rows, outcome.comparisons, outcome.notes, run.conflicts)


def complete(index: Index, settings: Settings) -> None:
    """Prepare an index and encode its names now, or each worker would do so anew."""
    index.prepare()
    if settings.model != "none":
        names = index.names.frame
        encoded = index.graph.entities["kind"].gather(names["entity"]) != "instance"
        index.embed(names.filter(encoded | (settings.model != "auto"))["text"], settings.model)


def _comparisons(task: Task) -> int:
    return sum(sources * targets for sources, targets in map(task.sizes, task.shared_pools))
