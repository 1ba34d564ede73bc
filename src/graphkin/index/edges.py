"""The links of one input as steps from each entity to its neighbours, in both directions."""

import polars as pl

from graphkin.graph import Graph

# Hierarchies differ in depth, so a grandparent stands in for a parent at this weight.
SECOND_STEP = 0.5
# Siblings are often all disjoint, so two wrong pairs among them would vouch for each other.
DISJOINT = 0.3
# Paths through a blank node with more links than this would multiply beyond use.
MOST_BLANK_LINKS = 30


def edges(graph: Graph) -> pl.DataFrame:
    """Rows of node, neighbour, weight, `relation`, `forward`, and the `property` that was followed, if any.

    A relation is a hash that is equal across inputs for the built-in roles and for shared properties.
    A neighbour is a `mirror` if it only restates its node: it is its inverse, or has the same label.
    """
    role = pl.col("role")
    by_property = role.is_in(["fact", "restriction"])
    iris = graph.entities["iri"].hash().gather(graph.links["property"])
    links = graph.links.with_columns(
        relation=pl.when(by_property).then(iris).otherwise(role.cast(pl.String).hash()),
        property=pl.when(by_property).then("property"),
        weight=pl.when(role == "disjoint").then(DISJOINT).otherwise(1.0).cast(pl.Float32),
    )
    columns = ["subject", "object", "weight", "relation", "property"]
    restrictions = links.filter(role == "restriction")
    bound = pl.format("{} {}", pl.col("quantifier").cast(pl.String), pl.col("cardinality").fill_null(0))
    parts = [
        links,
        _grandparents(links),
        _through_blanks(links.filter(role == "fact").select(columns), graph),
        restrictions.with_columns(object="property", relation=bound.hash(), property=None),
        restrictions.with_columns(subject="property", relation=pl.lit("range").hash(), property=None),
        links.filter(role.is_in(["inverse", "disjoint", "equivalent"])).with_columns(
            subject="object", object="subject"
        ),
    ]
    steps = pl.concat([part.select(columns) for part in parts], how="vertical_relaxed")
    steps = steps.filter(pl.col("subject") != pl.col("object"))
    steps = steps.group_by("subject", "object", "relation").agg(pl.col("weight", "property").max())
    labels = graph.labels.hash()
    namesakes = (labels.gather(steps["subject"]) == labels.gather(steps["object"])) & (
        graph.labels != ""
    ).gather(steps["subject"])
    steps = steps.with_columns(mirror=namesakes | (pl.col("relation") == pl.lit("inverse").hash()))
    forward = steps.rename({"subject": "node", "object": "neighbour"}).with_columns(forward=True)
    backward = forward.with_columns(
        node="neighbour", neighbour="node", relation=pl.col("relation") ^ 1, forward=False
    )
    matchable = graph.entities["matchable"]
    return pl.concat(half.filter(matchable.gather(half["node"])) for half in (forward, backward))


def _grandparents(links: pl.DataFrame) -> pl.DataFrame:
    parents = links.filter(pl.col("role") == "parent").select(object="subject", above="object")
    upward = links.filter((pl.col("role") == "parent") | (pl.col("quantifier") == "some"))
    return upward.join(parents, on="object").with_columns(
        object="above", weight=pl.col("weight") * SECOND_STEP
    )


def _through_blanks(facts: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    blank = (graph.entities["detail"] == "blank").fill_null(False)
    onward = facts.filter(blank.gather(facts["subject"])).filter(pl.len().over("subject") <= MOST_BLANK_LINKS)
    onward = onward.select(object="subject", beyond="object", then="relation")

    def extended(paths: pl.DataFrame) -> pl.DataFrame:
        longer = paths.join(onward, on="object")
        return longer.with_columns(object="beyond", relation=pl.col("relation").hash() ^ pl.col("then"))

    two = extended(facts).select(facts.columns)
    return pl.concat([two, extended(two).select(facts.columns)])
