"""Where a command's alignment goes: a file, a pipe or a terminal."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.console import format_table, print_summary
from graphkin.errors import GraphkinError

if TYPE_CHECKING:
    from graphkin.alignment import Alignment

# Beyond this, rows only scroll out of a terminal's memory.
TERMINAL_ROWS = 1000
REPORTS = (".html", ".htm")


def refuse_input_as_output(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse to overwrite an input, by whatever name or link it is reached, or a file of an input folder."""
    from graphkin.formats.output import OverwrittenInput
    from graphkin.formats.tables.kinds import split_sheet_name

    if not output.exists():
        return
    for name in filter(None, inputs):
        path = split_sheet_name(Path(name))[0]
        if path.exists() and (output.samefile(path) or output.resolve().is_relative_to(path.resolve())):
            raise OverwrittenInput(output, path)


def _reserve(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse the named inputs now, and until the command ends any other file as soon as it is read."""
    from graphkin.formats.output import reserved

    refuse_input_as_output(output, inputs)
    click.get_current_context().with_resource(reserved(output))


def check_output(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Refuse, before any long work, a path that `emit` could not or must not write."""
    from graphkin.formats.alignments import check_writable

    if output is not None:
        _reserve(output, inputs)
        check_writable(output)


def check_file(output: Path | None, inputs: Iterable[str | Path | None], *suffixes: str) -> None:
    """Like `check_output`, for a file that is no alignment. It must have one of the `suffixes`, if any."""
    from graphkin.atomic import check_destination

    if output is None:
        return
    if suffixes and (output.suffix.lower() not in suffixes or output.name.lower().endswith(".sssom.tsv")):
        raise GraphkinError(f"{output}: the suffix names no format for this file. Use {', '.join(suffixes)}.")
    _reserve(output, inputs)
    check_destination(output)


def refuse_same_output(*outputs: Path | None) -> None:
    """Refuse two outputs of one command that would overwrite each other."""
    written = [path.resolve() for path in outputs if path]
    for path in written:
        if written.count(path) > 1:
            raise GraphkinError(f"{path}: two outputs would be written here. Give each its own file.")


def emit_report(page: str, output: Path, notes: Iterable[str] = ()) -> None:
    from graphkin.atomic import write_atomically

    write_atomically(output, page)
    print_summary([*notes, f"Wrote {output}."])


def emit(alignment: "Alignment", output: Path | None) -> None:
    """Write to the file, else a readable table to a terminal or TSV to a pipe; then the summary."""
    from graphkin.formats.alignments import alignment_bytes, write_alignment

    notes = list(alignment.notes)
    if output is not None:
        write_alignment(alignment, output)
        notes.append(f"Wrote {output}.")
    elif not sys.stdout.isatty():
        sys.stdout.buffer.write(alignment_bytes(alignment, ".tsv"))
        sys.stdout.buffer.flush()
    elif len(alignment):
        click.echo(_readable(alignment), nl=True)
        if len(alignment) > TERMINAL_ROWS:
            notes.append(
                f"Showing {TERMINAL_ROWS:,} of {len(alignment):,} rows. Write them all with -o FILE."
            )
    print_summary(notes)


def _readable(alignment: "Alignment") -> str:
    from graphkin.formats.alignments.slots import PROVENANCE

    frame = alignment.to_polars().head(TERMINAL_ROWS)
    extra = [name for name in frame.columns[frame.columns.index("evidence") + 1 :] if name not in PROVENANCE]
    rows = [
        (
            _named(row["source"], row["source_label"]),
            row["relation"],
            _named(row["target"], row["target_label"]),
            f"{row['confidence']:.2f}",
            *(row[name] for name in extra),
            row["evidence"],
        )
        for row in frame.iter_rows(named=True)
    ]
    header = ("source", "", "target", "confidence", *extra, "evidence")
    return format_table([header, *rows], shutil.get_terminal_size().columns)


def _named(iri: str | None, label: str | None) -> str:
    """A label and the end of its IRI, which together tell entities apart in little space."""
    short = iri or ""
    if "://" in short:
        short = short.rstrip("/#").replace("#", "/").rpartition("/")[2]
    return f"{label} ({short})" if label and label != short else short
