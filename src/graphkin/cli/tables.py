"""Where a command's table goes: a file, a pipe or a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.console import format_table, print_summary
from graphkin.cli.options import output_as
from graphkin.cli.output import TERMINAL_ROWS
from graphkin.formats.output import TABLE_SUFFIXES

if TYPE_CHECKING:
    import polars as pl


def table_option(more: str = "") -> Callable[[Callable[..., None]], Callable[..., None]]:
    return output_as(", ".join(TABLE_SUFFIXES) + more)


def emit_table(
    frame: "pl.DataFrame", output: Path | None, notes: Iterable[str], by: "pl.Series | None" = None
) -> None:
    """Write to the file, else TSV to a pipe or a readable table, sorted `by` a key, to a terminal."""
    from graphkin.formats.frames.table import plain_text
    from graphkin.formats.frames.writing import frame_bytes, write_frame

    notes = list(notes)
    if output is not None:
        write_frame(frame, output)
        notes.append(f"Wrote {output}.")
    elif not sys.stdout.isatty():
        sys.stdout.buffer.write(frame_bytes(frame, ".tsv"))
        sys.stdout.buffer.flush()
    else:
        shown = (frame if by is None else frame[by.to_numpy().argsort(kind="stable")]).head(TERMINAL_ROWS)
        rows = zip(*map(plain_text, shown), strict=True)
        click.echo(format_table([frame.columns, *rows], shutil.get_terminal_size().columns))
        if len(frame) > TERMINAL_ROWS:
            notes.append(f"Showing {TERMINAL_ROWS:,} of {len(frame):,} rows. Write them all with -o FILE.")
    print_summary(notes)
