"""From a path to a Graph: its documents, their triples, and the names found among their values."""

from dataclasses import replace
from pathlib import Path

from graphkin.errors import GraphkinError
from graphkin.formats.graphs import benchmark
from graphkin.formats.graphs.build import build_graph
from graphkin.formats.graphs.found_names import with_found_names
from graphkin.formats.graphs.modules import read_documents
from graphkin.formats.graphs.releases import version
from graphkin.formats.graphs.syntax import blamed_on
from graphkin.graph import Graph


def read_graph(path: Path, encoding: str | None = None) -> Graph:
    """Read a file, an archive or a folder of modules, or one side of a benchmark folder."""
    sides = benchmark.sides(path.glob("*triples_?")) if path.is_dir() else []
    if len({side.name[-1] for side in sides}) > 1:
        raise GraphkinError(f"{path}: the folder holds two graphs. Name each: {sides[0]} and {sides[1]}.")
    with blamed_on(path):
        if sides or benchmark.SIDE_FILE.fullmatch(path.name):
            triples, local_ids = benchmark.read_side(sides[0] if sides else path, encoding)
            graph = replace(build_graph(triples), local_ids=local_ids)
        else:
            documents = read_documents(path, encoding)
            triples = documents.triples()
            graph = build_graph(triples)
            iri = (documents.iri or graph.iri) if documents.has_root else None
            notes = (*documents.notes, *graph.notes)
            graph = replace(graph, iri=iri, version=version(triples, iri), notes=notes)
    if not graph.entities["matchable"].any():
        remedy = " ".join(graph.notes) or "Check that it is the right file, and that it is whole."
        raise GraphkinError(f"{path}: holds no class, property or named instance to match. {remedy}")
    return replace(with_found_names(graph), origin=str(path))
