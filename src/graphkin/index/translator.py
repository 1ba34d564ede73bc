"""The names of two inputs as a multilingual encoder sees them."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from graphkin.index.dense import Vectors
from graphkin.index.prepared import Index
from graphkin.index.vectors import Ids, Mask


@dataclass(frozen=True, eq=False)
class Translator:
    """A multilingual model, and for each side by id the text to give it; null where it is not needed."""

    model: str
    texts: tuple[pl.Series, pl.Series]
    glosses: tuple[pl.DataFrame, pl.DataFrame]
    """For each side, sorted by `entity`, each `text` in a name that lists several."""
    false_friends: Ids = field(default_factory=lambda: np.empty(0, np.int64))
    """The pairs that are only spelled alike, each as its source times 2**32 plus its target."""

    def are_false_friends(self, sources: Ids, targets: Ids) -> Mask:
        return np.isin(sources.astype(np.int64) << 32 | targets, self.false_friends)

    def covers(self, side: int, entities: Ids) -> Mask:
        return self.texts[side].is_not_null().to_numpy()[entities]

    def embed(self, indexes: tuple[Index, Index], side: int, entities: Ids) -> tuple[Vectors, Ids]:
        """A table of multilingual vectors, and the row in it of each of these entities."""
        return indexes[side].embed(self.texts[side].gather(entities), self.model)
