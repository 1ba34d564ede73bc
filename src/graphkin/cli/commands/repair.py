"""`graphkin repair`."""

from pathlib import Path

import click

from graphkin.cli.console import showing_progress
from graphkin.cli.options import FILE, encoding_option, known_option, output_option
from graphkin.cli.output import check_output, emit


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.argument("alignment", type=FILE)
@output_option
@known_option
@encoding_option
def command(
    source: Path,
    target: Path,
    alignment: Path,
    output: Path | None,
    known: tuple[Path, ...],
    encoding: str | None,
) -> None:
    """Make an alignment coherent.

    Drops the least confident equivalences of ALIGNMENT that leave a class of SOURCE or TARGET unsatisfiable,
    and says through which conflict. Other rows and columns stay as they are.

    \b
    Examples:
      graphkin repair ours.owl theirs.owl found.rdf -o coherent.rdf
      graphkin repair ours.owl theirs.owl pairs.tsv --known reviewed.sssom.tsv -o coherent.tsv
    """
    check_output(output, [source, target, alignment, *known])
    with showing_progress():
        from graphkin.api.repairing import repair

        repaired = repair(source, target, alignment, known=known, encoding=encoding)
    emit(repaired, output)
