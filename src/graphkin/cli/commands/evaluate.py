"""`graphkin evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.console import format_table, print_summary
from graphkin.cli.options import FILE, encoding_option
from graphkin.cli.output import REPORTS, TABLES, check_file, emit_report

if TYPE_CHECKING:
    from graphkin.results.evaluation import Evaluation


@click.command()
@click.argument("alignment", type=FILE)
@click.argument("reference", type=FILE)
@click.option(
    "--partial", is_flag=True, help="The reference is incomplete: judge only pairs that it speaks of."
)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="FILE",
    help="Write an .html report with the precision-recall curve and the errors.",
)
@click.option(
    "--errors",
    type=FILE,
    metavar="FILE",
    help="List the wrong and missed pairs in a .tsv, .csv or .parquet file.",
)
@click.option(
    "--source", type=FILE, metavar="FILE", help="The source input, for the kinds and labels of missed pairs."
)
@click.option("--target", type=FILE, metavar="FILE", help="The target input, likewise.")
@encoding_option
def command(
    alignment: Path,
    reference: Path,
    partial: bool,
    as_json: bool,
    output: Path | None,
    errors: Path | None,
    source: Path | None,
    target: Path | None,
    encoding: str | None,
) -> None:
    """Score an alignment against a reference.

    Prints precision, recall and F1, and for the output of `match --top` also Hits@k and MRR.

    \b
    Examples:
      graphkin evaluate pairs.tsv reference.rdf
      graphkin evaluate pairs.tsv sample.csv --partial --json
      graphkin evaluate pairs.tsv reference.rdf -o report.html
      graphkin evaluate pairs.tsv reference.rdf --source a.owl --target b.owl --errors errors.csv
    """
    from graphkin.formats import read
    from graphkin.formats.alignments import read_alignment, write_table
    from graphkin.results.evaluation import evaluate

    inputs = [alignment, reference, source, target]
    check_file(errors, inputs, *TABLES)
    check_file(output, inputs, *REPORTS)
    found, expected = (read_alignment(path, encoding=encoding) for path in (alignment, reference))
    graphs = [read(path, encoding=encoding) if path else None for path in (source, target)]
    result = evaluate(found, expected, partial=partial, source=graphs[0], target=graphs[1])
    if errors:
        write_table(result.errors, errors)
    if output:
        from graphkin.report.pages import evaluation_report

        emit_report(evaluation_report(result, found, expected, (alignment.name, reference.name)), output)
    click.echo(json.dumps(result.to_dict(), indent=2) if as_json else _report(result))
    print_summary([*found.notes, *expected.notes, *result.notes, *[f"Wrote {errors}."] * bool(errors)])


def _report(result: "Evaluation") -> str:
    rows = [(name, *scores.cells()) for name, scores in result.rows().items()]
    table = format_table([("", "precision", "recall", "f1", "correct", "judged", "expected"), *rows])
    if result.mrr is None:
        return table
    hits = "  ".join(f"Hits@{k} {share:.3f}" for k, share in result.hits.items())
    return f"{table}\n\n{hits}  MRR {result.mrr:.3f}"
