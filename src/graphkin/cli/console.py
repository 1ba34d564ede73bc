"""What the user sees: tables, the summary and progress. Users' text is never markup or an escape code."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

import click

from graphkin.progress import watching

# Control characters, and those that reverse the direction of what follows.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
GAP = "  "
# Narrower than this, a shortened cell says nothing.
MIN_WIDTH = 10


def printable(text: str, lines: bool = False) -> str:
    r"""Text that cannot steer a terminal, on one line unless `lines` is set.

    >>> printable("red\x1b[31m\nalert")
    'red\\x1b[31m alert'
    """
    if lines:
        return "\n".join(map(printable, text.split("\n")))
    return UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)


def print_summary(notes: Iterable[str]) -> None:
    """Write the notes of a run to standard error."""
    for note in notes:
        click.echo(printable(note), err=True)


def format_table(rows: Iterable[Sequence[object]], width: int | None = None) -> str:
    """Rows in aligned columns, the widest shortened until a line fits in `width`.

    >>> print(format_table([("kind", "count"), ("class", 12)]))
    kind   count
    class  12
    """
    from rich.cells import cell_len

    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]
    limit = max(widths, default=0)
    while (
        width and limit > MIN_WIDTH and sum(min(each, limit) + len(GAP) for each in widths) - len(GAP) > width
    ):
        limit = min(limit - 1, width)
    widths = [min(each, limit) for each in widths]
    return "\n".join(GAP.join(map(_fitted, row, widths)).rstrip() for row in cells)


def _fitted(text: str, width: int) -> str:
    from rich.cells import cell_len, set_cell_size

    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the stages that run inside this block, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task, stages = display.add_task("starting", total=None), []

        @contextmanager
        def show(name: str) -> Iterator[None]:
            stages.append(printable(name))
            display.update(task, description=": ".join(stages))
            try:
                yield
            finally:
                stages.pop()
                display.update(task, description=": ".join(stages))

        def count(done: int, total: int) -> None:
            description = f"{': '.join(stages)}: {done:,} of {total:,}"
            display.update(task, completed=done, total=total, description=description)

        with watching(show, count):
            yield
