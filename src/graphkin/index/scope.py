"""Tells whether a curator's row, above all a "no term found", was said of this input or of another."""

import re
from pathlib import PurePath

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.alignments.predicates import optional
from graphkin.formats.alignments.slots import ROLES
from graphkin.formats.alignments.sssom.header import as_cell, expanded
from graphkin.formats.alignments.terms import as_ids
from graphkin.formats.vocabulary import OBO
from graphkin.graph import Graph


def said_of_another(known: Alignment, source: Graph, target: Graph) -> pl.Series:
    """Which rows have a `subject_source` or `object_source` that is not this input, and no entity of it."""
    frame, header = known.frame, expanded(known.metadata)
    elsewhere = pl.repeat(False, len(frame), eager=True)
    for side, graph in zip(PAIR, (source, target), strict=True):
        empty = graph.ids(frame[side]).is_null()
        if not empty.any():
            continue
        slot = f"{ROLES[side]}_source"
        searched = optional(frame, slot).fill_null(pl.lit(as_cell(header.get(slot)), pl.String))
        names = frame.with_columns(searched)[slot]
        # A name is this input's, whatever its spelling, if other rows give it to entities of this input.
        vouched = set(names.filter(~empty))
        others = [
            name
            for name in names.filter(empty).drop_nulls().unique()
            if name not in vouched and not is_name_of(graph, name)
        ]
        elsewhere |= empty & names.is_in(others).fill_null(False)
    return elsewhere


def is_name_of(graph: Graph, name: str) -> bool:
    """Whether an IRI is that of the graph, of its release or of its namespace, or is made from its file."""
    name = as_ids(pl.Series([name]))[0]
    if _bare(name) in {_bare(each) for each in (graph.iri, graph.version) if each}:
        return True
    own = graph.entities.filter("matchable")["iri"].str.extract(r"^(.*[/#_])").mode()
    if any(_bare(name) == _bare(namespace) for namespace in own.drop_nulls()):
        return True
    # Registries call an OBO ontology by its short name, and a table has no name but that of its file.
    if graph.iri is None or graph.iri.startswith((OBO, "file:")):
        return _stem(name) == _stem(graph.iri or graph.origin)
    return False


def _bare(iri: str) -> str:
    return re.sub(r"^https?:|(\.(owl|obo|rdf|ttl|json))?[#/_]*$", "", iri).lower()


def _stem(name: str) -> str:
    return PurePath(name.rstrip("#/")).name.rpartition(":")[2].partition(".")[0].lower()
