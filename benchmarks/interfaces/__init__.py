"""The cost of each command, reader and writer and of the Python API, on a small and a large input."""

import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks import generate
from benchmarks.harness import GRAPHKIN, Cost, cost_cells, print_table, run_process, work_option
from benchmarks.harness.report import by_size
from benchmarks.interfaces.syntaxes import graph_formats, ontology_formats, table_formats
from graphkin.cli import cli
from graphkin.formats.alignments import SUFFIXES

SIZES = (1_000, 30_000)
# Each takes a large part of a small run to import.
HEAVY = {"dask", "lxml", "numpy", "pandas", "polars", "pyoxigraph", "rich", "scipy", "starlette", "torch"}
# In this order, since the later ones read what the first wrote.
COMMANDS = {
    "match ontologies": "match {source} {target} -o {pairs}",
    "match tables": "match {tables.source} {tables.target} -o {folder}/out.tsv",
    "match graphs": "match {graphs.source} {graphs.target} -o {folder}/out.tsv",
    "match --top 5": "match {source} {target} --top 5 -o {folder}/out.tsv",
    "match --broader": "match {source} {target} --broader -o {folder}/out.tsv",
    "evaluate": "evaluate {pairs} {reference}",
    "convert": "convert {pairs} -o {folder}/out.sssom.tsv",
    "inspect": "inspect {source}",
    "explain": "explain {source} {target} {entity}",
    "repair": "repair {source} {target} {pairs} -o {folder}/out.tsv",
    "tune": "tune {source} {target} -o {folder}/settings.toml",
    "network of three": "network {source} {target} {third} -o {folder}/out.tsv",
}
SCRIPT = """
import sys, time
from graphkin import evaluate, match, read, read_alignment, write_alignment
paths = sys.argv[1:]
{setup}
start = time.perf_counter()
{call}
print(time.perf_counter() - start)
"""

Costs = Iterator[tuple[str, Cost]]


def commands(work: Path, size: int, folder: Path) -> Costs:
    """Whole processes, on ontologies unless the name says otherwise."""
    first, second, _ = generate.ontology_network(work, size, 3)
    fields = {
        **vars(first),
        "third": second.target,
        "entity": first.expected().frame["source"][0],
        "tables": generate.tables(work, size),
        "graphs": generate.graphs(work, size),
        "pairs": folder / "pairs.tsv",
        "folder": folder,
    }
    for name, line in COMMANDS.items():
        yield name, run_process([*GRAPHKIN, *(word.format(**fields) for word in shlex.split(line))])[0]


def readers(work: Path, size: int, folder: Path) -> Costs:
    for name, path in (
        *table_formats(generate.tables(work, size).source, folder),
        *ontology_formats(generate.ontologies(work, size).source, folder),
        *graph_formats(generate.graphs(work, size).source, folder),
    ):
        yield name, time_call("read(paths[0])", path)


def writers(work: Path, size: int, folder: Path) -> Costs:
    """Each format of alignment, written and read back."""
    case, pairs = generate.ontologies(work, size), folder / "found.parquet"
    run_process([*GRAPHKIN, "match", case.source, case.target, "--model", "none", "-o", pairs])
    setup = "pairs = read_alignment(paths[0])"
    for suffix in SUFFIXES:
        path = folder / f"pairs{suffix}"
        yield f"write {suffix}", time_call("write_alignment(pairs, paths[1])", pairs, path, setup=setup)
        yield f"read {suffix}", time_call("read_alignment(paths[0])", path)


def api(work: Path, size: int, folder: Path) -> Costs:
    """`match` on two tables that are given in each way, and what follows it."""
    case = generate.tables(work, size)
    found = "found, reference = match(*paths[:2]), read_alignment(paths[2])"
    for name, setup, call in (
        ("match paths", "", "match(*paths[:2])"),
        ("match Graphs", "inputs = list(map(read, paths[:2]))", "match(*inputs)"),
        (
            "match Polars frames",
            "import polars; inputs = list(map(polars.read_csv, paths[:2]))",
            "match(*inputs)",
        ),
        (
            "match pandas frames",
            "import pandas; inputs = list(map(pandas.read_csv, paths[:2]))",
            "match(*inputs)",
        ),
        ("match again", found, "match(*paths[:2])"),
        ("evaluate", found, "evaluate(found, reference)"),
    ):
        yield name, time_call(call, case.source, case.target, case.reference, setup=setup)


PARTS: dict[str, Callable[[Path, int, Path], Costs]] = {
    part.__name__: part for part in (commands, readers, writers, api)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(["help", *PARTS]))
@work_option
@click.option(
    "--size",
    "sizes",
    type=click.IntRange(min=100),
    multiple=True,
    default=SIZES,
    show_default=True,
    help="Entities on each side. Repeatable.",
)
def command(names: tuple[str, ...], work: Path, sizes: tuple[int, ...]) -> None:
    """Time --help, each command, reader and writer, and the Python API."""
    for name in names or ("help", *PARTS):
        if name == "help":
            print_table([help_row(), *map(help_row, cli.list_commands(click.Context(cli)))], name)
            continue
        costs: dict[int, dict[str, Cost]] = {}
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                costs[size] = dict(PARTS[name](work, size, Path(folder)))
        print_table(by_size("work", costs), name)


def help_row(*words: str) -> dict[str, object]:
    """The cost of `graphkin WORDS --help`, and the heavy libraries that it imports."""
    listing = "import atexit, runpy, sys; atexit.register(lambda: print(*sys.modules))"
    script = f"{listing}; runpy.run_module('graphkin', run_name='__main__')"
    cost, printed = run_process([sys.executable, "-c", script, *words, "--help"])
    heavy = ", ".join(sorted(HEAVY.intersection(printed.splitlines()[-1].split()))) or "none"
    return {"command": " ".join(["graphkin", *words, "--help"]), **cost_cells(cost), "heavy imports": heavy}


def time_call(call: str, *paths: Path, setup: str = "") -> Cost:
    """The seconds of one statement in a new process that has imported graphkin, and that process's peak."""
    cost, printed = run_process([sys.executable, "-c", SCRIPT.format(setup=setup, call=call), *paths])
    return Cost(float(printed), cost.megabytes)
