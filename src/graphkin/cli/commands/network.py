"""`graphkin network`."""

import dataclasses
import io
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from graphkin.cli.console import print_summary, showing_progress
from graphkin.cli.options import FILE, MatchOptions, match_options, output_option
from graphkin.cli.output import check_output, emit, refuse_input_as_output
from graphkin.errors import GraphkinError
from graphkin.network import STRATEGIES

if TYPE_CHECKING:
    import polars as pl

SEPARATORS = {".tsv": "\t", ".csv": ","}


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
@click.option(
    "--clusters", type=FILE, metavar="FILE", help="Write the clusters of equivalents: .tsv, .csv or .parquet."
)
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

    Each row of the result names its two inputs. --known is repeatable here, and may hold alignments
    inside a network.

    \b
    Examples:
      graphkin network ontologies/*.owl -o pairs.sssom.tsv
      graphkin network shops/*.csv --clusters products.csv --picture overlap.svg
      graphkin network ours/*.ttl --with mesh.nt --with ncit.obo --known ours.sssom.tsv
    """
    known = cast(tuple[Path, ...], options.known)
    inputs = [*files, *others, *known, *dataclasses.replace(options, known=None).files]
    _check_outputs(output, shared, clusters, picture, inputs)
    with showing_progress():
        from graphkin.formats.alignments import write_alignment
        from graphkin.formats.output import write_atomically
        from graphkin.network_api import match_network

        result = match_network(files, others, strategy=strategy, **options.given())
    if shared:
        write_alignment(result.shared, shared)
    if clusters:
        write_atomically(clusters, _table_bytes(result.clusters(), clusters.suffix.lower()))
    if picture:
        write_atomically(picture, result.picture())
    emit(result, output)
    print_summary(f"Wrote {path}." for path in (shared, clusters, picture) if path)


# A network has an alignment for each pair of its inputs, and click would keep only the last one named.
next(option for option in command.params if option.name == "known").multiple = True


def _check_outputs(
    output: Path | None,
    shared: Path | None,
    clusters: Path | None,
    picture: Path | None,
    inputs: list[Path | None],
) -> None:
    from graphkin.formats.output import check_destination

    check_output(output, inputs)
    check_output(shared, inputs)
    for path, suffixes in ((clusters, (*SEPARATORS, ".parquet")), (picture, (".svg",))):
        if path:
            refuse_input_as_output(path, inputs)
            check_destination(path)
            if path.suffix.lower() not in suffixes:
                raise GraphkinError(
                    f"{path}: the suffix names no format for this. Use {', '.join(suffixes)}."
                )
    written = [path.resolve() for path in (output, shared, clusters, picture) if path]
    for path in written:
        if written.count(path) > 1:
            raise GraphkinError(f"{path}: two outputs would be written here. Give each its own file.")


def _table_bytes(table: "pl.DataFrame", suffix: str) -> bytes:
    from graphkin.formats.alignments.plain import safe_delimited

    if suffix in SEPARATORS:
        return safe_delimited(table, SEPARATORS[suffix])
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    return buffer.getvalue()
