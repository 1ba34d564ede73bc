"""Proposes the pairs that agree in enough aligned fields to be rare, as Splink's blocking rules do."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.blocking.keys import blocked_pairs, packed_keys
from graphkin.compare.attributes import of_both_sides
from graphkin.compare.fields import Field, field_blocks, field_keys
from graphkin.compare.values import TYPES
from graphkin.execution.executor import LOCAL, Executor
from graphkin.execution.threads import parallel_map
from graphkin.index import Task
from graphkin.index.runs import run_starts
from graphkin.index.vectors import Ids, Keys, Mask, Scores, distinct_pairs, id_pairs, sides

# A budget: so many fields each start a key.
MOST_STARTS = 8
# Budgets: a key that more rows than this would share by chance needs another field; in large tables, and in
# those that are searched.
MOST_BY_CHANCE = 1.0, 3.0
# A budget: so many of an entity's loose keys tell whether it agrees with another in a field.
COMPARED_KEYS = 4

Sides = Sequence[pl.DataFrame]


def by_fields(task: Task, fields: Sequence[Field], executor: Executor = LOCAL) -> pl.DataFrame:
    """Each field starts a key, and the next ones join it until few others would share it by chance."""
    if len(fields) < (1 if task.searched else 2):
        return id_pairs(np.empty(0, int), np.empty(0, int))
    threaded, sizes = not task.is_small, [len(index.graph) for index in task.indexes[task.within_one :]]
    works = [(field_keys, each) for each in fields]
    works += [(field_blocks, each) for each in fields if TYPES[each.type].blocks]
    keys = {
        work: both[: len(sizes)]
        for work, both in zip(works, of_both_sides(task, works, executor), strict=True)
    }
    exact = [keys[field_keys, field] for field in fields]
    commonness, columns = zip(
        *parallel_map((partial(_rarest, each, sizes) for each in exact), threaded), strict=True
    )
    order = sorted(range(len(fields)), key=commonness.__getitem__)
    loose = [keys.get((field_blocks, fields[at]), exact[at]) for at in order[:MOST_STARTS]]
    laid_out = [list(map(_laid_out, each, sizes)) for each in loose if task.searched < 1]
    bits, size = max(sizes).bit_length(), float(np.sqrt(sizes[0] * sizes[-1]))
    crowd = size / np.interp(task.searched, (0, 1), MOST_BY_CHANCE)
    content_order = task.source.content_order if task.within_one else None

    def chains(place: int) -> Iterator[Keys]:
        for side, start in enumerate(_with_shares(loose[place])):
            others = [columns[at][side] for at in order[place + 1 :] + order[:place]]
            yield from (packed_keys(*each, side, bits) for each in _chain(start, place, others, crowd))

    def whole_rows() -> Iterator[Keys]:
        for side in range(len(sizes)):
            whole = np.zeros(sizes[side], np.uint64)
            for place, at in enumerate(order):
                whole += columns[at][side][0] * np.uint64(2 * place + 1)
            yield packed_keys(whole[whole > 0], np.flatnonzero(whole), side, bits, sure=True)

    def pairs(packed: Iterator[Keys]) -> pl.DataFrame:
        met = blocked_pairs(list(packed), bits, content_order)
        return met.filter(_mostly_agree(met, laid_out, 1 - task.searched)) if laid_out else met

    every = [whole_rows(), *map(chains, range(len(loose)))]
    return distinct_pairs(*parallel_map((partial(pairs, packed) for packed in every), threaded))


def _with_shares(keys: Sides) -> Sides:
    """Of one side or two, each `entity`'s `key`s that others have too, and the `share` of those."""
    if len(keys) == 1:
        own = keys[0].with_columns(share=((pl.len().over("key") - 1) / len(keys[0])).cast(pl.Float32))
        return [own.filter(pl.col("share") > 0)]
    source, target = (side.group_by("key").agg(share=pl.len() / len(side)) for side in keys)
    both = source.join(target, on="key").select(
        "key", share=(pl.col("share") * pl.col("share_right")).sqrt().cast(pl.Float32)
    )
    return [side.join(both, on="key", maintain_order="left") for side in keys]


def _rarest(keys: Sides, sizes: Sequence[int]) -> tuple[float, list[tuple[Keys, Scores]]]:
    """The mean share of a field's keys; and by entity its rarest key and share, or else 0 and 1."""
    keys, found = _with_shares(keys), []
    for own, size in zip(keys, sizes, strict=True):
        if np.bincount(own["entity"].to_numpy()).max(initial=0) > 1:
            own = own.sort("share", "key").unique("entity", keep="first")
        hashes, shares, entities = (
            np.zeros(size, np.uint64),
            np.ones(size, np.float32),
            own["entity"].to_numpy(),
        )
        hashes[entities], shares[entities] = own["key"].to_numpy(), own["share"].to_numpy()
        found.append((hashes, shares))
    return pl.concat(keys).select(pl.mean("share").fill_null(1)).item(), found


def _chain(
    start: pl.DataFrame, place: int, columns: Sequence[tuple[Keys, Scores]], crowd: float
) -> Iterator[tuple[Keys, Ids]]:
    """The keys that begin with one field, and their entities. A common key ends with the last field."""
    entities, hashes = start["entity"].to_numpy(), start["key"].to_numpy() + np.uint64(place << 60)
    crowds = start["share"].to_numpy() * np.float32(crowd)
    for keys, shares in columns:
        rare, common = np.flatnonzero(crowds <= 1), np.flatnonzero(crowds > 1)
        yield hashes.take(rare), entities.take(rare)
        entities = entities.take(common)
        hashes = hashes.take(common) * np.uint64(3) + keys.take(entities)
        crowds = crowds.take(common) * shares.take(entities)
    yield hashes, entities


def _laid_out(keys: pl.DataFrame, size: int) -> NDArray[np.uint32]:
    """A row for each entity: 31 bits of each of its first few keys, and then zeros."""
    order = keys["entity"].to_numpy().argsort(kind="stable")
    entities, found = keys["entity"].to_numpy()[order], keys["key"].to_numpy().astype(np.uint32)[order] | 1
    starts = run_starts(entities)
    counts = np.diff(starts, append=len(entities))
    table = np.zeros((size, min(counts.max(initial=1), COMPARED_KEYS)), np.uint32)
    for place, column in enumerate(table.T):
        rows = starts[counts > place] + place
        column[entities[rows]] = found[rows]
    return table


def _mostly_agree(
    pairs: pl.DataFrame, fields: Sequence[Sequence[NDArray[np.uint32]]], strictness: float
) -> Mask:
    """Whether each pair agrees loosely in two fields more than it differs in.

    With less `strictness` than 1, that share of so many fields will do.
    """
    (these, those), (agreeing, compared) = sides(pairs), np.zeros((2, len(pairs)), np.int8)
    for tables in fields:
        ours, theirs = tables[0].take(these, axis=0).T, tables[-1].take(those, axis=0).T
        compared += (ours[0] > 0) & (theirs[0] > 0)
        agreeing += np.any([(one == other) & (one > 0) for one in ours for other in theirs], axis=0)
    return np.asarray(agreeing >= (compared / 2 + 1) * strictness)
