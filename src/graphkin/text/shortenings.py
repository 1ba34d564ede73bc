"""Words that are cut short, and names that are cut down to their initials."""

import polars as pl

from graphkin.text.edits import amended
from graphkin.text.normalise import fold, words

_UNSPOKEN = r"\b(?:of|and|the|for|in|on|to|de|du|des|la|der|und|fur)\b|'s\b"


def stopped_words(folded: pl.Series) -> pl.DataFrame:
    """Each `word` of a `row` that a full stop shows to be cut short.

    >>> stopped_words(pl.Series(["oak", "dem. rep. congo"]))["word"].to_list()
    ['dem', 'rep']
    """
    rows = folded.str.contains(r"[a-z]\.").arg_true()
    found = words(folded.gather(rows).str.extract_all(r"[a-z]+\.").list.join(" "))
    return found.with_columns(row=rows.gather(found["row"]))


def capital_words(texts: pl.Series) -> pl.DataFrame:
    """Each `word` of a `row` that is written in capitals, in lower case."""
    found = texts.str.extract_all(r"(?-u)\b[A-Z]{2,}\b").to_frame("word").with_row_index("row")
    return found.explode("word").drop_nulls().with_columns(pl.col("word").str.to_lowercase())


def initials(texts: pl.Series) -> list[pl.Series]:
    """The first letters of each name's words: of them all, and of all but the small ones.

    An acronym within a name gives all its letters.

    >>> [each[0] for each in initials(pl.Series(["US Department of Energy"]))]
    ['usdoe', 'usde']
    """
    spaced = amended(
        texts,
        r"[A-Z]{2}.*[a-z]|[a-z].*[A-Z]{2}",
        lambda some: some.str.replace_all("([A-Z])([A-Z])", " $1 $2").str.replace_all(
            "([A-Z])([A-Z])", "$1 $2"
        ),
    )
    folded = fold(spaced)
    forms = folded, folded.str.replace_all(_UNSPOKEN, "")
    return [form.str.replace_all(r"([a-z0-9])[a-z']*|[^a-z0-9]", "$1") for form in forms]
