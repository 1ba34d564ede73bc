"""OBO files and OBO Graphs with all their axioms, also those that matching has no use for.

It follows the OBO to OWL mapping. py-horned-owl has a reader, but that drops property chains.
"""

import io

import polars as pl

from graphkin.formats.graphs import obo, obographs, owl, rdf
from graphkin.formats.graphs.obo import IS_TRUE, QUOTED, TAG, VALUE, Naming
from graphkin.formats.graphs.triples import Term, triples
from graphkin.formats.markup import quoted, valid_iris
from graphkin.formats.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, TYPE, XSD

HEAD = f"@prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix xsd: <{XSD}> . @prefix oio: <{OBO_IN_OWL}> ."
FLAGS = {"is_reflexive": "owl:ReflexiveProperty", "is_asymmetric": "owl:AsymmetricProperty"}
CHAINS = ("holds_over_chain", "equivalent_to_chain", "transitive_over")
# The tags that have a translation of their own. Any other becomes an annotation of its name.
TRANSLATED = (
    *(*obo.PLAIN_TEXTS, *obo.LINKS, *obo.TYPEDEF_LINKS, *obo.FLAGS, *FLAGS, *CHAINS),
    *("def", "xref", "xref_analog", "xref_unk", "property_value", "relationship", "union_of", "subset"),
    *("ontology", "import", "data-version", "idspace", "owl-axioms"),
)


