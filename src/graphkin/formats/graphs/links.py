"""Links gathered as arrays, because a frame for each of many small batches is slow."""

from functools import cache

import numpy as np
import polars as pl

from graphkin.formats.graphs.statements import Ids
from graphkin.graph import LINKS, LinkRole, Quantifier

NULL = -1


@cache
def code(enum: pl.Enum, name: str) -> int:
    """The position of a name in an Enum."""
    return enum.categories.to_list().index(name)


def column(dtype: pl.DataType, numbers: Ids) -> pl.Series:
    """Numbers, or the members of an Enum that they are the codes of."""
    series = pl.Series(numbers).cast(pl.UInt32, strict=False)
    return dtype.categories.cast(dtype).gather(series) if isinstance(dtype, pl.Enum) else series


class LinkList:
    """Links in the numbers of the terms."""

    def __init__(self) -> None:
        self._batches = [np.empty((len(LINKS), 0), np.int32)]

    def add(
        self,
        role: str,
        subject: Ids,
        property: Ids | int,
        object: Ids | int,
        quantifier: str | None = None,
        cardinality: Ids | int = NULL,
        group: Ids | int = NULL,
    ) -> None:
        """Append one link for each subject."""
        how_many = code(Quantifier, quantifier) if quantifier else NULL
        batch = np.empty((len(LINKS), len(subject)), np.int32)
        for at, part in enumerate(
            (subject, property, object, code(LinkRole, role), how_many, cardinality, group)
        ):
            batch[at] = part
        self._batches.append(batch)

    def frame(self) -> pl.DataFrame:
        """All links so far."""
        columns = ([batch[at] for batch in self._batches] for at in range(len(LINKS)))
        return pl.DataFrame(
            {
                name: column(LINKS[name], np.concatenate(parts))
                for name, parts in zip(LINKS, columns, strict=True)
            }
        )
