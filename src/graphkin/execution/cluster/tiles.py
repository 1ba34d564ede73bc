"""The blocker and the executor of two tables in parts.

A tile is one part of the source, with the target rows that share a blocking key with any of its rows.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.keys import entity_bits
from graphkin.blocking.search import of_columns
from graphkin.execution.cluster import parts
from graphkin.execution.cluster.jobs import Future, Jobs
from graphkin.execution.cluster.parts import Outline, Part
from graphkin.execution.executor import LOCAL, Executor, PairWork
from graphkin.execution.threads import Result
from graphkin.index import Task
from graphkin.index.vectors import distinct_pairs, pair_keys


class Tiles:
    """The executor whose workers hold the tiles. It reaches the pairs that `propose` gave, and columns."""

    def __init__(self, jobs: Jobs, tiles: Sequence[Future], blocked: Sequence[Future], size: int) -> None:
        self.jobs, self.tiles, self._blocked = jobs, tiles, blocked
        self._owners = np.zeros(size, np.uint16)
        """By the id of a source row, the tile that holds it. The first answers for the columns."""

    def propose(self, task: Task, executor: Executor) -> pl.DataFrame:
        """The blocker: the pairs of rows that the tiles found, those of columns, and the known ones."""
        found = self.jobs.results(self.jobs.each(parts.candidates, self.tiles, self._blocked))
        for tile, pairs in enumerate(found):
            self._owners[pairs["source"].to_numpy()] = tile
        return task.in_pools(distinct_pairs(*found, of_columns(task), task.known.drop_nulls()))

    def prepare(self, task: Task) -> None:
        """Each tile prepares what its jobs need."""

    def on_pairs(self, task: Task, work: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
        owners = pl.Series("tile", self._owners[pairs["source"].to_numpy()])
        shares = pairs.with_columns(owners).partition_by("tile", include_key=False, as_dict=True)
        started = [
            self.jobs.start(tile, parts.on_pairs, self.tiles[tile], work, share, *arguments)
            for (tile,), share in (shares or {(0,): pairs}).items()
        ]
        rows: pl.DataFrame = pl.concat(self.jobs.results(started), how="vertical_relaxed")
        has_ids = all(rows.schema.get(side) == pl.UInt32 for side in PAIR)
        return rows[pair_keys(rows).argsort(kind="stable")] if has_ids else rows

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Only the client's samples can be searched."""
        return LOCAL.in_parts(task, search, *arguments)


def make_tiles(
    jobs: Jobs, task: Task, rows: Sequence[Sequence[Future]], outlines: Sequence[Outline], known: pl.DataFrame
) -> Tiles:
    """Has the workers block the `rows` of both tables, and add the pairs of `known` positions."""
    (source, target), settings = (outline.table for outline in outlines), task.settings
    count, sent = len(source.starts), [jobs.connection.send(outline) for outline in outlines]
    held = [jobs.each(Part, rows[side], then=[sent[side]]) for side in (0, 1)]
    counts = [jobs.start(side, parts.add_up, jobs.each(parts.count, held[side])) for side in (0, 1)]
    keys = [
        ranges
        for side in (0, 1)
        for ranges in jobs.each(
            parts.keys_by_range, held[side], then=[side, sent[1 - side], counts, settings, count]
        )
    ]
    pairs = jobs.each(parts.join_keys, jobs.exchanged(keys, count), then=[entity_bits(task), source])
    blocked = jobs.each(
        parts.gather, jobs.exchanged(pairs, count), parts.by_part(known.sort(PAIR), "source", source)
    )
    requests = jobs.exchanged(jobs.each(parts.wanted_by_part, blocked, then=[target]), len(target.starts))
    targets = jobs.exchanged(jobs.each(parts.pick, rows[1], requests), count)
    tiles = jobs.each(parts.make_tile, held[0], targets, then=[sent[1], counts, settings])
    return Tiles(jobs, tiles, blocked, len(task.source.graph))
