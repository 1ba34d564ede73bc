"""The vectors of texts, kept so that no text is encoded twice."""

from threading import Lock

import numpy as np
import polars as pl

from graphkin.index.encoders import load_encoder
from graphkin.index.runs import firsts, located, ordered
from graphkin.index.vectors import Ids, Scores

# Threads take turns to add vectors.
_ENCODING = Lock()


class Embeddings:
    """What one model has encoded so far. A call costs about what its own texts do, however many are kept."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._vectors: Scores = np.empty((0, 0), np.float32)
        # The hashes of the texts in order, and the row of each.
        self._hashes, self._rows = np.empty(0, np.uint64), np.empty(0, np.uint32)

    def of(self, texts: pl.Series) -> tuple[Scores, Ids]:
        """A table of vectors, and each text's row in it."""
        order, hashes = ordered(texts.hash().to_numpy())
        rows = np.empty(len(texts), np.uint32)
        with _ENCODING:
            new = firsts(hashes) & ~located(hashes, self._hashes)[0]
            if new.any() or not len(self._hashes):
                self._add(hashes[new], load_encoder(self._model).encode(texts.gather(order[new]).to_list()))
            rows[order] = self._rows[np.searchsorted(self._hashes, hashes)]
            return self._vectors[: len(self._hashes)], rows

    def _add(self, hashes: Ids, vectors: Scores) -> None:
        start, end = len(self._hashes), len(self._hashes) + len(hashes)
        if not start:
            self._vectors = vectors
        else:
            if end > len(self._vectors):  # Spare rows take no memory until they are written.
                kept, self._vectors = self._vectors[:start], np.zeros((2 * end, vectors.shape[1]), np.float32)
                self._vectors[:start] = kept
            self._vectors[start:end] = vectors
        places = np.searchsorted(self._hashes, hashes)
        self._rows = np.insert(self._rows, places, np.arange(start, end, dtype=np.uint32))
        self._hashes = np.insert(self._hashes, places, hashes)
