"""Options that mean the same in every benchmark."""

from functools import partial
from pathlib import Path

import click

ROOT = Path(__file__).parents[2]
# git ignores this folder.
BUILD = ROOT / "build"

_tracks = partial(
    click.option,
    "--tracks",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder of tracks; docs/benchmarks/tracks.md describes it.",
)
tracks_option = _tracks(required=True)
optional_tracks_option = _tracks()
_folder = click.Path(file_okay=False, resolve_path=True, path_type=Path)
work_option = click.option(
    "--work",
    type=_folder,
    default=BUILD / "generated",
    help="Where generated inputs are kept. Default: build/generated.",
)
peers_option = click.option(
    "--peers",
    type=_folder,
    default=BUILD / "peers",
    help="Where the peers are installed. Default: build/peers.",
)
runs_option = click.option(
    "--runs",
    type=click.IntRange(min=1),
    default=1,
    help="Run each process this often, and report the median.",
)
