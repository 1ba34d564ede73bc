"""Encoders, which turn names into vectors that lie close when the names mean the same."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from graphkin.errors import GraphkinError, needs_extra
from graphkin.index.vectors import Scores

# Trained on translations, so it also knows how proper names are written in other scripts.
MULTILINGUAL = "sentence-transformers/LaBSE"


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Scores:
        """One vector of unit length for each text."""


class StaticEncoder:
    """The mean of WordLlama's English token vectors, which ship in its wheel.

    The two files are read directly: importing the package takes longer than a small match.
    """

    def __init__(self) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        spec = find_spec("wordllama")
        if spec is None or spec.origin is None:
            raise FileNotFoundError("the package wordllama is not installed")
        folder = Path(spec.origin).parent
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizers/l2_supercat_tokenizer_config.json"))
        self._vectors = load_file(folder / "weights/l2_supercat_256.safetensors")["embedding.weight"]

    def encode(self, texts: Sequence[str]) -> Scores:
        lowered = [text.lower() for text in texts]
        tokens = [found.ids for found in self._tokenizer.encode_batch_fast(lowered, add_special_tokens=False)]
        starts = np.cumsum([0, *map(len, tokens)])
        used, columns = np.unique(
            np.fromiter((i for ids in tokens for i in ids), np.int32), return_inverse=True
        )
        counts = csr_array(
            (np.ones(len(columns), np.float32), columns, starts), shape=(len(texts), len(used))
        )
        return unit(counts @ self._vectors[used].astype(np.float32))


class SentenceEncoder:
    """A sentence-transformers model, on a GPU when torch has one."""

    def __init__(self, model: str) -> None:
        # No hub has such a name, and asking one would hand it the path.
        if (Path(model).is_absolute() or model.startswith(".")) and not Path(model).is_dir():
            raise FileNotFoundError("there is no such folder")
        with needs_extra("neural", f'The model "{model}"'):
            import torch
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        # Half precision is four times as fast where the processor has it, and finds the same neighbours.
        has = torch.cpu.get_capabilities()
        half = torch.cuda.is_bf16_supported(False) if torch.cuda.is_available() else has.get("avx512_bf16")
        self._model = SentenceTransformer(
            model, model_kwargs={"dtype": torch.bfloat16 if half else torch.float32}
        )

    def encode(self, texts: Sequence[str]) -> Scores:
        if not texts:
            return np.empty((0, self._model.get_embedding_dimension()), np.float32)
        vectors = self._model.encode(
            list(texts), batch_size=128, show_progress_bar=False, convert_to_tensor=True
        )
        return unit(vectors.float().cpu().numpy())


@cache
def load_encoder(model: str) -> Encoder:
    """The built-in encoder for "auto", else the sentence-transformers model of this name or folder."""
    try:
        return StaticEncoder() if model == "auto" else SentenceEncoder(model)
    except Exception as error:  # Model loaders raise anything from OSError to RuntimeError.
        cause = str(error).strip().split("\n")[0].rstrip(".")
        raise GraphkinError(
            f'cannot load the model "{model}": {cause}.\n'
            "Match without a model with --model none, or name a downloaded one with --model DIR."
        ) from error


def unit(vectors: Scores) -> Scores:
    """With each row of length one."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12), np.float32)
