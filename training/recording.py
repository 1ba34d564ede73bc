"""Runs the default method on examples, and keeps what the scorer was asked, with the right answers."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR
from graphkin.index import Task
from graphkin.index.pairs import in_places
from graphkin.index.vectors import Scores, pair_keys, sides
from graphkin.model.decision import Rivals
from graphkin.model.scorer import Scorer
from graphkin.model.signals import SIGNALS
from training.examples import Example

# Budgets. All pairs are kept down to the first log odds, an entity's best three down to the second, and one
# in so many of the others.
LIKELY, UNLIKELY, THINNING = -3, -8, 16
# The least log chance that a pair's entities are free for it.
LEAST_FREE = -5


@dataclass(frozen=True, eq=False)
class Round:
    """The candidates of one pool in one round of a run, with their signals.

    Each also has its `label`, the `odds` and the log chance of being `free` of rivals that the recording
    scorer gave it, and the `share` of its like that were kept.
    """

    track: str
    name: str
    variant: str
    pool: str
    sizes: tuple[int, int]
    curated: tuple[bool, bool]
    expected: int
    """How many right pairs its example has."""
    last: bool
    candidates: pl.DataFrame

    @property
    def labels(self) -> Scores:
        """1, 0, or NaN where the reference does not say."""
        return self.candidates["label"].cast(pl.Float32).to_numpy()


@dataclass(frozen=True, eq=False)
class Recorder(Scorer):
    """A scorer that remembers the candidates of each call."""

    asked: dict[str, list[pl.DataFrame]] = field(default_factory=dict)

    def odds(self, candidates: pl.DataFrame, pool: str) -> Scores:
        self.asked.setdefault(pool, []).append(candidates)
        return super().odds(candidates, pool)


def record(example: Example, scorer: Scorer) -> list[Round]:
    """The last round of each pool, and the first that has all its signals. Without links, the very first."""
    recorder, task = Recorder(scorer.by_signals, scorer.by_standing), example.task()
    pipeline.run(replace(task, settings=replace(task.settings, repair=False)), scorer=recorder)
    rounds = []
    for pool in sorted(example.pools & recorder.asked.keys()):
        asked = recorder.asked[pool]
        for number in sorted({min(1, len(asked) - 1) if task.has_links else 0, len(asked) - 1}):
            candidates = asked[number].select(
                *PAIR, "known", *(name for name in SIGNALS if name in asked[number])
            )
            if task.within_one:  # Each pair is measured once, and competes from both ends.
                candidates = pl.concat(
                    [candidates, candidates.with_columns(source="target", target="source")]
                )
            label = pl.when(pl.col("known").is_null()).then(example.labels(candidates))
            candidates = candidates.with_columns(label=label)
            candidates = candidates.drop(
                name for name in SIGNALS if name in candidates and not candidates[name].count()
            )
            if candidates["label"].count():
                about = (
                    example.track,
                    example.name,
                    example.variant,
                    pool,
                    task.sizes(pool),
                    task.curated,
                    len(example.expected),
                )
                kept = _thinned(candidates, scorer, pool, task)
                rounds.append(Round(*about, number == len(asked) - 1, kept))
    return rounds


def _thinned(candidates: pl.DataFrame, scorer: Scorer, pool: str, task: Task) -> pl.DataFrame:
    odds, sizes = scorer.odds(candidates, pool).round(3), task.sizes(pool)
    whole = (odds > LIKELY) | candidates["label"].fill_null(False).to_numpy()
    whole |= candidates["known"].is_not_null().to_numpy()
    for side in sides(candidates):
        whole |= (odds >= in_places(side, odds, (2,))[0][side]) & (odds > UNLIKELY)
    rows, standing = Rivals.of(candidates, pool, sizes, task.curated).contest(odds)
    free = np.zeros(len(odds), np.float32)
    free[rows] = standing.availability(replace(standing.figures(sizes), overlap=0)).sum(axis=0)
    share = np.where(whole, 1, 1 / THINNING).astype(np.float32)
    candidates = candidates.with_columns(odds=odds, free=free.clip(LEAST_FREE), share=share)
    return candidates.filter(whole | (pl.Series(pair_keys(candidates)).hash() % THINNING == 0).to_numpy())
