"""Gives the candidates of each pool their log odds and their confidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.attributes import agreements
from graphkin.compare.fields import Field
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.pairs import in_places
from graphkin.index.vectors import Ids, Scores, sides
from graphkin.model.competition import CERTAIN, Floats
from graphkin.model.duplicates import contests, rival_ends
from graphkin.model.factors import INPUTS
from graphkin.model.fellegi_sunter import ColumnFit, column_signals, fit_columns
from graphkin.model.groups import fit_groups, in_groups
from graphkin.model.namesakes import with_namesakes_matched
from graphkin.model.saved import saved_columns, saved_figures
from graphkin.model.scorer import Columns, Scorer, chance, signal_inputs
from graphkin.model.standing import HOPELESS, Figures, Standing

# A budget: an entity keeps this many candidates, beside any that are likely by their own signals.
KEPT = 6


@dataclass(frozen=True, eq=False)
class Fit:
    """The scorer of a run, and what was fitted to its inputs."""

    scorer: Scorer
    columns: ColumnFit | None = None
    pools: Mapping[str, Figures] = field(default_factory=dict)
    groups: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Of duplicates, by pool, what `fit_groups` gave."""


def decide(task: Task, fit: Fit, candidates: pl.DataFrame) -> tuple[pl.DataFrame, Fit]:
    """The candidates that could win, with their `odds` and `confidence`; and the fit with their pools."""
    if task.within_one and len(candidates):
        return _decide_duplicates(task, fit, candidates)
    pools, decided, settings = {}, [], task.settings
    for (name,), members in candidates.partition_by("pool", as_dict=True).items():
        pool = str(name)
        members = _shortlist(members.with_columns(odds=fit.scorer.odds(members, pool).round(3)), settings.top)
        rivals = Rivals.of(members, pool, task.sizes(pool), task.curated, settings.cardinality)
        figures = saved_figures(settings.fitted, pool)
        confidence, pools[pool] = rivals.confidences(fit.scorer, members["odds"].to_numpy(), figures)
        confidence = with_namesakes_matched(members, confidence, fit.scorer.factors)
        decided.append(members.with_columns(confidence=confidence))
    added = (pl.lit(0, pl.Float32).alias(name) for name in ("odds", "confidence"))
    return pl.concat(decided or [candidates.with_columns(added)]), replace(fit, pools=pools)


def by_signals_alone(task: Task, fit: Fit, candidates: pl.DataFrame) -> tuple[pl.DataFrame, Fit]:
    """A rough `decide`. It is enough for a first round that only has to tell likely pairs from strangers."""
    odds = np.zeros(len(candidates), np.float32)
    for pool in task.shared_pools:
        rows = (candidates["pool"] == pool).to_numpy()
        odds[rows] = fit.scorer.odds(candidates.filter(rows), pool).round(3)
    return candidates.select(*PAIR, "pool", odds=odds, confidence=chance(odds)), fit


def with_columns_weighed(
    task: Task,
    candidates: pl.DataFrame,
    fields: Sequence[Field],
    anchors: pl.DataFrame,
    executor: Executor = LOCAL,
) -> tuple[pl.DataFrame, ColumnFit | None]:
    """The candidates with the signals of a model that is fitted to their fields; and that model."""
    (sources, targets), fitted = task.described_sizes, task.settings.fitted
    if not fields or not sources or candidates.is_empty():
        return candidates, None
    compared = agreements(fields, task, candidates, anchors, executor)
    if fitted:
        signals, columns = saved_columns(task, fitted, compared)
        return candidates.with_columns(signals), columns
    ends = rival_ends(task, candidates) if task.within_one else sides(candidates)
    columns = fit_columns(compared, ends, verdict_signs(candidates), (sources, targets), task.within_one)
    return candidates.with_columns(column_signals(columns, compared, (sources, targets))), columns


