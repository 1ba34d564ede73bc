"""Ontologies, thesauri and knowledge graphs, in any syntax, as Graphs."""

from graphkin.formats.graphs.reading import read_graph

__all__ = ["read_graph"]
