"""Matches two large Parquet tables that no process holds whole. The client only decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from operator import getitem
from typing import Any

import numpy as np
import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR, Alignment
from graphkin.candidates import of_columns
from graphkin.candidates.keys import entity_bits
from graphkin.cluster import parts
from graphkin.cluster.connection import Connection, Pending, connect
from graphkin.cluster.parts import Indivisible, Outline, Part, Rows, Table
from graphkin.cluster.worker import File, alone
from graphkin.decision.propagation import propagate
from graphkin.errors import GraphkinError
from graphkin.formats.tables import is_parquet, table_graph
from graphkin.formats.tables.columns import find_layout
from graphkin.formats.tables.partitions import count_rows, id_header, signature
from graphkin.graph import Kind
from graphkin.index import Index, Task
from graphkin.index.prepared import MANY_ROWS
from graphkin.index.vectors import Ids
from graphkin.progress import stage
from graphkin.results.kept_columns import check_columns
from graphkin.settings import Settings
from graphkin.signals import measure

# Every part sends a piece to every other, so fewer parts make far fewer jobs. This size takes some GB.
MOST_PART_ROWS = 1_000_000

Future = Any


def match_in_parts(
    address: str, files: Sequence[File], settings: Settings, keep: Sequence[str] = ()
) -> Alignment | None:
    """What a run on one machine would give, or None if the inputs or the settings need whole tables."""
    if settings.broader or not all(is_parquet(file.path) for file in files):
        return None
    with connect(address) as connection:
        jobs = Jobs(connection, connection.workers())
        try:
            task, measured = _measured(
                jobs, [_table(file, len(jobs.workers)) for file in files], settings, keep
            )
        except Indivisible:
            return None
        return pipeline.conclude(task, *pipeline.reweigh(task, *propagate(task, measured))).alignment(keep)


@dataclass(frozen=True)
class Jobs:
    """Starts jobs whose results stay with the workers. Dask does again what a lost worker held."""

    connection: Connection
    workers: list[str]

    def start(self, part: int, job: Callable[..., Any], *arguments: Any) -> Future:
        """A job that belongs with a part, which has its own worker for as long as that lives."""
        worker = self.workers[part % len(self.workers)]
        return self.connection.submit(
            alone, job, *arguments, workers=[worker], allow_other_workers=True
        ).future

    def each(
        self, job: Callable[..., Any], *by_part: Sequence[Any], then: Sequence[Any] = ()
    ) -> list[Future]:
        """A job for each part, with its own arguments and `then` those of all."""
        return [self.start(part, job, *own, *then) for part, own in enumerate(zip(*by_part, strict=True))]

    def exchanged(self, lists: Sequence[Future], count: int) -> list[list[Future]]:
        """Each part has a list with a piece for each of `count` others, which get the pieces for them."""
        return [[self.connection.submit(getitem, own, at).future for own in lists] for at in range(count)]

    def results(self, futures: Sequence[Future]) -> list[Any]:
        return [Pending(self.connection, future).result() for future in futures]


class Summarised(Index):
    """A table as the client knows it: its columns, a sample of its rows, and how many it has."""

    def __init__(self, outline: Outline) -> None:
        super().__init__(outline.sample)
        self.sample = Index(outline.sample, outline.table.height)
        self.counts = {"property": len(outline.layout.columns), "instance": outline.table.height}


@dataclass(frozen=True, eq=False)
class Tiled(Task):
    """A task whose rows are with the workers."""

    jobs: Jobs = field(kw_only=True)
    tiles: Sequence[Future] = field(kw_only=True)
    owners: Ids = field(kw_only=True)
    """By the number of a source row, the tile that holds it. The first answers for the columns."""

    def sizes(self, pool: str) -> tuple[int, int]:
        return self.source.counts[pool], self.target.counts[pool]

    def in_pools(self, pairs: pl.DataFrame) -> pl.DataFrame:
        source, target = (
            pl.col(side) < count for side, count in zip(PAIR, self.sizes("property"), strict=True)
        )
        pool = pl.when(source).then(pl.lit("property", Kind)).otherwise(pl.lit("instance", Kind))
        return pairs.filter(source == target).with_columns(pool=pool)

    def on_pairs(
        self, work: Callable[..., pl.DataFrame], pairs: pl.DataFrame, *arguments: Any
    ) -> pl.DataFrame:
        owners = pl.Series("tile", self.owners[pairs["source"].to_numpy()])
        shares = pairs.with_columns(owners).partition_by("tile", include_key=False, as_dict=True)
        started = [
            self.jobs.start(tile, parts.on_pairs, self.tiles[tile], work, share, *arguments)
            for (tile,), share in (shares or {(0,): pairs}).items()
        ]
        results: list[pl.DataFrame] = self.jobs.results(started)
        return pl.concat(results, how="vertical_relaxed")


def _table(file: File, workers: int) -> Table:
    try:
        height = count_rows(file.path)
        header = id_header(file.path, file.id_column) if height > MANY_ROWS else None
    except GraphkinError as error:
        raise Indivisible from error
    if header is None:
        raise Indivisible
    count = workers * ceil(height / workers / MOST_PART_ROWS)
    return Table(
        file.path.absolute(), str(file.path), signature(file.path), header, height, ceil(height / count)
    )


def _measured(
    jobs: Jobs, tables: Sequence[Table], settings: Settings, keep: Sequence[str]
) -> tuple[Tiled, pl.DataFrame]:
    """The task, and its surviving candidates in the order of a run on one machine."""
    with stage("read"):
        rows = [_rows(jobs, table, side) for side, table in enumerate(tables)]
        outlines = [_outline(jobs, table, its_rows) for table, its_rows in zip(tables, rows, strict=True)]
    source, target = map(Summarised, outlines)
    if not (task := Task(source, target, settings)).keyed:
        raise Indivisible
    check_columns(task, keep)
    with stage("propose and measure"):
        tiles, met = _tiles(jobs, rows, outlines, task)
        found = jobs.results(jobs.each(parts.survivors, tiles, met))
    owners = np.zeros(sum(source.counts.values()), np.uint16)
    for tile, survivors in enumerate(found):
        owners[survivors["source"].to_numpy()] = tile
    tiled = Tiled(source, target, settings, jobs=jobs, tiles=tiles, owners=owners)
    return tiled, pl.concat([tiled.on_pairs(measure, tiled.in_pools(of_columns(task))), *found]).sort(PAIR)


def _rows(jobs: Jobs, table: Table, side: int) -> list[Future]:
    numbers = jobs.start(side, parts.numbers_by_part, table)
    return [
        jobs.start(part, parts.read, table, start, own)
        for part, (start, [own]) in enumerate(
            zip(table.starts, jobs.exchanged([numbers], len(table.starts)), strict=True)
        )
    ]


def _outline(jobs: Jobs, table: Table, rows: Sequence[Future]) -> Outline:
    sample = Rows.concat(jobs.results(jobs.each(parts.sampled, rows, then=[table])))
    cells = sample.at(sample.places["number"].arg_sort()).cells
    layout = find_layout(cells, table.id_header, table.height)
    notes = (f"{table.name}: {layout.note(table.id_header)}.",)
    graph = replace(table_graph(cells[table.id_header], cells, layout), origin=table.name, notes=notes)
    return Outline(table, layout, graph, sample.at(sample.places["number"].clear()))


def _tiles(
    jobs: Jobs, rows: Sequence[Sequence[Future]], outlines: Sequence[Outline], task: Task
) -> tuple[list[Future], list[Future]]:
    """For each part of the source, its tile and the pairs that met."""
    (source, target), settings = (outline.table for outline in outlines), task.settings
    count, sent = len(source.starts), [jobs.connection.send(outline) for outline in outlines]
    indexes = [jobs.each(Part, rows[side], then=[sent[side]]) for side in (0, 1)]
    censuses = [jobs.start(side, parts.add_up, jobs.each(parts.count, indexes[side])) for side in (0, 1)]
    keys = [
        ranges
        for side in (0, 1)
        for ranges in jobs.each(
            parts.keys_by_range, indexes[side], then=[side, sent[1 - side], censuses, settings, count]
        )
    ]
    pairs = jobs.each(parts.meet, jobs.exchanged(keys, count), then=[entity_bits(task), source])
    met = jobs.each(parts.gather, jobs.exchanged(pairs, count))
    requests = jobs.exchanged(jobs.each(parts.wanted_by_part, met, then=[target]), len(target.starts))
    targets = jobs.exchanged(jobs.each(parts.pick, rows[1], requests), count)
    return jobs.each(parts.make_tile, indexes[0], targets, then=[sent[1], censuses, settings]), met
