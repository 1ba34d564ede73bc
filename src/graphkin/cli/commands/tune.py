"""`graphkin tune`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from graphkin.cli.console import format_table, print_summary, showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options
from graphkin.cli.output import check_file, refuse_same_output

BARS = "▁▂▃▄▅▆▇█"
SPARKLINE_WIDTH = 40


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.option("--reference", type=FILE, metavar="FILE", help="The right pairs. Default: the engine's surest.")
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", required=True, help="Write the settings here, as TOML."
)
@click.option(
    "--also",
    type=FILE,
    nargs=3,
    multiple=True,
    metavar="SOURCE TARGET REFERENCE",
    help="A further task for the same settings. Repeatable.",
)
@click.option(
    "--partial/--complete",
    default=None,
    help="Whether the reference covers only some entities. Default: partial if it is silent on most pairs.",
)
@click.option(
    "--favour", type=click.Choice(["precision", "recall"]), help="Maximise F0.5 or F2 in place of F1."
)
@click.option(
    "--evaluations",
    type=click.IntRange(min=1),
    metavar="N",
    help="Try N settings. Default: 300 to 3,000, by size.",
)
@click.option("--plot", type=FILE, metavar="FILE.svg", help="Draw the convergence of the search.")
@match_options
def command(
    source: Path,
    target: Path,
    reference: Path | None,
    output: Path,
    also: tuple[tuple[Path, Path, Path], ...],
    plot: Path | None,
    options: MatchOptions,
    **search: Any,
) -> None:
    """Fit the weights and the threshold to pairs that are known to be right.

    Some pairs are held out to judge the result. Unless it beats the default, the default is written.

    \b
    Examples:
      graphkin tune ours.owl theirs.obo --reference checked.tsv -o settings.toml
      graphkin match ours.owl theirs.obo --settings settings.toml -o pairs.tsv
    """
    from graphkin.atomic import write_atomically

    options.refuse_saving("tune")
    inputs = [source, target, reference, *options.files, *(path for task in also for path in task)]
    check_file(output, inputs)
    check_file(plot, inputs, ".svg")
    refuse_same_output(output, plot)
    with showing_progress():
        from graphkin.api.tuning import tune
        from graphkin.report.charts import line_chart

        tuning = tune(source, target, reference, also=also, **search, **options.given(keep=False))
    tuning.save(output)
    if plot:
        line = {"best so far": enumerate(tuning.history, 1)}
        write_atomically(
            plot, line_chart(line, x_label="evaluations", y_label=f"best {tuning.measure} in training")
        )
    click.echo(format_table(tuning.table()))
    print_summary(
        [_convergence(tuning.history), *tuning.notes, f"Wrote {output}{f' and {plot}' if plot else ''}."]
    )


def _convergence(history: Sequence[float]) -> str:
    first, last = history[0], history[-1]
    shown = (history[(len(history) - 1) * at // (SPARKLINE_WIDTH - 1)] for at in range(SPARKLINE_WIDTH))
    bars = "".join(BARS[round((len(BARS) - 1) * (merit - first) / (last - first or 1))] for merit in shown)
    return f"Search: {first:.3f} {bars} {last:.3f}, evaluations: {len(history):,}."
