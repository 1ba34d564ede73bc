"""Mappings as Turtle: a triple for each, and an annotated axiom that holds its confidence and evidence."""

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.alignments.predicates import CANDIDATE, GRAPHKIN, IS_PAIR, UNKNOWN, optional
from graphkin.formats.alignments.slots import LITERAL, ROLES
from graphkin.formats.alignments.terms import ANNOTATIONS, NO_TERM, SSSOM, document, side_iris, statements
from graphkin.formats.markup import quoted
from graphkin.formats.vocabulary import OWL, SKOS, XSD

PREFIXES = {
    "gk": GRAPHKIN,
    "owl": OWL,
    "skos": SKOS,
    "sssom": SSSOM,
    "xsd": XSD,
}


def write(alignment: Alignment) -> bytes:
    """A refused, unknown or unchosen pair gets no triple, since that would assert it."""
    frame = alignment.frame
    frame = frame.filter(
        pl.col(side).is_not_null() | optional(frame, f"{role}_type").ne_missing(LITERAL)
        for side, role in ROLES.items()
    )
    predicate, negated = statements(frame, alignment.predicate)
    holds = IS_PAIR & ~pl.lit(negated) & ~pl.lit(predicate).is_in([UNKNOWN, CANDIDATE])
    frame = frame.with_columns(
        *(side_iris(frame, side).fill_null(NO_TERM) for side in PAIR),
        predicate=("<" + predicate + ">").str.replace(rf"^<{SKOS}(\w+)>$", "skos:$1"),
        denied=negated,
        holds=holds,
        sort=pl.when(holds)
        .then(pl.lit("owl:Axiom"))
        .when(predicate == CANDIDATE)
        .then(pl.lit("gk:Candidate"))
        .otherwise(pl.lit("sssom:Mapping")),
    )
    statement = pl.concat_str(
        pl.when("holds").then(pl.format("\n<{}> {} <{}> .", "source", "predicate", "target")),
        pl.format("\n[] a {}", "sort"),
        pl.format(" ;\n    owl:annotatedSource <{}> ;\n    owl:annotatedProperty {}", "source", "predicate"),
        pl.format(" ;\n    owl:annotatedTarget <{}>", "target"),
        pl.when("denied").then(pl.lit(' ;\n    sssom:predicate_modifier "Not"')),
        pl.format(' ;\n    sssom:confidence "{}"^^xsd:double', "confidence"),
        *(
            pl.format(f" ;\n    gk:{name} {{}}", quoted(pl.col(name)))
            for name in ANNOTATIONS
            if name in frame
        ),
        pl.lit(" .\n"),
        ignore_nulls=True,
    )
    header = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
    return document(header, frame, statement)
