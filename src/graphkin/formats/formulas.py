"""Keeps a spreadsheet from running the text of a cell as a formula."""

from collections.abc import Callable
from functools import partial

import polars as pl

# A spreadsheet runs these as formulas, unless an apostrophe comes first.
FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
PLAIN_NUMBER = r"^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$"


def guarded(texts: pl.Series, reversible: bool = True) -> pl.Series:
    """With an apostrophe before each text that a spreadsheet would run.

    If it is to be `reversible`, such text that has apostrophes already gets another.
    """
    is_sign = texts.name in ("relation", "old_relation")
    risky = texts.str.contains(f"^{FORMULA}").fill_null(False) & (not is_sign or texts != "=")
    if not reversible:
        risky &= ~texts.str.starts_with("'")
    if risky.any():
        texts = ("'" + texts).zip_with(risky & ~texts.str.contains(PLAIN_NUMBER), texts).alias(texts.name)
    return texts.replace("", None) if "" in texts else texts


def unguarded(texts: pl.Series) -> pl.Series:
    """Undo `guarded`."""
    return texts.str.replace(f"^'({FORMULA})", "$1")


def guarded_table(frame: pl.DataFrame, reversible: bool) -> pl.DataFrame:
    """With its headers and its columns of text `guarded`.

    >>> guarded_table(pl.DataFrame({"id": ["-5", "=1+1"]}), reversible=True)["id"].to_list()
    ['-5', "'=1+1"]
    """
    return _with_texts(frame, partial(guarded, reversible=reversible))


def unguarded_table(frame: pl.DataFrame) -> pl.DataFrame:
    """Undo `guarded_table`."""
    return _with_texts(frame, unguarded)


def _with_texts(frame: pl.DataFrame, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    columns = (change(column) if column.dtype == pl.String else column for column in frame)
    return pl.DataFrame(dict(zip(change(pl.Series(frame.columns)), columns, strict=True)))
