"""Runs LaBSE from its published files, without torch and without its table of half a million tokens."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from graphkin.execution.threads import parallel_map
from graphkin.index.labse.layers import Layer, load_runtime
from graphkin.index.labse.vocabulary import Vocabulary
from graphkin.index.vectors import Ids, Scores, unit

# As the model's own configuration has them.
LAYERS, WIDTH, EPSILON = 12, 768, 1e-12
# A budget: the states of this many tokens stay near the cache.
BATCH_TOKENS = 256
# A budget, which bounds the memory that the pieces of words take.
BLOCK_TEXTS = 10_000


class LabseEncoder:
    """The state of a text's first token after twelve layers, through one more dense layer."""

    def __init__(self, name: str, revision: str) -> None:
        from safetensors.numpy import load_file

        runtime = load_runtime()
        vocabulary, head, self._checkpoint = (
            _fetched(name, revision, file)
            for file in ("vocab.txt", "2_Dense/model.safetensors", "model.safetensors")
        )
        self._vocabulary = Vocabulary(vocabulary)
        self._layers = parallel_map(partial(Layer, runtime, self._checkpoint, n) for n in range(LAYERS))
        self._head = load_file(head)

    def encode(self, texts: Sequence[str]) -> Scores:
        firsts = np.empty((len(texts), WIDTH), np.float32)
        blocks = (texts[start : start + BLOCK_TEXTS] for start in range(0, len(texts), BLOCK_TEXTS))
        tokens = [ids for block in blocks for ids in self._vocabulary.ids(block)]

        def fill(rows: list[int]) -> None:
            firsts[rows] = self._first_states(np.array([tokens[row] for row in rows]))

        parallel_map(partial(fill, rows) for rows in _batches(list(map(len, tokens))))
        return unit(np.tanh(firsts @ self._head["linear.weight"].T + self._head["linear.bias"]))

    def _first_states(self, tokens: Ids) -> Scores:
        states = self._embedded(tokens)
        for layer in self._layers[:-1]:
            states = layer(states, tokens.shape[1])
        return np.asarray(self._layers[-1](states, 1)[:, 0])

    def _embedded(self, tokens: Ids) -> Scores:
        """The file is opened anew each time, so that the rows that were read do not stay in memory."""
        from safetensors import safe_open

        used, at = np.unique(tokens, return_inverse=True)
        with safe_open(self._checkpoint, "numpy") as file:
            words = file.get_slice("embeddings.word_embeddings.weight")
            states = np.concatenate([words[token : token + 1] for token in used.tolist()])[at]
            states += file.get_slice("embeddings.position_embeddings.weight")[: tokens.shape[1]]
            states += file.get_tensor("embeddings.token_type_embeddings.weight")[0]
            gain, shift = (file.get_tensor(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias"))
        states -= states.mean(axis=2, keepdims=True)
        return np.asarray(states / np.sqrt(states.var(axis=2, keepdims=True) + EPSILON) * gain + shift)


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """The rows of each batch. Texts of one length need no padding."""
    for length, group in groupby(sorted(range(len(lengths)), key=lengths.__getitem__), lengths.__getitem__):
        rows, size = list(group), max(BATCH_TOKENS // length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def _fetched(name: str, revision: str, file: str) -> Path:
    """A revision never changes, so the hub need not be asked about a file that is here."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    here = try_to_load_from_cache(name, file, revision=revision)
    return Path(here if isinstance(here, str) else hf_hub_download(name, file, revision=revision))
