"""Picks the pairs to keep, and marks each other candidate with why it was `lost`."""

import numpy as np
import polars as pl

# Confidences this close are a tie, whatever order they were summed in.
DECIMALS = 4
# The least cut. Where the expected F1 is lower than twice this, doubtful pairs are noise, and the cut rises.
LEAST_THRESHOLD = 0.3
# Two equal claims on one partner get up to a half each. Clearly more says that an entity has several.
FURTHER_PARTNER = 0.55


def best_threshold(confidences: pl.Series) -> float:
    """The cut at which the expected F1 peaks, which is half of that F1."""
    ranked = np.sort(confidences.filter(confidences > 0.1).to_numpy().astype(np.float64))[::-1]
    expected = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return min(LEAST_THRESHOLD + abs(float(expected.max(initial=0)) / 2 - LEAST_THRESHOLD), 0.5)


def select(candidates: pl.DataFrame, cardinality: str, threshold: float | None) -> pl.DataFrame:
    """Greedy selection by falling `confidence`; `lost` is null for the pairs that are kept.

    Others are lost to "threshold", to a "rival", or to a "tie", which only an id could break. Where the
    column `known` is present, its pairs are kept or "refused" as it says. The cardinality "auto" also keeps
    each pair that is likely in spite of its rivals.

    >>> pairs = pl.DataFrame({"source": [1, 1, 2], "target": [1, 2, 2], "confidence": [0.9, 0.8, 0.6]})
    >>> select(pairs, "1:1", 0.5)["lost"].to_list()
    [None, 'rival', None]
    """
    threshold = best_threshold(candidates["confidence"]) if threshold is None else threshold
    single = single_sides(cardinality)
    known = pl.col("known") if "known" in candidates else pl.lit(None, pl.Boolean)
    pairs = candidates.select(
        "source", "target", known=known, score=pl.col("confidence").round(DECIMALS)
    ).with_row_index("row")
    lost = np.where(pairs["score"].to_numpy() >= round(threshold, DECIMALS), _RIVAL, _THRESHOLD)
    lost[pairs.filter(~pl.col("known"))["row"].to_numpy()] = _REFUSED
    leaders, open_pairs = pairs.filter("known"), pairs.filter(lost == _RIVAL, pl.col("known").is_null())
    lost[leaders["row"].to_numpy()] = _KEPT
    leads = pl.all_horizontal(True, *(pl.col("score") == pl.col("score").max().over(side) for side in single))
    alone = pl.all_horizontal(True, *(pl.col(side).is_unique() for side in single))
    while not open_pairs.is_empty():
        for side in single:
            open_pairs = open_pairs.join(leaders, on=side, how="anti")
        leaders = open_pairs.filter(leads)
        lost[leaders["row"].to_numpy()] = _TIE
        lost[leaders.filter(alone)["row"].to_numpy()] = _KEPT
        open_pairs = open_pairs.join(leaders, on="row", how="anti")
    if cardinality == "auto":
        further = np.isin(lost, (_RIVAL, _TIE)) & (pairs["score"].to_numpy() > FURTHER_PARTNER)
        lost[_beside_others(pairs.filter(further | (lost == _KEPT))).to_numpy()] = _KEPT
    return candidates.with_columns(lost=_REASONS.gather(lost))


def _beside_others(likely: pl.DataFrame) -> pl.Series:
    """The rows of the pairs that may all stand. A known partner is the only one, unless others have two."""
    known = pl.col("known").fill_null(False)
    if not likely["known"].any():
        return likely["row"]
    allowed = []
    for side in ("source", "target"):
        stated = known.sum().over(side)
        several = (stated > 1) | (stated == 0) & pl.col(side).is_duplicated()
        allowed.append(known | (stated == 0) | several.any())
    return likely.filter(allowed)["row"]


def is_crowded(selected: pl.DataFrame) -> bool:
    """Whether most plausible pairs of instances are dropped, and have plausible rivals on both sides."""
    plausible = selected.filter(pl.col("confidence") > 0.02, pool="instance")
    torn = pl.col("lost").is_not_null() & pl.col("source").is_duplicated() & pl.col("target").is_duplicated()
    return bool(plausible.select(torn.sum()).item() > 0.7 * len(plausible) + 20)


def single_sides(cardinality: str) -> list[str]:
    """The sides whose entities have one partner, unless with "auto" their candidates show otherwise."""
    return [side for side, end in (("source", 2), ("target", 0)) if cardinality[end] not in "nm"]


def rank(candidates: pl.DataFrame, top: int) -> pl.DataFrame:
    """The `top` best candidates of each source with their `rank`. Tied ones share the lower rank."""
    merit = pl.struct(
        pl.col("confidence").round(7), pl.col("odds").round(DECIMALS) if "odds" in candidates else pl.lit(0)
    )
    first, last = (merit.rank(method, descending=True).over("source") for method in ("min", "max"))
    return candidates.with_columns(rank=last).filter(first <= top)


_REASONS = pl.Series([None, "threshold", "rival", "tie", "refused"], dtype=pl.String)
_KEPT, _THRESHOLD, _RIVAL, _TIE, _REFUSED = range(5)
