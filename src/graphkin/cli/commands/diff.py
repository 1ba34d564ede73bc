"""`graphkin diff`."""

from pathlib import Path

import click

from graphkin.cli.options import FILE, encoding_option
from graphkin.cli.output import check_file
from graphkin.cli.tables import emit_table, table_option
from graphkin.formats.output import TABLE_SUFFIXES


@click.command()
@click.argument("old", type=FILE)
@click.argument("new", type=FILE)
@table_option()
@click.option(
    "--source", type=FILE, metavar="FILE", help="Take the labels that the files lack from this input."
)
@click.option("--target", type=FILE, metavar="FILE", help="The same for the target.")
@encoding_option
def command(
    old: Path, new: Path, output: Path | None, source: Path | None, target: Path | None, encoding: str | None
) -> None:
    """List the pairs that were added, removed or changed.

    OLD and NEW are alignments, in any two formats.

    \b
    Examples:
      graphkin diff 2024.sssom.tsv 2025.sssom.tsv
      graphkin diff theirs.rdf ours.tsv --source ours.owl --target theirs.owl -o differences.csv
    """
    check_file(output, [old, new, source, target], *TABLE_SUFFIXES)
    from graphkin.api.diffing import diff

    rows = diff(old, new, source=source, target=target, encoding=encoding)
    counts = (f"{(rows['change'] == change).sum():,} {change}" for change in ("added", "removed", "changed"))
    emit_table(rows, output, [f"Pairs: {', '.join(counts)}."])
