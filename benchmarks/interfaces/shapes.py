"""Ontologies of shapes whose cost could grow as the square of their size."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.generate import files, words
from benchmarks.generate.files import LABEL, TYPE, Term, iri, literal
from benchmarks.generate.ontology import OWL
from benchmarks.harness import GRAPHKIN, Cost, run_process
from benchmarks.interfaces.inputs import RDFS
from graphkin.alignment import PAIR

RDF = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#{}>".format
Statements = list[tuple[Term, Term, Term]]


def all_disjoint(classes: pl.Series, _: pl.Series) -> Statements:
    cells = "_:cell" + pl.int_range(len(classes), eager=True).cast(pl.String)
    return [
        ("_:axiom", TYPE, OWL("AllDisjointClasses")),
        ("_:axiom", OWL("members"), cells[0]),
        (cells, RDF("first"), classes),
        (cells, RDF("rest"), cells.shift(-1, fill_value=RDF("nil"))),
    ]


def chain(classes: pl.Series, siblings: pl.Series) -> Statements:
    return [
        (classes, RDFS("subClassOf"), classes.shift()),
        (siblings, RDFS("subClassOf"), classes.shift()),
        (classes, OWL("disjointWith"), siblings),
    ]


def others(classes: pl.Series, children: pl.Series) -> Statements:
    return [(children, RDFS("subClassOf"), classes), (children, LABEL, '"Other"')]


SHAPES = {
    "one AllDisjointClasses": all_disjoint,
    "a chain with a disjointness at each step": chain,
    'an "Other" under each class': others,
}


def shapes(_: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    """`match` on two ontologies of each shape."""
    rng = np.random.default_rng(0)
    labels = literal(words.spelled(words.phrases(rng, size, 2, 4)))
    paths = [folder / f"{side}.nt" for side in PAIR]
    for name, shape in SHAPES.items():
        for path in paths:
            classes, more = (
                iri(files.opaque_ids(rng, f"http://example.org/{path.stem}/{letter}", size))
                for letter in "CD"
            )
            declared: Statements = [(classes, TYPE, OWL("Class")), (classes, LABEL, labels)]
            files.write_triples(path, declared + shape(classes, more))
        yield name, run_process([*GRAPHKIN, "match", *paths, "-o", folder / "pairs.tsv"])[0]
