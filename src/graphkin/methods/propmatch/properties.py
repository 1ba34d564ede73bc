"""The properties of one input in words: their labels, domains and ranges."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from graphkin import text
from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.index.vectors import Ids
from graphkin.methods.propmatch import grammar
from graphkin.methods.propmatch.parameters import Parameters

ENDS = ("domain", "range")
WORDS = pl.List(pl.String)
# The words of owl:Thing, which stands for a domain or range that is not stated.
THING = ["thing"]


@dataclass(frozen=True, eq=False)
class Properties:
    """The properties to match. Elsewhere in this method a property is its row number in `frame`."""

    frame: pl.DataFrame
    """`entity` and `detail`; the words of the `label`, `trimmed` label, `core`, `domain` and `range`; and
    `domain_key` and `range_key`, which are equal where the classes are."""
    inverses: pl.DataFrame
    """Each `row` with each `inverse` of it."""
    documents: pl.Series
    """The words of each virtual document, which tell how rare a word is."""

    @classmethod
    def of(cls, index: Index, members: Ids, parameters: Parameters) -> Self:
        graph = index.graph
        frame = graph.entities[members].select("detail", entity="id")
        frame = frame.with_columns(label=_words(graph.labels.gather(frame["entity"])))
        for end in ENDS:
            frame = frame.join(_flattened(graph, end), on="entity", how="left", maintain_order="left")
            frame = frame.with_columns(pl.col(end).fill_null(THING), pl.col(f"{end}_key").fill_null(""))
        label, range_ = pl.col("label"), pl.col("range")
        repeats = (range_.list.len() == 1) & (label.list.last() == range_.list.first()) & parameters.trim
        frame = frame.with_columns(
            trimmed=pl.when(repeats).then(label.list.head(label.list.len() - 1)).otherwise(label)
        )
        documents = frame.select(pl.concat_list("label", *ENDS)).to_series()
        trimmed = frame["trimmed"]
        frame = frame.with_columns(
            core=pl.Series(map(grammar.core, trimmed.to_list()), dtype=WORDS)
            if parameters.core_words
            else trimmed,
            range=pl.Series(map(grammar.nouns, frame["range"].to_list()), dtype=WORDS),
        )
        return cls(frame, _inverses(graph, frame["entity"]), pl.concat([documents, _class_documents(graph)]))


def _words(texts: pl.Series) -> pl.Series:
    """Unlike the engine's words, these keep the endings and prepositions that tell a part of speech."""
    return text.fold(text.readable(texts)).str.extract_all(r"[a-z]+|[0-9]+|\p{Han}")


def _flattened(graph: Graph, end: str) -> pl.DataFrame:
    """The domain or range of each `entity` as one pseudo-class, whose label joins those of its members."""
    links = graph.linked(end).select("subject", "object").unique()
    members = links.select(
        entity="subject",
        iri=graph.entities["iri"].gather(links["object"]),
        label=graph.labels.gather(links["object"]),
    )
    members = members.with_columns(text.readable(members["label"]).alias("label"))
    joined = (
        members.filter(pl.col("label") != "")
        .group_by("entity")
        .agg(pl.col("label").sort().str.join(" "), pl.col("iri").sort().str.join(" ").alias(f"{end}_key"))
    )
    return joined.with_columns(_words(joined["label"]).alias(end)).drop("label")


def _class_documents(graph: Graph) -> pl.Series:
    classes = graph.entities.filter("matchable", kind="class").select(entity="id")
    labels = classes.with_columns(text=text.readable(graph.labels.gather(classes["entity"])))
    comments = graph.values.filter(role="definition").join(classes, on="entity").select("entity", "text")
    return _words(pl.concat([labels, comments]).group_by("entity").agg(pl.col("text").str.join(" "))["text"])


def _inverses(graph: Graph, entities: pl.Series) -> pl.DataFrame:
    rows = pl.int_range(len(entities), dtype=pl.UInt32, eager=True)
    links = graph.linked("inverse").select(
        row=pl.col("subject").replace_strict(entities, rows, default=None),
        inverse=pl.col("object").replace_strict(entities, rows, default=None),
    )
    return pl.concat([links, links.select(row="inverse", inverse="row")]).drop_nulls().unique()
