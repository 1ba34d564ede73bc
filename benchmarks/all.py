"""Runs every other benchmark."""

import subprocess
import sys
from pathlib import Path

import click

from benchmarks.harness import tracks_option, work_option
from benchmarks.harness.discovery import Benchmarks
from benchmarks.harness.options import peers_option


@click.command()
@tracks_option
@work_option
@peers_option
@click.option("--skip", multiple=True, metavar="NAME", help="Leave this benchmark out. Repeatable.")
def command(skip: tuple[str, ...], **folders: Path) -> None:
    """Run every benchmark with its defaults, one process after the other."""
    context, group, failed = click.get_current_context(), Benchmarks(), []
    for name in group.list_commands(context):
        benchmark = group.get_command(context, name)
        if benchmark is None or name in (context.info_name, *skip):
            continue
        accepted = {flag for parameter in benchmark.params for flag in parameter.opts}
        options = [f"--{option}={folder}" for option, folder in folders.items() if f"--{option}" in accepted]
        click.echo(f"## {name}\n")
        if subprocess.run([sys.executable, "-m", "benchmarks", name, *options]).returncode:
            failed.append(name)
    if failed:
        raise click.ClickException(f"failed: {', '.join(failed)}")
