"""Generated inputs, saved again in each format that graphkin reads."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
import pyoxigraph
from pyoxigraph import RdfFormat

from benchmarks.generate.files import LABEL
from benchmarks.generate.ontology import SUBCLASS, SYNONYM

RDF = {
    "Turtle": RdfFormat.TURTLE,
    "TriG": RdfFormat.TRIG,
    "N-Quads": RdfFormat.N_QUADS,
    "JSON-LD": RdfFormat.JSON_LD,
    "RDF/XML": RdfFormat.RDF_XML,
}
OWL: dict[str, Any] = {"OWL/XML": "owx", "functional syntax": "ofn", "Manchester syntax": "omn"}

Saved = Iterator[tuple[str, Path]]
"""The name of each format, and a file in it."""


def table_formats(table: Path, folder: Path) -> Saved:
    import openpyxl  # type: ignore[import-untyped]

    frame = pl.read_csv(table)
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [frame.columns, *frame.rows()]:
        sheet.append(row)
    writers: dict[str, Any] = {
        "tsv": lambda path: frame.write_csv(path, separator="\t"),
        "parquet": frame.write_parquet,
        "jsonl": frame.write_ndjson,
        "xlsx": workbook.save,
    }
    yield "table.csv", table
    for suffix, write in writers.items():
        path = folder / f"table.{suffix}"
        write(path)
        yield path.name, path


def ontology_formats(ontology: Path, folder: Path) -> Saved:
    import pyhornedowl

    yield "N-Triples", ontology
    yield "N-Triples, gzip", _saved(folder / "ontology.nt.gz", gzip.compress(ontology.read_bytes(), 1))
    for name, syntax in RDF.items():
        path = folder / f"ontology.{syntax.file_extension}"
        pyoxigraph.serialize(pyoxigraph.parse(path=ontology), path, syntax)
        yield name, path
    axioms = pyhornedowl.open_ontology_from_file(str(folder / "ontology.rdf"), "rdf")
    for name, suffix in OWL.items():
        yield name, _saved(folder / f"ontology.{suffix}", axioms.save_to_string(suffix).encode())
    yield from _obo_formats(_triples(ontology), folder)


def graph_formats(graph: Path, folder: Path) -> Saved:
    yield "knowledge graph, N-Triples", graph
    triples = _triples(graph)
    for name, named in (("attr_triples_1", True), ("rel_triples_1", False)):
        part = triples.filter((pl.col("p") == LABEL) == named)
        part.write_csv(folder / name, separator="\t", include_header=False, quote_style="never")
    yield "knowledge graph, OpenEA", folder / "rel_triples_1"


def _obo_formats(triples: pl.DataFrame, folder: Path) -> Saved:
    """The names and the hierarchy; restrictions and disjointness are left out."""
    curie = pl.col("s", "o").str.replace(r"^<.*/C(\d+)>$", "GEN:$1").str.strip_chars('"')
    values = pl.col("o").filter
    terms = (
        triples.filter(~pl.col("o").str.starts_with("_:"))
        .with_columns(curie)
        .group_by("s", maintain_order=True)
        .agg(name=values(p=LABEL).first(), synonyms=values(p=SYNONYM), parents=values(p=SUBCLASS))
        .drop_nulls("name")
    )
    lines, nodes, edges = ["format-version: 1.4"], [], []
    for term, name, synonyms, parents in terms.rows():
        lines += ["\n[Term]", f"id: {term}", f"name: {name}", *(f"is_a: {parent}" for parent in parents)]
        lines += [f'synonym: "{synonym}" EXACT []' for synonym in synonyms]
        meta = {"synonyms": [{"pred": "hasExactSynonym", "val": synonym} for synonym in synonyms]}
        nodes.append({"id": term, "lbl": name, "type": "CLASS", "meta": meta})
        edges += [{"sub": term, "pred": "is_a", "obj": parent} for parent in parents]
    yield "OBO", _saved(folder / "ontology.obo", "\n".join([*lines, ""]).encode())
    document = json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]})
    yield "OBO Graphs JSON", _saved(folder / "ontology.json", document.encode())


def _triples(path: Path) -> pl.DataFrame:
    terms = pl.col("line").str.strip_suffix(" .").str.splitn(" ", 3).struct.rename_fields(["s", "p", "o"])
    return pl.read_lines(path, name="line").select(terms.struct.unnest())


def _saved(path: Path, data: bytes) -> Path:
    path.write_bytes(data)
    return path
