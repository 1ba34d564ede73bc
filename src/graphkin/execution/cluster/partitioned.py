"""Matches two large Parquet tables that no process holds whole. The client only decides."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import parquet
from graphkin.execution.cluster.jobs import cluster_jobs
from graphkin.execution.cluster.parquet import Table
from graphkin.execution.parts import Indivisible, Jobs
from graphkin.execution.parts.dealing import check_height, check_keyed, check_options
from graphkin.execution.parts.rows import Outline, Part, Rows, numbered
from graphkin.execution.parts.tiles import Held, Tiles
from graphkin.formats.tables import is_parquet, table_graph
from graphkin.formats.tables.columns import find_layout
from graphkin.formats.tables.partitions import count_rows, id_header, signature
from graphkin.graph import sample_spacing
from graphkin.index import Index, Task
from graphkin.index.known import with_known
from graphkin.index.prepared import File
from graphkin.progress import stage
from graphkin.results.kept_columns import check_columns
from graphkin.settings import Settings

Stated = Sequence[tuple[str, Alignment]]


def match_in_parts(
    address: str, files: Sequence[File], settings: Settings, stated: Stated, keep: Sequence[str]
) -> Alignment:
    """What a run on one machine would give. Raises `Indivisible` where the client must read the tables."""
    for file in files:
        if not is_parquet(file.path):
            raise Indivisible(f"{file.path} is not a Parquet table")
    check_options(settings)
    with cluster_jobs(address) as jobs:
        with stage("read"):
            tables = [_table(file, jobs) for file in files]
            held = [_read(jobs, table, side) for side, table in enumerate(tables)]
            task = Task(_sampled_index(held[0].outline), _sampled_index(held[1].outline), settings)
            check_keyed(task)
            task = _with_known(jobs, task, held, stated)
        check_columns(task, keep)
        tiles = Tiles(jobs, held)
        return pipeline.run(task, tiles, tiles.propose).alignment(keep, tiles)


def _table(file: File, jobs: Jobs) -> Table:
    try:
        height = count_rows(file.path)
        check_height(str(file.path), height)
        header = id_header(file.path, file.id_column)
    except GraphkinError as error:
        raise Indivisible(f"{file.path} cannot be read in parts") from error
    if header is None:
        raise Indivisible(f"{file.path} has no plain column of ids, or a column without a header")
    return Table(
        file.path.absolute(), str(file.path), signature(file.path), header, height, jobs.part_size(height)
    )


def _read(jobs: Jobs, table: Table, side: int) -> Held:
    """Each worker reads a stretch of the file. Its rows go to their parts once the layout is known."""
    ranks = jobs.start(side, parquet.ranks_by_stretch, table)
    pieces = [piece for [piece] in jobs.exchanged([ranks], len(table.starts))]
    stretches = jobs.each(parquet.read, table.starts, pieces, then=[table])
    samples = jobs.results(jobs.each(parquet.sampled, stretches, then=[table]))
    cells = pl.concat(each.cells for each in samples)[pl.concat(each.ranks for each in samples).arg_sort()]
    layout = find_layout(cells, table.id_header, table.height)
    sample = replace(
        table_graph(cells[table.id_header], cells, layout),
        origin=table.name,
        notes=(f"{table.name}: {layout.note(table.id_header)}.",),
        id_column=table.id_header,
    )
    outline = Outline(sample, len(layout.columns), table.height, table.size)
    sent = jobs.send(outline)
    rows = jobs.each(parquet.rows_by_part, stretches, then=[table, layout, sent])
    return Held(outline, sent, jobs.each(Rows.concat, jobs.exchanged(rows, len(rows))))


def _sampled_index(outline: Outline) -> Index:
    """A table as the client holds it: an entity for each row, but the cells of only the sampled rows."""
    sample, columns, height = outline.sample, outline.columns, outline.height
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


def _with_known(jobs: Jobs, task: Task, tables: Sequence[Held], stated: Stated) -> Task:
    """The task with the known pairs, for which their rows are fetched."""
    if not stated:
        return task
    ids = pl.concat(alignment.frame[side] for _, alignment in stated for side in PAIR)
    source, target = (
        Part(jobs.results(jobs.each(parquet.named, table.parts, then=[ids])), table.outline)
        for table in tables
    )
    few = with_known(Task(source.index, target.index), stated)
    known, subsumptions = (numbered(each, source, target) for each in (few.known, few.subsumptions))
    return replace(task, known=known, subsumptions=subsumptions, stated=few.stated, notes=few.notes)
