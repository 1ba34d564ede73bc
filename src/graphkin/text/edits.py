"""Changes to a few of many texts."""

from collections.abc import Callable

import numpy as np
import polars as pl


def amended(texts: pl.Series, which: str | pl.Series, amend: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """With only some texts changed: those of a mask or with a pattern. Finding is far quicker than replacing.

    >>> amended(pl.Series(["a1", "b"]), "[0-9]", lambda some: some + "!").to_list()
    ['a1!', 'b']
    """
    chosen = texts.str.contains(which) if isinstance(which, str) else which
    if not chosen.any():
        return texts
    return texts.clone().scatter(np.flatnonzero(chosen.to_numpy()), amend(texts.filter(chosen)))


def trimmed(texts: pl.Series) -> pl.Series:
    """Without white space at their ends. Those that have none go on sharing their memory."""
    padded = texts.str.strip_chars().str.len_bytes() < texts.str.len_bytes()
    return amended(texts, padded, lambda some: some.str.strip_chars())


def rewritten(texts: pl.Series, which: str | pl.Series, rewrite: Callable[[str], str]) -> pl.Series:
    """Apply a Python function to only those texts that need it, once for each."""

    def each(some: pl.Series) -> pl.Series:
        distinct = some.unique()
        return some.replace(distinct, [rewrite(text) for text in distinct.to_list()])

    return amended(texts, which, each)
