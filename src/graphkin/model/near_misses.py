"""The third class beside matches and strangers: relatives, namesakes, and the variants of a product.

They agree in most fields, so expectation maximisation alone would take them for matches, and learn that the
field which tells them apart is unreliable.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkin.compare.attributes import Agreement
from graphkin.compare.fields import Field
from graphkin.compare.values import DIFFERENT, EQUAL, FAINT
from graphkin.index.vectors import Ids, Mask
from graphkin.model.competition import Floats


def patterns(differences: Sequence[Mask]) -> Ids:
    """For each pair, a number for the set of fields in which it differs. The empty set has 0."""
    codes = np.zeros(len(differences[0]), np.uint64)
    for differs in differences:
        codes = codes * np.uint64(3) + differs
    return np.asarray(pl.Series(codes).rank("dense").to_numpy().astype(np.intp) - (codes == 0).any())


def beyond_chance(
    pattern: Ids, ends: tuple[Ids, Ids], likely: Floats, right: Floats, sizes: tuple[int, int]
) -> Floats:
    """For each pair, the share of the pairs of its pattern that are more than near misses would give.

    A near miss occurs whether or not its entities have a partner. So those whose entities are taken by pairs
    that differ nowhere tell how many are left over among the others. Duplicates also lose their entities,
    but seldom on both sides, so the lowest of three estimates counts.
    """
    taken = [np.bincount(side, right * (pattern == 0)).clip(max=1) for side in ends]
    ratios = [max(size - each.sum(), 0) / (each.sum() + 1) for size, each in zip(sizes, taken, strict=True)]
    source, target = (each[side] for each, side in zip(taken, ends, strict=True))
    free, without_source, without_target, without_both = (
        np.bincount(pattern, likely * ours * theirs)
        for theirs in (1 - target, target)
        for ours in (1 - source, source)
    )
    estimates = without_source * ratios[0], without_target * ratios[1], (without_both + 1) * np.prod(ratios)
    shares = (1 - np.min(estimates, axis=0) / (free + 1e-9)).clip(0)
    return np.asarray(np.where(pattern == 0, 1, shares[pattern]))


def explained_by_errors(agreements: Sequence[Agreement], right: Floats) -> Floats:
    """For each pair, the share of its like that errors could explain.

    People keep their given name and their birth date. Where errors replace one of those, they also leave
    slips in it, or replace other fields. What goes beyond that are twins, and sons of the same name.
    """
    replaced = [(each.levels >= DIFFERENT) & (each.levels <= FAINT) for each in agreements]
    count, shares = np.sum(replaced, axis=0), np.ones(len(right))
    alone = [each & (count == 1) for each in replaced]
    for at, each in enumerate(agreements):
        if _is_innate(each.field):
            slips = right @ ((each.levels > FAINT) & (each.levels < EQUAL))
            others = [right @ other for other in alone[:at] + alone[at + 1 :]] or [0]
            shares[alone[at]] = min((slips + np.median(others)) / (right @ alone[at] + 1e-9), 1)
    return shares


def _is_innate(field: Field) -> bool:
    return field.aspect == "given" or (
        field.type == "date" and any("birth" in each for each in field.formats)
    )
