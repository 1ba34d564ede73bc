"""The graph of tuples and values, and the two aggregators that embed its nodes."""

import numpy as np
import torch
from scipy.sparse import block_array, block_diag, csr_array, diags_array, eye_array, vstack
from torch.nn import functional

from graphkin.index.vectors import row_sums, unit_rows
from graphkin.methods.domainea.parameters import Parameters
from graphkin.methods.neural import sparse_tensor, tensor


class ValueGraph:
    """Both sub-graphs, unconnected. The nodes are source tuples, target tuples, then each side's values."""

    def __init__(self, source: csr_array, target: csr_array, adjacency: str) -> None:
        """Each side is a matrix of tuples by values, over one vocabulary."""
        used = [np.unique(side.indices) for side in (source, target)]
        has = block_diag([source[:, used[0]], target[:, used[1]]], format="csr")
        one_hot = eye_array(source.shape[1], dtype=np.float32, format="csr")[np.concatenate(used)]
        links = block_array([[None, has], [has.T, None]], format="csr")
        loops = eye_array(links.shape[0], dtype=np.float32, format="csr")
        around = (links + loops).tocoo()

        self.sources = source.shape[0]
        self.features = sparse_tensor(vstack([unit_rows(source), unit_rows(target), one_hot]))
        self.smoothing = sparse_tensor(
            _normalised((_normalised(links) if adjacency == "printed" else links) + loops)
        )
        self.links: csr_array = links
        # Each node with itself and its neighbours, sorted by node.
        self.nodes, self.neighbours = tensor(around.row), tensor(around.col)
        self.starts = tensor((links + loops).indptr[:-1])
        self.weights = tensor(around.data)


def _normalised(matrix: csr_array) -> csr_array:
    scale = diags_array(np.maximum(row_sums(matrix), 1e-12) ** -0.5)
    return scale @ matrix @ scale


def _weights(*shape: int) -> torch.nn.Parameter:
    return torch.nn.Parameter(torch.nn.init.xavier_uniform_(torch.empty(shape)))


class StructuralAggregator(torch.nn.Module):
    """A graph convolutional network, averaged over its layers."""

    def __init__(self, vocabulary: int, parameters: Parameters) -> None:
        super().__init__()
        self.settings = parameters
        inputs = [vocabulary, *[parameters.width] * (parameters.layers - 1)]
        self.weights = torch.nn.ParameterList(_weights(size, parameters.width) for size in inputs)
        self.biases = torch.nn.Parameter(torch.zeros(parameters.layers, parameters.width))

    def forward(self, graph: ValueGraph) -> torch.Tensor:
        hidden, outputs = graph.features, []
        for weights, bias in zip(self.weights, self.biases, strict=True):
            messages = functional.dropout(hidden @ weights, self.settings.dropout, self.training)
            hidden = functional.leaky_relu(graph.smoothing @ messages + bias, self.settings.slope)
            outputs.append(hidden)
        return torch.stack(outputs).mean(0)


class AttributeAggregator(torch.nn.Module):
    """One layer of graph attention, averaged over its heads."""

    def __init__(self, vocabulary: int, parameters: Parameters) -> None:
        super().__init__()
        self.settings = parameters
        heads = range(parameters.heads)
        self.weights = torch.nn.ParameterList(_weights(vocabulary, parameters.width) for _ in heads)
        self.attention = torch.nn.ParameterList(_weights(parameters.width, 2) for _ in heads)

    def forward(self, graph: ValueGraph) -> torch.Tensor:
        heads = [self._head(graph, *head) for head in zip(self.weights, self.attention, strict=True)]
        return functional.leaky_relu(torch.stack(heads).mean(0), self.settings.slope)

    def _head(self, graph: ValueGraph, weights: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        messages = graph.features @ weights
        own, other = (messages @ attention).unbind(1)
        scores = own.index_select(0, graph.nodes) + other.index_select(0, graph.neighbours)
        scores = functional.leaky_relu(scores, self.settings.slope)
        highest = torch.zeros_like(own).scatter_reduce(
            0, graph.nodes, scores.detach(), "amax", include_self=False
        )
        raised = (scores - highest[graph.nodes]).exp() * graph.weights
        shares = raised / torch.zeros_like(own).index_add(0, graph.nodes, raised).index_select(0, graph.nodes)
        shares = functional.dropout(shares, self.settings.dropout, self.training)
        # A sparse product whose gradient for the shares needs no matrix of nodes by nodes.
        return functional.embedding_bag(
            graph.neighbours, messages, graph.starts, mode="sum", per_sample_weights=shares
        )


class JointEmbedding(torch.nn.Module):
    """Both aggregators side by side, at unit length. The two sub-graphs share the weights."""

    def __init__(self, vocabulary: int, parameters: Parameters) -> None:
        super().__init__()
        kinds = {"structure": StructuralAggregator, "attention": AttributeAggregator}
        self.aggregators = torch.nn.ModuleList(
            kind(vocabulary, parameters)
            for name, kind in kinds.items()
            if parameters.aggregators in (name, "both")
        )

    def forward(self, graph: ValueGraph) -> torch.Tensor:
        return functional.normalize(torch.cat([aggregator(graph) for aggregator in self.aggregators], dim=1))
