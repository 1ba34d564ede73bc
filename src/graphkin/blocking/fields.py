"""Proposes the pairs that agree in enough aligned fields to be rare, as Splink's blocking rules do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from graphkin.blocking.keys import (
    MOST_BY_CHANCE,
    blocked_pairs,
    blocked_pairs_within,
    cosine_of,
    packed_keys,
)
from graphkin.compare.fields import Field, field_blocks, field_keys
from graphkin.compare.values import TYPES
from graphkin.execution.executor import LOCAL, Executor
from graphkin.execution.threads import parallel_map
from graphkin.index import Task
from graphkin.index.pairs import blocks, crossed
from graphkin.index.runs import Spans
from graphkin.index.vectors import Ids, Keys, Mask, Scores, id_pairs, sides

# A budget: so many fields each start a key.
MOST_STARTS = 8
# A budget: rows of large tables that agree in only one field need the cosine that so many rare words give.
FEWEST_WORDS = 2


def by_fields(task: Task, fields: Sequence[Field], executor: Executor = LOCAL) -> pl.DataFrame:
    """Each field starts a key, and the next ones join it until few others would share it by chance."""
    if not fields:
        return id_pairs(np.empty(0, int), np.empty(0, int))
    shares = partial(_shares, task, executor)
    values = parallel_map((partial(shares, field, field_keys) for field in fields), not task.is_small)
    commonness = [pl.concat(both).select(pl.mean("share").fill_null(1)).item() for both in values]
    order = sorted(range(len(fields)), key=commonness.__getitem__)

    def loosely(at: int) -> list[pl.DataFrame]:
        return shares(fields[at], field_blocks) if TYPES[fields[at].type].blocks else values[at]

    starts = parallel_map((partial(loosely, at) for at in order[:MOST_STARTS]), not task.is_small)
    sizes = [len(index.graph) for index in task.indexes]
    bits, size = max(sizes).bit_length(), float(np.sqrt(np.prod(sizes, dtype=float)))

    def keys(side: int) -> Keys:
        columns = [_by_entity(values[at][side], sizes[side]) for at in order]
        whole = np.sum([key * np.uint64(2 * place + 1) for place, (key, _) in enumerate(columns)], axis=0)
        filled = np.flatnonzero(whole)
        found = [packed_keys(whole[filled], filled, side, bits, sure=True)]
        for place, start in enumerate(starts):
            chain = _chain(start[side], place, columns[place + 1 :] + columns[:place], size)
            found += [packed_keys(hashes, entities, side, bits) for hashes, entities in chain]
        return np.concatenate(found)

    if task.within_one:
        return blocked_pairs_within(keys(0), bits, task.source.content_order).drop("sure")
    pairs = blocked_pairs(parallel_map((partial(keys, side) for side in (0, 1)), not task.is_small), bits)
    pairs = pairs.drop("sure")
    if task.searched == 1 or pairs.is_empty():
        return pairs
    several = np.asarray(np.count_nonzero([_share_a_key(pairs, start) for start in starts], axis=0) > 1)
    # The bar rises from 0 as the search for neighbours fades.
    least = cosine_of(task, FEWEST_WORDS * (1 - task.searched))
    wordy = executor.on_pairs(task, _with_cosine, pairs.filter(~several), least)
    return pl.concat([pairs.filter(several), wordy])


def _share_a_key(pairs: pl.DataFrame, keys: Sequence[pl.DataFrame]) -> Mask:
    """Whether the two of each pair have a `key` in common, among those of each side."""

    def by_entity(own: pl.DataFrame) -> tuple[Spans, Keys]:
        entities = own["entity"].to_numpy()
        return Spans(entities), own["key"].to_numpy()[entities.argsort(kind="stable")]

    (sources, ours), (targets, theirs) = parallel_map(partial(by_entity, own) for own in keys)

    def shared(block: pl.DataFrame) -> Mask:
        these, those = sides(block)
        rows, left, right = crossed(sources.of(these), targets.of(those))
        return np.bincount(rows[ours[left] == theirs[right]], minlength=len(block)) > 0

    return np.concatenate(parallel_map(partial(shared, block) for block in blocks(pairs)))


def _with_cosine(task: Task, pairs: pl.DataFrame, least: float) -> pl.DataFrame:
    return pairs.filter(task.statistics.values.products(*sides(pairs)) >= least)


def _shares(
    task: Task, executor: Executor, field: Field, keys_of: Callable[..., pl.DataFrame]
) -> list[pl.DataFrame]:
    """For each side, each `entity`'s `key`s that both sides have, and the `share` of entities with each."""
    if task.within_one:
        own = executor.per_entity(task, [(keys_of, field)], 0)[0]
        own = own.with_columns(share=((pl.len().over("key") - 1) / len(own)).cast(pl.Float32))
        return [own.filter(pl.col("share") > 0)] * 2
    keys = [executor.per_entity(task, [(keys_of, field)], side)[0] for side in (0, 1)]
    source, target = (side.group_by("key").agg(share=pl.len() / len(side)) for side in keys)
    both = source.join(target, on="key").select(
        "key", share=(pl.col("share") * pl.col("share_right")).sqrt().cast(pl.Float32)
    )
    return [side.join(both, on="key", maintain_order="left") for side in keys]


def _by_entity(keys: pl.DataFrame, size: int) -> tuple[Keys, Scores]:
    """The rarest key of each entity and its share; 0 and 1 where it has none."""
    if np.bincount(keys["entity"].to_numpy()).max(initial=0) > 1:
        keys = keys.sort("share", "key").unique("entity", keep="first")
    hashes, shares, entities = np.zeros(size, np.uint64), np.ones(size, np.float32), keys["entity"].to_numpy()
    hashes[entities], shares[entities] = keys["key"].to_numpy(), keys["share"].to_numpy()
    return hashes, shares


def _chain(
    start: pl.DataFrame, place: int, columns: Sequence[tuple[Keys, Scores]], size: float
) -> Iterator[tuple[Keys, Ids]]:
    """The keys that begin with one field, and their entities. A common key ends with the last field."""
    entities, hashes = start["entity"].to_numpy(), start["key"].to_numpy() + np.uint64(place << 60)
    crowds = start["share"].to_numpy() * size
    for keys, shares in columns:
        rare = crowds <= MOST_BY_CHANCE
        yield hashes[rare], entities[rare]
        entities = entities[~rare]
        hashes, crowds = hashes[~rare] * np.uint64(3) + keys[entities], crowds[~rare] * shares[entities]
    yield hashes, entities
