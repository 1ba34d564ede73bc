"""Comparison vectors: how far each pair agrees in each field, and how often strangers do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.alignment import PAIR
from graphkin.compare.fields import (
    EQUAL,
    VARIANT,
    Field,
    field_density,
    field_keys,
    field_levels,
    task_fields,
)
from graphkin.compare.fields.dependence import agreeing_together, with_moves_once
from graphkin.compare.fields.misplaced import with_cells_in_place
from graphkin.compare.values import CLOSE, Levels
from graphkin.execution.executor import LOCAL, EntityWork, Executor
from graphkin.execution.threads import parallel_map
from graphkin.index import Index, Task
from graphkin.index.runs import located
from graphkin.index.vectors import Ids, Keys, Mask, Scores, id_pairs, pair_keys, sides

# A budget: so many entities of each side are compared with at least so many strangers each.
STRANGERS, DRAWS = 1000, 6
# A budget: a large table gets a random pair for so many rows, since its matches need rarer agreements.
ROWS_FOR_A_DRAW = 20
# Of Cohen's kappa, as Landis and Koch (1977) grade it.
FAIR_AGREEMENT = 0.2

# Chance pairs off at most 1/e² of the rows, when each has one close stranger on average. This is twice that.
PAIRED_SHARE = 2 * np.exp(-2)


@dataclass(frozen=True, eq=False)
class Agreement:
    """One field, compared for some pairs."""

    field: Field
    levels: NDArray[np.int8]
    """For each pair; -1 where a value is missing."""
    chances: Scores
    """For each pair, the chance that a stranger has its value, or the commoner of its two."""
    strangers: Ids
    """How many of some random pairs are at each level."""


def compared_fields(task: Task, anchors: pl.DataFrame, executor: Executor = LOCAL) -> list[Field]:
    """The aligned fields, unless they are only plain names, which have signals of their own."""
    fields = task_fields(task, anchors, executor)
    # A lone field that looks for one name inside the other is no more than that.
    named = all(field.holds_names for field in fields) or (
        len(fields) == 1 and fields[0].container is not None
    )
    return [] if named and all(field.type == "text" for field in fields) else fields


def agreements(
    fields: Sequence[Field],
    task: Task,
    pairs: pl.DataFrame,
    anchors: pl.DataFrame,
    executor: Executor = LOCAL,
) -> list[Agreement]:
    """How the pairs agree in each field. `anchors` are likely matches, and so no strangers."""
    threaded, likely = not task.is_small, np.sort(pair_keys(anchors))
    keys = of_both_sides(task, [(field_keys, field) for field in fields], executor)
    levels = executor.per_pair(task, partial(_levels, fields, threaded), pairs)
    levels = with_moves_once(task, fields, levels)

    def agreement(field: Field, keys: Sequence[pl.DataFrame], levels: Levels) -> Agreement:
        random = _random_pairs(*keys)
        for matches in likely, _paired_off(task, pairs, levels):
            random = random.filter(~located(pair_keys(random), matches)[0])
        strangers = executor.per_pair(task, partial(field_levels, field), random)
        chances = _chances(task, keys, pairs, levels).clip(field_density(field, *task.indexes))
        return Agreement(field, levels, chances, np.bincount(strangers + 1, minlength=EQUAL + 2)[1:])

    found = parallel_map(
        (partial(agreement, *each) for each in zip(fields, keys, levels, strict=True)), threaded
    )

    def given_first(first: int, second: int) -> Scores:
        """The chance of the second field's value among the strangers that share the first's."""
        both = _chances(task, list(map(_joined, keys[first], keys[second])), pairs, levels[second])
        return np.where((levels[first] >= VARIANT) & (both < 1), (both / found[first].chances).clip(max=1), 0)

    together = agreeing_together(task, fields)
    conditional = parallel_map((partial(given_first, *each) for each in together), threaded)
    for (_, second), chances in zip(together, conditional, strict=True):
        np.maximum(found[second].chances, chances, out=found[second].chances)
    if not task.within_one:
        _as_one_key(task, keys, pairs, found, located(pair_keys(pairs), likely)[0])
    return found


def agreement(field: Field, task: Task, pairs: pl.DataFrame, anchors: pl.DataFrame) -> Agreement:
    """In one field, as if there were no others."""
    return agreements([field], task, pairs, anchors)[0]


def of_both_sides(task: Task, works: Sequence[EntityWork], executor: Executor) -> list[list[pl.DataFrame]]:
    """What each work gives for the source and for the target."""
    sides = (0,) if task.within_one else (0, 1)
    found = parallel_map(
        (partial(executor.per_entity, task, works, side) for side in sides), not task.is_small
    )
    return [[ours, theirs] for ours, theirs in zip(found[0], found[-1], strict=True)]


def _levels(
    fields: Sequence[Field], threaded: bool, source: Index, target: Index, pairs: pl.DataFrame
) -> Levels:
    """A row for each field."""
    rows = parallel_map((partial(field_levels, field, source, target, pairs) for field in fields), threaded)
    return with_cells_in_place(fields, (source, target), pairs, np.array(rows, np.int8))


def _paired_off(task: Task, pairs: pl.DataFrame, levels: Levels) -> Keys:
    """The sorted keys of the pairs that agree in a field as no rival does, if chance cannot explain so many.

    Where the names give no anchors, these matches would be many of the random pairs of a short table.
    """
    close = pairs.select(PAIR).filter(levels >= CLOSE)
    sole = close.filter(np.logical_and(*(np.bincount(ids)[ids] == 1 for ids in sides(close))))
    return np.sort(pair_keys(sole if len(sole) > PAIRED_SHARE * min(task.described_sizes) else sole.clear()))


def _as_one_key(
    task: Task,
    keys: Sequence[Sequence[pl.DataFrame]],
    pairs: pl.DataFrame,
    found: Sequence[Agreement],
    is_anchor: Mask,
) -> None:
    """Lower the chances of the pairs that are equal in all the fields in which anchors often are.

    Each of a name, a size and a colour may be common. But if no two rows of a table have all three alike,
    they are a key, and strangers do not share them either.
    """
    equal = np.array([each.levels == EQUAL for each in found])
    by_chance = np.array([each.strangers[EQUAL] / (each.strangers.sum() + 1) for each in found])
    gains = equal[:, is_anchor].sum(axis=1) / (is_anchor.sum() + 1) - by_chance
    usual: list[int] = np.flatnonzero(gains > FAIR_AGREEMENT * (1 - by_chance)).tolist()
    if len(usual) < 2:
        return
    rows = np.flatnonzero(equal[usual].all(axis=0))
    joined = [reduce(_joined, (keys[at][side] for at in usual)) for side in (0, 1)]
    together = _chances(task, joined, pairs.select(PAIR)[rows], np.full(len(rows), EQUAL, np.int8))
    apart = np.prod([found[at].chances[rows] for at in usual], axis=0, dtype=float)
    found[usual[0]].chances[rows] *= together / np.maximum(apart, together)


def _joined(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """One key for two fields, of each entity that has a single value in each."""
    size = max(int(keys["entity"].to_numpy().max(initial=0)) for keys in (first, second)) + 1

    def single(keys: pl.DataFrame) -> Keys:
        entities, found = keys["entity"].to_numpy(), np.zeros(size, np.uint64)
        found[entities] = keys["key"].to_numpy()
        return np.asarray(found * (np.bincount(entities, minlength=size) == 1))

    one, other = single(first), single(second)
    entities = np.flatnonzero((one > 0) & (other > 0))
    return pl.DataFrame({"entity": entities, "key": one[entities] * np.uint64(3) + other[entities]})


def _chances(
    task: Task, keys: Sequence[pl.DataFrame], pairs: pl.DataFrame, levels: NDArray[np.int8]
) -> Scores:
    shares = task.batch_shares
    by_entity = [
        _value_chances(keys[side], len(task.indexes[side].graph), 1 + task.within_one, shares[side])
        for side in range(2 - task.within_one)
    ]
    ours, theirs = (by_entity[side][ids] for side, ids in zip((0, -1), sides(pairs), strict=True))
    weight = np.float32(shares[0] / sum(shares))
    return np.where(levels == EQUAL, ours**weight * theirs ** (1 - weight), np.maximum(ours, theirs))


def _value_chances(keys: pl.DataFrame, size: int, own: int, share: float) -> Scores:
    """By entity, the share of the others in its input that have its value.

    Counting across the inputs would count the matches. For a value that nobody else has, the share is Good
    and Turing's estimate, which is all but nil where no value repeats. `own` is how many of a pair's entities
    are in the input, and `share` is less than 1 if it is a batch.
    """
    others = (keys.select(pl.len().over("key")).to_series().to_numpy().astype(np.int32) - own).clip(0)
    unseen = min(((others == 1).sum() + 1) / ((others == 0).sum() + 1), 1)
    chances = np.ones(size, np.float32)
    np.minimum.at(
        chances, keys["entity"].to_numpy(), ((others + unseen * share) / max(len(keys), 1)).astype(np.float32)
    )
    return chances


def _random_pairs(source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """Pairs that depend only on the values, and are the same if the sides are swapped."""

    def shuffled(keys: pl.DataFrame) -> Ids:
        spaced = (
            keys.sort("key", maintain_order=True)
            .gather_every(len(keys) // STRANGERS + 1)["entity"]
            .to_numpy()
        )
        return np.asarray(spaced[np.argsort(np.arange(len(spaced)) * 0.6180339887 % 1)])

    these, those = shuffled(source), shuffled(target)
    places = np.arange(max(len(these), len(those)) * bool(len(these) and len(those)))
    draws = np.clip(max(len(source), len(target)) // ROWS_FOR_A_DRAW // STRANGERS, DRAWS, STRANGERS // 2)
    steps = [step for half in range(1, draws // 2 + 1) for step in ((0, half), (half, 0))]
    return pl.concat(
        id_pairs(these.take(places + ours, mode="wrap"), those.take(places + theirs, mode="wrap"))
        for ours, theirs in steps
    )
