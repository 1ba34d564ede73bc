"""`graphkin match`."""

from pathlib import Path

import click

from graphkin.cli.console import showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options, output_option
from graphkin.cli.output import check_output, emit


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@output_option
@match_options
def command(source: Path, target: Path, output: Path | None, options: MatchOptions) -> None:
    """Find the entities that two inputs have in common.

    SOURCE and TARGET are ontologies, thesauri, knowledge graphs or tables. Without -o, a terminal gets a
    readable table and a pipe gets TSV.

    \b
    Examples:
      graphkin match mouse.owl human.obo -o pairs.sssom.tsv
      graphkin match terms.csv human.obo --top 5 -o candidates.csv
      graphkin match shop.csv catalogue.xlsx --source-id sku --keep price -o pairs.csv
    """
    check_output(output, [source, target, *options.files])
    with showing_progress():
        from graphkin.api import match

        alignment = match(source, target, **options.given())
    emit(alignment, output)
