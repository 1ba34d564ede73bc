"""OBO flat files, 1.0 to 1.4, read a column at a time and tolerant of tags that matching does not need."""

import re
from dataclasses import dataclass, field

import polars as pl

from graphkin.formats import vocabulary as v
from graphkin.formats.graphs.releases import REPLACED_BY, obo_namespace
from graphkin.formats.graphs.triples import Unreadable, triples
from graphkin.formats.vocabulary import OBO, OBO_IN_OWL, OWL, RDFS

STANZAS = {"term": OWL + "Class", "typedef": OWL + "ObjectProperty", "instance": OWL + "NamedIndividual"}
PLAIN_TEXTS = {
    "name": v.LABEL,
    "comment": RDFS + "comment",
    "namespace": OBO_IN_OWL + "hasOBONamespace",
    "alt_id": OBO_IN_OWL + "hasAlternativeId",
    "is_obsolete": OWL + "deprecated",
}
LINKS = {
    "is_a": v.SUBCLASS,
    "instance_of": v.TYPE,
    "equivalent_to": OWL + "equivalentClass",
    "disjoint_from": OWL + "disjointWith",
    "intersection_of": v.SUBCLASS,
    "replaced_by": REPLACED_BY,
}
TYPEDEF_LINKS = {
    "is_a": v.SUBPROPERTY,
    "equivalent_to": OWL + "equivalentProperty",
    "disjoint_from": OWL + "propertyDisjointWith",
    "inverse_of": OWL + "inverseOf",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
    "replaced_by": REPLACED_BY,
}
FLAGS = {
    "is_transitive": OWL + "TransitiveProperty",
    "is_symmetric": OWL + "SymmetricProperty",
    "is_functional": OWL + "FunctionalProperty",
    "is_inverse_functional": OWL + "InverseFunctionalProperty",
}
SCOPES = {
    scope: f"{OBO_IN_OWL}has{scope.title()}Synonym" for scope in ("exact", "broad", "narrow", "related")
}
PREFIXES = {
    **{"rdf": v.RDF, "rdfs": RDFS, "owl": OWL, "xsd": v.XSD, "skos": v.SKOS, "oboInOwl": OBO_IN_OWL},
    **{"dc": v.DC, "dcterms": v.DCTERMS, "foaf": v.FOAF},
}
# The modifiers that bound the number of a relationship's fillers, in place of promising one.
BOUNDS = {
    "cardinality": OWL + "qualifiedCardinality",
    "minCardinality": OWL + "minQualifiedCardinality",
    "maxCardinality": OWL + "maxQualifiedCardinality",
}
QUOTED = r'"((?:[^"\\]|\\.)*)"'
ESCAPES = {r"\n": "\n", r"\t": "\t", r"\W": " ", **{"\\" + mark: mark for mark in '\\":,!{}[]()'}}

