"""`graphkin match`."""

from pathlib import Path

import click

from graphkin.cli.console import showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options, output_option
from graphkin.cli.output import REPORTS, check_file, check_output, emit, emit_report
from graphkin.cli.startup import one_thread_if_small


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@output_option
@match_options
def command(source: Path, target: Path, output: Path | None, options: MatchOptions) -> None:
    """Find the entities that two inputs have in common.

    SOURCE and TARGET are ontologies, thesauri, knowledge graphs or tables. Without -o, a terminal gets a
    readable table and a pipe gets TSV. With the suffix .html, -o writes a report to send to someone.

    \b
    Examples:
      graphkin match ours.owl theirs.obo -o pairs.sssom.tsv
      graphkin match terms.csv theirs.obo --top 5 -o candidates.csv
      graphkin match shop.csv catalogue.xlsx --source-id sku --keep price -o pairs.csv
      graphkin match ours.owl theirs.obo -o report.html
    """
    one_thread_if_small([source, target, *options.background])
    if output and output.suffix.lower() in REPORTS:
        _write_report(source, target, output, options)
        return
    check_output(output, [source, target, *options.files])
    with showing_progress():
        from graphkin.api import match

        alignment = match(source, target, **options.given())
    emit(alignment, output)


def _write_report(source: Path, target: Path, output: Path, options: MatchOptions) -> None:
    if options.keep:
        raise click.UsageError("a report has no place for the columns of --keep. Write a .csv for them.")
    check_file(output, [source, target, *options.files])
    with showing_progress():
        from graphkin import api
        from graphkin.report.pages import match_report

        task = api.prepare(source, target, **options.given())
        alignment = api.run(task).alignment()
        page = match_report(alignment, task.source.graph, task.target.graph, task.kinds)
    emit_report(page, output, alignment.notes)
