"""Runs the default method on examples, and keeps what the scorer was asked, with the right answers."""

from dataclasses import dataclass, field, replace

import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR
from graphkin.index.vectors import Scores
from graphkin.model.scorer import Scorer
from graphkin.model.signals import SIGNALS
from training.examples import Example


@dataclass(frozen=True, eq=False)
class Round:
    """The candidates of one pool in one round of a run, with their signals and `label`."""

    track: str
    name: str
    variant: str
    pool: str
    sizes: tuple[int, int]
    expected: int
    """How many right pairs its example has."""
    last: bool
    candidates: pl.DataFrame


@dataclass(frozen=True, eq=False)
class Recorder(Scorer):
    """A scorer that remembers the candidates of each call."""

    asked: dict[str, list[pl.DataFrame]] = field(default_factory=dict)

    def odds(self, candidates: pl.DataFrame, pool: str) -> Scores:
        self.asked.setdefault(pool, []).append(candidates)
        return super().odds(candidates, pool)


def record(example: Example, scorer: Scorer) -> list[Round]:
    """The last round of each pool, and of the others the first and one halfway."""
    recorder, task = Recorder(scorer.by_signals, scorer.by_standing), example.task()
    pipeline.run(replace(task, settings=replace(task.settings, repair=False)), scorer=recorder)
    rounds = []
    for pool in sorted(example.pools & recorder.asked.keys()):
        asked = recorder.asked[pool]
        for number in sorted({0, len(asked) // 2, len(asked) - 1}):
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
                    len(example.expected),
                )
                rounds.append(Round(*about, number == len(asked) - 1, candidates))
    return rounds