TAG, VALUE, FIRST, SECOND = pl.col("tag"), pl.col("value"), pl.col("first"), pl.col("second")
IS_TRUE = VALUE.str.contains("^(?i)true")


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples that the OBO to OWL mapping gives for what matching uses."""
    header, lines, naming = read_clauses(data, base)
    ontology = naming.ontology
    imports, versions = (
        pl.DataFrame({"value": header.get(tag, [])}, {"value": pl.String})
        for tag in ("import", "data-version")
    )
    return pl.concat(
        [
            triples(pl.DataFrame({"subject": [ontology]}), predicate=v.TYPE, object=OWL + "Ontology"),
            triples(imports, subject=ontology, predicate=OWL + "imports", object=VALUE),
            triples(versions, subject=ontology, predicate=OWL + "versionInfo", text=VALUE),
            *_declarations(lines),
            *_texts(lines, naming),
            _synonyms(lines, header),
            *_links(lines, naming),
        ]
    )


def read_clauses(data: bytes, base: str) -> tuple[dict[str, list[str]], pl.DataFrame, "Naming"]:
    """The header, the other lines with the IRI of their `subject`, and how ids become IRIs."""
    header, lines = _clauses(data)
    name = next(iter(header.get("ontology", [])), "")
    ontology = (
        name
        if ":" in name
        else f"{OBO}{name.removesuffix('.obo').removesuffix('.owl')}.owl"
        if name
        else base
    )
    spaces = [space.split() for space in header.get("idspace", [])]
    naming = Naming(ontology, {space[0]: space[1] for space in spaces if len(space) > 1}, _shorthands(lines))
    ids = lines.filter(TAG == "id").select("stanza", subject=naming.iri(word(VALUE)))
    return header, lines.join(ids.unique("stanza", keep="first"), on="stanza", maintain_order="left"), naming


def _clauses(data: bytes) -> tuple[dict[str, list[str]], pl.DataFrame]:
    """The values of each header tag, and the `stanza`, `kind`, `tag` and `value` of the other lines."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = re.sub(rb"\\(?<!\\\\)\n(?![\w-]+:|\n)", b"", data)
    line = pl.col("line")
    starts = line.str.starts_with("[")
    lines = pl.read_lines(b"\n" + data, name="line").select(line.str.strip_chars()).filter(line != "")
    last = lines["line"][-1]
    if not data.endswith(b"\n") and not re.fullmatch(rf'!.*|[^:]+:\s*(?:[^"\s].*|{QUOTED}.*)', last):
        raise Unreadable(f"the file is cut off in its last line, {last[:60]!r}. Download or copy it again.")
    parts = line.str.splitn(":", 2).struct.rename_fields(["tag", "value"]).struct.unnest()
    kind = pl.when(starts).then(line).str.extract(r"^\[\s*(\w*)").str.to_lowercase().forward_fill()
    lines = lines.select(parts, stanza=starts.cum_sum(), kind=kind).drop_nulls("value")
    lines = lines.with_columns(TAG.str.strip_chars().str.to_lowercase(), VALUE.str.strip_chars())
    header = lines.filter(pl.col("stanza") == 0).group_by("tag").agg(uncommented(VALUE))
    return dict(header.iter_rows()), lines.filter(pl.col("kind").is_in(list(STANZAS)))


def word(text: pl.Expr) -> pl.Expr:
    return text.str.extract(r"^(?:[^\s!{\\]|\\.)+", 0)


def uncommented(text: pl.Expr) -> pl.Expr:
    """Without a trailing comment or modifiers. Braces with no `name=value` in them are text."""
    return text.str.replace(r"\s+(?:\{\s*[\w:./#-]+\s*=.*\}\s*(?:!.*)?|!.*)$", "")


def unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(ESCAPES)


def _shorthands(lines: pl.DataFrame) -> dict[str, str]:
    """The id that each relation with a plain name, such as part_of, gives as its cross-reference."""
    typedefs = lines.filter(kind="typedef").with_columns(word(VALUE))
    short = typedefs.filter(TAG == "id", ~VALUE.str.contains(":")).select("stanza", short=VALUE)
    xrefs = short.join(typedefs.filter(TAG == "xref", VALUE.str.contains(r"^\w+:\d+$")), on="stanza")
    xrefs = xrefs.sort(~VALUE.str.contains("^(BFO|RO):"), VALUE).unique("short", keep="first")
    return dict(xrefs.select("short", "value").iter_rows())


@dataclass(frozen=True)
class Naming:
    """How one file's ids become IRIs."""

    ontology: str
    idspaces: dict[str, str] = field(default_factory=dict)
    shorthands: dict[str, str] = field(default_factory=dict)

    def iri(self, id: pl.Expr) -> pl.Expr:
        return id.map_batches(self._iris, pl.String, is_elementwise=True)

    def _iris(self, ids: pl.Series) -> pl.Series:
        id, prefix, local = pl.col("id"), pl.col("field_0"), pl.col("field_1")
        frame = ids.to_frame("id").select(unescaped(id).replace(self.shorthands))
        frame = frame.with_columns(id.str.splitn(":", 2).struct.unnest())
        namespace = self.ontology.removesuffix(".owl") if self.ontology.startswith(OBO) else self.ontology
        start = prefix.replace_strict(PREFIXES | self.idspaces, default=obo_namespace(prefix, local))
        iri = (
            pl.when(local.is_null())
            .then(namespace + "#" + id)
            .when(local.str.starts_with("//") | prefix.eq("urn"))
            .then(id)
            .otherwise(start + local)
        )
        return frame.select(iri).to_series()


