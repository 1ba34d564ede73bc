"""Follows the terms that a release has retired to those that replace them."""

import polars as pl

from graphkin.alignment import Alignment
from graphkin.graph import Graph

REPLACEMENT = "replacement, as the newer release states"


def successors(graph: Graph, iris: pl.Series) -> pl.DataFrame:
    """For each of these `iri` that the graph has retired, the live terms that it leads to, as `successor`.

    A successor that was itself replaced is followed. A term that leads to no live one has no row.
    """
    live = graph.entities.filter("matchable").select(successor="iri")
    steps = graph.retired.drop_nulls()
    front = steps.filter(pl.col("iri").is_in(iris.implode())).join(
        live, left_on="iri", right_on="successor", how="anti"
    )
    seen = front
    while len(front):
        front = front.join(live, on="successor", how="anti").join(steps, left_on="successor", right_on="iri")
        front = (
            front.select("iri", successor="successor_right").unique().join(seen, on=seen.columns, how="anti")
        )
        seen = pl.concat([seen, front])
    return seen.join(live, on="successor", how="semi").sort(pl.all())


def is_obsolete(graph: Graph, iris: pl.Series) -> pl.Series:
    """Whether the graph has retired each IRI. One that is still in use under another's alt_id is not."""
    live = graph.entities.filter("matchable")["iri"]
    return (iris.is_in(graph.retired["iri"].implode()) & ~iris.is_in(live.implode())).fill_null(False)


def replacements(source: Graph, target: Graph) -> Alignment:
    """The pairs of a term that one input still uses, and the one term that replaces it in the other."""
    found = []
    for older, newer, sides in (
        (source, target, ("source", "target")),
        (target, source, ("target", "source")),
    ):
        if newer.retired["successor"].count() and not older.local_ids:
            pairs = successors(newer, older.entities.filter("matchable")["iri"])
            found.append(
                pairs.filter(pl.col("iri").is_unique()).rename(dict(zip(pairs.columns, sides, strict=True)))
            )
    if not found:
        return Alignment.of()
    return Alignment.of(pl.concat(found, how="diagonal").with_columns(evidence=pl.lit(REPLACEMENT)))
