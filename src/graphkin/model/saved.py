"""Takes up what an earlier run fitted, in place of fitting to inputs that may be too small for it."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.attributes import Agreement
from graphkin.compare.fields import EQUAL, Field, categories, contained
from graphkin.compare.values import TYPES
from graphkin.execution.executor import Executor
from graphkin.fitted import Fitted, FittedField, damaged
from graphkin.index import Task
from graphkin.model.fellegi_sunter import ColumnFit, column_signals, differences
from graphkin.model.groups import EXPECTED
from graphkin.model.standing import LEVELS, Figures


def usable_fields(task: Task, fitted: Fitted) -> dict[int, Field]:
    """By their numbers from 1, the saved fields whose columns all have values in these inputs."""
    filled = [
        dict(zip(index.graph.entities["iri"].gather(list(index.cells.types)), index.cells.types, strict=True))
        for index in task.indexes
    ]
    return {
        number: Field(
            tuple(filled[0][header] for header in each.source),
            tuple(filled[1][header] for header in each.target),
            each.type,
            each.firm,
            each.holds_names,
            (frozenset(each.source_format), frozenset(each.target_format)),
            each.aspect,
            PAIR.index(each.container) if each.container else None,
        )
        for number, each in enumerate(fitted.fields, 1)
        if filled[0].keys() >= set(each.source) and filled[1].keys() >= set(each.target)
    }


def saved_fields(task: Task, fitted: Fitted, anchors: pl.DataFrame, executor: Executor) -> list[Field]:
    """The usable fields. Their categories are values, which are never saved, and so are learnt again."""
    found = []
    for number, field in usable_fields(task, fitted).items():
        if field.container is None:
            field = categories.with_categories(task, field, anchors, executor)
        elif fitted.fields[number - 1].categories:
            side = 1 - field.container
            field = replace(
                field, vocabulary=contained.vocabulary(task.indexes[side], field.properties(side)[0])
            )
        found.append(field)
    return found


def saved_columns(
    task: Task, fitted: Fitted, agreements: Sequence[Agreement]
) -> tuple[list[pl.Series], ColumnFit]:
    """What the saved fit says of some pairs, given their `agreements` in the `saved_fields`; and that fit."""
    numbers = list(usable_fields(task, fitted))
    m, u = (np.array([getattr(fitted.fields[number - 1], name) for number in numbers]) for name in "mu")
    fit = ColumnFit([each.field for each in agreements], m, u, fitted.prior)
    signals = {
        each.name: each for each in column_signals(fit, agreements, (fitted.sizes[0], fitted.sizes[1]))
    }
    # A set of fields is told by the sum of their hashes.
    hashes = pl.int_range(len(fitted.fields) + 1, eager=True).hash().to_numpy()
    excesses = {int(hashes[list(each.fields)].sum()): each.excess for each in fitted.near_misses}
    patterns = pl.Series(hashes[numbers] @ np.array(differences(fit, agreements)), dtype=pl.UInt64)
    excess = patterns.replace_strict(
        pl.Series(excesses.keys(), dtype=pl.UInt64), pl.Series(excesses.values(), dtype=pl.Float32), default=0
    )
    signals["near_miss"] = signals["near_miss"] * 0 + excess.cast(pl.Float32)
    return list(signals.values()), fit


def saved_figures(fitted: Fitted | None, pool: str) -> Figures | None:
    """The figures of a pool, if any were saved."""
    if fitted is None or pool not in fitted.pools:
        return None
    types = {each.name: each.type for each in fields(Figures)}
    figures = {name: each[0] if types[name] is float else each for name, each in fitted.pools[pool].items()}
    return Figures(**figures)  # type: ignore[arg-type]


def check_fitted(fitted: Fitted) -> None:
    """Refuse what no run of this model can have saved."""
    if len(fitted.sizes) != len(PAIR) or min(fitted.sizes) < 1:
        raise damaged("fitted.sizes")
    if not all(map(_is_sound, fitted.fields)):
        raise damaged("fitted.fields")
    if not all(0 < number <= len(fitted.fields) for each in fitted.near_misses for number in each.fields):
        raise damaged("fitted.near_misses")
    if not all(0 <= threshold <= 1 for threshold in fitted.thresholds.values()):
        raise damaged("fitted.thresholds")
    if any(len(weights) != len(EXPECTED) for weights in fitted.groups.values()):
        raise damaged("fitted.groups")
    lengths = {each.name: [1] if each.type is float else [len(PAIR), len(LEVELS)] for each in fields(Figures)}
    for pool, table in fitted.pools.items():
        if table.keys() != lengths.keys() or any(len(table[name]) not in lengths[name] for name in table):
            raise damaged(f"fitted.pools.{pool}")


def _is_sound(field: FittedField) -> bool:
    return (
        field.type in TYPES
        and bool(field.source and field.target)
        and (
            field.container in PAIR
            if field.container
            else field.aspect in (TYPES[field.type].aspects or [""])
        )
        and all(len(each) == EQUAL + 1 and 0 < min(each) <= max(each) <= 1 for each in (field.m, field.u))
    )
