"""`graphkin merge`."""

from pathlib import Path

import click

from graphkin.cli.console import print_summary, showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options
from graphkin.cli.output import check_file
from graphkin.cli.startup import one_thread_if_small


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", required=True, help="Write here, as .ttl, .nt or .owl."
)
@click.option("--pairs", type=FILE, metavar="ALIGNMENT", help="Merge by these pairs, in place of matching.")
@match_options
def command(source: Path, target: Path, output: Path, pairs: Path | None, options: MatchOptions) -> None:
    """Write two inputs as one graph.

    Matched entities become one, under the source's IRI. They keep the names and statements of both, and
    remember their other IRI.

    \b
    Examples:
      graphkin merge ours.owl theirs.obo -o both.owl
      graphkin merge ours.ttl theirs.ttl --pairs reviewed.sssom.tsv -o both.ttl
    """
    if options.keep:
        raise click.UsageError("a merge keeps every column. Leave out --keep.")
    one_thread_if_small([source, target, *options.background])
    check_file(output, [source, target, pairs, *options.files], ".ttl", ".nt", ".owl")
    with showing_progress():
        from graphkin.api.merging import merge

        both = merge(source, target, pairs=pairs, **options.given())
        both.write(output)
    print_summary([*both.notes, f"Wrote {output}."])
