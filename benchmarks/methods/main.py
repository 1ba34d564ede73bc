"""`python -m benchmarks methods`."""

from importlib import import_module
from pathlib import Path

import click

from benchmarks.harness import tracks_option, work_option

METHODS = ("kgmatcher", "domainea", "propmatch", "tuning")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(METHODS))
@tracks_option
@work_option
@click.option("--million", is_flag=True, help="Also run KGMatcher on a million generated instances a side.")
def command(names: tuple[str, ...], tracks: Path, work: Path, million: bool) -> None:
    """Measure the published methods beside the default one.

    NAMES are methods. Default: all.
    """
    for name in names or METHODS:
        # Loaded only now, since some need torch.
        report = import_module(f"{__package__}.{name}").report
        report(tracks, *((work, million) if name == "kgmatcher" else ()))
