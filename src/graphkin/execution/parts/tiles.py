"""The blocker and the executor of tables in parts.

Only the rows themselves are kept. For each stretch of pairs, a job prepares a tile of the rows that they
need, and forgets it when it is done. So memory goes to a few tiles at a time, however long the tables are.
"""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.keys import entity_bits, keys
from graphkin.blocking.search import of_columns
from graphkin.blocking.words import promising, shares_of_sure
from graphkin.execution.executor import LOCAL, EntityWork, Executor, PairWork
from graphkin.execution.parts import work
from graphkin.execution.parts.jobs import Future, Jobs
from graphkin.execution.parts.rows import Outline
from graphkin.execution.threads import Result
from graphkin.index import Task
from graphkin.index.vectors import distinct_pairs


class Held(NamedTuple):
    """A table whose `parts` are where the jobs run, as is the `sent` copy of its outline."""

    outline: Outline
    sent: Future
    parts: Sequence[Future]

    @property
    def offsets(self) -> list[int]:
        """For each part, what is added to the id of a row to give its number."""
        return [start - self.outline.columns for start in self.outline.starts]


class Tiles:
    """The executor of two tables in parts, or of one whose duplicates are sought."""

    def __init__(self, jobs: Jobs, tables: Sequence[Held]) -> None:
        self._jobs, self._tables = jobs, tables
        self._totals: list[Future] = []
        self._kept: list[dict[EntityWork, pl.DataFrame]] = [{} for _ in tables]

    def prepare(self, task: Task) -> None:
        """Each job prepares what it needs."""

    def propose(self, task: Task, executor: Executor) -> pl.DataFrame:
        """The blocker: the pairs of rows that `by_keys` would give, those of columns, and the known ones."""
        jobs, source, target = self._jobs, self._tables[0], self._tables[-1]
        vocabulary, words, blocked = self._blocked(task)
        wanted = jobs.each(work.wanted_by_part, blocked, then=[target.sent, ["target"]])
        picked = jobs.each(
            work.pick_words, words[-1], jobs.exchanged(wanted, len(target.parts)), then=[target.sent]
        )
        theirs = jobs.exchanged(picked, len(source.parts))
        blocked = jobs.each(work.overlaps, blocked, words[0], source.offsets, theirs, then=[vocabulary])
        del words, wanted, picked, theirs
        found = jobs.results(jobs.each(promising, blocked, then=[jobs.each(shares_of_sure, blocked)]))
        found += [] if task.within_one else [of_columns(task)]
        return task.in_pools(distinct_pairs(*found, task.known.drop_nulls()))

    def on_pairs(self, task: Task, job: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
        results = self._by_tile(pairs, work.on_pairs, self._totals, task.settings, job, *arguments)
        return pl.concat(results, how="vertical_relaxed")  # type: ignore[no-any-return]

    def per_pair(self, task: Task, job: Callable[..., np.ndarray], pairs: pl.DataFrame) -> np.ndarray:
        return np.concatenate(self._by_tile(pairs.select(PAIR), work.per_pair, job), axis=-1)

    def per_entity(self, task: Task, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
        """The keys of fields are needed to block and then to weigh, so results are kept for the next call."""
        jobs, table, kept = self._jobs, self._tables[side], self._kept[side]
        new = [each for each in works if each not in kept]
        done = (
            jobs.results(jobs.each(work.per_entity, table.parts, then=[table.sent, new, side])) if new else []
        )
        frames = (pl.concat(pieces, rechunk=True) for pieces in zip(*done, strict=True))
        self._kept[side] = dict(zip(new, frames, strict=True))
        return [(kept | self._kept[side])[each] for each in works]

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Only the samples can be searched."""
        return LOCAL.in_parts(task, search, *arguments)

    def _blocked(self, task: Task) -> tuple[Future, list[list[Future]], list[Future]]:
        """The vocabulary, the words of each table by part, and by part of the source the pairs with a key."""
        jobs, tables, bits = self._jobs, self._tables, entity_bits(task)
        described = (
            jobs.each(work.describe, each.parts, then=[each.sent, task.of_records]) for each in tables
        )
        counts, spellings, bags, named = zip(*(jobs.exchanged(each, 4) for each in described), strict=True)
        self._totals = jobs.each(work.add_up, counts)
        vocabulary = jobs.start(0, work.vocabulary, self._totals, [own for each in spellings for own in each])
        words = [jobs.each(work.words_of, each, then=[vocabulary]) for each in bags]
        ranges = max(len(each.parts) for each in tables)
        packed = [
            own
            for side, table in enumerate(tables)
            for own in jobs.each(
                keys, words[side], named[side], table.offsets, then=[side, vocabulary, bits, ranges]
            )
        ]
        order = jobs.send(task.source.content_order) if task.within_one else None
        blocked = jobs.each(
            work.join_keys, jobs.exchanged(packed, ranges), then=[bits, order, tables[0].sent]
        )
        return vocabulary, words, jobs.each(work.gather, jobs.exchanged(blocked, len(tables[0].parts)))

    def _by_tile(self, pairs: pl.DataFrame, job: Callable[..., Any], *arguments: Any) -> list[Any]:
        """`job(some_pairs, their_rows, outlines, *arguments)` for stretches of the pairs, in order."""
        jobs, tables, started = self._jobs, self._tables, []
        # A tile has two rows for each pair, and so at most as many as a part.
        size, ends = ceil(max(each.outline.size for each in tables) / 2), [PAIR[:1], PAIR[1:]]
        for number, some in enumerate(list(pairs.iter_slices(size)) or [pairs]):
            picked = [
                [
                    jobs.start(part, work.pick, table.parts[part], places)
                    for part, places in enumerate(work.wanted_by_part(some, table.outline, sides))
                    if len(places)
                ]
                for table, sides in zip(tables, ends if len(tables) > 1 else [PAIR], strict=True)
            ]
            started.append(jobs.start(number, job, some, picked, [each.sent for each in tables], *arguments))
        return jobs.results(started)
