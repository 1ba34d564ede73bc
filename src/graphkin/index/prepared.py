"""One input, prepared for matching against any number of others."""

from functools import cached_property

import numpy as np
import polars as pl

from graphkin.graph import Graph
from graphkin.index import documents
from graphkin.index.cells import Cells
from graphkin.index.edges import edges
from graphkin.index.encoders import load_encoder
from graphkin.index.names import Names
from graphkin.index.usage import slots, word_swaps
from graphkin.index.vectors import Bag, Scores

# Each after those that it is computed from.
USUAL_PARTS = ["names", "slots", "word_swaps", "context_words", "definitions", "edges", "relations"]
USUAL_PARTS += ["cells", "attribute_words", "identifiers"]


class Index:
    """What matching needs to know about a graph. Each part is computed when first asked for."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._embedded: dict[str, tuple[pl.Series, Scores]] = {}

    @cached_property
    def names(self) -> Names:
        return Names(self.graph)

    @cached_property
    def word_swaps(self) -> pl.DataFrame:
        return word_swaps(self.slots)

    @cached_property
    def slots(self) -> pl.DataFrame:
        return slots(self.names)

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.graph)

    @cached_property
    def definitions(self) -> Bag:
        return documents.definitions(self.graph)

    @cached_property
    def attribute_words(self) -> Bag:
        return documents.attribute_words(self.graph, self.cells)

    @cached_property
    def instance_words(self) -> Bag:
        return documents.instance_words(self.graph, self.names)

    @cached_property
    def context_words(self) -> Bag:
        return documents.context_words(self.graph, self.names)

    @cached_property
    def identifiers(self) -> pl.DataFrame:
        return documents.identifiers(self.graph, self.cells)

    @cached_property
    def edges(self) -> pl.DataFrame:
        return edges(self.graph)

    @cached_property
    def relations(self) -> pl.DataFrame:
        """The distinct relations of `edges`."""
        return self.edges.select("relation", "property", "forward").unique()

    def prepare(self) -> None:
        """Compute the parts that every match needs, so that two indexes can do so side by side."""
        for part in USUAL_PARTS:
            # Up to Python 3.11, a cached property holds one lock for all instances while it computes.
            if part not in vars(self):
                vars(self)[part] = vars(Index)[part].func(self)

    def embed(self, texts: pl.Series, model: str) -> tuple[Scores, np.ndarray]:
        """A table of vectors, and each text's row in it. No text is encoded twice."""
        known, vectors = self._embedded.get(model, (pl.Series(dtype=pl.String), None))
        new = texts.filter(~texts.is_in(known.implode())).unique().sort()
        if len(new) or vectors is None:
            encoded = load_encoder(model).encode(new.to_list())
            known = pl.concat([known, new])
            vectors = encoded if vectors is None else np.concatenate([vectors, encoded])
            self._embedded[model] = known, vectors
        rows = texts.replace_strict(known, np.arange(len(known)), return_dtype=pl.UInt32)
        return vectors, rows.to_numpy().astype(np.uint32)
