"""What the subclass and disjointness links of a graph imply, as boolean matrices over its entities."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, eye_array

from graphkin.index.hierarchy import adjacency, reach
from graphkin.index.vectors import Ids, Mask, row_products


def relation(links: pl.DataFrame, size: int, role: str) -> csr_array:
    """The links with this role that hold alone, outside any union."""
    return adjacency(links.filter(pl.col("role") == role, pl.col("group").is_null()), size)


@dataclass(frozen=True)
class Entailments:
    """`up` leads from an entity to its parents and equivalents. `disjoint` is symmetric."""

    up: csr_array
    disjoint: csr_array

    @classmethod
    def of(cls, links: pl.DataFrame, size: int) -> Self:
        parent, same, disjoint = (
            relation(links, size, role) for role in ("parent", "equivalent", "disjoint")
        )
        return cls(parent + same + same.T, disjoint + disjoint.T)

    @cached_property
    def closure(self) -> csr_array:
        """From each entity to itself and to everything above it."""
        return reach(eye_array(self.up.shape[0], dtype=bool, format="csr"), self.up)

    @cached_property
    def strict(self) -> csr_array:
        """The closure without the pairs that are each above the other."""
        return self.closure > self.closure.T

    def among(self, kept: Mask) -> "Entailments":
        """What still holds between the kept entities when the others go."""
        stay, go = _only(kept), _only(~kept)
        heirs = reach(stay, self.up @ go)
        return Entailments(heirs @ self.up @ stay, heirs @ self.disjoint @ heirs.T)

    def __and__(self, other: "Entailments") -> "Entailments":
        """What both imply."""
        both = Entailments(self.closure.multiply(other.closure), self.disjoint)
        # All inherited disjointness is quadratic, so it is worked out only for the entities that
        # inherit from more disjoint classes than any of their common ancestors do.
        inherited = sum(side.closure @ (side.disjoint.sum(axis=1) > 0).astype(int) for side in (self, other))
        lower, upper = both.strict.nonzero()
        topmost = np.asarray(inherited) > 0
        topmost[lower[np.take(inherited, lower) == np.take(inherited, upper)]] = False
        these, those = (
            (heirs := _only(topmost) @ side.closure) @ side.disjoint @ heirs.T for side in (self, other)
        )
        return Entailments(both.up, these.multiply(those))

    def implies_parent(self, lower: Ids, upper: Ids) -> Mask:
        """Whether each link follows from the others, since some entity lies between its ends."""
        return np.asarray(_meet(self.strict, lower, self.strict.T, upper) | (lower == upper))

    def implies_disjoint(self, these: Ids, those: Ids) -> Mask:
        """Whether each disjointness is inherited from above."""
        above = self.strict @ self.disjoint
        return _meet(above, these, self.closure, those) | _meet(above, those, self.closure, these)


def _only(mask: Mask) -> csr_array:
    matrix = csr_array(diags_array(mask, dtype=bool))
    matrix.eliminate_zeros()
    return matrix


def _meet(left: csr_array, left_rows: Ids, right: csr_array, right_rows: Ids) -> Mask:
    """Whether each pair of rows has a column in common."""
    these, those = (csr_array(matrix, dtype=np.float32) for matrix in (left, right))
    return row_products(these, left_rows, those, right_rows) > 0
