"""Whether a batch of rows is decided as it was in the full run, with saved settings and without."""

import tempfile
from pathlib import Path

import click
import polars as pl

import graphkin
from benchmarks.harness import print_table, read_track, tracks_option

ROWS = 200


@click.command()
@click.argument("names", nargs=-1, metavar="[TRACK[/TASK]]...")
@tracks_option
@click.option("--batches", default=3, show_default=True, help=f"How many batches of {ROWS} rows to draw.")
def command(names: tuple[str, ...], tracks: Path, batches: int) -> None:
    """Match random batches of a source table. Default: the tracks tables, people and television."""
    table = []
    for case in (
        case for name in names or ("tables", "people", "television") for case in read_track(tracks, name)
    ):
        source, target = pl.read_csv(case.source, infer_schema=False), graphkin.read(case.target)
        drawn = [source.sample(min(ROWS, len(source)), seed=seed) for seed in range(batches)]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fit.toml")
            full = graphkin.match(source, target, save_settings=path)
            row: dict[str, object] = {"task": case.name}
            for name, settings in (("saved", path), ("alone", None)):
                found = [graphkin.match(batch, target, settings=settings) for batch in drawn]
                row |= {f"{name}: {what}": share for what, share in _agreement(full, drawn, found).items()}
        table.append(row)
    print_table(table, "Batches")


def _agreement(
    full: graphkin.Alignment, drawn: list[pl.DataFrame], found: list[graphkin.Alignment]
) -> dict[str, float]:
    """The share of the full run's links that the batches have, and of their rows with the same partners."""
    links = kept = changed = 0
    for batch, alignment in zip(drawn, found, strict=True):
        before = set(
            full.frame.filter(pl.col("source").is_in(batch["id"].implode()))["source", "target"].rows()
        )
        after = set(alignment.frame["source", "target"].rows())
        links, kept = links + len(before), kept + len(before & after)
        changed += len({source for source, _ in before ^ after})
    return {"links kept": kept / max(links, 1), "rows alike": 1 - changed / sum(map(len, drawn))}
