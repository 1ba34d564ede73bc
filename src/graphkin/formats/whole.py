"""All that an input states, as triples of text with valid IRIs."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats import vocabulary as v
from graphkin.formats.alignments.predicates import GRAPHKIN
from graphkin.formats.alignments.terms import as_iris
from graphkin.formats.graphs import benchmark
from graphkin.formats.graphs.modules import read_documents
from graphkin.formats.graphs.triples import triples
from graphkin.formats.markup import valid_iris
from graphkin.graph import Graph

NODES = ("subject", "predicate", "object", "datatype")


def statements(given: Any, graph: Graph, side: str, encoding: str | None) -> pl.DataFrame:
    """The triples of the input that gave this graph. Its blank nodes are named for its `side`."""
    if (graph.entities["detail"] == "row").any():
        return _of_table(graph, side).cast(pl.String)
    if not isinstance(given, str | os.PathLike):
        raise GraphkinError(f"the {side} is a Graph, which holds only what matching needs. Give its file.")
    found = _read(Path(given), encoding).cast(pl.String)
    terms = pl.concat(found[name] for name in NODES).drop_nulls().unique(maintain_order=True)
    blank = terms.str.starts_with("_:")
    names = (f"_:{side[0]}" + blank.cum_sum().cast(pl.String)).zip_with(blank, _as_iris(terms, side))
    return found.with_columns(pl.col(NODES).replace(terms, names))


def entity_iris(graph: Graph, side: str) -> pl.Series:
    """By id, the IRI that each entity has among the `statements`."""
    ids, is_column = graph.entities["iri"].alias(side), graph.entities["detail"].eq_missing("column")
    if not is_column.any():
        return _as_iris(ids, side)
    # RDF/XML needs a property's IRI to end in a name, and a row may be called like a column.
    names = (quote(name, safe="").replace("~", "%7E").replace("%", ".") for name in ids.filter(is_column))
    return as_iris(ids).scatter(is_column.arg_true(), [f"{GRAPHKIN}{side}:column:_{name}" for name in names])


def _read(path: Path, encoding: str | None) -> pl.DataFrame:
    """An import that was loaded is part of the triples, and so is no longer asked for."""
    sides = benchmark.sides(path.glob("*triples_?")) if path.is_dir() else []
    if sides or benchmark.SIDE_FILE.fullmatch(path.name):
        return benchmark.read_side(sides[0] if sides else path, encoding)[0]
    documents = read_documents(path, encoding, whole=True)
    is_open = pl.col("object").cast(pl.String).is_in(documents.missing)
    return documents.triples().filter((pl.col("predicate") != v.OWL + "imports") | is_open)


def _as_iris(terms: pl.Series, side: str) -> pl.Series:
    has_scheme = terms.str.contains(r"^[A-Za-z][A-Za-z0-9+.-]*:")
    return valid_iris(terms).zip_with(has_scheme, as_iris(terms.alias(side).set(has_scheme, None)))


def _of_table(graph: Graph, side: str) -> pl.DataFrame:
    """A row is an individual with its names, and each column a data property."""
    iris = entity_iris(graph, side)
    sort = pl.col("kind").replace_strict({"property": "DatatypeProperty"}, default="NamedIndividual")
    name = pl.col("role").replace_strict({"label": v.LABEL}, default=v.SKOS + "altLabel")
    names, values = (
        each.with_columns(subject=iris.gather(each["entity"])) for each in (graph.names, graph.values)
    )
    cell = {column: pl.col(column) for column in ("text", "language", "datatype")}
    return pl.concat(
        [
            triples(graph.entities.with_columns(subject=iris), predicate=v.TYPE, object=v.OWL + sort),
            triples(names, predicate=name, text=cell["text"], language=cell["language"]),
            triples(values, predicate=pl.lit(iris.gather(values["property"])), **cell),
        ]
    )
