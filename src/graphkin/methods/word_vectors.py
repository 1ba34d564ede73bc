"""Vectors for words and names, with or without a pretrained model."""

import numpy as np
import polars as pl

from graphkin import text
from graphkin.index.encoders import load_encoder
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import Scores, unit

# As wide as the built-in encoder. Unrelated texts then have a cosine within about 0.06 of zero.
WIDTH = 256


def word_vectors(texts: pl.Series, model: str) -> Scores:
    """A unit vector for each text. Under the model "none" it is the sum of a random one for each trigram.

    >>> saw, saws, level = word_vectors(pl.Series(["coping saw", "coping saws", "level"]), "none")
    >>> bool(saw @ saws > 0.7 > 0.3 > saw @ level)
    True
    """
    if model != "none":
        return load_encoder(model).encode(texts.to_list())
    trigrams = trigram_bag(text.spelling(text.fold(texts)))
    table = [np.random.default_rng(code).standard_normal(WIDTH, np.float32) for code in trigrams.features]
    return unit(trigrams.amounts @ np.reshape(table, (-1, WIDTH)))
