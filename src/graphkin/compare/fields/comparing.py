"""The levels of agreement of pairs in a field, and the keys under which agreeing values meet."""

from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np
import polars as pl

from graphkin.compare.fields import categories, contained
from graphkin.compare.fields.field import Field, read
from graphkin.compare.values import EQUAL, MISSING, TYPES, Levels
from graphkin.execution.threads import parallel_map
from graphkin.index import Index
from graphkin.index.pairs import crossed
from graphkin.index.runs import Spans, firsts, ordered
from graphkin.index.vectors import Ids, Keys, sides

# A budget: of an entity's values of one property, only so many are compared.
MOST_VALUES = 20
# A budget: a thread compares so many pairs of values at a time.
BLOCK = 50_000
# An odd number near 2**64 over the golden ratio, which mixes two hashes into one.
MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class _Values:
    """One side's values, in the order of their entities."""

    entities: pl.Series
    texts: pl.Series
    keys: Keys
    """The hash of what is compared of each."""
    hashes: Keys
    """The hash of each as a whole."""
    spans: Spans


def field_levels(field: Field, source: Index, target: Index, pairs: pl.DataFrame) -> Levels:
    """Each pair's level of agreement, from MISSING to EQUAL. Of several values, the closest two count."""
    if field.container is not None:
        return contained.levels(field, (source, target), pairs)
    ours, theirs = (_values(field, index, side) for side, index in enumerate((source, target)))
    rows, left, right = crossed(
        *(each.spans.of(ids) for each, ids in zip((ours, theirs), sides(pairs), strict=True))
    )
    found = np.full(len(rows), EQUAL, np.int8)
    unequal = np.flatnonzero(ours.keys[left] != theirs.keys[right])
    if len(unequal):
        order, mixed = ordered(ours.hashes[left[unequal]] * MIXER + theirs.hashes[right[unequal]])
        starts = firsts(mixed)
        distinct = unequal[order[starts]]
        format_ = field.formats[0] | field.formats[1] | {field.aspect}

        def compared(some: Ids) -> Levels:
            texts = ours.texts[left[some]], theirs.texts[right[some]]
            return categories.graded(field, TYPES[field.type].levels(*texts, format_), *texts)

        blocks = np.array_split(distinct, ceil(len(distinct) / BLOCK))
        levels = np.concatenate(parallel_map(partial(compared, block) for block in blocks))
        found[unequal[order]] = levels[starts.cumsum() - 1]
    best = np.full(len(pairs), MISSING, np.int8)
    np.maximum.at(best, rows, found)
    return best


def field_keys(field: Field, index: Index, side: int) -> pl.DataFrame:
    """The `entity` and `key` of each value. Two entities share a key exactly when their level is EQUAL."""
    if field.container is not None:
        return contained.keys(field, index, side)
    values = _values(field, index, side)
    return pl.DataFrame({"entity": values.entities, "key": values.keys})


def field_blocks(field: Field, index: Index, side: int) -> pl.DataFrame:
    """Like `field_keys`, with looser keys, one of which the VARIANTs of a value mostly share."""
    blocks = TYPES[field.type].blocks
    if blocks is None or field.container is not None:
        return field_keys(field, index, side)
    values = _values(field, index, side)
    return pl.concat(
        pl.DataFrame({"entity": values.entities, "key": block.hash(seed)})
        for seed, block in enumerate(blocks(values.texts, frozenset([field.aspect])))
    )


def field_density(field: Field, source: Index, target: Index) -> float:
    """The least chance that two strangers have an EQUAL value, given the values' range; 0 if unknown."""
    if field.container is not None:
        return 0.0
    texts = pl.concat(
        read(index.cells, field.properties(side), field.type, field.formats[side], sampled=True)["text"]
        for side, index in enumerate((source, target))
    )
    return 1 / TYPES[field.type].domain(texts)


def _values(field: Field, index: Index, side: int) -> _Values:
    reading = field.properties(side), field.type, field.formats[side]

    def compute() -> _Values:
        values = read(index.cells, *reading).with_columns(hash=pl.col("text").hash())
        aspects = TYPES[field.type].aspects
        compared = aspects[field.aspect](values["text"]) if aspects else values["text"]
        values = values.with_columns(key=compared.hash() if aspects else "hash").filter(
            compared.is_not_null()
        )
        entity = pl.col("entity")
        if values.select((entity == entity.shift()).any()).item():
            values = values.sort("entity", "key", "hash").unique(["entity", "key"], maintain_order=True)
            values = values.filter(entity.ne_missing(entity.shift(MOST_VALUES)))
        entities, texts, hashes, keys = values.rechunk()
        return _Values(entities, texts, keys.to_numpy(), hashes.to_numpy(), Spans(entities.to_numpy()))

    return index.cells.cached(("values", *reading, field.aspect), compute)
