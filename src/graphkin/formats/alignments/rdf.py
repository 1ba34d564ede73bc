"""Reads mappings from RDF: annotated axioms, and bare triples such as owl:sameAs."""

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.predicates import GRAPHKIN, MEANINGS, UNKNOWN, optional, stated
from graphkin.formats.alignments.terms import ANNOTATIONS, NO_TERM, SSSOM, alignment_from_text
from graphkin.formats.vocabulary import OWL

COLUMNS = {
    f"{OWL}annotatedSource": "source",
    f"{OWL}annotatedProperty": "predicate",
    f"{OWL}annotatedTarget": "target",
    f"{SSSOM}confidence": "confidence",
    f"{SSSOM}predicate_modifier": "modifier",
    **{f"{GRAPHKIN}{name}": name for name in (*ANNOTATIONS, "relation")},
}
TRIPLE = [*PAIR, "predicate"]


def read(data: bytes, origin: str, xml: bool) -> Alignment:
    """Read Turtle, or with `xml` the RDF/XML of bridge axioms."""
    triples = _triples(data, origin, xml)
    is_mapping = pl.col("predicate").is_in(list(MEANINGS))
    annotated = _annotated(triples)
    bare = (
        triples.select(pl.col("subject", "predicate", "object").cast(pl.String))
        .rename({"subject": "source", "object": "target"})
        .filter(is_mapping, ~pl.any_horizontal(pl.col(PAIR).str.starts_with("_:")))
        .drop_nulls("target")
        .join(annotated, on=TRIPLE, how="anti", maintain_order="left")
    )
    frame = pl.concat(
        [annotated.filter(is_mapping | pl.col("confidence").is_not_null()), bare], how="diagonal"
    )
    is_empty_bridge = xml and f"{SSSOM}confidence" in triples["subject"].cast(pl.String)
    if frame.is_empty() and triples.height and not is_empty_bridge:
        raise GraphkinError(f"{origin}: no triple states a mapping, such as skos:exactMatch or owl:sameAs.")
    modifier = optional(frame, "modifier").str.replace(r"^.*[/#]", "")
    if len(odd := frame.filter(~modifier.is_in(["Not", "NegatedPredicate"]))):
        raise GraphkinError(
            f'{origin}: the mapping of {odd["source"][0]} has the modifier "{odd["modifier"][0]}". '
            "Only Not is known."
        )
    # OWL has no axiom for "is broader", so such a pair stands there the other way round.
    turned = optional(frame, "relation").eq_missing(">")
    frame = frame.with_columns(
        pl.when(turned).then(other).otherwise(side).replace(NO_TERM, None).alias(side)
        for side, other in (PAIR, PAIR[::-1])
    )
    said = stated(pl.col("predicate"), modifier.is_not_null(), pl.lit(False))
    said["relation"] = pl.when(turned).then(pl.lit(">")).otherwise(said["relation"])
    said["predicate"] = pl.when(~turned, pl.col("predicate") != UNKNOWN).then(said["predicate"])
    frame = frame.with_columns(**said).drop("modifier", strict=False)
    frame = frame.select(column.name for column in frame if column.count() or column.name in PAIR)
    return alignment_from_text(frame, lambda row: f"{origin}: the mapping of {frame['source'][row]}")


def _annotated(triples: pl.DataFrame) -> pl.DataFrame:
    """One row for each node that describes a triple."""
    value = pl.coalesce("text", pl.col("object").cast(pl.String))
    notes = triples.filter(pl.col("predicate").is_in(list(COLUMNS))).with_columns(value=value)
    notes = notes.unique(["subject", "predicate"], keep="first", maintain_order=True)
    annotated = notes.select(pl.col("subject").unique(maintain_order=True))
    used = set(notes["predicate"].unique())
    for iri, name in COLUMNS.items():
        if iri in used or name in (*TRIPLE, "confidence"):
            column = notes.filter(predicate=iri).select("subject", pl.col("value").alias(name))
            annotated = annotated.join(column, on="subject", how="left", maintain_order="left")
    return annotated.drop("subject").drop_nulls(TRIPLE)


def _triples(data: bytes, origin: str, xml: bool) -> pl.DataFrame:
    from pathlib import Path

    import pyoxigraph as ox

    from graphkin.formats.graphs import rdf, syntax
    from graphkin.formats.graphs.triples import Unreadable

    if xml:
        return syntax.parse(Path(origin), data, None)
    try:
        return rdf.to_frame(data, ox.RdfFormat.TRIG, None)
    except (SyntaxError, Unreadable) as error:
        raise GraphkinError(f"{origin}: this is not valid Turtle: {str(error).rstrip('.')}.") from error
