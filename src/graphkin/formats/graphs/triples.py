"""The frame of triples that every syntax is read into."""

import numpy as np
import polars as pl

# Interned as they are read, so a large graph is never held as one string for each mention.
Term = pl.Categorical(pl.Categories("graphkin.terms"))
# Blank nodes start with "_:". A triple has either an object, or a text with its language and datatype.
TRIPLES = pl.Schema(
    dict.fromkeys(["subject", "predicate", "object", "text", "language", "datatype"], Term)
    | {"text": pl.String()}
)


class Unreadable(Exception):
    """The cause and the remedy, for a caller that knows the file's name."""


def triples(frame: pl.DataFrame, **columns: pl.Expr | str) -> pl.DataFrame:
    """One triple for each row of `frame` that gives a whole one.

    A string is a constant. A part that is not given is the column of that name, for the subject, or null.
    """
    parts: dict[str, pl.Expr | str | None] = {"subject": pl.col("subject"), **columns}
    named = {name: _expression(parts.get(name)).cast(dtype) for name, dtype in TRIPLES.items()}
    has_end = pl.col("object").is_not_null() | pl.col("text").is_not_null()
    whole = frame.lazy().with_columns(**named).select(TRIPLES.names()).drop_nulls(["subject", "predicate"])
    return whole.filter(has_end).collect(engine="in-memory")


def distinct_terms(*columns: pl.Series) -> pl.Series:
    """Each term of these columns once. Their codes are dense, so marking them is quicker than hashing.

    >>> sorted(distinct_terms(pl.Series(["b", None, "a"], dtype=Term), pl.Series(["a"], dtype=Term)))
    ['a', 'b']
    """
    codes = [
        chunk.to_numpy() for column in columns for chunk in column.to_physical().drop_nulls().get_chunks()
    ]
    used = np.zeros(max((some.max(initial=0) for some in codes), default=0) + 1, bool)
    for some in codes:
        used[some] = True
    return pl.Series(np.flatnonzero(used), dtype=pl.UInt32).cat.to(Term)


def _expression(part: pl.Expr | str | None) -> pl.Expr:
    return part if isinstance(part, pl.Expr) else pl.lit(part, pl.String)
