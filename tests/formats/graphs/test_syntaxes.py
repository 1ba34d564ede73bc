"""One small ontology in every syntax, tidy and untidy."""

import json

import pyoxigraph as ox
import pytest

from graphkin.formats import read
from graphkin.formats import vocabulary as v
from graphkin.formats.graphs import rdf
from tests.formats.graphs.reading import HEADER, content, links, matchable, names, values

TURTLE = """obo:Z_1 a owl:Class; rdfs:label "café" . obo:Z_3 a owl:ObjectProperty; rdfs:label "part of" .
obo:Z_2 a owl:Class; rdfs:label "bar"; oio:hasExactSynonym "a \\"pub\\"";
    rdfs:subClassOf obo:Z_1, [a owl:Restriction; owl:onProperty obo:Z_3; owl:someValuesFrom obo:Z_1] .
"""
OBO = """[Term]\nid: Z:1\nname: café\n\n[Typedef]\nid: part_of\nname: part of\nxref: Z:3\n
[Term]\nid: Z:2\nname: bar\nsynonym: "a \\"pub\\"" EXACT []\nis_a: Z:1 ! café\nrelationship: part_of Z:1\n"""
FUNCTIONAL = f"""Prefix(:=<{v.OBO}>) # no other prefix is declared
Ontology(Declaration(Class(:Z_1)) Declaration(Class(:Z_2)) Declaration(ObjectProperty(:Z_3))
AnnotationAssertion(rdfs:label :Z_1 "café") AnnotationAssertion(rdfs:label :Z_2 "bar")
AnnotationAssertion(rdfs:label :Z_3 "part of") SubClassOf(:Z_2 :Z_1)
AnnotationAssertion(<{v.OBO_IN_OWL}hasExactSynonym> :Z_2 "a \\"pub\\"")
SubClassOf(:Z_2 ObjectSomeValuesFrom(:Z_3 :Z_1)))"""
MANCHESTER = f"""Prefix: : <{v.OBO}>\nOntology:\nClass: Z_1 Annotations: rdfs:label "café"
ObjectProperty: Z_3 Annotations: rdfs:label "part of"
Class: Z_2 Annotations: rdfs:label "bar", <{v.OBO_IN_OWL}hasExactSynonym> "a \\"pub\\""
  SubClassOf: Z_1, Z_3 some Z_1\n"""
SAYS = "<AnnotationAssertion><AnnotationProperty {}/>{}<Literal>{}</Literal></AnnotationAssertion>".format
OWL_XML = f"""<Ontology xmlns="{v.OWL}" xml:base="{v.OBO}z.owl"><Prefix name="" IRI="{v.OBO}"/>
<Declaration><Class IRI="Z_1"/></Declaration><Declaration><ObjectProperty IRI="Z_3"/></Declaration>
<SubClassOf><Class abbreviatedIRI=":Z_2"/><Class IRI="Z_1"/></SubClassOf><SubClassOf><Class IRI="Z_2"/>
<ObjectSomeValuesFrom><ObjectProperty IRI="Z_3"/><Class IRI="Z_1"/></ObjectSomeValuesFrom></SubClassOf>
{SAYS('abbreviatedIRI="rdfs:label"', "<IRI>Z_1</IRI>", "café")}
{SAYS('abbreviatedIRI="rdfs:label"', "<AbbreviatedIRI>:Z_2</AbbreviatedIRI>", "bar")}
{SAYS('abbreviatedIRI="rdfs:label"', "<IRI>Z_3</IRI>", "part of")}
{SAYS(f'IRI="{v.OBO_IN_OWL}hasExactSynonym"', "<IRI>Z_2</IRI>", "a &quot;pub&quot;")}</Ontology>"""
NODES = [
    {"id": v.OBO + "Z_1", "type": "CLASS", "lbl": "café"},
    {
        "id": "Z:2",
        "type": "CLASS",
        "lbl": "bar",
        "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": 'a "pub"'}]},
    },
    {"id": "Z:3", "type": "PROPERTY", "lbl": "part of", "unknown": [1]},
]
EDGES = [{"sub": "Z:2", "pred": pred, "obj": "Z:1"} for pred in ("is_a", "Z:3")]


