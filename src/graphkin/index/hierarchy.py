"""The schema of one input as sparse matrices, with a row and a column for each entity."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.graph import Graph

# Each doubles the steps that ancestors are followed for. Beyond four steps, nearly all entities meet.
DOUBLINGS = 2
# By its name, or by its id in OBO ontologies, which often leave it unnamed.
_PART_OF = r"(?i)(?:^|[^a-z]|is)part[ _\-]?of$|/BFO_0000050$"


class Hierarchy:
    """A one where the column is among the `parents`, `ancestors`, `domains` or `ranges` of the row.

    The wholes that a class is part of count as its ancestors.
    """

    def __init__(self, graph: Graph) -> None:
        self.parents, self.domains, self.ranges = (
            _matrix(graph.linked(role), len(graph)) for role in ("parent", "domain", "range")
        )
        self.ancestors = self.parents + _matrix(_parts(graph), len(graph))
        for _ in range(DOUBLINGS):
            self.ancestors = self.ancestors + self.ancestors @ self.ancestors


def _parts(graph: Graph) -> pl.DataFrame:
    links = graph.links.filter(pl.col("quantifier") == "some")
    used = links["property"].drop_nulls().unique()
    named = graph.names.filter(pl.col("entity").is_in(used.implode()), pl.col("text").str.contains(_PART_OF))
    numbered = used.filter(graph.entities["iri"].gather(used).str.contains(_PART_OF))
    return links.filter(pl.col("property").is_in(pl.concat([named["entity"], numbered]).implode()))


def _matrix(links: pl.DataFrame, size: int) -> csr_array:
    where = tuple(links[end].to_numpy().astype(np.int32) for end in ("subject", "object"))
    return csr_array((np.ones(len(links), bool), where), shape=(size, size))
