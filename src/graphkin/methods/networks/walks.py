"""Random walks over the classes of an ontology, cut by a sliding window into bags of nodes."""

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from graphkin.graph import Graph
from graphkin.index.hierarchy import adjacency
from graphkin.index.vectors import Ids
from graphkin.network.entailments import Entailments


class ClassGraph:
    """The classes of a graph as nodes, joined by subclass links and from each domain to its range."""

    def __init__(self, graph: Graph) -> None:
        classes = graph.entities.filter("matchable", pl.col("kind") == "class").sort("iri")
        self.ids: Ids = classes["id"].to_numpy()
        """The entity of each node."""
        domains, ranges = (graph.linked(role).select("subject", "object") for role in ("domain", "range"))
        spans = domains.join(ranges, on="subject").select(subject="object", object="object_right")
        steps = pl.concat([graph.linked("parent").select("subject", "object"), spans])
        edges = adjacency(steps.filter(pl.col("subject") != pl.col("object")), len(graph))
        self.edges = csr_array((edges + edges.T)[self.ids][:, self.ids])
        self.edges.sort_indices()
        self.height = _height(Entailments.of(graph.links, len(graph)).strict[self.ids][:, self.ids])

    def __len__(self) -> int:
        return len(self.ids)

    def walks(self, count: int, random: np.random.Generator) -> Ids:
        """One walk a row, each from a random node and one step longer than the hierarchy is high.

        All take their steps at once. A walk that starts on an isolated node stays there.
        """
        walks = np.empty((count, self.height + 1), np.int32)
        walks[:, 0] = random.integers(len(self), size=count)
        degrees = np.diff(self.edges.indptr)
        moving = degrees[walks[:, 0]] > 0
        walks[~moving] = walks[~moving, :1]
        for step in range(self.height):
            here = walks[moving, step]
            walks[moving, step + 1] = self.edges.indices[
                self.edges.indptr[here] + random.integers(degrees[here])
            ]
        return walks


def _height(above: csr_array) -> int:
    """The number of classes in the longest chain from a top class down."""
    reached, height = np.ones(above.shape[0], bool), 0
    while reached.any():
        reached, height = above @ reached, height + 1
    return height


def bags(walks: Ids, nodes: int, window: int, shift: int) -> csr_array:
    """A 0/1 matrix with a row for each window and a column for each node. No window outgrows the walks.

    >>> bags(np.array([[0, 1, 2, 1]]), nodes=3, window=2, shift=2).toarray().astype(int).tolist()
    [[1, 1, 0], [0, 1, 1]]
    """
    window = min(window, walks.shape[1])
    members = sliding_window_view(walks, window, axis=1)[:, ::shift].ravel()
    rows = np.arange(len(members)) // window
    return csr_array((np.ones(len(members), bool), (rows, members)), shape=(len(members) // window, nodes))


def visited_bags(bags: csr_array, visits: Ids, quartile: int) -> csr_array:
    """The bags that hold a node whose count of visits reaches this quartile."""
    return bags[np.flatnonzero(bags @ (visits >= np.quantile(visits, quartile / 4)))]
