"""The vectors of texts, kept so that no text is encoded twice."""

from threading import Lock

import numpy as np
import polars as pl

from graphkin.index.dense import Vectors
from graphkin.index.encoders import load_encoder
from graphkin.index.runs import firsts, located, ordered
from graphkin.index.vectors import Ids, Keys

# Threads take turns to add vectors.
_ENCODING = Lock()


class Embeddings:
    """What one model has encoded so far. A call costs about what its own texts do, however many are kept."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._codes, self._scales = np.empty((0, 0), np.int8), np.empty(0, np.float32)
        # The hashes of the texts in order, and the row of each.
        self._hashes, self._rows = np.empty(0, np.uint64), np.empty(0, np.uint32)

    def of(self, texts: pl.Series) -> tuple[Vectors, Ids]:
        """A table of vectors, and each text's row in it."""
        order, hashes = ordered(texts.hash().to_numpy())
        rows = np.empty(len(texts), np.uint32)
        with _ENCODING:
            new = firsts(hashes) & ~located(hashes, self._hashes)[0]
            if new.any() or not len(self._hashes):
                encoded = load_encoder(self._model).encode(texts[order[new]].to_list())
                self._add(hashes[new], Vectors.of(encoded))
            rows[order] = self._rows[np.searchsorted(self._hashes, hashes)]
            return Vectors(self._codes[: len(self._scales)], self._scales), rows

    def _add(self, hashes: Keys, vectors: Vectors) -> None:
        start, end = len(self._hashes), len(self._hashes) + len(hashes)
        if not start or end > len(self._codes):  # Spare rows take no memory until they are written.
            width = vectors.codes.shape[1]
            kept, self._codes = self._codes[:start], np.zeros((2 * end, width), np.int8)
            self._codes[:start] = kept.reshape(start, width)
        self._codes[start:end], self._scales = vectors.codes, np.append(self._scales, vectors.scales)
        places = np.searchsorted(self._hashes, hashes)
        self._rows = np.insert(self._rows, places, np.arange(start, end, dtype=np.uint32))
        self._hashes = np.insert(self._hashes, places, hashes)
