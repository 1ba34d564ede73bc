"""Mappings as RDF: a triple for each, and an annotated axiom that holds its confidence and evidence."""

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.terms import (
    ANNOTATIONS,
    GRAPHKIN,
    NO_TERM,
    OWL,
    PREDICATES,
    RDFS,
    SKOS,
    SSSOM,
    alignment_from_text,
    predicate_of,
    relation_of,
    side_iris,
)

PREFIXES = {
    "gk": GRAPHKIN,
    "owl": OWL,
    "skos": SKOS,
    "sssom": SSSOM,
    "xsd": "http://www.w3.org/2001/XMLSchema#",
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
        pl.when(holds).then(pl.lit("\n[] a owl:Axiom")).otherwise(pl.lit("\n[] a sssom:Mapping")),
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
    return f"{header}{frame.select(statement.str.join('')).item()}".encode()


def read(data: bytes, origin: str) -> Alignment:
    """Read annotated mappings, and bare triples such as owl:sameAs."""
    triples = _triples(data, origin)
    annotated = (
        triples.filter(pl.col("predicate").is_in(list(COLUMNS)))
        .group_by(pl.col("source").alias("node"), maintain_order=True)
        .agg(
            pl.col("target").filter(pl.col("predicate") == iri).first().alias(name)
            for iri, name in COLUMNS.items()
        )
        .drop_nulls([*PAIR, "predicate"])
    )
    bare = triples.filter("named").join(annotated, on=[*PAIR, "predicate"], how="anti", maintain_order="left")
    stated = relation_of(pl.col("predicate"))
    vocabulary = pl.col("predicate").str.contains(f"^(?:{OWL}|{SKOS}|{RDFS})")
    frame = pl.concat(
        [
            annotated.filter(stated.is_not_null() | pl.col("confidence").is_not_null()),
            bare.filter(vocabulary & stated.is_not_null()),
        ],
        how="diagonal",
    )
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
        predicate=pl.when(~denied, ~pl.col("predicate").is_in(set(PREDICATES.values()))).then("predicate"),
    )
    frame = frame if frame["predicate"].count() else frame.drop("predicate")
    return alignment_from_text(frame, lambda row: f"{origin}: the mapping of {frame['source'][row]}")


def _triples(data: bytes, origin: str) -> pl.DataFrame:
    import pyoxigraph as ox

    quads = ox.parse(data.removeprefix(b"\xef\xbb\xbf"), ox.RdfFormat.TURTLE, lenient=True)
    try:
        rows = [
            (subject.value, predicate.value, value.value, type(subject) is type(value) is ox.NamedNode)
            for subject, predicate, value, _ in quads
            if not isinstance(value, ox.Triple)
        ]
    except (SyntaxError, MemoryError) as error:
        raise GraphkinError(f"{origin}: this is not valid Turtle: {error}.") from error
    schema = {"source": pl.String, "predicate": pl.String, "target": pl.String, "named": pl.Boolean}
    return pl.DataFrame(rows, schema=schema, orient="row")
