"""OBO Graphs JSON."""

import io

import polars as pl

from graphkin.formats import vocabulary as v
from graphkin.formats.graphs.limits import check_nesting
from graphkin.formats.graphs.obo import Naming, restrictions
from graphkin.formats.graphs.triples import Unreadable, triples
from graphkin.formats.vocabulary import OBO, OBO_IN_OWL, OWL, RDFS

TYPES = {
    "CLASS": OWL + "Class",
    "INDIVIDUAL": OWL + "NamedIndividual",
    "PROPERTY": v.RDF + "Property",
    "OBJECT": OWL + "ObjectProperty",
    "DATA": OWL + "DatatypeProperty",
    "ANNOTATION": OWL + "AnnotationProperty",
}
EDGES = {"is_a": v.SUBCLASS, "subPropertyOf": v.SUBPROPERTY, "inverseOf": OWL + "inverseOf", "type": v.TYPE}


def record(*texts: str, **others: pl.DataType) -> pl.Struct:
    return pl.Struct({**dict.fromkeys(texts, pl.String()), **others})


_TEXTS = pl.List(pl.String)
_VALUES = pl.List(record("pred", "val", "synonymType"))
_META = record(
    definition=record("val"),
    comments=_TEXTS,
    xrefs=_VALUES,
    synonyms=_VALUES,
    basicPropertyValues=_VALUES,
    deprecated=pl.Boolean(),
)
_GRAPH = record(
    "id",
    meta=record("version"),
    nodes=pl.List(record("id", "lbl", "type", "propertyType", meta=_META)),
    edges=pl.List(record("sub", "pred", "obj")),
    equivalentNodesSets=pl.List(record(nodeIds=_TEXTS)),
    logicalDefinitionAxioms=pl.List(
        record("definedClassId", genusIds=_TEXTS, restrictions=pl.List(record("propertyId", "fillerId")))
    ),
    domainRangeAxioms=pl.List(record("predicateId", domainClassIds=_TEXTS, rangeClassIds=_TEXTS)),
)


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples of all graphs in a document."""
    check_nesting(data, b"[{", b"]}")
    try:
        document = pl.read_json(io.BytesIO(data), schema={"graphs": pl.List(_GRAPH)})
    except pl.exceptions.PolarsError as error:
        cause = " ".join(str(error).split())[:200]
        raise Unreadable(f"cut off, or not valid OBO Graphs JSON ({cause}). Export it again.") from None
    graphs, naming = each(document, "graphs"), Naming(base)

    def iri(column: str) -> pl.Expr:
        return naming.iri(pl.col(column))

    nodes = each(graphs, "nodes").with_columns(subject=iri("id")).unnest("meta")
    bounds = each(graphs, "domainRangeAxioms").with_columns(subject=iri("predicateId"))
    defined = each(graphs, "logicalDefinitionAxioms").with_columns(subject=iri("definedClassId"))
    same = each(graphs, "equivalentNodesSets").with_columns(id=pl.col("nodeIds").list.min())
    edges = each(graphs, "edges").with_columns(subject=iri("sub"), first=iri("pred"), second=iri("obj"))
    is_relation = ~pl.col("pred").is_in(list(EDGES))
    of_individual = pl.col("subject").is_in(nodes.filter(type="INDIVIDUAL")["subject"].implode())
    differentiae = each(defined, "restrictions", "subject")
    existential = [
        edges.filter(is_relation, ~of_individual).select("subject", "first", "second"),
        differentiae.select("subject", first=iri("propertyId"), second=iri("fillerId")),
    ]
    return pl.concat(
        [
            triples(graphs, subject=iri("id"), predicate=v.TYPE, object=OWL + "Ontology"),
            triples(
                graphs.unnest("meta"),
                subject=iri("id"),
                predicate=OWL + "versionInfo",
                text=pl.col("version"),
            ),
            *_descriptions(nodes, iri("pred")),
            triples(
                edges.filter(~is_relation), predicate=pl.col("pred").replace(EDGES), object=pl.col("second")
            ),
            triples(
                edges.filter(is_relation, of_individual), predicate=pl.col("first"), object=pl.col("second")
            ),
            *restrictions(pl.concat(existential)),
            triples(defined.explode("genusIds"), predicate=v.SUBCLASS, object=iri("genusIds")),
            triples(
                bounds.explode("domainClassIds"), predicate=RDFS + "domain", object=iri("domainClassIds")
            ),
            triples(bounds.explode("rangeClassIds"), predicate=RDFS + "range", object=iri("rangeClassIds")),
            triples(
                same.explode("nodeIds"),
                subject=iri("id"),
                predicate=OWL + "equivalentClass",
                object=iri("nodeIds"),
            ),
        ]
    )


def each(frame: pl.DataFrame, records: str, *kept: str) -> pl.DataFrame:
    """One row for each record in a column of lists."""
    return frame.select(*kept, records).explode(records).drop_nulls(records).unnest(records)


def _descriptions(nodes: pl.DataFrame, predicate: pl.Expr) -> list[pl.DataFrame]:
    value = pl.col("val")
    values = each(nodes, "basicPropertyValues", "subject")
    # Older files do not say which properties annotate, and give no type to subsets and synonym types.
    annotates = pl.col("subject").is_in([OBO + "IAO_0000115", *values.select(predicate.unique()).to_series()])
    annotates |= pl.col("type").is_null() & pl.col("subject").str.contains(f"^{OBO}.*#")
    kind = pl.coalesce("propertyType", pl.when(annotates).then(pl.lit("ANNOTATION")), "type")
    scope = OBO_IN_OWL + pl.col("pred").fill_null("hasRelatedSynonym").str.extract(r"\w*$", 0)
    is_short = pl.col("synonymType").str.contains(v.ABBREVIATION_TYPE)
    synonym = pl.when(is_short).then(pl.lit(v.ABBREVIATION)).otherwise(scope)
    return [
        triples(nodes, predicate=v.TYPE, object=kind.replace_strict(TYPES, default=None)),
        triples(nodes, predicate=v.LABEL, text=pl.col("lbl")),
        triples(nodes, predicate=OBO + "IAO_0000115", text=pl.col("definition").struct["val"]),
        triples(nodes.filter("deprecated"), predicate=OWL + "deprecated", text="true"),
        triples(nodes.explode("comments"), predicate=RDFS + "comment", text=pl.col("comments")),
        triples(each(nodes, "xrefs", "subject"), predicate=OBO_IN_OWL + "hasDbXref", text=value),
        triples(each(nodes, "synonyms", "subject"), predicate=synonym, text=value),
        triples(values, predicate=predicate, text=value),
    ]
