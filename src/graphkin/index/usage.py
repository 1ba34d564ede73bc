"""What an input's own names say about its words.

Two names that differ in one word show those words to be synonyms if they name one entity, and a contrast
if they name two. A name that is another less one word shows in the same way whether the word matters.
"""

import polars as pl

from graphkin.index.keyed import Keyed
from graphkin.index.names import Names, word_key
from graphkin.index.pairs import summable

# A slot that more words than this fill, such as "... syndrome", says little about any two of them.
MOST_FILLERS = 12
# Broader, narrower and abbreviated names do not mean the same.
LEAST_WEIGHT = 0.62

NOTHING = 0
"""The `other` of a word that was left out."""


def slots(names: Names) -> pl.DataFrame:
    """Each `entity`'s names less one `word` (a hash) or less NOTHING; the `slot` is the key of the rest."""
    firm = names.frame.filter(pl.col("weight") > LEAST_WEIGHT).select("name", "entity", "key")
    firm = firm.filter(pl.len().over("key") <= MOST_FILLERS)
    gaps = names.words.join(firm, on="name").select(
        "entity", slot=pl.col("key") - word_key(pl.col("word")), word=pl.col("word").hash()
    )
    whole = firm.select("entity", slot="key", word=pl.lit(NOTHING, pl.UInt64))
    return pl.concat([gaps.filter(pl.col("slot") != 0), whole])


def fillers(gaps: pl.DataFrame) -> Keyed:
    """The `slots` by slot. A few fillers of a crowded one say as much as all, and meet far fewer pairs."""
    crowded = gaps.select(pl.len().over("slot") > MOST_FILLERS).to_series()
    few = gaps.filter(crowded).filter(pl.col("word").rank("max").over("slot") <= MOST_FILLERS)
    return Keyed(pl.concat([gaps.filter(~crowded), few]), "slot")


def crossings(source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """For a `word` and an `other`: how often they alone part names that have no equal in the other input."""
    whole = [side.filter(pl.col("word") == NOTHING) for side in (source, target)]
    these, those = (
        side.join(own.join(other, on="slot", how="semi"), on="entity", how="anti")
        .select("slot", "word")
        .unique()
        .with_columns(fillers=pl.len().over("slot"))
        .filter(pl.col("fillers") <= 3)
        for side, own, other in ((source, *whole), (target, *whole[::-1]))
    )
    both = (
        these.join(those, on="slot")
        .group_by("word", other="word_right")
        .agg(crossings=summable(1 / (pl.col("fillers") * pl.col("fillers_right"))).sum())
    )
    # Chance swaps two words either way, and a convention only one way. A word may be left out by both.
    omitted = (pl.col("word") == NOTHING) | (pl.col("other") == NOTHING)
    reverse = both.select(
        word="other", other="word", crossings=pl.col("crossings") * pl.when(omitted).then(1).otherwise(-1)
    )
    return pl.concat([both, reverse]).group_by("word", "other").agg(pl.col("crossings").sum().abs())


def word_swaps(gaps: pl.DataFrame) -> pl.DataFrame:
    """For a `word` and an `other`: in how many slots they `swap`, and keep the `same` entity."""
    shared = gaps.filter(pl.col("slot").is_duplicated())
    few = shared.filter(pl.len().over("slot") <= MOST_FILLERS)
    swaps = pl.concat(
        [
            few.join(few, on="slot").filter(pl.col("entity") != pl.col("entity_right")),
            shared.join(shared, on=["slot", "entity"]).with_columns(entity_right="entity"),
            shared.join(shared.filter(pl.col("word") == NOTHING), on="slot"),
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
