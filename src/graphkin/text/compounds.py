"""Splits compounds such as "Spätbronzezeit" where an input's own names show the seam."""

import polars as pl

SHORTEST_START, LONGEST_START, SHORTEST_END = 3, 12, 5
# A start is a word of its own when it comes before this many ends that also follow other starts.
LEAST_ENDS = 3


def split_compounds(texts: pl.Series) -> pl.Series:
    """The texts with a space at the likeliest seam of each compound.

    >>> names = [start + end for start in ("Früh", "Spät") for end in ("antike", "gotik", "barock")]
    >>> split_compounds(pl.Series(names))[0]
    'früh antike'
    """
    tokens = texts.str.split(" ").to_frame("token").with_row_index("row").explode("token")
    word = pl.col("word")
    words = (
        tokens.select(word=pl.col("token").str.to_lowercase()).unique().filter(word.str.contains(r"^\p{L}+$"))
    )
    seams = pl.concat(
        words.select("word", start=word.str.head(length), end=word.str.slice(length))
        for length in (0, *range(SHORTEST_START, LONGEST_START + 1))
    ).filter(pl.col("end").str.len_chars() >= SHORTEST_END)
    # Starts that end alike, as "frühb" and "spätb" would, have taken a letter from the end.
    seams = seams.filter(pl.col("start").str.tail(1).n_unique().over("end") > 1, pl.col("start") != "")
    seams = seams.with_columns(ends=pl.len().over("start")).filter(pl.col("ends") >= LEAST_ENDS)
    seams = seams.sort("ends", "start", descending=True).unique("word", keep="first")
    seams = seams.select("word", split=pl.col("start") + " " + pl.col("end"))
    tokens = tokens.with_columns(word=pl.col("token").str.to_lowercase()).join(
        seams, on="word", how="left", maintain_order="left"
    )
    return tokens.group_by("row", maintain_order=True).agg(text=pl.coalesce("split", "token").str.join(" "))[
        "text"
    ]
