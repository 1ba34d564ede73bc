"""Seeded inputs of any size, with their reference. Neither ids nor order tell anything.

`tables`, `ontologies` and `graphs` each take a work folder, a size for each side and a seed, and return a
`Case`. `ontology_network` gives any number of overlapping ontologies. Files already in the folder are reused.
"""

from benchmarks.generate.graph import graphs
from benchmarks.generate.ontology import ontologies, ontology_network
from benchmarks.generate.table import tables

__all__ = ["graphs", "ontologies", "ontology_network", "tables"]
