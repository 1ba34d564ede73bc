"""Accepted pairs vouch for their neighbours, until the decisions stop changing."""

from collections.abc import Mapping

import polars as pl

from graphkin.candidates import among_free
from graphkin.decision.calibration import Calibration, apply, fit
from graphkin.decision.odds import default_weights, log_odds
from graphkin.index import Task
from graphkin.progress import stage
from graphkin.signals import measure
from graphkin.signals.context import Context

PAIR = ["source", "target"]
MOST_ROUNDS = 20
# A round that changes less than this share of the accepted pairs is the last.
STABLE = 0.005
# Pairs above this confidence lend support, in proportion to it.
ANCHOR = 0.25
# An entity keeps this many candidates; the rest could not win.
KEPT = 6
# The candidates from the third on show what chance looks like near an entity.
BYSTANDERS = (3, 5)
LOWEST_ODDS = -12.0

Calibrations = Mapping[str, Calibration]


def decide(task: Task, candidates: pl.DataFrame, start: Calibrations) -> tuple[pl.DataFrame, Calibrations]:
    """Fit each pool, and give its candidates their `odds` and `confidence`."""
    calibrations, decided = {}, []
    for (pool,), members in candidates.partition_by("pool", as_dict=True).items():
        members = _shortlist(members, task)
        sizes = task.sizes(str(pool))
        calibrations[str(pool)] = calibration = fit(members, sizes, task.settings, start.get(str(pool)))
        decided.append(apply(members, calibration))
    nothing = candidates.clear().with_columns(
        pl.lit(0, pl.Float32).alias(name) for name in ("sparseness", "odds", "confidence")
    )
    return pl.concat(decided or [nothing]), calibrations


def propagate(task: Task, candidates: pl.DataFrame) -> tuple[pl.DataFrame, Calibrations]:
    """Decide measured candidates, with what they say about each other. New ones appear on the way."""
    measured = candidates = candidates.with_columns(late=False)
    with stage("decide"):
        candidates, calibrations = decide(task, candidates, {})
    searched = -1
    for _ in range(MOST_ROUNDS):
        with stage("propagate"):
            context = Context(task, anchors(task, candidates))
            wide = among_free(task, context.neighbourhood.space, candidates.clear()) if len(_accepted(candidates)) > 1.3 * searched else candidates.select(PAIR).clear()
            searched = len(_accepted(candidates)) if len(wide) else searched
            wide = pl.concat([wide, context.usage.select(PAIR)]).unique()
            pairs = pl.concat(
                [candidates.select(PAIR), wide,
                    among_free(task, context.neighbourhood.space, candidates),
                ]
            )
            pairs = task.in_pools(pairs.unique()).sort(PAIR)
            measured = pl.concat(
                [measured, measure(task, pairs.join(measured, on=PAIR, how="anti")).with_columns(late=True)], how="diagonal"
            )
            measured = measured.update(wide.with_columns(late=False), on=PAIR)
            grown = pairs.select(PAIR).join(measured, on=PAIR, maintain_order="left")
            grown = grown.join(
                candidates.select(*PAIR, "odds", "confidence"), on=PAIR, how="left", maintain_order="left"
            )
            grown = context.measure(grown.with_columns(pl.col("confidence").fill_null(0)))
        before = _accepted(candidates)
        with stage("decide"):
            candidates, calibrations = decide(task, grown, calibrations)
        after = _accepted(candidates)
        if len(before) + len(after) - 2 * len(before.join(after, on=PAIR)) <= STABLE * len(after):
            break
    return candidates, calibrations


def anchors(task: Task, candidates: pl.DataFrame) -> pl.DataFrame:
    """The pairs that lend support: shared IRIs, and candidates in good standing."""
    shared = task.shared.select(*PAIR, confidence=pl.lit(1, pl.Float32))
    return pl.concat([shared, candidates.filter(pl.col("confidence") > ANCHOR).select(shared.columns)])


def _accepted(candidates: pl.DataFrame) -> pl.DataFrame:
    return candidates.filter(pl.col("confidence") > 0.55).select(PAIR)


def _shortlist(candidates: pl.DataFrame, task: Task) -> pl.DataFrame:
    """The best candidates of each entity, with how sparse the field around them is."""
    odds = pl.col("odds")
    default = log_odds(candidates.drop("sparseness", strict=False), default_weights(task.settings.weights))
    ranked = candidates.with_columns(odds=pl.Series(default).round(3))
    ranked = ranked.with_columns(
        odds.rank("ordinal", descending=True).over(side).alias(f"{side}_rank") for side in PAIR
    )
    crowds, cuts = [], []
    for side in PAIR:
        place = pl.col(f"{side}_rank")
        crowds.append(
            pl.when(place.is_between(*BYSTANDERS))
            .then(odds)
            .mean()
            .over(side)
            .fill_null(LOWEST_ODDS)
            .clip(LOWEST_ODDS)
        )
        cuts.append(odds >= pl.when(place <= max(KEPT, task.settings.top or 0)).then(odds).min().over(side))
    ranked = ranked.with_columns(crowd=pl.mean_horizontal(crowds))
    ranked = ranked.filter(pl.any_horizontal(*cuts, odds > -2, pl.col("known").is_not_null()))
    return ranked.with_columns(sparseness=pl.col("crowd").median() - pl.col("crowd")).drop(
        "crowd", "source_rank", "target_rank"
    )
