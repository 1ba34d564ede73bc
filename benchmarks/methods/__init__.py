"""Measures each published method, and its paper's ablations, beside the default method."""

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
    from benchmarks import propmatch, tuning
    from benchmarks.methods import domainea, kgmatcher

    invoke = click.get_current_context().invoke
    reports = {
        "kgmatcher": lambda: kgmatcher.report(tracks, work, million),
        "domainea": lambda: domainea.report(tracks),
        "propmatch": lambda: invoke(propmatch.command, tracks=tracks, neural=True),
        "tuning": lambda: invoke(tuning.command, tracks=tracks),
    }
    for name in names or METHODS:
        reports[name]()
