"""The blocker and the executor of two tables in parts.

A first tile is one part of the source, with the target rows that share a blocking key with any of its rows.
A pair that no tile holds, as one that its fields propose later, gets a further tile with the rows it needs.
Within one table, a tile is a single part with both ends of its pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.keys import entity_bits
from graphkin.blocking.search import of_columns
from graphkin.execution.cluster import parts
from graphkin.execution.cluster.jobs import Future, Jobs
from graphkin.execution.cluster.rows import Outline, Part
from graphkin.execution.executor import LOCAL, EntityWork, Executor, PairWork
from graphkin.execution.threads import Result
from graphkin.index import Task
from graphkin.index.runs import distinct, located
from graphkin.index.vectors import Ids, distinct_pairs, pair_keys, sides


class Held(NamedTuple):
    """A table whose `parts` are with the workers, as is the `sent` copy of its outline."""

    outline: Outline
    sent: Future
    parts: Sequence[Future]


class Placed(NamedTuple):
    """A tile, and the numbers in order of the sources and targets for which it answers."""

    tile: Future
    sources: Ids
    targets: Ids


class Tiles:
    """The executor whose workers hold the parts of two tables, and the tiles that are made of them."""

    def __init__(self, jobs: Jobs, tables: Sequence[Held], task: Task) -> None:
        self._jobs, self._tables, self._settings = jobs, tables, task.settings
        self._within_one = task.within_one
        totals = [
            jobs.start(side, parts.add_up, jobs.each(parts.count, table.parts, then=[task.of_records]))
            for side, table in enumerate(tables[self._within_one :])
        ]
        self._totals = [totals[0], totals[-1]]
        self.placed: list[list[Placed]] = [[] for _ in tables[0].parts]
        """By part of the source."""
        self._placing = Lock()

    def propose(self, task: Task, executor: Executor) -> pl.DataFrame:
        """The blocker: the pairs of rows that share a key, those of columns, and the known ones."""
        jobs, (source, target) = self._jobs, self._tables
        blocked = self._blocked(task)
        wanted = jobs.each(
            parts.wanted_by_part, blocked, then=[target.sent, PAIR if self._within_one else PAIR[1:]]
        )
        picked = jobs.each(parts.pick_each, target.parts, jobs.exchanged(wanted, len(target.parts)))
        partners = jobs.each(Part, jobs.exchanged(picked, len(source.parts)), then=[target.sent])
        held = [
            [other] if self._within_one else [own, other]
            for own, other in zip(source.parts, partners, strict=True)
        ]
        tiles = jobs.each(parts.make_tile, held, then=[self._totals, self._settings])
        found = jobs.results(jobs.each(parts.candidates, tiles, blocked))
        self.placed = [[self._placed(tile, pairs)] for tile, pairs in zip(tiles, found, strict=True)]
        found += [] if self._within_one else [of_columns(task)]
        return task.in_pools(distinct_pairs(*found, task.known.drop_nulls()))

    def prepare(self, task: Task) -> None:
        """Each tile prepares what its jobs need."""

    def on_pairs(self, task: Task, work: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
        _, results = self._share_out(pairs, parts.on_pairs, work, *arguments)
        rows: pl.DataFrame = pl.concat(results, how="vertical_relaxed")
        has_ids = all(rows.schema.get(side) == pl.UInt32 for side in PAIR)
        return rows[pair_keys(rows).argsort(kind="stable")] if has_ids else rows

    def per_pair(self, task: Task, work: Callable[..., np.ndarray], pairs: pl.DataFrame) -> np.ndarray:
        rows, results = self._share_out(pairs.select(PAIR), parts.per_pair, work)
        return np.concatenate(results, axis=-1)[..., np.concatenate(rows).argsort(kind="stable")]

    def per_entity(self, task: Task, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
        started = self._jobs.each(parts.per_entity, self._tables[side].parts, then=[works, side])
        return [pl.concat(pieces) for pieces in zip(*self._jobs.results(started), strict=True)]

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Only the client's samples can be searched."""
        return LOCAL.in_parts(task, search, *arguments)

    def _blocked(self, task: Task) -> list[Future]:
        """For each part of the source, the pairs that share a key."""
        jobs, (source, target), count = self._jobs, self._tables, len(self._tables[0].parts)

        def keys(table: Held, side: int, other: Future | None) -> list[Future]:
            common = [side, other, self._totals, self._settings, count]
            return jobs.each(parts.keys_by_range, table.parts, then=common)

        common = [entity_bits(task), source.sent]
        if self._within_one:
            common.append(jobs.connection.send(task.source.content_order))
            pairs = jobs.each(
                parts.join_keys_within, jobs.exchanged(keys(source, 0, None), count), then=common
            )
        else:
            both = keys(source, 0, target.sent) + keys(target, 1, source.sent)
            pairs = jobs.each(parts.join_keys, jobs.exchanged(both, count), then=common)
        return jobs.each(parts.gather, jobs.exchanged(pairs, count))

    def _share_out(
        self, pairs: pl.DataFrame, job: Callable[..., Any], *arguments: Any
    ) -> tuple[list[Ids], list[Any]]:
        """The rows that each tile got of these pairs, and `job(tile, its_pairs, *arguments)`."""
        with self._placing:  # Fields are compared on several threads.
            shares = list(self._shares(pairs)) or [(0, self.placed[0][0].tile, np.empty(0, int))]
        started = [self._jobs.start(part, job, tile, pairs[rows], *arguments) for part, tile, rows in shares]
        return [rows for *_, rows in shares], self._jobs.results(started)

    def _shares(self, pairs: pl.DataFrame) -> Iterator[tuple[int, Future, Ids]]:
        """A pair goes to the first tile that holds it, and so always to the same one."""
        by_source = pairs.select(PAIR).with_row_index("row").sort("source", maintain_order=True)
        for part, rest in enumerate(self._tables[0].outline.cut(by_source, "source")):
            for placed in self.placed[part]:
                sources, targets = sides(rest)
                held = located(sources, placed.sources)[0] & located(targets, placed.targets)[0]
                if held.any():
                    yield part, placed.tile, rest["row"].to_numpy()[held]
                rest = rest.filter(~held)
            if len(rest):
                self.placed[part].append(self._further_tile(part, rest))
                yield part, self.placed[part][-1].tile, rest["row"].to_numpy()

    def _further_tile(self, part: int, pairs: pl.DataFrame) -> Placed:
        jobs, held = self._jobs, []
        for table, ends in zip(
            self._tables, [PAIR] if self._within_one else [PAIR[:1], PAIR[1:]], strict=False
        ):
            wanted = enumerate(parts.wanted_by_part(pairs, table.outline, ends))
            picked = [jobs.start(at, parts.pick, table.parts[at], own) for at, own in wanted if len(own)]
            held.append(jobs.start(part, Part, picked, table.sent))
        return self._placed(jobs.start(part, parts.make_tile, held, self._totals, self._settings), pairs)

    def _placed(self, tile: Future, pairs: pl.DataFrame) -> Placed:
        """Every tile holds the columns."""
        sources, targets = (
            distinct(np.append(np.arange(table.outline.columns, dtype=np.uint32), numbers))
            for table, numbers in zip(self._tables, sides(pairs), strict=True)
        )
        return Placed(tile, sources, targets)
