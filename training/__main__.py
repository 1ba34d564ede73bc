"""`python -m training`."""

from pathlib import Path

import click

from benchmarks.harness import tracks_option
from graphkin.model import scorer
from training.course import recorded
from training.fitting import fit


@click.command()
@tracks_option
@click.option("--seed", default=0, help="The start of every random step.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=Path(scorer.__file__).with_suffix(".json"),
    help="Default: the file that graphkin reads.",
)
def train(tracks: Path, seed: int, output: Path) -> None:
    """Train the scorer, and write its data file."""
    output.write_text(fit(recorded(tracks, seed), seed).to_json(), encoding="utf-8")


if __name__ == "__main__":
    train(prog_name="python -m training")
