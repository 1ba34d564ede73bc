"""Where the work of a task is done. Stages hand it to an executor, and get the same result from any."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import Any, Protocol

import numpy as np
import polars as pl

from graphkin.execution.threads import Result, parallel_map
from graphkin.index import Index, Task
from graphkin.index.pairs import blocks

PairWork = Callable[..., pl.DataFrame]
EntityWork = tuple[Callable[[Any, Index, int], pl.DataFrame], Any]
"""A function of something, an index and its side; and that something."""


class Executor(Protocol):
    """Runs functions of a task where its inputs are held. The functions and arguments may be pickled."""

    def prepare(self, task: Task) -> None:
        """Compute ahead what every match needs."""

    def on_pairs(self, task: Task, work: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
        """`work(task, some_pairs, *arguments)` for shares of the pairs, with the results stacked.

        `work` may read only its own pairs' entities, the samples and the statistics, since its task may
        hold just a part of two tables, under ids of its own. Only the columns `source`, `target`,
        `source_name` and `target_name` are renumbered.
        """

    def per_pair(self, task: Task, work: Callable[..., np.ndarray], pairs: pl.DataFrame) -> np.ndarray:
        """`work(source, target, pairs)`, whose last axis has each pair's result from its entities alone."""

    def per_entity(self, task: Task, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
        """What each work gives for one side, part after part. A row follows from its `entity` alone."""

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        """`search(task, *arguments, part)` for slices that together cover any list."""


class Threads:
    """The executor of one process."""

    def prepare(self, task: Task) -> None:
        sides = zip_longest(*(index.parts() for index in task.indexes))
        joint = (
            partial(getattr, task.statistics, part) for part in ("values", "words", "lexicon", "identifiers")
        )
        parallel_map([*filter(None, chain.from_iterable(sides)), *joint], not task.is_small)

    def on_pairs(self, task: Task, work: PairWork, pairs: pl.DataFrame, *arguments: Any) -> pl.DataFrame:
        results = parallel_map(partial(work, task, block, *arguments) for block in blocks(pairs))
        return pl.concat(results, how="vertical_relaxed")

    def per_pair(self, task: Task, work: Callable[..., np.ndarray], pairs: pl.DataFrame) -> np.ndarray:
        return work(*task.indexes, pairs)

    def per_entity(self, task: Task, works: Sequence[EntityWork], side: int) -> list[pl.DataFrame]:
        calls = (partial(work, given, task.indexes[side], side) for work, given in works)
        return parallel_map(calls, not task.is_small)

    def in_parts(self, task: Task, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        return [search(task, *arguments, slice(None))]


LOCAL: Executor = Threads()