def parse_obo(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a flat file."""
    header, lines, naming = obo.read_clauses(data, base)
    entries = [(naming.ontology, tag, value) for tag in sorted(header) for value in header[tag]]
    heading = pl.DataFrame(entries, dict.fromkeys(["subject", "tag", "value"], pl.String), orient="row")
    second = obo.word(VALUE.str.replace(r"^\S+\s*", ""))
    lines = lines.with_columns(first=naming.iri(obo.word(VALUE)), second=naming.iri(second))
    statements = [*_class_axioms(lines, naming), *_property_axioms(lines), *_annotations(lines)]
    found = [_completed(obo.parse(data, base)), _parsed([*statements, _other_tags(heading)], base)]
    for axioms in heading.filter(tag="owl-axioms").select(obo.unescaped(VALUE)).to_series():
        embedded = owl.parse_functional(axioms.encode(), base)
        found.append(embedded.filter(pl.col("object").ne_missing(OWL + "Ontology")))
    return _declared(pl.concat(found))


def parse_obographs(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a JSON document."""
    found = _completed(obographs.parse(data, base))
    record, each, texts, naming = obographs.record, obographs.each, pl.List(pl.String), Naming(base)
    differentiae = pl.List(record("propertyId", "fillerId"))
    parts = record(
        nodes=pl.List(record("id", meta=record(subsets=texts))),
        logicalDefinitionAxioms=pl.List(record("definedClassId", genusIds=texts, restrictions=differentiae)),
        propertyChainAxioms=pl.List(record("predicateId", chainPredicateIds=texts)),
        domainRangeAxioms=pl.List(record(allValuesFromEdges=pl.List(record("sub", "pred", "obj")))),
    )
    graphs = each(pl.read_json(io.BytesIO(data), schema={"graphs": pl.List(parts)}), "graphs")

    def node(column: str) -> pl.Expr:
        return _node(naming.iri(pl.col(column)))

    defined = each(graphs, "logicalDefinitionAxioms").with_row_index().with_columns(of=node("definedClassId"))
    some = _restriction(node("propertyId"), "someValuesFrom", node("fillerId"))
    members = [
        defined.explode("genusIds").select("index", "of", member=node("genusIds")),
        each(defined, "restrictions", "index", "of").select("index", "of", member=some),
    ]
    links = each(graphs, "propertyChainAxioms").with_row_index().explode("chainPredicateIds")
    links = links.select("index", of=node("predicateId"), link=node("chainPredicateIds"))
    chains = links.group_by("index", "of", maintain_order=True).agg(pl.col("link").str.join(" "))
    only = _restriction(node("pred"), "allValuesFrom", node("obj"))
    statements = [
        _intersections(pl.concat(members).drop_nulls(), "index"),
        _said(chains, "{} owl:propertyChainAxiom ({})", "of", "link"),
        _said(
            each(each(graphs, "domainRangeAxioms"), "allValuesFromEdges"),
            *("{} rdfs:subClassOf {}", node("sub"), only),
        ),
        _said(
            each(graphs, "nodes").unnest("meta").explode("subsets"),
            *("{} oio:inSubset {}", node("id"), node("subsets")),
        ),
    ]
    return _declared(pl.concat([found, _parsed(statements, base)]))


def _completed(found: pl.DataFrame) -> pl.DataFrame:
    """With the types and the ends of lists that OWL asks for, and that matching does without."""
    predicate = pl.col("predicate")
    is_union = predicate == OWL + "unionOf"
    unions, union = found.filter(is_union), pl.col("object").cast(pl.String) + "class"
    lasts = found.filter(predicate=RDF + "first").join(
        found.filter(predicate=RDF + "rest"), on="subject", how="anti", maintain_order="left"
    )
    datatypes = {OWL + "deprecated": "boolean", **dict.fromkeys(obo.BOUNDS.values(), "nonNegativeInteger")}
    datatype = XSD + predicate.cast(pl.String).replace_strict(datatypes, default=None)
    return pl.concat(
        [
            found.filter(~is_union).with_columns(datatype=datatype.cast(Term).fill_null(pl.col("datatype"))),
            triples(found.filter(predicate=OWL + "onProperty"), predicate=TYPE, object=OWL + "Restriction"),
            triples(lasts, predicate=RDF + "rest", object=RDF + "nil"),
            triples(unions, predicate=OWL + "equivalentClass", object=union),
            triples(unions, subject=union, predicate=TYPE, object=OWL + "Class"),
            triples(unions, subject=union, predicate=predicate, object=pl.col("object")),
        ]
    )


def _declared(found: pl.DataFrame) -> pl.DataFrame:
    """With a type for the properties that OBO uses without a word, or OWL would have to guess."""
    typed, predicate = found.filter(predicate=TYPE), pl.col("predicate")
    individuals = typed.filter(object=OWL + "NamedIndividual")
    relations = found.filter(predicate=OWL + "onProperty").select(subject="object")
    notes = found.join(individuals, on="subject", how="anti").select(subject=predicate)
    notes = notes.filter(~pl.col("subject").cast(pl.String).str.contains(f"^(?:{OWL}|{RDF}|{RDFS})"))
    for used, sort in ((relations, "ObjectProperty"), (notes, "AnnotationProperty")):
        new = used.join(found.filter(predicate=TYPE), on="subject", how="anti").unique().sort("subject")
        found = pl.concat([found, triples(new, predicate=TYPE, object=OWL + sort)])
    return found


def _parsed(statements: list[pl.Series], base: str) -> pl.DataFrame:
    return rdf.parse((HEAD + pl.concat(statements).str.join("").item()).encode(), base)


def _said(rows: pl.DataFrame, template: str, *parts: pl.Expr | str) -> pl.Series:
    """A statement in Turtle for each row that has all its parts."""
    return rows.select(pl.format(f"\n{template} .", *parts).alias("statement")).to_series().drop_nulls()


def _node(iri: pl.Expr | str) -> pl.Expr:
    iri = pl.col(iri) if isinstance(iri, str) else iri
    return "<" + iri.map_batches(valid_iris, pl.String, is_elementwise=True) + ">"


def _restriction(relation: pl.Expr, how: str, filler: pl.Expr) -> pl.Expr:
    return pl.format(f"[ a owl:Restriction ; owl:onProperty {{}} ; owl:{how} {{}} ]", relation, filler)


def _intersections(members: pl.DataFrame, axiom: str) -> pl.Series:
    """A lone member defines nothing, and has been read as a parent."""
    members = members.filter(pl.len().over(axiom) > 1)
    axioms = members.group_by(axiom, "of", maintain_order=True).agg(pl.col("member").str.join(" "))
    return _said(axioms, "{} owl:equivalentClass [ a owl:Class ; owl:intersectionOf ({}) ]", "of", "member")


def _qualifier(name: str) -> pl.Expr:
    return VALUE.str.extract(rf'\{{(?:[^}}]*[,\s])?{name}\s*=\s*"?([^",}}\s]+)')


def _class_axioms(lines: pl.DataFrame, naming: Naming) -> list[pl.Series]:
    """Definitions, and the axioms that hold under a condition."""
    lines = lines.filter(TAG.is_in(["is_a", "relationship", "intersection_of"]), kind="term")
    own, relation, filler = _node("subject"), _node("first"), _node("second")
    only = pl.when(_qualifier("all_only") == "true").then(_restriction(relation, "allValuesFrom", filler))
    bounds: list[pl.Expr] = [only]
    for name, bound in obo.BOUNDS.items():
        count = _qualifier(name).cast(pl.UInt32, strict=False)
        counted = pl.format(f'{{}} ; <{bound}> "{{}}"^^xsd:nonNegativeInteger', filler, count)
        bounds.append(_restriction(relation, "onClass", counted))
    members = pl.coalesce(
        pl.concat_str(bounds, separator=" ", ignore_nulls=True).replace("", None),
        pl.when(TAG != "is_a").then(_restriction(relation, "someValuesFrom", filler)),
        relation,
    )
    context, setting = (_node(naming.iri(_qualifier(name))) for name in ("gci_relation", "gci_filler"))
    lines = lines.select(
        "stanza", "tag", of=own, member=members, condition=_restriction(context, "someValuesFrom", setting)
    )
    parent = pl.format("[ a owl:Class ; owl:intersectionOf ({}) ]", "member")
    parent = pl.when(pl.col("member").str.contains("] [", literal=True)).then(parent).otherwise("member")
    general = "[ a owl:Class ; owl:intersectionOf ({} {}) ] rdfs:subClassOf {}"
    return [
        _intersections(lines.filter(tag="intersection_of"), "stanza"),
        _said(lines, general, "of", "condition", parent),
    ]


def _property_axioms(lines: pl.DataFrame) -> list[pl.Series]:
    lines, own = lines.filter(kind="typedef"), _node("subject")
    chain = "{} owl:propertyChainAxiom ({} {})"
    return [
        _said(
            lines.filter(IS_TRUE),
            "{} a {}",
            own,
            TAG.replace_strict(FLAGS, default=None, return_dtype=pl.String),
        ),
        _said(lines.filter(TAG.is_in(CHAINS[:2])), chain, own, _node("first"), _node("second")),
        _said(lines.filter(tag="transitive_over"), chain, own, own, _node("first")),
    ]


def _annotations(lines: pl.DataFrame) -> list[pl.Series]:
    """Subsets, the scope of abbreviations, and the sources of definitions and synonyms."""
    rest = VALUE.str.replace(QUOTED, "")
    scope = pl.coalesce(
        rest.str.extract(r"(?i)^\s*(exact|broad|narrow|related)\b").str.to_lowercase(),
        TAG.str.strip_suffix("_synonym"),
    ).replace_strict(obo.SCOPES, default=obo.SCOPES["related"])
    texts = lines.filter((TAG == "def") | TAG.str.ends_with("synonym")).select(
        own=_node("subject"),
        property=_node(pl.when(tag="def").then(pl.lit(OBO + "IAO_0000115")).otherwise(scope)),
        text=quoted(obo.unescaped(VALUE.str.extract(QUOTED))),
        source=rest.str.replace_all(QUOTED, "")
        .str.extract(r"\[((?:[^\]\\]|\\.)*)\]")
        .str.extract_all(r"(?:[^,\s\\]|\\.)+"),
    )
    cited = texts.with_columns(
        pl.col("source").list.eval(quoted(obo.unescaped(pl.element()))).list.join(", ")
    )
    axiom = "[] a owl:Axiom ; owl:annotatedSource {} ; owl:annotatedProperty {} ; owl:annotatedTarget {}"
    return [
        _said(texts, "{} {} {}", "own", "property", "text"),
        _said(
            cited.filter(pl.col("source") != ""),
            axiom + " ; oio:hasDbXref {}",
            "own",
            "property",
            "text",
            "source",
        ),
        _said(lines.filter(tag="subset"), "{} oio:inSubset {}", _node("subject"), _node("first")),
        _other_tags(lines.filter(~TAG.str.ends_with("synonym"))),
    ]


def _other_tags(lines: pl.DataFrame) -> pl.Series:
    lines = lines.filter(~TAG.is_in(TRANSLATED), TAG.str.contains(r"^[a-z][a-z0-9_-]*$"))
    text = quoted(obo.unescaped(obo.uncommented(VALUE)))
    return _said(lines, "{} oio:{} {}", _node("subject"), "tag", text)
