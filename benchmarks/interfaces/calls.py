"""Calls of the Python API, each in a new process."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import generate
from benchmarks.harness import Cost, run_process
from benchmarks.interfaces.inputs import alignment
from benchmarks.interfaces.syntaxes import graph_formats, ontology_formats, table_formats
from graphkin.formats.alignments import SUFFIXES, write_alignment

SCRIPT = """
import sys, time
import graphkin, numpy, polars
paths = sys.argv[1:]
{setup}
function = graphkin.{function}
start = time.perf_counter()
function({arguments})
print(time.perf_counter() - start)
"""
FOUND = "found, reference = graphkin.match(*paths[:2]), graphkin.read_alignment(paths[2])"
# The function, its arguments, and what comes before it. The paths are two tables and their reference.
CALLS = {
    "match paths": ("match", "*paths[:2]", ""),
    "match Graphs": ("match", "*inputs", "inputs = list(map(graphkin.read, paths[:2]))"),
    "match Polars frames": ("match", "*inputs", "inputs = list(map(polars.read_csv, paths[:2]))"),
    "match pandas frames": (
        "match",
        "*inputs",
        "import pandas; inputs = list(map(pandas.read_csv, paths[:2]))",
    ),
    "match again": ("match", "*paths[:2]", FOUND),
    "match_network": ("match_network", "paths[:2]", ""),
    "evaluate": ("evaluate", "found, reference", FOUND),
}


def readers(work: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    for name, path in (
        *table_formats(generate.tables(work, size).source, folder),
        *ontology_formats(generate.ontologies(work, size).source, folder),
        *graph_formats(generate.graphs(work, size).source, folder),
    ):
        yield name, time_call("read", "paths[0]", "", path)


def writers(work: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    """Each format of alignment, written and read back."""
    write_alignment(alignment(size), pairs := folder / "found.parquet")
    setup = "pairs = graphkin.read_alignment(paths[0])"
    # .xml is another name for .rdf.
    for suffix in (suffix for suffix in SUFFIXES if suffix != ".xml"):
        path = folder / f"pairs{suffix}"
        yield f"write {suffix}", time_call("write_alignment", "pairs, paths[1]", setup, pairs, path)
        yield f"read {suffix}", time_call("read_alignment", "paths[0]", "", path)


def api(work: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    case = generate.tables(work, size)
    for name, call in CALLS.items():
        yield name, time_call(*call, case.source, case.target, case.reference)


def time_call(function: str, arguments: str, setup: str, *paths: Path) -> Cost:
    """The seconds of one call in a new process that has imported the function, and that process's peak."""
    script = SCRIPT.format(function=function, arguments=arguments, setup=setup)
    cost, printed = run_process([sys.executable, "-c", script, *paths])
    return Cost(float(printed), cost.megabytes)
