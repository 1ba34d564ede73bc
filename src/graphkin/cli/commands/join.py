"""`graphkin join`."""

from pathlib import Path

import click

from graphkin.cli.console import showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options
from graphkin.cli.output import check_file
from graphkin.cli.startup import one_thread_if_small
from graphkin.cli.tables import emit_table, table_option
from graphkin.formats.output import TABLE_SUFFIXES


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@table_option()
@click.option(
    "--how",
    type=click.Choice(["left", "inner", "full"]),
    default="left",
    show_default=True,
    help="Keep every source row (left), only those with a partner (inner), or every row of both (full).",
)
@click.option("--pairs", type=FILE, metavar="ALIGNMENT", help="Join by these pairs, in place of matching.")
@match_options
def command(
    source: Path, target: Path, output: Path | None, how: str, pairs: Path | None, options: MatchOptions
) -> None:
    """Join two tables that have no key in common.

    Writes each row of SOURCE as it was, its partner's columns as target_COLUMN, and a confidence. A row
    without a partner gets its nearest candidate. TARGET may be an ontology, which gives a column of free
    text its terms.

    \b
    Examples:
      graphkin join orders.csv catalogue.xlsx -o joined.xlsx
      graphkin join diagnoses.csv diseases.obo -o coded.csv
      graphkin join orders.csv catalogue.xlsx --pairs reviewed.tsv --how inner -o joined.parquet
    """
    one_thread_if_small([source, target, *options.background])
    check_file(output, [source, target, pairs, *options.files], *TABLE_SUFFIXES)
    with showing_progress():
        from graphkin.api.joining import join_inputs

        result = join_inputs(source, target, how=how, pairs=pairs, **options.given())
    emit_table(result.table.to_polars(), output, result.notes)
