"""Texts as sets of three characters in a row."""

from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, get_index_dtype

from graphkin.execution.threads import parallel_map
from graphkin.index.runs import firsts
from graphkin.index.vectors import Bag, Ids, Scores

# The trigrams of this many texts fit the cache.
TEXT_BLOCK = 8192

_ALPHABET = b" 0123456789abcdefghijklmnopqrstuvwxyz"
_LETTER_CODES = bytes(max(_ALPHABET.find(byte), 0) for byte in range(256))


def trigram_bag(spellings: pl.Series) -> Bag:
    """The runs of three characters in each ASCII text, with a space at both ends."""
    blocks = [spellings.slice(at, TEXT_BLOCK) for at in range(0, max(len(spellings), 1), TEXT_BLOCK)]
    entries = [_trigrams(block) for block in blocks]
    codes = np.concatenate(entries, dtype=np.uint16, casting="unsafe")
    counts = np.concatenate(list(map(_per_text, entries, map(len, blocks))))
    used = np.zeros(len(_ALPHABET) ** 3, bool)
    used[codes] = True
    columns = (np.cumsum(used, dtype=np.int32) - 1).take(codes)
    ends = np.append(0, counts.cumsum()).astype(get_index_dtype(maxval=len(codes)))
    matrix = csr_array((np.ones(len(codes), np.float32), columns, ends), shape=(len(counts), used.sum()))
    return Bag(matrix, np.flatnonzero(used).astype(np.uint64))


def spelled_alike(left: pl.Series, right: pl.Series) -> Scores:
    """The cosine of the unweighted trigrams of each two ASCII texts, which depends on no other text.

    >>> spelled_alike(pl.Series(["oak", "oak"]), pl.Series(["oak", "elm"])).tolist()
    [1.0, 0.0]
    """

    def block(start: int) -> Scores:
        these, those = (_trigrams(texts.slice(start, TEXT_BLOCK)) for texts in (left, right))
        both = np.sort(np.concatenate([these, those]))
        ours, theirs, shared = (
            _per_text(entries, min(len(left) - start, TEXT_BLOCK))
            for entries in (these, those, both[1:][both[1:] == both[:-1]])
        )
        return np.asarray(shared / np.sqrt(ours * theirs).clip(1), np.float32)

    starts = range(0, max(len(left), 1), TEXT_BLOCK)
    return np.concatenate(parallel_map(partial(block, start) for start in starts))


def _per_text(entries: NDArray[np.uint32], count: int) -> Ids:
    return np.diff(np.searchsorted(entries, np.arange(count, dtype=np.uint32) << 16), append=len(entries))


def _trigrams(spellings: pl.Series) -> NDArray[np.uint32]:
    """The distinct trigrams of a block of texts, in order: the text's number above the 16 bits of a code."""
    padded = " " + spellings + " "
    lengths = padded.str.len_bytes().to_numpy()
    letters = np.frombuffer(padded.str.join("").item().encode().translate(_LETTER_CODES) + b"\0\0", np.uint8)
    base = np.uint16(len(_ALPHABET))
    rows = np.arange(len(lengths), dtype=np.uint32) << 16
    entries = np.repeat(rows, lengths) | (letters[:-2] * base + letters[1:-1]) * base + letters[2:]
    # Those that reach into the next text are sorted to the end.
    ends = lengths.cumsum(dtype=np.int64)
    entries[ends - 1] = entries[ends - 2] = 2**32 - 1
    entries.sort()
    entries = entries[: len(entries) - 2 * len(lengths)]
    return np.asarray(entries[firsts(entries)])
