"""The filter: a self-supervised embedding of each tuple, by which each source picks its candidates."""

import numpy as np
import torch
from scipy.sparse import csr_array, vstack

from graphkin.index.vectors import Scores, unit
from graphkin.methods.domainea.attributes import Tuples, amounts
from graphkin.methods.domainea.parameters import Parameters
from graphkin.methods.neural import array, batches, dense_layers, descend, tensor
from graphkin.methods.word_vectors import word_vectors


class Aggregator:
    """The smooth inverse frequency (SIF) average of word vectors, less their first principal component."""

    def __init__(self, source: Tuples, target: Tuples, sif: float, model: str) -> None:
        vocabulary, words = amounts(source, target, "words")
        self.words: csr_array = vstack(words, format="csr")
        share = self.words.sum(axis=0) / self.words.sum()
        self._vectors = word_vectors(vocabulary, model) * (sif / (sif + share))[:, None].astype(np.float32)
        means = unit(self.words @ self._vectors)
        common = np.linalg.eigh(means.T @ means).eigenvectors[:, -1]
        self._vectors -= np.outer(self._vectors @ common, common)

    def __call__(self, words: csr_array) -> torch.Tensor:
        return tensor(unit(words @ self._vectors))


def embed_tuples(source: Tuples, target: Tuples, parameters: Parameters, model: str) -> tuple[Scores, Scores]:
    """A unit vector for each source tuple and each target tuple."""
    aggregator = Aggregator(source, target, parameters.sif, model)
    vectors = aggregator(aggregator.words)
    encoder = torch.nn.Sequential()
    if parameters.embedding != "ctt":
        encoder = _autoencoder(vectors, parameters)
    if parameters.embedding != "autoencoder":
        encoder = encoder + _cross_tuple(aggregator, encoder.requires_grad_(False), parameters)
    embedded = unit(array(encoder(vectors)))
    return embedded[: len(source)], embedded[len(source) :]


def _autoencoder(vectors: torch.Tensor, parameters: Parameters) -> torch.nn.Sequential:
    widths = (vectors.shape[1], parameters.hidden_width, parameters.tuple_width)
    encoder, decoder = dense_layers(widths, torch.nn.Tanh), dense_layers(widths[::-1], torch.nn.Tanh)
    both = encoder + decoder
    optimiser = torch.optim.Adam(both.parameters(), parameters.learning_rate)
    for rows in batches(len(vectors), parameters.tuple_batch, parameters.tuple_epochs):
        batch = vectors[tensor(rows)]
        descend(optimiser, torch.nn.functional.mse_loss(both(batch), batch))
    return encoder


def _cross_tuple(
    aggregator: Aggregator, encoder: torch.nn.Module, parameters: Parameters
) -> torch.nn.Sequential:
    """A Siamese summariser that learns to tell a tuple's damaged copies from other tuples."""
    vectors = encoder(aggregator(aggregator.words))
    summariser = dense_layers(
        (vectors.shape[1], parameters.hidden_width, parameters.tuple_width), torch.nn.Tanh
    )
    classifier = dense_layers((parameters.tuple_width, 1), torch.nn.Tanh)
    optimiser = torch.optim.Adam((summariser + classifier).parameters(), parameters.learning_rate)
    for rows in batches(len(vectors), parameters.tuple_batch, parameters.tuple_epochs):
        copies = _perturbed(
            aggregator.words[np.tile(rows, parameters.synthetic_pairs)], parameters.perturbation
        )
        others = vectors[tensor(torch.randint(len(vectors), (copies.shape[0],)).numpy())]
        partners = summariser(torch.cat([encoder(aggregator(copies)), others]))
        own = summariser(vectors[tensor(rows)]).repeat(2 * parameters.synthetic_pairs, 1)
        scores = classifier((own - partners).abs()).squeeze(1)
        matches = tensor(np.repeat([1.0, 0.0], len(others)))
        descend(optimiser, torch.nn.functional.binary_cross_entropy_with_logits(scores, matches))
    return summariser


def _perturbed(words: csr_array, most: float) -> csr_array:
    """Each row without a random number of its words, up to this share of them."""
    sizes = np.diff(words.indptr)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    lost = (torch.rand(len(sizes)).numpy() * (np.floor(most * sizes) + 1)).astype(np.int32)
    shuffled = np.argsort(rows + torch.rand(words.nnz, dtype=torch.float64).numpy())
    kept = shuffled - words.indptr[rows] >= lost[rows]
    return csr_array((words.data * kept, words.indices, words.indptr), shape=words.shape)
