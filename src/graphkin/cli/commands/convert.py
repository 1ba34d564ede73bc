"""`graphkin convert`."""

from pathlib import Path

import click

from graphkin.cli.options import FILE, encoding_option, metadata_option, output_option, predicate_option
from graphkin.cli.output import check_output, emit


@click.command()
@click.argument("alignment", type=FILE)
@output_option
@metadata_option
@predicate_option
@encoding_option
def command(
    alignment: Path, output: Path | None, metadata: Path | None, predicate: str | None, encoding: str | None
) -> None:
    """Write an alignment in another format.

    \b
    Examples:
      graphkin convert reference.rdf -o reference.sssom.tsv
      graphkin convert pairs.xlsx -o pairs.ttl
      graphkin convert reviewed.tsv --metadata header.yml -o release.sssom.tsv
    """
    from graphkin.formats.alignments import read_alignment
    from graphkin.formats.alignments.publishing import published

    check_output(output, [alignment, metadata])
    pairs = read_alignment(alignment, encoding=encoding)
    emit(published(pairs, metadata or {}, predicate, stated_too=True), output)
