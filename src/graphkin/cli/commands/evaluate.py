"""`graphkin evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.console import format_table, print_summary
from graphkin.cli.options import FILE, encoding_option
from graphkin.cli.output import REPORTS, check_file, emit_report
from graphkin.formats.output import TABLE_SUFFIXES

if TYPE_CHECKING:
    from graphkin.results.evaluation import Evaluation

HEADER = ("", "precision", "recall", "f1", "correct", "judged", "expected")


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
    help="List the wrong and missed pairs in a .tsv, .csv, .parquet or .xlsx file.",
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
    """Score an alignment or clusters against a reference.

    Prints precision, recall and F1, and for the output of `match --top` also Hits@k and MRR. The output of
    `dedupe` is scored against a table of id and cluster, by its pairs and by B-cubed.

    \b
    Examples:
      graphkin evaluate pairs.tsv reference.rdf
      graphkin evaluate clusters.csv truth.csv
      graphkin evaluate pairs.tsv sample.csv --partial --json
      graphkin evaluate pairs.tsv reference.rdf -o report.html
      graphkin evaluate pairs.tsv reference.rdf --source a.owl --target b.owl --errors errors.csv
    """
    from graphkin.alignment import Alignment
    from graphkin.api.evaluating import read_both, scored
    from graphkin.formats.frames.writing import write_frame
    from graphkin.results.evaluation import Evaluation

    inputs = [alignment, reference, source, target]
    check_file(errors, inputs, *TABLE_SUFFIXES)
    check_file(output, inputs, *REPORTS)
    found, expected = read_both(alignment, reference, encoding)
    given = {side: path for side, path in (("source", source), ("target", target)) if path}
    result, names = scored(found, expected, partial, given, encoding), (alignment.name, reference.name)
    if output:
        from graphkin.report.duplicates import cluster_evaluation_report
        from graphkin.report.pages import evaluation_report

        if isinstance(result, Evaluation):
            assert isinstance(found, Alignment) and isinstance(expected, Alignment)
            emit_report(evaluation_report(result, found, expected, names), output)
        else:
            emit_report(cluster_evaluation_report(result, names), output)
    table = _report(result) if isinstance(result, Evaluation) else format_table([HEADER, *result.lines()])
    if errors:
        write_frame(result.errors, errors)
    click.echo(json.dumps(result.to_dict(), indent=2) if as_json else table)
    print_summary([*found.notes, *expected.notes, *result.notes, *[f"Wrote {errors}."] * bool(errors)])


def _report(result: "Evaluation") -> str:
    rows = [(name, *scores.cells()) for name, scores in result.rows().items()]
    table = format_table([HEADER, *rows])
    if result.mrr is None:
        return table
    hits = "  ".join(f"Hits@{k} {share:.3f}" for k, share in result.hits.items())
    return f"{table}\n\n{hits}  MRR {result.mrr:.3f}"
