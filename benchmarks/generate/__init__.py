"""Seeded inputs of any size, with their reference. Neither ids nor order tell anything.

Each generator takes a work folder, a size for each side and a seed, and returns a `Case`. `ontology_network`
gives any number of overlapping ontologies. Files already in the folder are reused.
"""

from benchmarks.generate.firms import firms
from benchmarks.generate.graph import graphs
from benchmarks.generate.ontology import ontologies, ontology_network
from benchmarks.generate.people import people
from benchmarks.generate.table import tables
from benchmarks.generate.titles import titles

__all__ = ["firms", "graphs", "ontologies", "ontology_network", "people", "tables", "titles"]