def _metadata_tags(lines: pl.DataFrame) -> list[str]:
    """The relations that annotate a term, and say nothing of its instances."""
    return lines.filter(TAG == "is_metadata_tag", IS_TRUE)["subject"].to_list()


def _declarations(lines: pl.DataFrame) -> list[pl.DataFrame]:
    flagged = lines.filter(TAG.is_in(list(FLAGS)), IS_TRUE)
    is_metadata = pl.col("subject").is_in(_metadata_tags(lines))
    stated = pl.col("kind").replace_strict(STANZAS, return_dtype=pl.String)
    kind = pl.when(is_metadata).then(pl.lit(OWL + "AnnotationProperty")).otherwise(stated)
    return [
        triples(lines.filter(TAG == "id"), predicate=v.TYPE, object=kind),
        triples(flagged, predicate=v.TYPE, object=TAG.replace_strict(FLAGS, default=None)),
    ]


def _texts(lines: pl.DataFrame, naming: Naming) -> list[pl.DataFrame]:
    plain = lines.filter(TAG.is_in(list(PLAIN_TEXTS)))
    xrefs = lines.filter(TAG.is_in(["xref", "xref_analog", "xref_unk"]))
    quoted = unescaped(VALUE.str.extract(QUOTED))
    properties = lines.filter(TAG == "property_value")
    address = naming.iri(VALUE.str.extract(r'^\S+\s+([^\s"]+)\s*(?:[!{].*)?$'))
    bare = VALUE.str.extract(r'^\S+\s+([^\s"]+)\s+xsd:')
    return [
        triples(plain, predicate=TAG.replace(PLAIN_TEXTS), text=unescaped(uncommented(VALUE))),
        triples(lines.filter(TAG == "def"), predicate=OBO + "IAO_0000115", text=quoted),
        triples(
            xrefs,
            predicate=OBO_IN_OWL + "hasDbXref",
            text=unescaped(VALUE.str.replace(r'\s+["!{].*', "")),
        ),
        triples(
            properties,
            predicate=naming.iri(word(VALUE).str.strip_suffix(":")),
            object=address,
            text=pl.when(address.is_null()).then(pl.coalesce(bare, quoted)),
            datatype=v.XSD + VALUE.str.extract(r"\sxsd:(\w+)\s*(?:[!{].*)?$"),
        ),
    ]


def _synonyms(lines: pl.DataFrame, header: dict[str, list[str]]) -> pl.DataFrame:
    scopes, short = {}, []
    for declaration in header.get("synonymtypedef", []):
        name, *words = declaration.lower().split() or [""]
        if words and words[-1] in SCOPES:
            scopes[name] = words[-1]
        if re.search(v.ABBREVIATION_TYPE, declaration):
            short.append(name)
    after = VALUE.str.replace(QUOTED, "").str.extract(r"^[^\[{!]*", 0).str.to_lowercase()
    synonyms = lines.filter(TAG.str.ends_with("synonym")).with_columns(after=after)
    synonyms = synonyms.with_columns(
        scope=pl.col("after").str.extract(r"^\s*(exact|broad|narrow|related)\b"),
        type=pl.col("after").str.extract(r"(\S+)\s*$").fill_null(""),
    )
    kind = pl.col("type")
    declared = kind.replace_strict(scopes, default=None, return_dtype=pl.String)
    scope = pl.coalesce("scope", declared, TAG.str.strip_suffix("_synonym"))
    is_short = kind.is_in(short) | kind.str.contains(v.ABBREVIATION_TYPE)
    by_scope = scope.replace_strict(SCOPES, default=SCOPES["related"])
    predicate = pl.when(is_short).then(pl.lit(v.ABBREVIATION)).otherwise(by_scope)
    return triples(synonyms, predicate=predicate, text=unescaped(VALUE.str.extract(QUOTED)))