def written(syntax, graph=None):
    quads = ox.parse(HEADER + TURTLE, ox.RdfFormat.TURTLE)
    return ox.serialize((ox.Quad(*quad.triple, graph) for quad in quads), format=syntax).decode()


GRAPH = ox.NamedNode("http://example.org/graph")
RDF_XML = written(ox.RdfFormat.RDF_XML)
DOCUMENTS = {
    "turtle": HEADER + TURTLE,
    "rdfxml": RDF_XML,
    "ntriples": written(ox.RdfFormat.N_TRIPLES),
    "spaced ntriples": "# a dump\n"
    + written(ox.RdfFormat.N_TRIPLES).replace('> "', '>\t"').replace("é", "\\u00E9"),
    "nquads": written(ox.RdfFormat.N_QUADS, GRAPH),
    "trig": written(ox.RdfFormat.TRIG, GRAPH),
    "jsonld": written(ox.RdfFormat.JSON_LD),
    "obo": OBO,
    "obographs": json.dumps({"graphs": [{"nodes": NODES, "edges": EDGES}]}),
    "functional": FUNCTIONAL,
    "manchester": MANCHESTER,
    "owlxml": OWL_XML,
}


def assert_is_the_ontology(graph):
    assert matchable(graph) == {"Z_1": "class", "Z_2": "class", "Z_3": "object"}
    assert names(graph) == {
        *{("Z_1", "café", "label"), ("Z_2", "bar", "label")},
        *{("Z_2", 'a "pub"', "exact"), ("Z_3", "part of", "label")},
    }
    assert links(graph) == {"Z_2 parent Z_1", "Z_2 Z_3 some Z_1"}


