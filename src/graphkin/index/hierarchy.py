"""The schema of one input as sparse matrices over its entities, and the walk along their links."""

from itertools import count

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.execution.threads import once
from graphkin.graph import Graph
from graphkin.index.vectors import Ids, Mask

# Beyond this many steps up, nearly all entities have an ancestor in common.
NEAR_STEPS = 4
# By its name, or by its id in OBO ontologies, which often leave it unnamed.
_PART_OF = r"(?i)(?:^|[^a-z]|is)part[ _\-]?of$|/BFO_0000050$"


class Hierarchy:
    """A one where the column is among the `parents`, `ancestors`, `domains` or `ranges` of the row."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.parents, self.domains, self.ranges = (
            adjacency(graph.linked(role), len(graph)) for role in ("parent", "domain", "range")
        )

    @once
    def ancestors(self) -> csr_array:
        """The near ones. The wholes that a class is part of count among them."""
        up = self.parents + adjacency(_parts(self._graph), len(self._graph))
        return reach(up, up, NEAR_STEPS - 1)

    def below(self, tops: Ids) -> Mask:
        """By id, whether an entity is a descendant of one of these, or an instance of either."""
        return np.asarray(reach(csr_array(self._down[tops].sum(axis=0)[None] > 0), self._down).toarray()[0])

    @once
    def _down(self) -> csr_array:
        # A subclass of a union is below none of its members for certain.
        steps = self._graph.linked("parent", "type").filter(pl.col("group").is_null())
        return csr_array(adjacency(steps, len(self._graph)).T)


def adjacency(links: pl.DataFrame, size: int) -> csr_array:
    """True from the row of each `subject` to the column of its `object`."""
    ends = tuple(links[end].to_numpy().astype(np.int32) for end in ("subject", "object"))
    return csr_array((np.ones(len(links), bool), ends), shape=(size, size))


def reach(starts: csr_array, steps: csr_array, most: int | None = None) -> csr_array:
    """For each row, its `starts` and all that at `most` so many `steps` lead to. The search is breadth first.

    >>> chain = adjacency(pl.DataFrame({"subject": [0, 1, 2], "object": [1, 2, 3]}), 4)
    >>> reach(chain[[0]], chain, 1).indices.tolist(), reach(chain[[0]], chain).indices.tolist()
    ([1, 2], [1, 2, 3])
    """
    reached = frontier = csr_array(starts, copy=True)
    for _ in count() if most is None else range(most):
        frontier = (frontier @ steps) > reached
        if not frontier.nnz:
            break
        reached = reached + frontier
    reached.sort_indices()
    return reached


def _parts(graph: Graph) -> pl.DataFrame:
    links = graph.links.filter(pl.col("quantifier") == "some")
    used = links["property"].drop_nulls().unique()
    named = graph.names.filter(pl.col("entity").is_in(used.implode()), pl.col("text").str.contains(_PART_OF))
    numbered = used.filter(graph.entities["iri"].gather(used).str.contains(_PART_OF))
    return links.filter(pl.col("property").is_in(pl.concat([named["entity"], numbered]).implode()))
