"""What a name says that its thing is not, or does not have."""

import polars as pl

from graphkin.text.edits import amended

# These deny the words beside them.
DENIALS = ["no", "non", "not", "neither", "nor", "without", "except", "excluding", "free", "deny"]
# These leave it open.
_OPEN = r"\b(?:whether or not|with or without|or not|not (?:specified|stated|further))\b[^,;()]*"
_FILLER = r"\b(not|without|except) (?:for|in|of|to|mention of) "
_FREE_OF = r"\bfree (?:of|from) "
# A denial reaches up to the next of these.
_PREPOSITION = r" (?:of|with|in|on|at|to|for|due|from|by|but) "
_SCOPE = (
    r"\bnon[- ][a-z]+|[a-z]+[- ]free\b"
    r"|\b(?:no|not|neither|without|other than|denies) [^,;:()\[\]]*"
    r"|\b(?:except|excluding) (?:[^;:()\[\]]|\([^()]*\))*"
)


def denied(folded: pl.Series) -> pl.Series:
    """The parts of each name that it denies, with the words that do so.

    >>> denied(pl.Series(["tea without milk, hot", "non-ferrous ore", "rice, milled or not"])).to_list()
    ['without milk', 'non-ferrous', '']
    """
    return _clauses(folded).str.extract_all(_SCOPE).list.join(" ")


def affirmed(folded: pl.Series) -> pl.Series:
    """Each name less what it denies or leaves open."""
    return _clauses(folded).str.replace_all(_SCOPE, " ")


def has_denial(texts: pl.Series) -> pl.Series:
    return texts.str.contains(rf"(?i-u)(?:\b|_)(?:{'|'.join(DENIALS)}|other than|denies)(?:[ _,-]|$)")


def _clauses(folded: pl.Series) -> pl.Series:
    def cut(some: pl.Series) -> pl.Series:
        left_open = pl.lit(some).str.replace_all(_OPEN, ";").str.replace_all(_FILLER, "$1 ")
        clauses = left_open.str.replace_all(_FREE_OF, "without ").str.replace_all(_PREPOSITION, ";")
        return pl.select(clauses).to_series()

    return amended(folded, " ", cut)
