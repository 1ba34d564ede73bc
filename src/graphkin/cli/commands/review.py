"""`graphkin review`."""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from graphkin.cli.console import print_summary, showing_progress
from graphkin.cli.duplicates import duplicate_options, prepare_task
from graphkin.cli.options import FILE, MatchOptions, match_options
from graphkin.cli.output import refuse_input_as_output
from graphkin.errors import needs_extra


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.argument("alignment", type=FILE)
@click.option(
    "--decisions",
    type=FILE,
    metavar="FILE",
    help="Keep the decisions in this SSSOM file. Default: NAME.decisions.sssom.tsv beside ALIGNMENT.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the address of the page.")
@duplicate_options
@match_options
def command(
    source: Path,
    target: Path,
    alignment: Path,
    decisions: Path | None,
    port: int,
    no_browser: bool,
    dedupe: bool,
    also: tuple[Path, ...],
    options: MatchOptions,
) -> None:
    """Check an alignment in the browser, most doubtful pair first.

    ALIGNMENT may come from any tool, and is never changed. Each decision is saved at once, in a file that
    --known reads. The page can match again with them, and export the result.

    \b
    Examples:
      graphkin review ours.owl theirs.obo pairs.sssom.tsv
      graphkin review shop.csv catalogue.xlsx pairs.csv --source-id sku --port 8000
      graphkin review customers.csv customers.csv pairs.tsv
    """
    with needs_extra("web", "graphkin review"):
        from graphkin.web import local
        from graphkin.web.review.decisions import DecisionFile, beside
        from graphkin.web.review.server import review_app
        from graphkin.web.review.session import Review
    from graphkin.formats.alignments import read_alignment
    from graphkin.results.kept_columns import check_columns

    pairs = read_alignment(alignment, encoding=options.encoding)
    path = decisions or beside(alignment)
    # Taken as known pairs too, the decisions could no longer be undone.
    options = replace(
        options, known=tuple(each for each in options.known if each.resolve() != path.resolve())
    )
    refuse_input_as_output(path, [source, target, *also, alignment, *options.files])
    file = DecisionFile(path)
    with local.listen(port) as listener:
        with showing_progress():
            task = prepare_task(source, target, dedupe, also, options)
            check_columns(task, options.keep)
            app = review_app(Review(task, pairs, file, str(alignment)), options.keep)
        url = local.address(listener)
        print_summary(
            [*pairs.notes, f"Decisions are saved in {path}.", f"Review at {url}/ (Ctrl-C ends it)."]
        )
        if sys.stderr.isatty() and not no_browser:
            click.launch(url)
        with suppress(KeyboardInterrupt):
            local.serve(app, listener)
