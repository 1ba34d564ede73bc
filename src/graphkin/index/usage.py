"""What an input's own names say about its words.

Two names that differ in one word show those words to be synonyms if they name one entity, and a contrast
if they name two. A name that is another less one word shows in the same way whether the word matters.
"""

import polars as pl

from graphkin.index.names import Names, word_key

# A slot that more words than this fill, such as "... syndrome", says little about any two of them.
MOST_FILLERS = 12
# Broader, narrower and abbreviated names do not mean the same.
LEAST_WEIGHT = 0.68

NOTHING = 0
"""The `other` of a word that was left out."""


def word_swaps(names: Names) -> pl.DataFrame:
    """For a `word` and an `other` (hashes): in how many names they `swap`, and keep the `same` entity."""
    firm = names.frame.filter(pl.col("weight") > LEAST_WEIGHT).select("name", "entity", "key")
    gaps = (
        names.words.join(firm, on="name")
        .select("entity", slot=pl.col("key") - word_key(pl.col("word")), word=pl.col("word").hash())
        .filter(pl.col("slot") != 0)
    )
    shared = gaps.filter(pl.col("slot").is_duplicated())
    few = shared.filter(pl.len().over("slot") <= MOST_FILLERS)
    swaps = pl.concat(
        [
            few.join(few, on="slot").filter(pl.col("entity") != pl.col("entity_right")),
            shared.join(shared, on=["slot", "entity"]).with_columns(entity_right="entity"),
            gaps.join(firm.select(slot="key", entity_right="entity"), on="slot").with_columns(word_right=pl.lit(NOTHING, pl.UInt64)),
        ],
        how="diagonal",
    )
    return (
        swaps.filter(pl.col("word") != pl.col("word_right"))
        .with_columns(same=pl.col("entity") == pl.col("entity_right"))
        .group_by("word", "word_right", "slot")
        .agg(pl.col("same").any())
        .group_by("word", other="word_right")
        .agg(pl.col("same").sum(), swap=pl.len())
    )
