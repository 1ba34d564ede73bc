"""The examples that a graph's classifier learns from: instance names by class, undersampled."""

import polars as pl

from graphkin.graph import Graph
from graphkin.index.vectors import Ids
from graphkin.methods.kgmatcher.names import phrases, plain_words
from graphkin.methods.kgmatcher.parameters import Parameters


def instance_names(graph: Graph, classes: Ids) -> pl.DataFrame:
    """Rows of `class` and `text`, one for each distinct name among the instances of these classes."""
    members = graph.linked("type").filter(
        pl.col("object").is_in(pl.Series(classes, dtype=pl.UInt32).implode())
    )
    names = phrases(plain_words(graph.labels.gather(members["subject"])))
    return pl.DataFrame({"class": members["object"], "text": names}).filter(pl.col("text") != "").unique()


def undersample(instances: pl.DataFrame, parameters: Parameters, seed: int) -> pl.DataFrame:
    """Of a class larger than the mean, only the instances that have one of its top words by TF-IDF."""
    if parameters.undersample:
        size = pl.len().over("class")
        majority = (size > pl.len() / pl.col("class").n_unique()) & (size >= parameters.least_majority)
        words = instances.with_row_index("row").select("row", "class", word=pl.col("text").str.split(" "))
        words = words.explode("word")
        typical = words.join(_top_words(words, parameters.top_words), on=["class", "word"], how="semi")
        instances = instances.filter(
            ~majority | pl.int_range(pl.len(), dtype=pl.UInt32).is_in(typical["row"].implode())
        )
    # A hash draws the sample, so that it follows from the names and not from their order.
    draw = pl.col("text").hash(seed).rank("ordinal").over("class")
    return instances.filter(draw <= parameters.most_instances)


def _top_words(words: pl.DataFrame, count: int) -> pl.DataFrame:
    # Unlike the engine's smoothed weight, this one is zero for a word that every class has.
    rarity = (pl.col("class").n_unique() / pl.len().over("word")).log()
    counted = words.group_by("class", "word").len("uses").with_columns(weight=pl.col("uses") * rarity)
    return counted.sort("weight", "uses", "word", descending=True).group_by("class").head(count)
