"""`python -m benchmarks interfaces`."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks.harness import Cost, cost_cells, print_table, run_process, work_option
from benchmarks.harness.report import by_size
from benchmarks.interfaces.calls import api, readers, writers
from benchmarks.interfaces.processes import commands, endpoints, methods
from benchmarks.interfaces.shapes import shapes
from graphkin.cli import cli

Part = Callable[[Path, int, Path], Iterator[tuple[str, Cost]]]
"""From the folder of generated inputs, a size and an empty folder, the cost of each piece of work."""

# The smaller size of each. At the larger, work outweighs start-up, and all parts together take minutes.
PARTS: dict[str, tuple[Part, int]] = {
    part.__name__: (part, size)
    for part, size in (
        (commands, 1_000),
        (methods, 200),
        (shapes, 1_000),
        (readers, 5_000),
        (writers, 10_000),
        (api, 2_000),
        (endpoints, 1_000),
    )
}
LARGER = 10
# Each takes a large part of a small run to import.
HEAVY = {"dask", "lxml", "numpy", "pandas", "polars", "pyoxigraph", "rich", "scipy", "starlette", "torch"}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(["help", *PARTS]))
@work_option
@click.option(
    "--size",
    type=click.IntRange(min=100),
    help="Entities on each side of the smaller inputs. Default: from 200 to 10,000, by part.",
)
def command(names: tuple[str, ...], work: Path, size: int | None) -> None:
    """Time --help, each command, method, reader, writer and endpoint, the Python API, and awkward shapes.

    Each runs on generated inputs of one size and of ten times that size.
    """
    for name in names or ("help", *PARTS):
        if name == "help":
            rows = [help_row(), *map(help_row, cli.list_commands(click.Context(cli)))]
        else:
            part, usual = PARTS[name]
            rows = growth_rows(part, work, size or usual)
        print_table(rows, name)


def growth_rows(part: Part, work: Path, size: int) -> list[dict[str, object]]:
    """Each piece of work at both sizes, and how many times as long it takes at the larger."""
    costs = {}
    for each in (size, LARGER * size):
        with tempfile.TemporaryDirectory() as folder:
            costs[each] = dict(part(work, each, Path(folder)))
    small, large = costs.values()
    return [
        {**row, "growth": f"{large[name].seconds / small[name].seconds:.1f}×"}
        for name, row in zip(small, by_size("work", costs), strict=True)
    ]


def help_row(*words: str) -> dict[str, object]:
    """The cost of `graphkin WORDS --help`, and the heavy libraries that it imports."""
    listing = "import atexit, runpy, sys; atexit.register(lambda: print(*sys.modules))"
    script = f"{listing}; runpy.run_module('graphkin', run_name='__main__')"
    cost, printed = run_process([sys.executable, "-c", script, *words, "--help"])
    heavy = ", ".join(sorted(HEAVY.intersection(printed.splitlines()[-1].split()))) or "none"
    return {"command": " ".join(["graphkin", *words, "--help"]), **cost_cells(cost), "heavy imports": heavy}
