"""Comparison vectors: how far each pair agrees in each field, and how often strangers do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.compare.fields import EQUAL, Field, field_density, field_keys, field_levels, task_fields
from graphkin.execution.executor import LOCAL, Executor
from graphkin.execution.threads import parallel_map
from graphkin.index import Task
from graphkin.index.runs import located
from graphkin.index.vectors import Ids, Scores, id_pairs, pair_keys, sides

# A budget: so many entities of each side are compared with so many strangers each.
STRANGERS, DRAWS = 1000, 6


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
    return [] if all(field.holds_names and field.type == "text" for field in fields) else fields


def agreements(
    fields: Sequence[Field],
    task: Task,
    pairs: pl.DataFrame,
    anchors: pl.DataFrame,
    executor: Executor = LOCAL,
) -> list[Agreement]:
    """The `agreement` in each field. Two parts of one value are no rarer together than the whole is."""
    found = parallel_map(
        (partial(agreement, each, task, pairs, anchors, executor) for each in fields), not task.is_small
    )
    for place, (first, second) in enumerate(pairwise(found)):
        if replace(first.field, aspect=second.field.aspect) == second.field:
            parts = (_keys(each.field, task, executor) for each in (first, second))
            both = _chances(task, list(map(_joined, *parts)), pairs, second.levels)
            after_first = np.where(
                (first.levels == EQUAL) & (both < 1), (both / first.chances).clip(max=1), 0
            )
            found[place + 1] = replace(second, chances=np.maximum(second.chances, after_first))
    return found


def agreement(
    field: Field, task: Task, pairs: pl.DataFrame, anchors: pl.DataFrame, executor: Executor = LOCAL
) -> Agreement:
    """`anchors` are likely matches, and so no strangers."""
    keys = _keys(field, task, executor)
    compare = partial(executor.per_pair, task, partial(field_levels, field))
    levels, random = compare(pairs), _random_pairs(*keys)
    random = random.filter(~located(pair_keys(random), np.sort(pair_keys(anchors)))[0])
    strangers = np.bincount(compare(random) + 1, minlength=EQUAL + 2)[1:]
    chances = _chances(task, keys, pairs, levels).clip(field_density(field, *task.indexes))
    return Agreement(field, levels, chances, strangers)


def _keys(field: Field, task: Task, executor: Executor) -> list[pl.DataFrame]:
    return [executor.per_entity(task, partial(field_keys, field, side=side), side) for side in (0, 1)]


def _joined(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """One key for the two parts of each entity that has a single value."""
    one, other = (keys.filter(pl.col("entity").is_unique()) for keys in (first, second))
    return one.join(other, on="entity").select("entity", key=pl.col("key") * 3 + pl.col("key_right"))


def _chances(
    task: Task, keys: Sequence[pl.DataFrame], pairs: pl.DataFrame, levels: NDArray[np.int8]
) -> Scores:
    shares = task.batch_shares
    ours, theirs = (
        _value_chances(own, len(index.graph), 1 + task.within_one, share)[ids]
        for own, index, ids, share in zip(keys, task.indexes, sides(pairs), shares, strict=True)
    )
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
    steps = [step for half in range(1, DRAWS // 2 + 1) for step in ((0, half), (half, 0))]
    return pl.concat(
        id_pairs(these.take(places + ours, mode="wrap"), those.take(places + theirs, mode="wrap"))
        for ours, theirs in steps
    )
