"""`graphkin convert`."""

from pathlib import Path

import click

from graphkin.cli.options import FILE, encoding_option, output_option
from graphkin.cli.output import check_output, emit


@click.command()
@click.argument("alignment", type=FILE)
@output_option
@encoding_option
def command(alignment: Path, output: Path | None, encoding: str | None) -> None:
    """Write an alignment in another format.

    \b
    Examples:
      graphkin convert reference.rdf -o reference.sssom.tsv
      graphkin convert pairs.xlsx -o pairs.ttl
    """
    from graphkin.formats.alignments import read_alignment

    check_output(output, [alignment])
    emit(read_alignment(alignment, encoding=encoding), output)
