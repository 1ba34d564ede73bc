"""Matches two large Parquet tables that no process holds whole. The client only decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from math import ceil
from operator import getitem
from typing import Any

import numpy as np
import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR, Alignment
from graphkin.blocking.keys import entity_bits
from graphkin.blocking.search import of_columns
from graphkin.compare.measure import measure
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import parts
from graphkin.execution.cluster.connection import Connection, Pending, connect
from graphkin.execution.cluster.parts import Indivisible, Outline, Part, Rows, Table
from graphkin.execution.cluster.worker import alone
from graphkin.execution.executor import LOCAL, PairWork
from graphkin.execution.threads import Result
from graphkin.formats.tables import is_parquet, table_graph
from graphkin.formats.tables.columns import find_layout
from graphkin.formats.tables.partitions import count_rows, id_header, signature
from graphkin.graph import Kind
from graphkin.index import Index, Task
from graphkin.index.known import with_known
from graphkin.index.prepared import MANY_ROWS, File
from graphkin.index.vectors import Ids, distinct_pairs, id_pairs, sides
from graphkin.model.propagation import propagate
from graphkin.progress import stage
from graphkin.results.kept_columns import check_columns
from graphkin.settings import Settings

# Every part sends a piece to every other, so fewer parts make far fewer jobs. This size takes some GB.
MOST_PART_ROWS = 1_000_000

Future = Any
Stated = Sequence[tuple[str, Alignment]]


def match_in_parts(
    address: str, files: Sequence[File], settings: Settings, stated: Stated, keep: Sequence[str]
) -> Alignment | None:
    """What a run on one machine would give, or None if the inputs or the settings need whole tables."""
    if settings.broader or not all(is_parquet(file.path) for file in files):
        return None
    with connect(address) as connection:
        jobs = Jobs(connection, connection.workers())
        try:
            with stage("read"):
                tables = [_table(file, len(jobs.workers)) for file in files]
                rows = [_rows(jobs, table, side) for side, table in enumerate(tables)]
                outlines = [_outline(jobs, *side) for side in zip(tables, rows, strict=True)]
                task = Task(Summarised(outlines[0]), Summarised(outlines[1]), settings)
                if not task.keyed:
                    return None
                task, known_positions = _with_known(jobs, task, rows, outlines, stated)
        except Indivisible:
            return None
        check_columns(task, keep)
        with stage("propose and measure"):
            task, tiles, measured = _measured(
                jobs, task, *_tiles(jobs, task, rows, outlines, known_positions)
            )
        return pipeline.conclude(task, *pipeline.reweigh(task, *propagate(task, measured, tiles))).alignment(
            keep, tiles
        )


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

    def sizes(self, pool: str) -> tuple[int, int]:
        source, target = (
            index.counts[pool] - int((self._pools(side, self.partnerless(side)) == pool).sum())
            for index, side in zip(self.indexes, PAIR, strict=True)
        )
        return source, target

    def in_pools(self, pairs: pl.DataFrame) -> pl.DataFrame:
        source, target = (self._pools(side, pairs[side]) for side in PAIR)
        free = (~pl.col(side).is_in(self.partnerless(side).implode()) for side in PAIR)
        return pairs.with_columns(pool=source).filter(source == target, *free)

    def _pools(self, side: str, numbers: pl.Series) -> pl.Series:
        is_row = numbers >= self.indexes[PAIR.index(side)].counts["property"]
        return pl.Series(["property", "instance"], dtype=Kind).gather(is_row.cast(pl.UInt32))


@dataclass(frozen=True, eq=False)
class Tiles:
    """The executor whose workers each hold some rows of the source, and the target rows that those met."""

    jobs: Jobs
    tiles: Sequence[Future]
    owners: Ids
    """By the number of a source row, the tile that holds it. The first answers for the columns."""

    def prepare(self, task: Task) -> None:
        """Each tile prepares what its jobs need."""

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        return LOCAL.in_parts(task, search, *arguments)

    def on_pairs(self, task: Task, work: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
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
    jobs: Jobs, task: Task, tiles: Sequence[Future], met: Sequence[Future]
) -> tuple[Tiled, Tiles, pl.DataFrame]:
    """The task as the tiles serve it, and its surviving candidates in the order of a run on one machine."""
    found = jobs.results(jobs.each(parts.survivors, tiles, met))
    owners = np.zeros(sum(task.source.counts.values()), np.uint16)
    for tile, survivors in enumerate(found):
        owners[survivors["source"].to_numpy()] = tile
    given = {each.name: getattr(task, each.name) for each in fields(task)}
    tiled, executor = Tiled(**given), Tiles(jobs, tiles, owners)
    columns = tiled.in_pools(distinct_pairs(of_columns(task), task.known.drop_nulls())).filter(
        pool="property"
    )
    measured = tiled.in_pools(pl.concat([measure(tiled, columns, executor), *found]).drop("known").sort(PAIR))
    return tiled, executor, measured.join(task.known, on=PAIR, how="left", maintain_order="left")


def _with_known(
    jobs: Jobs, task: Task, rows: Sequence[Sequence[Future]], outlines: Sequence[Outline], stated: Stated
) -> tuple[Task, pl.DataFrame]:
    """The task with the known pairs, for which their rows are fetched; and the positions of those of rows."""
    if not stated:
        return task, task.known.select(PAIR)
    ids = pl.concat(alignment.frame[side] for _, alignment in stated for side in PAIR)
    source, target = (
        Part(Rows.concat(jobs.results(jobs.each(parts.named, own, then=[outline.table, ids]))), outline)
        for own, outline in zip(rows, outlines, strict=True)
    )
    few = with_known(Task(source, target), stated)
    pairs = few.known.drop_nulls()
    of_rows = pairs["source"] >= source.columns
    if (of_rows != (pairs["target"] >= target.columns)).any():
        raise Indivisible
    ours, theirs = sides(pairs.filter(of_rows))
    positions = id_pairs(source.positions[ours - source.columns], target.positions[theirs - target.columns])
    known, subsumptions = (parts.numbered(each, source, target) for each in (few.known, few.subsumptions))
    return replace(task, known=known, subsumptions=subsumptions, notes=few.notes), positions


def _rows(jobs: Jobs, table: Table, side: int) -> list[Future]:
    numbers = jobs.start(side, parts.numbers_by_part, table)
    pieces = [piece for [piece] in jobs.exchanged([numbers], len(table.starts))]
    return jobs.each(parts.read, table.starts, pieces, then=[table])


def _outline(jobs: Jobs, table: Table, rows: Sequence[Future]) -> Outline:
    sample = Rows.concat(jobs.results(jobs.each(parts.sampled, rows, then=[table])))
    cells = sample.at(sample.places["number"].arg_sort()).cells
    layout = find_layout(cells, table.id_header, table.height)
    notes = (f"{table.name}: {layout.note(table.id_header)}.",)
    graph = replace(table_graph(cells[table.id_header], cells, layout), origin=table.name, notes=notes)
    return Outline(table, layout, graph, sample.at(sample.places["number"].clear()))


def _tiles(
    jobs: Jobs, task: Task, rows: Sequence[Sequence[Future]], outlines: Sequence[Outline], known: pl.DataFrame
) -> tuple[list[Future], list[Future]]:
    """For each part of the source, its tile and the pairs that met, with the `known` positions."""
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
    met = jobs.each(
        parts.gather, jobs.exchanged(pairs, count), parts.by_part(known.sort(PAIR), "source", source)
    )
    requests = jobs.exchanged(jobs.each(parts.wanted_by_part, met, then=[target]), len(target.starts))
    targets = jobs.exchanged(jobs.each(parts.pick, rows[1], requests), count)
    return jobs.each(parts.make_tile, indexes[0], targets, then=[sent[1], censuses, settings]), met
