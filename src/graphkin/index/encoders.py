"""Encoders, which turn names into vectors that lie close when the names mean the same."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from shutil import which
from typing import Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from graphkin.errors import EXTRA_INSTALL, GraphkinError, needs_extra
from graphkin.imports import process_restored
from graphkin.index.labse import LabseEncoder
from graphkin.index.vectors import Ids, Scores, unit

# Trained on translations, so it also knows how proper names are written in other scripts.
MULTILINGUAL = "sentence-transformers/LaBSE"
# A BERT of six layers, which two cores can run over thousands of names in seconds.
SMALL_TRANSFORMER = "sentence-transformers/all-MiniLM-L6-v2"
# The models that graphkin picks by itself are pinned, so that a change on the hub changes no result.
REVISIONS = {
    MULTILINGUAL: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    SMALL_TRANSFORMER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
TOKEN_DATA = Path(__file__).with_name("wordllama")


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Scores:
        """One vector of unit length for each text."""


class StaticEncoder:
    """The mean of WordLlama's English token vectors, which graphkin ships in 8 bits with a scale for each."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(TOKEN_DATA / "tokenizer.json"))
        self._vectors = np.load(TOKEN_DATA / "vectors.npy", mmap_mode="r")
        self._scales = np.load(TOKEN_DATA / "scales.npy")

    def encode(self, texts: Sequence[str]) -> Scores:
        # No token spans two words, so each distinct word is split only once.
        phrases = pl.Series(texts, dtype=pl.String).str.to_lowercase().str.split(" ")
        words = phrases.explode(empty_as_null=False)
        _, firsts, columns = np.unique(words.hash().to_numpy(), return_index=True, return_inverse=True)
        split = self._tokenizer.encode_batch_fast(words.gather(firsts).to_list(), add_special_tokens=False)
        tokens = [found.ids for found in split]
        used, places = np.unique(np.fromiter(chain.from_iterable(tokens), np.int32), return_inverse=True)
        counts = _counts(phrases.list.len().to_numpy(), columns, len(tokens))
        counts = counts @ _counts(list(map(len, tokens)), places, len(used))
        counts.sort_indices()  # Or the last digits of a vector would depend on the other texts.
        vectors = counts @ (self._vectors[used] * self._scales[used, None])
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None].clip(1e-12)
        return np.asarray(vectors)


def _counts(lengths: ArrayLike, columns: Ids, width: int) -> csr_array:
    """How often each row has each column, from runs of these lengths."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(starts) - 1, width))


class SentenceEncoder:
    """A sentence-transformers model, on a GPU when torch has one."""

    def __init__(self, model: str) -> None:
        # No hub has such a name, and asking one would hand it the path.
        if (Path(model).is_absolute() or model.startswith(".")) and not Path(model).is_dir():
            raise FileNotFoundError("there is no such folder")
        with needs_extra("neural", f'The model "{model}"'):
            import torch

        # Half precision is four times as fast where the processor has it, and finds the same neighbours.
        has = torch.cpu.get_capabilities()
        half = torch.cuda.is_bf16_supported(False) if torch.cuda.is_available() else has.get("avx512_bf16")
        self._model = load_transformer(
            model, model_kwargs={"dtype": torch.bfloat16 if half else torch.float32}
        )

    def encode(self, texts: Sequence[str]) -> Scores:
        if not texts:
            return np.empty((0, self._model.get_embedding_dimension()), np.float32)
        vectors = self._model.encode(
            list(texts), batch_size=128, show_progress_bar=False, convert_to_tensor=True
        )
        return unit(vectors.float().cpu().numpy())


def load_transformer(model: str, **options: Any) -> Any:
    """A sentence-transformers model of its own, at the pinned revision if it has one."""
    with needs_extra("neural", f'The model "{model}"'):
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

    had_bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        if revision := REVISIONS.get(model):
            # A revision never changes, so the hub need not be asked about one that is here.
            with suppress(Exception):
                return SentenceTransformer(model, revision=revision, local_files_only=True, **options)
        return SentenceTransformer(model, revision=revision, **options)
    finally:
        if had_bars:
            logging.enable_progress_bar()


@cache
@process_restored()
def load_encoder(model: str) -> Encoder:
    """The built-in encoder for "auto", else the sentence-transformers model of this name or folder."""
    try:
        if model == MULTILINGUAL and not _has_gpu():
            with needs_extra("languages", f'The model "{model}"'):
                return LabseEncoder(model, REVISIONS[model])
        return StaticEncoder() if model == "auto" else SentenceEncoder(model)
    except Exception as error:  # Model loaders raise anything from OSError to RuntimeError.
        raise GraphkinError(
            f'cannot load the model "{model}": {_cause(error)}.\n'
            "Match without a model with --model none, or name a downloaded one with --model DIR."
        ) from error


def multilingual_remedy() -> str | None:
    """What the user must do to get the default multilingual model, unless it loads."""
    if find_spec("onnxruntime") is None:
        return f"To match them by meaning, run {EXTRA_INSTALL.format(extra='languages')}."
    try:
        load_encoder(MULTILINGUAL)
    except GraphkinError as error:
        return (
            f"{MULTILINGUAL} could not be loaded ({_cause(error.__cause__)}). To match them by meaning, "
            "run again with a connection, or name a downloaded model with --model DIR."
        )
    return None


def _has_gpu() -> bool:
    """Importing torch takes seconds, so it is asked only where NVIDIA's driver is installed."""
    if not (which("nvidia-smi") and find_spec("sentence_transformers")):
        return False
    import torch

    return torch.cuda.is_available()


def _cause(error: BaseException | None) -> str:
    return str(error).strip().split("\n")[0].rstrip(".")
