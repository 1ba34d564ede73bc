"""The names of one input, normalised and weighed by their role."""

from functools import cached_property

import polars as pl

from graphkin.graph import Graph
from graphkin.index import text
from graphkin.index.vectors import Bag, Ids

# How surely a name in this role means its entity. An equal name of 0.7 or less cannot make a match alone.
ROLE_WEIGHTS = {
    "label": 1.0,
    "exact": 0.96,
    "synonym": 0.94,
    "local": 0.9,
    "hidden": 0.85,
    "related": 0.7,
    "narrow": 0.65,
    "broad": 0.65,
    "abbreviation": 0.55,
}
# Pairs of entities cost the product of their numbers of names; more than this adds only noise.
MOST_NAMES = 40
# "hasEmail" and "email" name the same property.
_AUXILIARY = r"^(?:(?:has|have|had|is|are|was|been|an?|the) )+(\S)"
_ACRONYM = r"^[A-Z][A-Z0-9\-]{1,6}s?$"


class Names:
    """One row of `frame` for each distinct name of each matchable entity, sorted by entity.

    Its columns are entity, text, language, weight, spelling, and `key`, which is equal for names that
    differ only in case, accents, plurals, punctuation or the order of their words.
    """

    def __init__(self, graph: Graph) -> None:
        names = _weighed(graph)
        readable = text.readable(names["text"])
        folded = text.fold(readable)
        of_property = graph.entities["kind"].gather(names["entity"]) == "property"
        folded = folded.scatter(
            of_property.arg_true(), folded.filter(of_property).str.replace(_AUXILIARY, "$1")
        )
        words = text.words(folded)
        keys = words.group_by("row").agg(key=word_key(pl.col("word")).sum())
        self.frame = (
            names.with_columns(readable, spelling=text.spelling(folded))
            .with_row_index("row")
            .join(keys, on="row")
            .sort("entity", pl.col("weight").neg(), pl.col("language").ne("en").fill_null(False), "text")
            .unique(["entity", "key"], keep="first", maintain_order=True)
            .filter(pl.int_range(pl.len()).over("entity") < MOST_NAMES)
            .with_row_index("name")
        )
        self.words = words.join(self.frame.select("row", "name"), on="row", maintain_order="left").drop("row")

    def __len__(self) -> int:
        return self.frame.height

    @cached_property
    def word_bag(self) -> Bag:
        return Bag.of(self.words["name"], self.words["word"], len(self))

    @cached_property
    def trigram_bag(self) -> Bag:
        return Bag.of_trigrams(self.frame["spelling"])

    def of(self, entities: Ids) -> pl.DataFrame:
        """The names of these entities."""
        return self.frame.filter(pl.col("entity").is_in(pl.Series(entities, dtype=pl.UInt32).implode()))

    @cached_property
    def first(self) -> pl.DataFrame:
        """The main name of each entity."""
        return self.frame.filter(pl.col("entity").is_first_distinct())


def word_key(word: pl.Expr) -> pl.Expr:
    """A word's part of the key of a name, which is their sum."""
    return word.hash() // 4096


def _weighed(graph: Graph) -> pl.DataFrame:
    names = graph.names.filter(graph.entities["matchable"].gather(graph.names["entity"]))
    role = pl.col("role")
    # Where no synonym is called exact, "related" is merely the file's word for a synonym.
    unscoped = (role == "related") & ~(role == "exact").any()
    only_name = (role == "local") & (role == role.min().over("entity"))
    acronym = pl.col("text").str.contains(_ACRONYM) & (role != role.min().over("entity"))
    return names.select(
        "entity",
        "text",
        "language",
        weight=pl.when(only_name)
        .then(1.0)
        .when(acronym)
        .then(ROLE_WEIGHTS["abbreviation"])
        .when(unscoped)
        .then(ROLE_WEIGHTS["synonym"])
        .otherwise(role.replace_strict(ROLE_WEIGHTS, return_dtype=pl.Float32))
        .cast(pl.Float32),
    )
