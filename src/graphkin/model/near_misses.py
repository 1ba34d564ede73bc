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


def explained_by_errors(agreements: Sequence[Agreement], ends: tuple[Ids, Ids], right: Floats) -> Floats:
    """For each pair, the share of its like that errors could explain.

    People keep their given name and their birth date. Where errors replace one of those, they also leave
    slips in it, or replace other fields. What goes beyond that are twins, and sons of the same name. The same
    holds for any firm field that tells an entity's candidates apart, as the year does the editions of a book.
    """
    replaced = [(each.levels >= DIFFERENT) & (each.levels <= FAINT) for each in agreements]
    count, shares = np.sum(replaced, axis=0), np.ones(len(right))
    alone = [each & (count == 1) for each in replaced]
    agree = count == 0
    repeated = right @ (agree & _have_rivals(ends, agree)) / (right @ agree + 1e-9)
    for at, each in enumerate(agreements):
        if not (each.field.firm or _is_innate(each.field)):
            continue
        found, slipped = right @ alone[at] + 1e-9, (each.levels > FAINT) & (each.levels < EQUAL)
        # Rivals show that most are siblings, as far as they are commoner than among pairs that agree.
        rivalled = right @ (alone[at] & _have_rivals(ends, alone[at] | agree)) / found
        suspects = found * (1 if _is_innate(each.field) else np.clip(2 * (rivalled - repeated), 0, 1))
        # They differ as strangers do, and so some are a mere slip apart by chance, as two years often are.
        by_chance = (
            suspects * each.strangers[FAINT + 1 : EQUAL].sum() / (each.strangers[: FAINT + 1].sum() + 1)
        )
        slips = max(right @ slipped - by_chance, 0)
        others = np.median([right @ other for other in alone[:at] + alone[at + 1 :]] or [0])
        unexplained = max(1 - (slips + others) / found, 0)
        shares[alone[at]] = 1 - unexplained * suspects / found
        shares[slipped & agree] *= 1 - unexplained * by_chance / (slips + by_chance + 1e-9)
    return shares


def _have_rivals(ends: tuple[Ids, Ids], among: Mask) -> Mask:
    return np.asarray(np.logical_or(*(np.bincount(side, among)[side] > 1 for side in ends)))


def _is_innate(field: Field) -> bool:
    return field.aspect == "given" or (
        field.type == "date" and any("birth" in each for each in field.formats)
    )
