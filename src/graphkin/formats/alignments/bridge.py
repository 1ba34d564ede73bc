"""An alignment as OWL bridge axioms in RDF/XML, to load beside its two ontologies."""

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.alignments.predicates import (
    CANDIDATE,
    GRAPHKIN,
    IS_PAIR,
    UNKNOWN,
    USUAL,
    meaning,
    optional,
)
from graphkin.formats.alignments.slots import ROLES
from graphkin.formats.alignments.sssom.header import as_cell, is_placeholder
from graphkin.formats.alignments.terms import INPUTS, SSSOM, document, entity_types, side_iris, statements
from graphkin.formats.markup import element, property_tag
from graphkin.formats.vocabulary import DCTERMS, OWL, RDF, RDFS, SKOS, XSD

# What each type of SSSOM is declared as. A property of unknown type and a SKOS concept are not declared.
SORTS = {
    "owl class": "Class",
    "rdfs class": "Class",
    "owl object property": "ObjectProperty",
    "owl data property": "DatatypeProperty",
    "owl annotation property": "AnnotationProperty",
    "owl named individual": "NamedIndividual",
    "rdf property": "Property",
    "skos concept": "Concept",
}
BY_KIND = {"class": "Class", "property": "Property", "instance": "NamedIndividual"}
BY_PREDICATE = {
    f"{OWL}sameAs": "NamedIndividual",
    f"{OWL}differentFrom": "NamedIndividual",
    f"{OWL}equivalentProperty": "Property",
    f"{RDFS}subPropertyOf": "Property",
}
PROPERTIES = ("Property", "ObjectProperty", "DatatypeProperty")
# The axiom for each sort and relation.
AXIOMS = {
    "Class =": f"{OWL}equivalentClass",
    "Class <": f"{RDFS}subClassOf",
    "NamedIndividual =": f"{OWL}sameAs",
    **{f"{sort} =": f"{OWL}equivalentProperty" for sort in PROPERTIES},
    **{f"{sort} <": f"{RDFS}subPropertyOf" for sort in PROPERTIES},
}
NOTES = ("kind", "source_label", "target_label", "evidence", "justification", "rank", "relation", *INPUTS)
HEADER = {
    "license": "dcterms:license",
    "mapping_set_title": "dcterms:title",
    "mapping_set_description": "dcterms:description",
    "mapping_set_version": "owl:versionInfo",
}
PREFIXES = {
    "dcterms": DCTERMS,
    "gk": GRAPHKIN,
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "sssom": SSSOM,
}


def axioms(alignment: Alignment) -> pl.DataFrame:
    """The rows that assert something, as `subject`, `property` and `object` with the sort of each end.

    Where OWL has no axiom for a pair, as between an object and a data property, SKOS states it.
    """
    frame = alignment.frame
    predicate, negated = statements(frame, alignment.predicate)
    types, own = entity_types(frame, alignment.types), pl.col("predicate")
    kind = pl.col("kind").replace_strict(BY_KIND, default=None)
    fallback = pl.coalesce(own.replace_strict(BY_PREDICATE, default=None), kind, pl.lit("Class"))
    sorts = {}
    for side, role in ROLES.items():
        stated = types[side].fill_null(pl.lit(as_cell(alignment.metadata.get(f"{role}_type")), pl.String))
        sorts[f"{side}_sort"] = stated.replace_strict(SORTS, default=None).fill_null(fallback)
    frame = frame.with_columns(predicate).with_columns(*(side_iris(frame, side) for side in PAIR), **sorts)
    frame = frame.filter(IS_PAIR, ~negated, ~own.is_in([UNKNOWN, CANDIDATE]))
    alike = pl.col("source_sort") == pl.col("target_sort")
    axiom = pl.when(alike).then(
        pl.format("{} {}", "source_sort", meaning(own).replace(">", "<")).replace_strict(AXIOMS, default=None)
    )
    turned = axiom.is_not_null() & (meaning(own) == ">")
    unfit = ~alike & own.str.contains(f"^(?:{OWL}|{RDFS})") & pl.col("relation").is_in(["=", "<"])
    return frame.with_columns(
        subject=pl.when(turned).then("target").otherwise("source"),
        property=pl.coalesce(axiom, pl.when(unfit).then(pl.col("relation").replace(USUAL)), own),
        object=pl.when(turned).then("source").otherwise("target"),
        relation=pl.when(turned).then("relation"),
    )


def write(alignment: Alignment) -> bytes:
    """Refused, unknown and unchosen pairs are left out. Nothing is imported, so loading fetches nothing."""
    frame = axioms(alignment)
    notes = [name for name in NOTES if name in frame and frame[name].count()]
    tag, declaration = property_tag(frame["property"], PREFIXES)
    row = pl.concat_str(
        element('  <rdf:Description rdf:about="{}">\n    <', pl.col("subject")),
        tag + declaration,
        element(' rdf:resource="{}"/>\n  </rdf:Description>\n  <owl:Axiom>\n', pl.col("object")),
        element('    <owl:annotatedSource rdf:resource="{}"/>\n', pl.col("subject")),
        element('    <owl:annotatedProperty rdf:resource="{}"/>\n', pl.col("property")),
        element('    <owl:annotatedTarget rdf:resource="{}"/>\n', pl.col("object")),
        element(
            f'    <sssom:confidence rdf:datatype="{XSD}double">{{}}</sssom:confidence>\n',
            pl.col("confidence"),
        ),
        *(element(f"    <gk:{name}>{{}}</gk:{name}>\n", optional(frame, name)) for name in notes),
        pl.lit("  </owl:Axiom>\n"),
        ignore_nulls=True,
    )
    return document(_head(alignment) + _declarations(frame, notes), frame, row, "</rdf:RDF>\n")


def _head(alignment: Alignment) -> str:
    def filled(template: str, value: object) -> str:
        return str(pl.select(element(template, pl.lit(as_cell(value), pl.String))).item() or "")

    header = {name: value for name, value in alignment.metadata.items() if not is_placeholder(value)}
    namespaces = "".join(f'\n    xmlns:{prefix}="{iri}"' for prefix, iri in PREFIXES.items())
    about = filled(' rdf:about="{}"', header.get("mapping_set_id") or f"{GRAPHKIN}bridge")
    entries = (filled(f"    <{tag}>{{}}</{tag}>\n", header.get(slot)) for slot, tag in HEADER.items())
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF{namespaces}>\n'
        f"  <owl:Ontology{about}>\n{''.join(entries)}  </owl:Ontology>\n"
    )


def _declarations(frame: pl.DataFrame, notes: list[str]) -> str:
    """OWL can read an axiom only if it knows what its terms are."""
    described = frame.filter(~pl.col("property").str.contains(f"^(?:{OWL}|{RDFS})"))["property"].unique()
    annotations = [f"{SSSOM}confidence", *(GRAPHKIN + name for name in notes), *described]
    annotations += [DCTERMS + name for name in ("license", "title", "description")]
    terms = pl.concat(
        [
            pl.DataFrame({"iri": annotations, "sort": "AnnotationProperty"}),
            *(frame.select(iri=side, sort=f"{side}_sort") for side in PAIR),
        ]
    )
    terms = terms.filter(~pl.col("sort").is_in(["Property", "Concept"])).unique().sort("sort", "iri")
    line = pl.format("  <owl:{}", "sort") + element(' rdf:about="{}"/>\n', pl.col("iri"))
    return document("", terms, line).decode()
