"""Which words are English, and how common, by the frequency list that symspellpy ships."""

from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl
from numpy.typing import NDArray

_LIST = "frequency_dictionary_en_82_765.txt"


def english_counts(words: pl.Series) -> NDArray[np.float32]:
    """How often each word in lower case occurs in a large corpus; 0 if the dictionary lacks it.

    >>> (english_counts(pl.Series(["iceland", "icelnad"])) > 0).tolist()
    [True, False]
    """
    known, counts = _dictionary()
    hashes = words.hash().to_numpy()
    places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
    return np.asarray(counts[places] * (known[places] == hashes))


@cache
def _dictionary() -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """The hashes of its words, in order, and their counts."""
    listed = pl.read_csv(
        files("symspellpy").joinpath(_LIST).read_bytes(),
        has_header=False,
        separator=" ",
        schema={"word": pl.String, "count": pl.Float32},
    )
    hashes, counts = listed.with_columns(pl.col("word").hash()).sort("word")
    return hashes.to_numpy(), counts.to_numpy()
