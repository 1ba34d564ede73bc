"""`graphkin network`."""

from pathlib import Path

import click

from graphkin.cli.console import print_summary, showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options, output_option
from graphkin.cli.output import check_file, check_output, emit, refuse_same_output
from graphkin.formats.output import TABLE_SUFFIXES
from graphkin.settings import STRATEGIES


@click.command()
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option(
    "--with",
    "others",
    type=FILE,
    metavar="FILE",
    multiple=True,
    help="An input of a second network. Repeatable.",
)
@click.option(
    "--strategy",
    type=click.Choice(STRATEGIES),
    default="auto",
    help="auto and thorough are graphkin's own; the others are those of Santos and Mello (2022).",
)
@output_option
@click.option(
    "--shared", type=FILE, metavar="FILE", help="Write the entities shared by IRI, as an alignment."
)
@click.option("--clusters", type=FILE, metavar="FILE", help="Write a table of the clusters of equivalents.")
@click.option("--picture", type=FILE, metavar="FILE", help="Draw the overlap between the inputs: .svg.")
@match_options
def command(
    files: tuple[Path, ...],
    others: tuple[Path, ...],
    strategy: str,
    output: Path | None,
    shared: Path | None,
    clusters: Path | None,
    picture: Path | None,
    options: MatchOptions,
) -> None:
    """Match many inputs: all against all, or one network against another.

    Each row of the result names its two inputs. --known may also hold alignments inside a network.

    \b
    Examples:
      graphkin network ontologies/*.owl -o pairs.sssom.tsv
      graphkin network shops/*.csv --clusters products.csv --picture overlap.svg
      graphkin network ours/*.ttl --with mesh.nt --with ncit.obo --known ours.sssom.tsv
    """
    options.refuse_saving("network")
    inputs = [*files, *others, *options.files]
    check_output(output, inputs)
    check_output(shared, inputs)
    check_file(clusters, inputs, *TABLE_SUFFIXES)
    check_file(picture, inputs, ".svg")
    refuse_same_output(output, shared, clusters, picture)
    with showing_progress():
        from graphkin.api.networks import match_network
        from graphkin.atomic import write_atomically
        from graphkin.formats.alignments import write_alignment
        from graphkin.formats.frames.writing import write_frame

        result = match_network(files, others, strategy=strategy, **options.given())
    if shared:
        write_alignment(result.shared, shared)
    if clusters:
        write_frame(result.clusters(), clusters)
    if picture:
        write_atomically(picture, result.picture())
    emit(result, output)
    print_summary(f"Wrote {path}." for path in (shared, clusters, picture) if path)
