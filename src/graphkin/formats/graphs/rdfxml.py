"""RDF/XML, including the departures from it that editors have written."""

import polars as pl
import pyoxigraph as ox
from lxml import etree

from graphkin.formats.graphs import rdf


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document."""
    try:
        return rdf.parse(data, ox.RdfFormat.RDF_XML, base)
    except SyntaxError:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities="internal"))
        for element in root.iter("{}*"):
            element.tag = f"{{{(element.base or base).split('#')[0]}#}}{element.tag}"
        return rdf.parse(etree.tostring(root), ox.RdfFormat.RDF_XML, base)