@pytest.mark.parametrize("syntax", DOCUMENTS)
@pytest.mark.parametrize(
    "save", [str, lambda text: "\ufeff\n" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_every_syntax_is_told_from_its_content_and_gives_the_same_graph(write, syntax, save):
    assert_is_the_ontology(read(write("download", save(DOCUMENTS[syntax]))))


@pytest.mark.parametrize("syntax", ["turtle", "rdfxml", "ntriples", "spaced ntriples", "jsonld"])
def test_a_document_of_many_blocks_gives_the_same_graph(write, monkeypatch, syntax):
    monkeypatch.setattr(rdf, "BLOCK_BYTES", 150)
    monkeypatch.setattr(rdf, "BLOCK_TRIPLES", 2)
    assert_is_the_ontology(read(write("blocks", DOCUMENTS[syntax])))


@pytest.mark.parametrize("syntax", DOCUMENTS)
def test_a_file_cut_off_within_a_statement_is_refused(write, refusal, syntax):
    text = DOCUMENTS[syntax]
    assert "cut off" in refusal(write("part.owl", text[: text.index("pub") + 1]))


def test_rdfxml_cut_off_between_elements_is_refused(write, refusal):
    assert "cut off" in refusal(write("part.owl", RDF_XML.removesuffix("</rdf:RDF>")))


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(write, encoding):
    assert_is_the_ontology(read(write("z.owl", RDF_XML.replace("UTF-8", encoding).encode(encoding))))


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_text_in_another_encoding_needs_that_encoding_named(write, refusal, encoding):
    path = write("z.obo", OBO.encode(encoding))
    assert "--encoding" in refusal(path)
    assert_is_the_ontology(read(path, encoding=encoding))
    assert_is_the_ontology(read(write("z.obo", OBO), encoding=encoding))


def rdfxml(body, doctype=""):
    namespaces = f'xmlns:rdf="{v.RDF}" xmlns:rdfs="{v.RDFS}" xmlns:owl="{v.OWL}"'
    return f'{doctype}<rdf:RDF {namespaces} xml:base="http://example.org/zoo">{body}</rdf:RDF>'


@pytest.mark.parametrize(
    "document",
    [
        rdfxml('<owl:Class rdf:ID="1"><rdfs:label>big cat</rdfs:label></owl:Class><owl:Class rdf:ID="1"/>'),
        rdfxml('<owl:Class about="#1" rdfs:label="big cat"/>'),
        rdfxml('<owl:Class rdf:about=" #1\n" rdfs:label="big cat"/>'),
        rdfxml(
            '<owl:Class rdf:about="#1"><rdfs:label>big<!-- c --> <![CDATA[cat]]></rdfs:label></owl:Class>'
        ),
        rdfxml(
            '<owl:Class rdf:about="#1"><rdfs:label xml:lang="en_GB">\n big cat\n</rdfs:label></owl:Class>'
        ),
        rdfxml('<owl:Class rdf:ID="1"><rdfs:label rdf:parseType="Literal">big cat</rdfs:label></owl:Class>'),
        rdfxml(
            '<owl:Class rdf:about="&z;1" rdfs:label="&b;"/>',
            "<!DOCTYPE rdf:RDF [<!ENTITY z '#'><!ENTITY c 'cat'><!ENTITY b 'big &c;'>"
            "<!-- <!ENTITY b 'x'> -->]>",
        ),
    ],
)
def test_untidy_rdfxml_gives_the_same_graph_as_tidy(write, document):
    tidy = rdfxml('<owl:Class rdf:about="#1"><rdfs:label>big cat</rdfs:label></owl:Class>')
    untidy, tidy = read(write("a.owl", document)), read(write("b.owl", tidy))
    assert (content(untidy)[0], names(untidy)) == (content(tidy)[0], names(tidy))


def test_elements_with_no_namespace_take_that_of_the_base(write):
    graph = read(write("z.owl", rdfxml('<Dog rdf:about="#good dog"><age>3</age></Dog>')))
    assert graph.entities["iri"].to_list()[:3] == [
        f"http://example.org/zoo#{x}" for x in ("Dog", "age", "good dog")
    ]
    assert values(graph) == {("good dog", "age", "3", "attribute")}


def test_a_locale_is_taken_for_its_language(turtle):
    assert turtle(':Q1 rdfs:label "colour"@en_GB .').names["language"].to_list() == ["en"]


def test_the_context_of_schema_org_needs_no_download(write):
    graph = read(
        write("a.json", '{"@context": "https://schema.org", "@id": "http://example.org/1", "name": "Rex"}')
    )
    assert names(graph) == {("1", "Rex", "label")}


def test_obo_tags_of_all_versions_are_understood(write):
    text = r"""format-version: 1.2
date: never
idspace: L http://example.org/local/
synonymtypedef: SHORT "abbreviation" EXACT
[Term]
id: Z:1 ! first
name: a\, b {source="x"} ! remark
def: "Stop! \"Now\"." [ref:1, bad xref]
exact_synonym: "old" []
synonym: "loose"
synonym: "AB" EXACT SHORT []
xref: DB:some thing "note"
is_a: L:top {inferred="true"}
relationship: never_in Z:2
relationship: has Z:2 {cardinality="0"}
[Term]
id: Z:2
union_of: Z:3
union_of: Z:4
[Term]
id: Z:5
is_obsolete: true
[Typedef]
id: never_in
is_metadata_tag: true
[Unknown]
id: Z:6
"""
    graph = read(write("z.obo", text))
    assert set(matchable(graph)) == {"Z_1", "Z_2", "Z_3", "Z_4", "top", "has"}
    assert {name[1:] for name in names(graph)} == {
        *{("a, b", "label"), ("old", "exact"), ("loose", "related"), ("AB", "abbreviation")}
    }
    assert {value[2] for value in values(graph)} == {'Stop! "Now".', "DB:some thing", "true"}
    assert links(graph, "parent", "restriction") == {
        *{"Z_1 parent top", "Z_2 parent Z_3|Z_4", "Z_3 parent Z_2", "Z_4 parent Z_2"},
        "Z_1 has exactly 0 Z_2",
    }


@pytest.mark.parametrize(
    ("rest", "bounds"),
    [
        ('{maxCardinality="1"}', {"max 1"}),
        ('{source="a, b", maxCardinality=3} ! wheel', {"max 3"}),
        ('{minCardinality="0", maxCardinality="2"}', {"min 0", "max 2"}),
        ('{cardinality="10"}', {"exactly 10"}),
        ('{all_only="true"}', {"only"}),
        ('{all_only="true", all_some="true"}', {"only", "some"}),
        ('{all_only="false"}', {"some"}),
        ('{all_some="false"}', set()),
        ('{comment="once maxCardinality=1"}', {"some"}),
        ('! not {cardinality="0"}', {"some"}),
        ("\n[Typedef]\nid: has\nis_class_level: true", {"value"}),
    ],
)
def test_an_obo_relationship_promises_only_what_its_modifiers_do(write, rest, bounds):
    graph = read(write("z.obo", f"[Term]\nid: Z:1\nrelationship: has Z:2 {rest}\n"))
    assert links(graph, "restriction") == {f"Z_1 has {bound} Z_2" for bound in bounds}


def test_an_obo_id_with_an_underscore_gets_the_iri_of_the_published_owl(write):
    text = "idspace: L http://example.org/\n" + "".join(
        f"[Term]\nid: {id}\n" for id in ("Z:a_b", "Z:C1", "L:a_b")
    )
    assert set(read(write("z.obo", text)).entities.filter("matchable")["iri"]) == {
        "http://purl.obolibrary.org/obo/Z#_a_b",
        "http://purl.obolibrary.org/obo/Z_C1",
        "http://example.org/a_b",
    }


LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
LABELLED = '<owl:Class rdf:about="#A"><rdfs:label>{}</rdfs:label></owl:Class>'.format
DEEP = 20_000
REFUSALS = {
    "HTML": "<!DOCTYPE html><html><body>Not found",
    "alignment": f'<rdf:RDF xmlns:rdf="{v.RDF}">\n<Alignment><xml>yes</xml></Alignment></rdf:RDF>',
    "no syntax that": "id,name\n1,lion\n",
    "no syntax that graphkin": '{"message": "Not Found"}',
    "no syntax that graphkin reads": '<?xml version="1.0"?><Error>denied</Error>',
    "no class, property": HEADER + "<http://example.org/zoo> a owl:Ontology .",
    "line 2": "<a:x> <a:p> <a:y> <a:g> .\n<a:x> <a:p> ? .\n<a:x> <a:p> <a:z> .\n",
    "never fetched": '{"@context": "context.jsonld", "@id": "http://example.org/1"}',
    "never loaded": rdfxml(LABELLED("&x;"), '<!DOCTYPE r [<!ENTITY x SYSTEM "secret.txt">]>'),
    "entities expand": rdfxml(LABELLED("&a12;"), f'<!DOCTYPE r [<!ENTITY a0 "ha">{LAUGHS}]>'),
    "limit of 16 MB": f'<a:x> <a:p> """{"x" * (17 << 20)}""" .',
    "2,048 elements": rdfxml("<rdf:a>" * DEEP + "</rdf:a>" * DEEP),
    "200": '{"@id": "a:x", ' + '"a:p": {' * DEEP + "}" * DEEP + "}",
    "200 levels": "Ontology(SubClassOf(<a:x> " + "ObjectComplementOf(" * DEEP + "<a:y>" + ")" * (DEEP + 2),
    "limit of 200": "<a:x> <a:p> " + "<<( <a:x> <a:p> " * DEEP + "<a:y>" + ")>>" * DEEP + " .",
    "of 200 levels": f'<Ontology xmlns="{v.OWL}">'
    + "<Annotation>" * 900
    + "</Annotation>" * 900
    + "</Ontology>",
    "Add brackets": "Ontology: Class: <a:x> SubClassOf: " + "<a:p> some " * DEEP + "<a:y>",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_wrong_or_excessive_file_is_refused_with_its_cause(write, refusal, cause):
    write("secret.txt", "secret")
    assert cause in refusal(write("input.owl", REFUSALS[cause]))