@dataclass(frozen=True, eq=False)
class Rivals:
    """The candidates of a pool of so many sources and targets, whose log odds may yet change."""

    pool: str
    ends: tuple[Ids, Ids]
    verdicts: Floats
    sizes: tuple[int, int]
    cardinality: str = "auto"
    signals: Columns = field(default_factory=dict)
    """Those that the scorer reads again beside the standing."""
    curated: tuple[bool, bool] = False, False

    @classmethod
    def of(
        cls,
        candidates: pl.DataFrame,
        pool: str,
        sizes: tuple[int, int],
        curated: tuple[bool, bool],
        cardinality: str = "auto",
    ) -> Self:
        read = [name for name in candidates.columns if {name, f"has_{name}"} & INPUTS]
        signals = signal_inputs(candidates.select(read), pool)
        signals = {name: each for name, each in signals.items() if name in INPUTS}
        signals["linked"] = float("support" in candidates)
        return cls(pool, sides(candidates), verdict_signs(candidates), sizes, cardinality, signals, curated)

    def confidences(
        self, scorer: Scorer, odds: Scores, figures: Figures | None = None
    ) -> tuple[Scores, Figures]:
        """The chance that each candidate is right, and the pool's figures unless they are given."""
        rows, standing = self.contest(odds)
        figures = figures or standing.figures(self.sizes)
        inputs = standing.inputs(figures, self.signals_of(rows, scorer.factors), self.curated)
        chances = chance(odds)
        chances[rows] = scorer.probabilities(inputs, standing.further())
        return np.where(self.verdicts == 0, chances, self.verdicts > 0).astype(np.float32), figures

    def contest(self, odds: Scores) -> tuple[Ids, Standing]:
        """The candidates that compete, and their standing. A known pair beats every rival."""
        odds = np.where(self.verdicts == 0, odds.clip(max=CERTAIN * 2 / 3), self.verdicts * CERTAIN)
        rows = np.flatnonzero(odds > HOPELESS)
        ends = self.ends[0][rows], self.ends[1][rows]
        return rows, Standing(ends, odds[rows].astype(np.float32), self._several)

    def signals_of(self, rows: Ids, factors: Mapping[str, float]) -> Columns:
        """The `signals` of some candidates, times the user's factors."""
        return {
            name: (each[rows] if isinstance(each, np.ndarray) else each) * factors.get(name, 1)
            for name, each in ({self.pool: 1.0} | self.signals).items()
        }

    @property
    def _several(self) -> tuple[bool | None, bool | None]:
        stated = self.cardinality
        return (None, None) if stated == "auto" else (stated[2] != "1", stated[0] != "1")


def verdict_signs(candidates: pl.DataFrame) -> Floats:
    """1 for each known pair, -1 for each refused one, else 0."""
    return (candidates["known"].cast(pl.Float32) * 2 - 1).fill_null(0).to_numpy()


def _decide_duplicates(task: Task, fit: Fit, candidates: pl.DataFrame) -> tuple[pl.DataFrame, Fit]:
    """A pair is right if it beats its rivals, or if its rivals are right too."""
    decided, pools, fitted = [], {}, task.settings.fitted
    groups = dict(fitted.groups if fitted else {})
    for pool in sorted(candidates["pool"].unique()):
        members = candidates.filter(pool=pool)
        members = members.with_columns(odds=fit.scorer.odds(members, pool).round(3))
        whole = Rivals.of(members, pool, task.sizes(pool), task.curated)
        odds, verdicts = members["odds"].to_numpy(), whole.verdicts
        confidence = np.where(verdicts == 0, chance(odds), verdicts > 0).astype(np.float32)
        for contest in contests(task, members, pool, (odds > HOPELESS) | (verdicts != 0)):
            signals = whole.signals_of(contest.rows, {})
            rivals = Rivals(pool, contest.ends, verdicts[contest.rows], contest.sizes, signals=signals)
            confidence[contest.rows], pools[contest.name] = rivals.confidences(
                fit.scorer, odds[contest.rows], saved_figures(fitted, contest.name)
            )
        rows = np.flatnonzero((odds > HOPELESS) & (verdicts == 0))
        open_ = members.select(name for name in (*PAIR, "odds", "attributes") if name in members)[rows]
        open_ = open_.with_columns(confidence=confidence[rows])
        if pool not in groups:
            groups[pool] = fit_groups(open_, task.source.fingerprints, task.sizes(pool)[0])
        confidence[rows] = np.maximum(confidence[rows], in_groups(open_, groups[pool]))
        decided.append(members.with_columns(confidence=confidence))
    return pl.concat(decided), replace(fit, pools=pools, groups=groups)


def _shortlist(candidates: pl.DataFrame, top: int | None) -> pl.DataFrame:
    odds, last = candidates["odds"].to_numpy(), max(KEPT, top or 0) - 1
    keep = (odds > HOPELESS / 2) | candidates["known"].is_not_null().to_numpy()
    for entities in sides(candidates):
        keep |= odds >= in_places(entities, odds, (last,))[0][entities]
    return candidates.filter(keep)
