"""OWL/XML, functional syntax and Manchester syntax, by way of their mapping to RDF."""

import re
from typing import Literal
from urllib.parse import urljoin

import polars as pl
import pyhornedowl
from lxml import etree

from graphkin.formats.graphs import rdfxml
from graphkin.formats.graphs.limits import INERT, MAX_NESTING, TOO_DEEP, check_nesting
from graphkin.formats.graphs.triples import Unreadable
from graphkin.formats.graphs.xml import parse_xml
from graphkin.formats.vocabulary import OWL, RDF, RDFS, XSD

NAMES = {"owx": "OWL/XML", "ofn": "OWL functional syntax", "omn": "Manchester syntax"}
# OWL lets a document use these without declaring them.
STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "xsd": XSD, "owl": OWL}
# Manchester syntax also nests without brackets, as in "p some q some C"; people stop at two or three.
MAX_CHAIN = 8
RESTRICTION_CHAIN = re.compile(
    rb"(?:\b(?:some|only|min|max|exactly)\b\s*(?:(?:\d+|not|inverse)\s+)*+(?:\(\s*[^\s()]+\s*\)|[^\s(),]+)\s+){%d}"
    % (MAX_CHAIN + 1)
)


def parse_owl_xml(data: bytes, base: str) -> pl.DataFrame:
    """The triples of an OWL/XML document."""
    root = parse_xml(data)
    if root.xpath("*/" * MAX_NESTING + "*"):
        raise Unreadable(TOO_DEEP)
    # Relative IRIs are resolved here, because the OWL parser ignores xml:base.
    stated = (root.base or root.get("ontologyIRI") or base).split("#")[0]
    prefixes = STANDARD_PREFIXES | {
        prefix.get("name"): prefix.get("IRI") for prefix in root.iter("{*}Prefix")
    }

    def absolute(iri: str) -> str:
        if iri.startswith("#"):
            return stated + iri
        try:
            return iri if ":" in iri else urljoin(stated, iri)
        except ValueError:
            raise Unreadable(f'"{iri}" is no IRI under the base "{stated}". Mend one of them.') from None

    def expanded(short: str) -> str:
        prefix, _, local = short.rpartition(":") if short.count(":") < 2 else short.partition(":")
        if not prefixes.get(prefix):
            raise Unreadable(f'the prefix of "{short}" is not declared. Add a Prefix element for it.')
        return absolute(prefixes[prefix] + local)

    for element in root.iter(etree.Element):
        for name, value in element.items():
            if name == "abbreviatedIRI":
                del element.attrib[name]
                element.set("IRI", expanded(value))
            elif name == "IRI" and (iri := absolute(value)) != value:
                element.set("IRI", iri)
    for element in root.iter("{*}IRI"):
        element.text = absolute((element.text or "").strip())
    for element in root.iter("{*}AbbreviatedIRI"):
        element.tag, element.text = f"{{{OWL}}}IRI", expanded((element.text or "").strip())
    return _convert(etree.tostring(root, encoding="unicode"), "owx", base)


def parse_functional(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document in functional syntax."""
    check_nesting(data, b"(", b")")
    return _convert(_with_prefixes(data.decode(), "Prefix({}:=<{}>) "), "ofn", base)


def parse_manchester(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document in Manchester syntax."""
    check_nesting(data, b"(", b")")
    if RESTRICTION_CHAIN.search(INERT.sub(b"x", data)):
        raise Unreadable(f"it chains more than {MAX_CHAIN} restrictions without brackets. Add brackets.")
    return _convert(_with_prefixes(data.decode(), "Prefix: {}: <{}> "), "omn", base)


def _with_prefixes(text: str, declaration: str) -> str:
    """On the first line, so that the lines of a message stay true."""
    declared = re.findall(r"Prefix\s*[(:]\s*(\w+):", text)
    missing = [(name, iri) for name, iri in STANDARD_PREFIXES.items() if name not in declared]
    return "".join(declaration.format(*prefix) for prefix in missing) + text


def _convert(text: str, syntax: Literal["owx", "ofn", "omn"], base: str) -> pl.DataFrame:
    try:
        as_rdf = pyhornedowl.open_ontology_from_string(text, syntax).save_to_string("rdf")
    except BaseException as error:
        # A panic in the parser is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        place = re.search(r"line_col: \w+\(\((\d+)", str(error))
        detail = f"line {place[1]}" if place else " ".join(str(error).split())[:200]
        raise Unreadable(
            f"cut off, or not valid {NAMES[syntax]} ({detail}). "
            "Mend it, or save it as RDF/XML with Protégé or with robot convert."
        ) from None
    return rdfxml.parse(as_rdf.encode(), base)
