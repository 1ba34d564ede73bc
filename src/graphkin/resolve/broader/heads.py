"""Names that narrow other names: "grand piano" is a kind of "piano", and "piano stool" is not."""

import polars as pl

from graphkin import text
from graphkin.index import Index

_NEGATION = r"\b(?:non|not|no|without|pseudo|anti)\b"
# "Head and neck" is no kind of neck.
_COORDINATION = r"\s(?:and|or)\s|[a-z]/[a-z]"
# Names that are less sure than this of their entity, such as related synonyms, place nothing.
LEAST_WEIGHT = 0.8


def narrowings(lower: Index, entities: pl.Series, upper: Index) -> pl.DataFrame:
    """Each `entity` with each `partner` that has a name with the same head and only some of its words.

    `covered` is the share of the longer name's words that the shorter has, and `labelled` is 1 where the
    shorter is a label.
    """
    these = _phrases(lower, lower.names.frame.filter(pl.col("entity").is_in(entities.implode())))
    those = _phrases(upper, upper.names.frame)
    # Joining on the head alone would pair every "… syndrome" with every other.
    rarest = those.explode("words").with_columns(uses=pl.len().over("head", "words"))
    rarest = rarest.sort("uses", "words").unique("name", keep="first").select("name", word="words")
    pairs = (
        these.filter(~pl.col("coordinated"))
        .with_columns(word="words")
        .explode("word")
        .join(those.join(rarest, on="name"), on=["head", "word"])
        .filter((pl.col("negated") == pl.col("negated_right")) | (pl.col("size_right") == 1))
        .filter(pl.col("size") > pl.col("size_right"))
        .filter(pl.col("words_right").list.set_difference("words").list.len() == 0)
        # A number may count something else in the longer name, unless the whole phrase recurs.
        .filter(
            ~pl.col("spelling_right").str.contains(r"\d")
            | pl.col("spelling").str.contains(pl.col("spelling_right"), literal=True)
        )
    )
    return pairs.group_by("entity", partner="entity_right").agg(
        named=(pl.col("weight") * pl.col("weight_right")).max(),
        covered=(pl.col("size_right") / pl.col("size")).max(),
        labelled=(pl.col("weight_right") == 1).any().cast(pl.Float32),
    )


def heads(index: Index) -> pl.DataFrame:
    """Each `node` with the head word of its main name, as `next`."""
    return _phrases(index, index.names.first).select(node="entity", next="head")


def _phrases(index: Index, names: pl.DataFrame) -> pl.DataFrame:
    names = names.filter(pl.col("weight") >= LEAST_WEIGHT)
    folded = text.fold(names["text"])
    words = index.names.words.group_by("name").agg(words=pl.col("word").unique())
    return (
        names.with_columns(
            head=text.heads(folded, names["language"]),
            negated=folded.str.contains(_NEGATION),
            coordinated=text.head_phrases(folded).str.contains(_COORDINATION),
        )
        .drop_nulls("head")
        .join(words, on="name")
        .select(
            *("name", "entity", "weight", "negated", "coordinated", "words", "head"),
            spelling=" " + pl.col("spelling") + " ",
            size=pl.col("words").list.len(),
        )
    )
