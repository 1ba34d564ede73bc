"""`graphkin update`."""

from pathlib import Path

import click

from graphkin.cli.console import showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options, output_option
from graphkin.cli.output import check_file, check_output, emit, refuse_same_output
from graphkin.cli.startup import one_thread_if_small
from graphkin.cli.tables import emit_table
from graphkin.formats.output import TABLE_SUFFIXES


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.argument("mappings", type=FILE)
@output_option
@click.option(
    "--changes", type=FILE, metavar="FILE", help="Write a table of what became of each row, and why."
)
@match_options
def command(
    source: Path,
    target: Path,
    mappings: Path,
    output: Path | None,
    changes: Path | None,
    options: MatchOptions,
) -> None:
    """Carry mappings over to new releases.

    SOURCE and TARGET are the new releases. A row of MAPPINGS follows a replaced term to its successor, and
    is set aside if a term is obsolete or missing. Rows that no longer look right are flagged, and new pairs
    are added.

    \b
    Examples:
      graphkin update ours.owl theirs-2025.obo mappings.sssom.tsv -o next.sssom.tsv --changes changes.tsv
    """
    one_thread_if_small([source, target, *options.background])
    inputs = [source, target, mappings, *options.files]
    refuse_same_output(output, changes)
    check_output(output, inputs)
    check_file(changes, inputs, *TABLE_SUFFIXES)
    with showing_progress():
        from graphkin.api.updating import update

        updated = update(source, target, mappings, **options.given())
    emit(updated, output)
    if changes:
        emit_table(updated.changes, changes, ())
