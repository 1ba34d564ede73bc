"""Trains the joint embedding on the seed pairs, and maps the targets into the space of the sources."""

import numpy as np
import polars as pl
import torch
from scipy.sparse import csr_array

from graphkin.index.vectors import Ids, Scores, sides, unit
from graphkin.methods.domainea.networks import JointEmbedding, ValueGraph
from graphkin.methods.domainea.parameters import Parameters
from graphkin.methods.neural import DEVICE, array, descend, tensor


def embed_graphs(
    source: csr_array,
    target: csr_array,
    seeds: pl.DataFrame,
    candidates: pl.DataFrame,
    parameters: Parameters,
) -> tuple[Scores, Scores]:
    """A unit vector for each source tuple and each target tuple, in one space."""
    graph = ValueGraph(source, target, parameters.adjacency)
    network = JointEmbedding(source.shape[1], parameters).to(DEVICE)
    optimiser = torch.optim.Adam(network.parameters(), parameters.learning_rate)
    these, those = sides(seeds)
    rivals = _Rivals(seeds, candidates)
    for _ in range(parameters.epochs if len(seeds) else 0):
        nodes = network(graph)
        spreads = [_spread(nodes, graph, rows) for rows in (these, those + graph.sources)]
        loss = (spreads[0] - spreads[1]).abs().sum()
        if parameters.loss == "margin":
            own, right, wrong = rivals.draw(parameters.negatives)
            gaps = _distances(nodes, own, right + graph.sources) - _distances(
                nodes, own, wrong + graph.sources
            )
            loss = loss + (parameters.margin + gaps).relu().sum()
        descend(optimiser, loss)
    with torch.no_grad():
        nodes = array(network.eval()(graph))
    sources, targets = nodes[: graph.sources], nodes[graph.sources : graph.sources + target.shape[0]]
    if parameters.mapping:
        targets = unit(targets @ space_mapping(sources[these], targets[those], parameters.ridge))
    return sources, targets


def space_mapping(sources: Scores, targets: Scores, ridge: float) -> Scores:
    """The least-squares T of `targets @ T = sources`, pulled towards the identity.

    >>> space_mapping(np.float32([[0, 1]]), np.float32([[1, 0]]), ridge=1.0).tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """
    identity = np.eye(sources.shape[1], dtype=np.float32)
    change = np.linalg.lstsq(targets.T @ targets + ridge * identity, targets.T @ (sources - targets))[0]
    return np.asarray(identity + change, np.float32)


class _Rivals:
    """For each seed pair, the other candidates of its source."""

    def __init__(self, seeds: pl.DataFrame, candidates: pl.DataFrame) -> None:
        wrong = candidates.join(seeds, on=["source", "target"], how="anti").sort("source", "target")
        self._targets = wrong["target"].to_numpy()
        spans = wrong.with_row_index().group_by("source").agg(start=pl.col("index").min(), count=pl.len())
        self._seeds = seeds.join(spans, on="source", maintain_order="left").select(
            "source", "target", "start", "count"
        )

    def draw(self, each: int) -> tuple[Ids, Ids, Ids]:
        """Sources, their partners, and a random rival of each partner."""
        own, right, start, count = (np.tile(column.to_numpy(), each) for column in self._seeds)
        return own, right, self._targets[start + (torch.rand(len(own)).numpy() * count).astype(np.int64)]


def _distances(nodes: torch.Tensor, these: Ids, those: Ids) -> torch.Tensor:
    return torch.pairwise_distance(nodes.index_select(0, tensor(these)), nodes.index_select(0, tensor(those)))


def _spread(nodes: torch.Tensor, graph: ValueGraph, rows: Ids) -> torch.Tensor:
    """The mean distance from each of these nodes to its neighbours."""
    links = graph.links[rows].tocoo()
    distances = _distances(nodes, rows[links.row], links.col)
    totals = distances.new_zeros(len(rows)).index_add(0, tensor(links.row), distances)
    return totals / tensor(np.bincount(links.row, minlength=len(rows))).clamp(min=1)
