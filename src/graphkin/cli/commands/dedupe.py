"""`graphkin dedupe`."""

from pathlib import Path

import click

from graphkin.cli.console import showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options
from graphkin.cli.output import REPORTS, check_file, check_output, emit_report, refuse_same_output
from graphkin.cli.startup import one_thread_if_small
from graphkin.cli.tables import emit_table, table_option
from graphkin.formats.output import TABLE_SUFFIXES

# These options of `match` have no meaning for one input.
TWO_SIDED = {"method", "cardinality", "top", "broader", "keep", "target_id", "target_within"}


@click.command()
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="FILE...")
@table_option(", or .html for a report")
@click.option(
    "--golden", type=FILE, metavar="FILE", help="Write one row for each cluster, with its best values."
)
@click.option("--pairs", type=FILE, metavar="FILE", help="Write the pairs within clusters, to review.")
@click.option("--previous", type=FILE, metavar="FILE", help="An earlier result, whose cluster ids are kept.")
@match_options
def command(
    files: tuple[Path, ...],
    output: Path | None,
    golden: Path | None,
    pairs: Path | None,
    previous: Path | None,
    options: MatchOptions,
) -> None:
    """Find the duplicates in a table or a graph, or in several.

    Writes every row once, as it was, with its cluster and a confidence. A row without duplicates is a
    cluster of its own.

    \b
    Examples:
      graphkin dedupe customers.csv -o clusters.csv --golden clean.xlsx
      graphkin dedupe north.csv south.xlsx -o clusters.csv --pairs pairs.tsv
      graphkin dedupe customers.csv --previous clusters.csv -o clusters-may.csv
    """
    one_thread_if_small([*files, *options.background])
    inputs = [*files, previous, *options.files]
    refuse_same_output(output, golden, pairs)
    check_file(output, inputs, *TABLE_SUFFIXES, *REPORTS)
    check_file(golden, inputs, *TABLE_SUFFIXES)
    check_output(pairs, inputs)
    with showing_progress():
        from graphkin.api.deduplicating import find_duplicates
        from graphkin.formats.alignments import write_alignment
        from graphkin.formats.frames.writing import write_frame

        found = find_duplicates(*files, previous=previous, **options.given())
        if golden:
            write_frame(found.golden_table.to_polars(), golden)
        if pairs:
            write_alignment(found.pairs(), pairs)
    notes = [*found.notes, *(f"Wrote {path}." for path in (golden, pairs) if path)]
    if output and output.suffix.lower() in REPORTS:
        from graphkin.report.duplicates import duplicates_report

        emit_report(duplicates_report(found), output, notes)
    else:
        emit_table(found.row_table.to_polars(), output, notes, by=found.places)


for parameter in command.params:
    if isinstance(parameter, click.Option) and parameter.name in TWO_SIDED:
        parameter.hidden = True