def _links(lines: pl.DataFrame, naming: Naming) -> list[pl.DataFrame]:
    annotates = FIRST.is_in(_metadata_tags(lines))
    class_level = FIRST.is_in(lines.filter(TAG == "is_class_level", IS_TRUE)["subject"].to_list())
    lines = lines.filter(TAG.is_in([*LINKS, *TYPEDEF_LINKS, "relationship", "union_of"]))
    # A class axiom that holds only under a condition is not a statement about the class.
    lines = lines.filter(~VALUE.str.contains("gci_relation", literal=True))
    second = word(VALUE.str.replace(r"^\S+\s*", ""))
    lines = lines.with_columns(first=naming.iri(word(VALUE)), second=naming.iri(second))
    is_pair = TAG.is_in(["relationship", "intersection_of"]) & SECOND.is_not_null()
    of_typedef, of_term = (TAG.replace_strict(table, default=None) for table in (TYPEDEF_LINKS, LINKS))
    predicate = pl.when(kind="typedef").then(of_typedef).otherwise(of_term)
    is_term = pl.col("kind") == "term"
    return [
        triples(lines.filter(~is_pair), predicate=predicate, object=FIRST),
        triples(lines.filter(is_pair, ~is_term | annotates), predicate=FIRST, object=SECOND),
        *_relationships(lines.filter(is_pair, is_term, ~annotates), class_level),
        *_unions(lines.filter(TAG == "union_of", is_term)),
    ]


def _relationships(lines: pl.DataFrame, class_level: pl.Expr) -> list[pl.DataFrame]:
    """A relationship promises a filler, unless its modifiers say something else."""

    def modifier(name: str) -> pl.Expr:
        return VALUE.str.extract(rf'^[^!{{]*\{{(?:[^"}}]|"(?:[^"\\]|\\.)*")*?\b{name}\s*=\s*"?(\w+)')

    names = [*BOUNDS, "all_only", "all_some"]
    is_marked = VALUE.str.contains("[cC]ardinality|all_(?:only|some)") | class_level
    marked = lines.filter(is_marked).with_columns(modifier(name).alias(name) for name in names)
    if marked.is_empty():
        return restrictions(lines)
    unbounded = marked.filter(pl.all_horizontal(pl.col(list(BOUNDS)).is_null()))
    only, some = pl.col("all_only").eq_missing("true"), pl.col("all_some")
    promised = unbounded.filter((some == "true").fill_null(~only))
    existential = pl.concat([lines.filter(~is_marked), promised.filter(~class_level).drop(names)])
    found = [
        *restrictions(existential),
        *restrictions(unbounded.filter(only), "allValuesFrom"),
        # The filler of a relation between classes is the class itself, and none of its members.
        *restrictions(promised.filter(class_level), "hasValue"),
    ]
    for name, predicate in BOUNDS.items():
        bounded = marked.drop_nulls(name)
        found += restrictions(bounded, "onClass", name)
        found.append(triples(bounded, subject=_node(name), predicate=predicate, text=pl.col(name)))
    return found


def restrictions(lines: pl.DataFrame, filler: str = "someValuesFrom", name: str = "") -> list[pl.DataFrame]:
    """The triples that restrict the relation `first` of each `subject` to the filler `second`."""
    node = _node(name or filler)
    return [
        triples(lines, predicate=v.SUBCLASS, object=node),
        triples(lines, subject=node, predicate=OWL + "onProperty", object=FIRST),
        triples(lines, subject=node, predicate=OWL + filler, object=SECOND),
    ]


def _node(name: str) -> pl.Expr:
    """A blank node for each row."""
    return pl.format(f"_:{name}{{}}", pl.int_range(pl.len()))


def _unions(lines: pl.DataFrame) -> list[pl.DataFrame]:
    lines = lines.with_row_index().with_columns(node=pl.format("_:union{}", "index"))
    node = pl.col("node")
    return [
        triples(lines.unique("subject", keep="first"), predicate=OWL + "unionOf", object=node),
        triples(lines, subject=node, predicate=v.RDF + "first", object=FIRST),
        triples(lines, subject=node, predicate=v.RDF + "rest", object=node.shift(-1).over("subject")),
    ]
