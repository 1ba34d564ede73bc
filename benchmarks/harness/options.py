"""Options that mean the same in every benchmark."""

from functools import partial
from pathlib import Path

import click

# git ignores this folder.
BUILD = Path(__file__).parents[2] / "build"

_tracks = partial(
    click.option,
    "--tracks",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder of tracks; docs/benchmarks.md describes it.",
)
tracks_option = _tracks(required=True)
optional_tracks_option = _tracks()
work_option = click.option(
    "--work",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=BUILD / "generated",
    help="Where generated inputs are kept. Default: build/generated.",
)
runs_option = click.option(
    "--runs",
    type=click.IntRange(min=1),
    default=1,
    help="Run each process this often, and report the median.",
)
