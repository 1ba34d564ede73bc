"""Changes to one input: entities taken out or copied, names lost or mistyped."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

from benchmarks.generate.words import mistyped
from graphkin import Graph, read

Mask = NDArray[np.bool_]


def subgraph(graph: Graph, kept: Mask) -> Graph:
    """Only these entities, and the properties that they use."""
    kept = pl.Series(kept)
    names, values = (frame.filter(kept.gather(frame["entity"])) for frame in (graph.names, graph.values))
    links = graph.links.filter(kept.gather(graph.links["subject"]), kept.gather(graph.links["object"]))
    kept.scatter(pl.concat([values["property"], links["property"]]).drop_nulls().unique(), True)
    names = graph.names.filter(kept.gather(graph.names["entity"]))
    numbers = kept.cum_sum().cast(pl.Int64) - 1

    def renumbered(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return frame.with_columns(numbers.gather(frame[name]).cast(pl.UInt32).alias(name) for name in columns)

    return replace(
        graph,
        entities=renumbered(graph.entities.filter(kept), "id"),
        names=renumbered(names, "entity"),
        values=renumbered(values, "entity", "property"),
        links=renumbered(links, "subject", "property", "object"),
    )


def without(graph: Graph, iris: pl.Series) -> Graph:
    return subgraph(graph, ~graph.entities["iri"].is_in(iris.implode()).to_numpy())


def with_copies(
    rng: Generator, graph: Graph, originals: NDArray[np.integer], noise: float
) -> tuple[Graph, pl.DataFrame]:
    """With a mistyped copy for each of `originals`; and the IRIs of each `original` and its `copy`."""
    copies = pl.DataFrame({"entity": originals}, {"entity": pl.UInt32}).with_row_index("copy", len(graph))
    old = graph.entities[originals]
    new = old.with_columns(id=copies["copy"], iri=pl.format("{}-{}", "iri", copies["copy"]))

    def copied(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.join(copies, on="entity", maintain_order="left").with_columns(entity="copy").drop("copy")

    added = with_slips(rng, replace(graph, names=copied(graph.names), values=copied(graph.values)), noise)
    grown = replace(
        graph,
        entities=pl.concat([graph.entities, new]),
        names=pl.concat([graph.names, added.names]),
        values=pl.concat([graph.values, added.values]),
    )
    return grown, pl.DataFrame({"original": old["iri"], "copy": new["iri"]})


def with_slips(rng: Generator, graph: Graph, share: float) -> Graph:
    """With a slip in this share of the longer texts; the same one where a name is also a value."""
    texts = pl.concat(frame.select("entity", "text") for frame in (graph.names, graph.values))
    headers = graph.entities.filter(detail="column")["id"].implode()
    texts = texts.filter(pl.col("text").str.contains(r"\p{L}{5}"), ~pl.col("entity").is_in(headers))
    texts = texts.unique(maintain_order=True)
    texts = texts.with_columns(typed=mistyped(rng, texts["text"], share))
    names, values = (
        frame.join(texts, on=["entity", "text"], how="left", maintain_order="left")
        .with_columns(text=pl.coalesce("typed", "text"))
        .drop("typed")
        for frame in (graph.names, graph.values)
    )
    return replace(graph, names=names, values=values)


def nameless(rng: Generator, graph: Graph, share: float, scrambled: bool) -> Graph:
    """This share of the entities lose their names and definitions, or get random letters for a name."""
    lost = pl.Series(rng.random(len(graph)) < share) & (graph.entities["detail"] != "column").fill_null(True)
    named = graph.names.filter(lost.gather(graph.names["entity"]))
    noise = named.unique("entity", maintain_order=True).head(len(named) * scrambled)
    letters = ["".join(word) for word in rng.choice(list("bcdfghjklmnpqrstvwxz"), (len(noise), 8))]
    values = graph.values.join(named, on=["entity", "text"], how="anti", maintain_order="left")
    return replace(
        graph,
        names=pl.concat(
            [
                graph.names.filter(~lost.gather(graph.names["entity"])),
                noise.with_columns(text=pl.Series(letters, dtype=pl.String)),
            ]
        ),
        values=values.filter(~lost.gather(values["entity"]) | (pl.col("role") == "attribute")),
    )


def named(graph: Graph, iris: pl.Series, labels: pl.Series) -> Graph:
    """These entities have a new label, and nothing else of their own but their parents."""
    new = pl.DataFrame({"entity": graph.ids(iris), "text": labels})
    gone = new["entity"].implode()
    own = pl.col("entity").is_in(gone)
    names, cells = (
        frame.join(new, on="entity", maintain_order="left")
        .unique("entity", maintain_order=True)
        .with_columns(text="text_right")
        .drop("text_right")
        for frame in (graph.names, graph.values.filter(graph.local_ids))
    )
    return replace(
        graph,
        names=pl.concat([graph.names.filter(~own), names]),
        values=pl.concat([graph.values.filter(~own), cells]),
        links=graph.links.filter(~pl.col("object").is_in(gone)),
    )


def citing(graph: Graph, iris: pl.Series, cited: pl.Series) -> Graph:
    """These entities each have a cross-reference to one of the `cited`."""
    xref = {
        "id": len(graph),
        "iri": "urn:training:xref",
        "kind": "property",
        "detail": "annotation",
        "matchable": False,
    }
    values = pl.DataFrame(
        {
            "entity": graph.ids(iris),
            "property": len(graph),
            "text": cited,
            "datatype": None,
            "language": None,
            "role": "xref",
        }
    )
    return replace(
        graph,
        entities=pl.concat([graph.entities, pl.DataFrame([xref], graph.entities.schema)]),
        values=pl.concat([graph.values, values.cast(graph.values.schema)]),
    )


def as_frame(graph: Graph) -> pl.DataFrame:
    """The rows of a table."""
    cells = graph.values.select(
        "text",
        id=graph.entities["iri"].gather(graph.values["entity"]),
        column=graph.titles.gather(graph.values["property"]),
    )
    return cells.pivot("column", index="id", values="text", aggregate_function=pl.element().str.join(", "))


def as_list(graph: Graph, members: Mask) -> Graph:
    """A table of only the labels of these entities."""
    rows = pl.DataFrame({"id": graph.entities["iri"], "name": graph.labels}).filter(members)
    return read(rows.filter(pl.col("name") != "").unique("id", maintain_order=True), id_column="id")
