"""The attribute values of each entity, also those that a graph keeps one link away."""

from collections.abc import Sequence

import polars as pl

from graphkin.graph import VALUES, Graph

# A budget: an event's venue's address is three blank nodes deep.
DEEPEST = 3
# IRIs that are values in themselves.
_ADDRESSES = "^(?:mailto|tel|geo):"


def attribute_values(graph: Graph) -> pl.DataFrame:
    """With the schema of `Graph.values`."""
    values, facts = graph.values.filter(role="attribute"), graph.linked("fact")
    if facts.is_empty():
        return values
    linked = linked_names(graph, _columns_of_links(graph, facts, values))
    return with_holders(
        graph, pl.concat([values, linked.join(values, on=["entity", "property"], how="anti")])
    )


def with_holders(graph: Graph, values: pl.DataFrame) -> pl.DataFrame:
    """The values of a blank node as those of the one entity that holds it."""
    facts = graph.linked("fact")
    blank = (graph.entities["detail"] == "blank").fill_null(False)
    holders = facts.filter(blank.gather(facts["object"])).select(entity="object", holder="subject").unique()
    holders = holders.filter(pl.col("entity").is_unique())
    for _ in range(DEEPEST if len(holders) else 0):
        values = values.with_columns(pl.col("entity").replace(holders["entity"], holders["holder"]))
    return values


def linked_names(graph: Graph, properties: Sequence[int]) -> pl.DataFrame:
    """What these properties link to, as values: its name, or else the end of its IRI."""
    links = graph.linked("fact").filter(pl.col("property").is_in(properties))
    iris, titles = (texts.gather(links["object"]) for texts in (graph.entities["iri"], graph.titles))
    texts = links.select(
        entity="subject",
        property="property",
        text=iris.zip_with(iris.str.contains(_ADDRESSES), titles),
        datatype=None,
        language=None,
        role=pl.lit("attribute"),
    )
    return texts.cast(VALUES)


def _columns_of_links(graph: Graph, facts: pl.DataFrame, values: pl.DataFrame) -> list[int]:
    """The properties that link to addresses, or that most individuals have, as most rows fill a column."""
    entities = graph.entities
    individual = (entities["kind"] == "instance") & entities["detail"].is_null()
    described = pl.concat([facts["subject"], values["entity"]]).unique()
    objects = facts["object"]
    uses = facts.with_columns(
        named=(graph.labels != "").gather(objects) & individual.gather(facts["subject"]),
        address=entities["iri"].str.contains(_ADDRESSES).gather(objects),
    )
    usual = 2 * pl.col("subject").filter("named").n_unique() > individual.gather(described).sum()
    found = uses.group_by("property").agg(wanted=usual | pl.col("address").all())
    return found.filter("wanted")["property"].drop_nulls().to_list()
