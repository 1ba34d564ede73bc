"""Cells that were typed into the wrong column of their row."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkin.compare.fields.field import Field
from graphkin.compare.values import CLOSE, FAINT, MISSING, TYPES, Levels
from graphkin.index import Index
from graphkin.index.cells import Cells
from graphkin.index.runs import located
from graphkin.index.vectors import Keys, sides

# Columns with this share of their values in common hold roles, as "home" and "away" do, and never swap.
ROLES = 0.1


def with_cells_in_place(
    fields: Sequence[Field], indexes: Sequence[Index], pairs: pl.DataFrame, levels: Levels
) -> Levels:
    """Amends `levels`, which has a row for each field, where a value stands in another of the other row's.

    A field is CLOSE if both of its values do, and else has nothing to compare.
    """
    if not all(index.is_table for index in indexes):
        return levels
    movable = [at for at, field in enumerate(fields) if _may_be_misplaced(field, indexes)]
    if len(movable) < 2:
        return levels
    places, rows = np.nonzero(levels[movable] <= FAINT)
    ours, theirs = (
        np.array([_hashes(index, fields[at].properties(side)[0]) for at in movable])[places, ids[rows]]
        for side, (index, ids) in enumerate(zip(indexes, sides(pairs), strict=True))
    )
    pair = rows.astype(np.uint64) << 40
    elsewhere = sum(
        located(pair | one, np.sort(pair | other))[0] & (one > 0)
        for one, other in ((ours, theirs), (theirs, ours))
    )
    for count, level in (1, MISSING), (2, CLOSE):
        levels[np.take(movable, places[elsewhere == count]), rows[elsewhere == count]] = level
    return levels


def _may_be_misplaced(field: Field, indexes: Sequence[Index]) -> bool:
    if not TYPES[field.type].wordy or field.aspect or field.container is not None:
        return False
    return len(field.source) == len(field.target) == 1 and any(
        field.properties(side)[0] not in _roles(index.cells) for side, index in enumerate(indexes)
    )


def _roles(cells: Cells) -> set[int]:
    def compute() -> set[int]:
        shared = cells.sample.select("property", shared=pl.col("property").n_unique().over("text") > 1)
        return set(shared.group_by("property").mean().filter(pl.col("shared") >= ROLES)["property"])

    return cells.cached("roles", compute)


def _hashes(index: Index, property_: int) -> Keys:
    """By entity, 40 bits of the hash of its cell, or 0."""
    cells = index.cells.folded.lazy().filter(property=property_).select("entity", pl.col("text").hash())
    (entities, found), hashes = cells.collect(), np.zeros(len(index.graph), np.uint64)
    hashes[entities.to_numpy()] = found.to_numpy() >> 24
    return hashes
