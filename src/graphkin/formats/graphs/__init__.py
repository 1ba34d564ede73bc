"""Ontologies, thesauri and knowledge graphs, in any syntax, as Graphs."""

from dataclasses import replace
from pathlib import Path

import pyoxigraph as ox

from graphkin.formats.files import format_suffix, read_bytes
from graphkin.formats.graphs import obo, rdf, rdfxml
from graphkin.formats.graphs.build import build_graph
from graphkin.graph import Graph


def read_graph(path: Path, encoding: str | None = None) -> Graph:
    """Read a file."""
    data, base = read_bytes(path).removeprefix(b"\xef\xbb\xbf"), path.resolve().as_uri()
    if format_suffix(path) == ".obo":
        triples = obo.parse(data, base)
    elif data.lstrip().startswith((b"<?xml", b"<rdf:", b"<!")):
        triples = rdfxml.parse(data, base)
    else:
        triples = rdf.parse(data, ox.RdfFormat.TRIG, base)
    return replace(build_graph(triples), origin=str(path))
