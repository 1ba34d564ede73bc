"""Matches two large Parquet tables that no process holds whole. The client only decides."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import parts
from graphkin.execution.cluster.connection import connect
from graphkin.execution.cluster.jobs import Future, Jobs
from graphkin.execution.cluster.parts import Outline, Part, Rows, Table
from graphkin.execution.cluster.sharing import Indivisible
from graphkin.execution.cluster.tiles import make_tiles
from graphkin.formats.tables import is_parquet, table_graph
from graphkin.formats.tables.columns import find_layout
from graphkin.formats.tables.partitions import count_rows, id_header, signature
from graphkin.graph import sample_spacing
from graphkin.index import Index, Task
from graphkin.index.known import with_known
from graphkin.index.prepared import MANY_ROWS, File
from graphkin.index.vectors import id_pairs, sides
from graphkin.progress import stage
from graphkin.results.kept_columns import check_columns
from graphkin.settings import Settings

# Every part sends a piece to every other, so fewer parts make far fewer jobs. This size takes some GB.
MOST_PART_ROWS = 1_000_000

Stated = Sequence[tuple[str, Alignment]]


def match_in_parts(
    address: str, files: Sequence[File], settings: Settings, stated: Stated, keep: Sequence[str]
) -> Alignment:
    """What a run on one machine would give. Raises `Indivisible` where that needs whole tables."""
    _check_divisible(files, settings)
    with connect(address) as connection:
        jobs = Jobs(connection, connection.workers())
        with stage("read"):
            tables = [_table(file, len(jobs.workers)) for file in files]
            rows = [_rows(jobs, table, side) for side, table in enumerate(tables)]
            outlines = [_outline(jobs, *side) for side in zip(tables, rows, strict=True)]
            task = Task(_sampled_index(outlines[0]), _sampled_index(outlines[1]), settings)
            if not task.keyed:
                raise Indivisible("the tables differ in language, or share too few words for blocking keys")
            task, known_positions = _with_known(jobs, task, rows, outlines, stated)
        check_columns(task, keep)
        tiles = make_tiles(jobs, task, rows, outlines, known_positions)
        return pipeline.run(task, tiles, tiles.propose).alignment(keep, tiles)


def _check_divisible(files: Sequence[File], settings: Settings) -> None:
    for file in files:
        if not is_parquet(file.path):
            raise Indivisible(f"{file.path} is not a Parquet table")
    options = {
        "--broader": settings.broader,
        "--top": settings.top,
        "--model": settings.model not in ("auto", "none"),
    }
    for option, given in options.items():
        if given:
            raise Indivisible(f"{option} needs them")


def _table(file: File, workers: int) -> Table:
    try:
        height = count_rows(file.path)
        if height <= MANY_ROWS:
            raise Indivisible(f"{file.path} has no more than {MANY_ROWS:,} rows")
        header = id_header(file.path, file.id_column)
    except GraphkinError as error:
        raise Indivisible(f"{file.path} cannot be read in parts") from error
    if header is None:
        raise Indivisible(f"{file.path} has no plain column of ids, or a column without a header")
    count = workers * ceil(height / workers / MOST_PART_ROWS)
    return Table(
        file.path.absolute(), str(file.path), signature(file.path), header, height, ceil(height / count)
    )


def _sampled_index(outline: Outline) -> Index:
    """A table as the client holds it: an entity for each row, but the cells of only the sampled rows."""
    sample, columns, height = outline.sample, len(outline.layout.columns), outline.table.height
    rows = sample.entities[np.full(height, columns)].with_columns(iri=pl.lit(None, pl.String))
    entities = pl.concat([sample.entities.head(columns), rows], rechunk=True).drop("id").with_row_index("id")
    entity = pl.col("entity")
    whole_id = (
        pl.when(entity < columns)
        .then(entity)
        .otherwise((entity - columns) * sample_spacing(height) + columns)
    )
    names, values = (frame.with_columns(whole_id) for frame in (sample.names, sample.values))
    return Index(replace(sample, entities=entities, names=names, values=values))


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
    few = with_known(Task(source.index, target.index), stated)
    pairs = few.known.drop_nulls()
    of_rows = pairs["source"] >= source.columns
    if (of_rows != (pairs["target"] >= target.columns)).any():
        raise Indivisible("a known pair joins a row and a column")
    ours, theirs = sides(pairs.filter(of_rows))
    positions = id_pairs(source.positions[ours - source.columns], target.positions[theirs - target.columns])
    known, subsumptions = (parts.numbered(each, source, target) for each in (few.known, few.subsumptions))
    return replace(
        task, known=known, subsumptions=subsumptions, stated=few.stated, notes=few.notes
    ), positions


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
