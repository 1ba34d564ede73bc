"""The names of two inputs as a multilingual encoder sees them."""

from dataclasses import dataclass

import polars as pl

from graphkin.index.prepared import Index
from graphkin.index.vectors import Ids, Mask, Scores


@dataclass(frozen=True, eq=False)
class Translator:
    """A multilingual model, and for each side by id the text to give it; null where it is not needed."""

    model: str
    texts: tuple[pl.Series, pl.Series]

    def covers(self, side: int, entities: Ids) -> Mask:
        return self.texts[side].is_not_null().to_numpy()[entities]

    def embed(self, indexes: tuple[Index, Index], side: int, entities: Ids) -> tuple[Scores, Ids]:
        """A table of multilingual vectors, and the row in it of each of these entities."""
        return indexes[side].embed(self.texts[side].gather(entities), self.model)
