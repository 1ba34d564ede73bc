"""One input, prepared for matching against any number of others."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from graphkin.execution.threads import once
from graphkin.graph import Graph, sample_spacing
from graphkin.index import codes, documents
from graphkin.index.cells import Cells
from graphkin.index.copies import fingerprints
from graphkin.index.dense import Vectors
from graphkin.index.edges import Fans, edges
from graphkin.index.embeddings import Embeddings
from graphkin.index.hierarchy import Hierarchy
from graphkin.index.keyed import Keyed
from graphkin.index.names import Names
from graphkin.index.usage import fillers, slots, word_swaps
from graphkin.index.vectors import Bag, Ids, Keys

# A large table may do without the second list.
FIRST_PARTS = ["names", "cells", "attribute_words", "identifiers"]
OTHER_PARTS = ["definitions", "edges", "word_swaps", "context_words", "relations", "fans"]
# A table with more rows than this is large.
MANY_ROWS = 20_000


@dataclass(frozen=True)
class File:
    """Where an input was read, and how. With this, another process can read it too."""

    path: Path
    id_column: str | None = None
    encoding: str | None = None


class Index:
    """What matching needs to know about a graph. Each part is computed when first asked for."""

    def __init__(self, graph: Graph, whole_rows: int | None = None, *, file: File | None = None) -> None:
        """With `whole_rows`, the graph is the sample of a table that has so many."""
        self.graph, self.whole_rows, self.file = graph, whole_rows, file
        self._embedded: dict[str, Embeddings] = {}

    def with_parts(self, **parts: object) -> "Index":
        """A copy that is given these parts. It shares the others so far computed, but no embeddings."""
        given = copy(self)
        vars(given).update(parts, _embedded={})
        return given

    @once
    def is_table(self) -> bool:
        return bool((self.graph.entities["detail"] == "row").any())

    @once
    def sample(self) -> "Index | None":
        """Of a large table, its columns and some rows. Its formats are learnt from these alone."""
        graph = self.graph
        is_row = (graph.entities["detail"] == "row").fill_null(False)
        rows = int(is_row.sum())
        if rows <= MANY_ROWS or self.whole_rows:
            return None
        taken = ~is_row | ((is_row.cum_sum() - 1) % sample_spacing(rows) == 0)
        names, values = (frame.filter(taken.gather(frame["entity"])) for frame in (graph.names, graph.values))
        return Index(replace(graph, names=names, values=values), rows)

    @once
    def counts(self) -> dict[str, int]:
        """How many matchable entities it has of each kind that it has any of."""
        return dict(self.graph.entities.filter("matchable")["kind"].value_counts().rows())

    @once
    def has_records(self) -> bool:
        """Whether beside their names its entities have a typed value, or more than one other."""
        others = [type_ for number, type_ in self.cells.types.items() if not self.cells.holds_names(number)]
        return len(others) > 1 or any(type_ != "text" for type_ in others)

    @once
    def fingerprints(self) -> Keys:
        return fingerprints(self.graph)

    @once
    def content_order(self) -> tuple[Ids, Ids]:
        """An order that owes nothing to ids: the place of each entity, and the entity in each place."""
        entities = self.fingerprints.argsort(kind="stable")
        places = np.empty(len(entities), np.uint64)
        places[entities] = np.arange(len(entities))
        return places, entities

    @once
    def names(self) -> Names:
        return Names.from_graph(self.graph)

    @once
    def word_swaps(self) -> pl.DataFrame:
        return word_swaps(self.slots)

    @once
    def slots(self) -> pl.DataFrame:
        return slots(self.names)

    @once
    def fillers(self) -> Keyed:
        return fillers(self.slots)

    @once
    def cells(self) -> Cells:
        return Cells(
            self.graph, self.sample.cells if self.sample else None, sample_spacing(self.whole_rows or 0)
        )

    @once
    def definitions(self) -> Bag:
        return documents.definitions(self.graph)

    @once
    def attribute_words(self) -> Bag:
        return documents.attribute_words(self.graph, self.cells, self.names)

    @once
    def instance_words(self) -> Bag:
        return documents.instance_words(self.graph, self.names)

    @once
    def context_words(self) -> Bag:
        return documents.context_words(self.graph, self.names)

    @once
    def identifiers(self) -> pl.DataFrame:
        return codes.identifiers(self.graph, self.cells)

    @once
    def edges(self) -> pl.DataFrame:
        return edges(self.graph)

    @once
    def fans(self) -> Fans:
        return Fans(self.edges, len(self.graph))

    @once
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.graph)

    @once
    def relations(self) -> pl.DataFrame:
        """The distinct relations of `edges`."""
        return self.edges.select("relation", "key", "property", "forward").unique()

    def parts(self) -> list[Callable[[], object]]:
        """A call to compute each part that a match needs, after those that it is computed from."""
        parts = FIRST_PARTS + OTHER_PARTS * (self.sample is None)
        return [
            *(partial(getattr, self, part) for part in parts),
            lambda: (self.names.word_bag, self.names.vocabulary),
        ]

    def prepare(self) -> None:
        """Compute the parts that a match needs."""
        for compute in self.parts():
            compute()

    def embed(self, texts: pl.Series, model: str) -> tuple[Vectors, Ids]:
        """A table of vectors, and each text's row in it. No text is encoded twice."""
        return self._embedded.setdefault(model, Embeddings(model)).of(texts)
