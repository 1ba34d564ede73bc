"""RDF/XML, including the departures from it that editors have written."""

import re
from contextlib import suppress
from typing import Any

import polars as pl
import pyoxigraph as ox
from lxml import etree

from graphkin.formats.graphs import rdf
from graphkin.formats.graphs.triples import Unreadable, distinct_terms
from graphkin.formats.graphs.xml import check_xml, parse_xml
from graphkin.formats.vocabulary import RDF

# Entities that only abbreviate namespaces. The RDF parser expands any others without a limit.
PLAIN_DOCTYPE = re.compile(
    rb'<!DOCTYPE\s+[\w:]+\s*\[(?:\s*<!ENTITY\s+[\w.-]+\s+"[^"&<>%]{0,200}"\s*>)*+\s*\]\s*>'
)
# The first version of RDF wrote these with no prefix.
SYNTAX_ATTRIBUTES = ("about", "resource", "ID", "nodeID", "datatype", "parseType")


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document, which is mended first if the RDF parser cannot take it as it is."""
    if _is_plain(data):
        check_xml(data)
        with suppress(SyntaxError):
            # XML asks for this, and the RDF parser leaves it out.
            unix = data.replace(b"\r\n", b"\n") if b"\r" in data else data
            found = rdf.to_frame(unix, ox.RdfFormat.RDF_XML, base)
            if not _has_padded_iris(found):
                return found
    root = parse_xml(data)
    for element in root.iter(etree.Element):
        _mend(element, base)
    try:
        return rdf.to_frame(etree.tostring(root, encoding="utf-8"), ox.RdfFormat.RDF_XML, base)
    except SyntaxError as error:
        raise Unreadable(f"not valid RDF/XML ({error.msg[:200]}). Mend that place.") from None


def _is_plain(data: bytes) -> bool:
    if not data.startswith(b"<") or data.startswith(b"<\0"):
        return False
    doctype = data.find(b"<!DOCTYPE")
    return doctype < 0 or bool(PLAIN_DOCTYPE.match(data, doctype) and data.count(b"<!DOCTYPE") == 1)


def _has_padded_iris(found: pl.DataFrame) -> bool:
    terms = distinct_terms(found["subject"], found["object"])
    return bool(terms.cast(pl.String).str.contains(r"\s").any())


def _mend(element: Any, base: str) -> None:
    if not element.tag.startswith("{"):
        namespace = (element.base or base).split("#")[0]
        element.tag = f"{{{namespace}{'' if namespace.endswith('/') else '#'}}}{element.tag}"
    for name, value in element.items():
        short = name.removeprefix(f"{{{RDF}}}")
        if short in SYNTAX_ATTRIBUTES:
            del element.attrib[name]
            value = " ".join(value.split())
            if short == "ID":
                # It may be any fragment and may repeat. On a property it only names the statement.
                if _is_node(element):
                    element.set(f"{{{RDF}}}about", "#" + value)
            else:
                element.set(f"{{{RDF}}}{short}", re.sub(r"\W|^", "_", value) if short == "nodeID" else value)
        elif not name.startswith("{"):
            del element.attrib[name]


def _is_node(element: Any) -> bool:
    """Whether the element stands for a resource. Resources and properties alternate with depth."""
    is_node = True
    for ancestor in element.iterancestors():
        parse_type = ancestor.get(f"{{{RDF}}}parseType")
        if ancestor.tag != f"{{{RDF}}}RDF" and parse_type != "Resource":
            is_node = not is_node
    return is_node
