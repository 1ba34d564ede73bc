"""Mappings as RDF: a triple for each, and an annotated axiom that holds its confidence and evidence."""

import polars as pl

from graphkin.alignment import PAIR, Alignment, is_candidate
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.terms import (
    ANNOTATIONS,
    CANDIDATE,
    GRAPHKIN,
    NO_TERM,
    PREDICATES,
    SSSOM,
    alignment_from_text,
    document,
    predicate_of,
    relation_of,
    side_iris,
)
from graphkin.formats.vocabulary import OWL, RDFS, SKOS, XSD

PREFIXES = {
    "gk": GRAPHKIN,
    "owl": OWL,
    "skos": SKOS,
    "sssom": SSSOM,
    "xsd": XSD,
}
ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
COLUMNS = {
    f"{OWL}annotatedSource": "source",
    f"{OWL}annotatedProperty": "predicate",
    f"{OWL}annotatedTarget": "target",
    f"{SSSOM}confidence": "confidence",
    f"{SSSOM}predicate_modifier": "modifier",
    **{f"{GRAPHKIN}{name}": name for name in ANNOTATIONS},
}


def write(alignment: Alignment) -> bytes:
    """A refused or unknown pair gets no triple, since that would assert it."""
    frame = alignment.frame
    frame = frame.with_columns(
        *(side_iris(frame, side).fill_null(NO_TERM) for side in PAIR),
        predicate=pl.format("<{}>", predicate_of(frame)).str.replace(rf"^<{SKOS}(\w+)>$", "skos:$1"),
        denied=(pl.col("relation") == "!=") & pl.all_horizontal(pl.col(PAIR).is_not_null()),
    )
    holds = pl.col("relation").is_in(["=", "<", ">"])
    statement = pl.concat_str(
        pl.when(holds).then(pl.format("\n<{}> {} <{}> .", "source", "predicate", "target")),
        pl.when(holds)
        .then(pl.lit("\n[] a owl:Axiom"))
        .when(is_candidate(frame))
        .then(pl.lit("\n[] a gk:Candidate"))
        .otherwise(pl.lit("\n[] a sssom:Mapping")),
        pl.format(" ;\n    owl:annotatedSource <{}> ;\n    owl:annotatedProperty {}", "source", "predicate"),
        pl.format(" ;\n    owl:annotatedTarget <{}>", "target"),
        pl.when("denied").then(pl.lit(' ;\n    sssom:predicate_modifier "Not"')),
        pl.format(' ;\n    sssom:confidence "{}"^^xsd:double', "confidence"),
        *(
            pl.format(f' ;\n    gk:{name} "{{}}"', pl.col(name).cast(pl.String).str.replace_many(ESCAPES))
            for name in ANNOTATIONS
            if name in frame
        ),
        pl.lit(" .\n"),
        ignore_nulls=True,
    )
    header = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
    return document(header, frame, statement)


def read(data: bytes, origin: str) -> Alignment:
    """Read annotated mappings, and bare triples such as owl:sameAs."""
    triples = _triples(data, origin)
    predicate, value = pl.col("predicate"), pl.coalesce("text", pl.col("object").cast(pl.String))
    notes = triples.filter(predicate.is_in(list(COLUMNS))).with_columns(value=value)
    notes = notes.unique(["subject", "predicate"], keep="first", maintain_order=True)
    annotated = notes.select(pl.col("subject").unique(maintain_order=True))
    for iri, name in COLUMNS.items():
        column = notes.filter(predicate=iri).select("subject", pl.col("value").alias(name))
        annotated = annotated.join(column, on="subject", how="left", maintain_order="left")
    annotated = annotated.drop_nulls([*PAIR, "predicate"])
    kinds = triples.select(predicate.unique().cast(pl.String))
    stating = kinds.filter(
        predicate.str.contains(f"^(?:{OWL}|{SKOS}|{RDFS})"), relation_of(predicate).is_not_null()
    )
    bare = (
        triples.filter(predicate.is_in(stating["predicate"].to_list()))
        .select(pl.col("subject", "predicate", "object").cast(pl.String))
        .rename({"subject": "source", "object": "target"})
        .filter(~pl.any_horizontal(pl.col(PAIR).str.starts_with("_:")), pl.col("target").is_not_null())
        .join(annotated, on=[*PAIR, "predicate"], how="anti", maintain_order="left")
    )
    stated = relation_of(pl.col("predicate"))
    annotated = annotated.filter(stated.is_not_null() | pl.col("confidence").is_not_null())
    frame = pl.concat([annotated, bare], how="diagonal")
    if frame.is_empty() and triples.height:
        raise GraphkinError(f"{origin}: no triple states a mapping, such as skos:exactMatch or owl:sameAs.")
    denied = pl.col("modifier").is_not_null() | pl.any_horizontal(pl.col(PAIR) == NO_TERM)
    frame = frame.select(
        pl.col(PAIR).replace(NO_TERM, None),
        "confidence",
        *(name for name in ANNOTATIONS if frame[name].count()),
        relation=pl.when(~denied)
        .then(stated.fill_null("?"))
        .when(stated == "=")
        .then(pl.lit("!="))
        .otherwise(pl.lit("?")),
        predicate=pl.when(~denied, ~pl.col("predicate").is_in({*PREDICATES.values(), CANDIDATE})).then(
            "predicate"
        ),
    )
    frame = frame if frame["predicate"].count() else frame.drop("predicate")
    return alignment_from_text(frame, lambda row: f"{origin}: the mapping of {frame['source'][row]}")


def _triples(data: bytes, origin: str) -> pl.DataFrame:
    import pyoxigraph as ox

    from graphkin.formats.graphs import rdf
    from graphkin.formats.graphs.triples import Unreadable

    try:
        return rdf.to_frame(data, ox.RdfFormat.TRIG, None)
    except (SyntaxError, Unreadable) as error:
        raise GraphkinError(f"{origin}: this is not valid Turtle: {str(error).rstrip('.')}.") from error
