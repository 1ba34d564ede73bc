"""Selects for a batch as the full run did, although most rivals of its rows are not there.

A row alone looks surer than it did among the others. So the full run also finds the cuts at which each of its
rows, taken alone, best gets its decision again. A batch's cuts lie between those and the run's own.
"""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.fitted import Cuts
from graphkin.index import Task
from graphkin.index.pairs import in_places
from graphkin.index.vectors import Mask, Scores, sides
from graphkin.model.decision import Fit, Rivals, verdict_signs
from graphkin.resolve.selection import DECIMALS, FURTHER_PARTNER, best_threshold, select

# A budget: the share of the full run's pairs that each cut may cost.
MOST_LOST = 0.005


def fit_cuts(task: Task, fit: Fit, pool: str, decided: pl.DataFrame) -> Cuts:
    """From the candidates of a pool, after selection."""
    usual, kept = best_threshold(decided["confidence"]), decided["lost"].is_null().to_numpy()
    first, further, spare = [], [], MOST_LOST * kept.sum()
    for side in range(len(PAIR)):
        ends = [each if at == side else np.arange(len(each)) for at, each in enumerate(sides(decided))]
        rivals = Rivals(
            pool, (ends[0], ends[1]), verdict_signs(decided), task.sizes(pool), task.settings.cardinality
        )
        alone = rivals.confidences(fit.scorer, decided["odds"].to_numpy(), fit.pools[pool])[0]
        leads = alone >= in_places(ends[side], alone * 100, (0,))[0][ends[side]] / 100
        first.append(_closest_cut(alone[leads], kept[leads], usual, spare))
        further.append(_closest_cut(alone[~leads], kept[~leads], FURTHER_PARTNER, spare))
    return Cuts(round(usual, DECIMALS), first, further)


def select_in_pool(task: Task, pool: str, candidates: pl.DataFrame) -> pl.DataFrame:
    """`select` by the saved cuts of the pool, if there are any and the user gave no threshold."""
    settings, fitted = task.settings, task.settings.fitted
    if fitted is None or pool not in fitted.cuts or settings.threshold is not None:
        return select(candidates, settings.cardinality, settings.threshold)
    cuts, absent = fitted.cuts[pool], 1 - np.array(task.batch_shares)
    side = int(absent.argmax())
    first = cuts.usual + absent[side] * (cuts.first[side] - cuts.usual)
    selected = select(candidates, settings.cardinality, float(first))
    confidence, kept = pl.col("confidence"), pl.col("lost").is_null()
    further = kept & pl.col("known").is_null() & (confidence < (confidence * kept).max().over(PAIR[side]))
    doubtful = further & (confidence < absent[side] * cuts.further[side])
    return selected.with_columns(lost=pl.when(doubtful).then(pl.lit("rival")).otherwise("lost"))


def _closest_cut(confidences: Scores, kept: Mask, usual: float, spare: float) -> float:
    """The cut that gives the most of these decisions and drops no more than `spare` kept pairs.

    Of several, it is the one nearest the `usual` cut.
    """
    cuts = np.arange(1001) / 1000
    counts = (
        np.bincount((confidences[each] * 1000).astype(int), minlength=len(cuts)) for each in (kept, ~kept)
    )
    ours, others = (each[::-1].cumsum()[::-1] for each in counts)
    merit = np.where(ours >= ours[0] - spare, ours - others, -np.inf)
    best = cuts[merit == merit.max()]
    return float(best[np.abs(best - usual).argmin()])
