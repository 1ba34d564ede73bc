"""The fields in which the user requires two entities to agree."""

from functools import partial

import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.fields.aligning import stated_fields
from graphkin.compare.fields.comparing import field_levels
from graphkin.compare.fields.field import Field
from graphkin.compare.values import EQUAL, MISSING, VARIANT
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.rules import properties_of


def broken_requirements(task: Task, pairs: pl.DataFrame, executor: Executor = LOCAL) -> pl.Series:
    """For each pair, the first required field in which both have a value and differ; else null."""
    broken = pl.repeat(None, len(pairs), dtype=pl.String, eager=True)
    for required in reversed(task.settings.require):
        for field in _fields(task, required):
            levels = executor.per_pair(task, partial(field_levels, field), pairs)
            # No two surveys give a place the very same coordinates.
            least = VARIANT if field.type in ("coordinates", "latitude", "longitude") else EQUAL
            broken = broken.set(pl.Series((levels != MISSING) & (levels < least)), required)
    return broken


def with_requirements(task: Task, pairs: pl.DataFrame, executor: Executor = LOCAL) -> pl.DataFrame:
    """Pairs that break a requirement are refused: `known` is false for them, unless it was true."""
    if not task.settings.require:
        return pairs
    refused = pl.when(broken_requirements(task, pairs, executor).is_not_null()).then(False)
    return pairs.with_columns(known=pl.coalesce("known", refused))


def refusing(task: Task, candidates: pl.DataFrame) -> pl.DataFrame:
    """A published method's candidates, of which those that break a requirement are lost as "refused"."""
    if not task.settings.require:
        return candidates
    known = candidates.select(PAIR).join(task.known, on=PAIR, how="left", maintain_order="left")
    refused = ~with_requirements(task, known)["known"].fill_null(True)
    return candidates.with_columns(lost=pl.when(refused).then(pl.lit("refused")).otherwise("lost"))


def _fields(task: Task, required: str) -> list[Field]:
    source, target = (properties_of(index.graph, required, side) for side, index in enumerate(task.indexes))
    return [
        field for ours in source for theirs in target for field in stated_fields(*task.indexes, ours, theirs)
    ]
