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
    """For each pair, a number for the set of fields in which it differs."""
    codes = np.zeros(len(differences[0]), np.uint64)
    for differs in differences:
        codes = codes * np.uint64(3) + differs
    return pl.Series(codes).rank("dense").to_numpy().astype(np.intp)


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
