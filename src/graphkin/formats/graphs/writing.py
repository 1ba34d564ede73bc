"""A frame of triples as Turtle, N-Triples or RDF/XML."""

from pathlib import Path

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats import vocabulary as v
from graphkin.formats.alignments.terms import document
from graphkin.formats.markup import element, property_tag, quoted

PREFIXES = {
    **{"rdf": v.RDF, "rdfs": v.RDFS, "owl": v.OWL, "xsd": v.XSD, "skos": v.SKOS},
    **{"dc": v.DC, "dcterms": v.DCTERMS, "obo": v.OBO, "oboInOwl": v.OBO_IN_OWL},
}


def graph_bytes(triples: pl.DataFrame, path: Path) -> bytes:
    """The content of a file with this name. The triples are text, and their IRIs are valid."""
    suffix = path.suffix.lower()
    if suffix == ".nt":
        return _lines(triples)
    if suffix == ".ttl":
        import pyoxigraph as ox

        parsed = ox.parse(_lines(triples), ox.RdfFormat.N_TRIPLES, lenient=True)
        return ox.serialize(parsed, format=ox.RdfFormat.TURTLE, prefixes=PREFIXES) or b""
    if suffix != ".owl":
        raise GraphkinError(f"{path}: the suffix names no format for a graph. Use .ttl, .nt or .owl.")
    return _xml(triples)


def _lines(triples: pl.DataFrame) -> bytes:
    def node(name: str) -> pl.Expr:
        return pl.when(pl.col(name).str.starts_with("_:")).then(name).otherwise(pl.format("<{}>", name))

    tail = pl.coalesce("@" + pl.col("language"), pl.format("^^<{}>", "datatype"), pl.lit(""))
    end = pl.coalesce(node("object"), quoted(pl.col("text")) + tail)
    return document("", triples, pl.format("{} <{}> {} .\n", node("subject"), "predicate", end))


def _xml(triples: pl.DataFrame) -> bytes:
    """Written here, since pyoxigraph makes faulty XML of a class whose IRI ends in no name."""

    def node(name: str, attribute: str) -> pl.Expr:
        blank = element(' rdf:nodeID="{}"', pl.col(name).str.strip_prefix("_:"))
        named = element(f' rdf:{attribute}="{{}}"', pl.col(name))
        return pl.when(pl.col(name).str.starts_with("_:")).then(blank).otherwise(named)

    subject = pl.col("subject")
    triples = triples.with_columns(
        opens=subject.ne_missing(subject.shift()), closes=subject.ne_missing(subject.shift(-1))
    )
    tag, declaration = property_tag(triples["predicate"], PREFIXES)
    row = pl.concat_str(
        pl.when("opens").then(pl.format("  <rdf:Description{}>\n", node("subject", "about"))),
        pl.format("    <{}{}", tag, declaration),
        node("object", "resource") + "/>\n",
        element(' xml:lang="{}"', pl.col("language")),
        element(' rdf:datatype="{}"', pl.col("datatype")),
        element(">{}</", pl.col("text")) + tag + ">\n",
        pl.when("closes").then(pl.lit("  </rdf:Description>\n")),
        ignore_nulls=True,
    )
    namespaces = "".join(f'\n    xmlns:{prefix}="{iri}"' for prefix, iri in PREFIXES.items())
    head = f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF{namespaces}>\n'
    return document(head, triples, row, "</rdf:RDF>\n")
