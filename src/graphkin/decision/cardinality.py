"""Infers from the candidates whether an entity may have several partners."""

import polars as pl

from graphkin.decision.competition import Tolerance

# Two partners are equally good within these log odds. Curated classes are rarely duplicates; records often.
TIE = {"class": 0.5, "property": 0.5, "instance": 2.0}
# The tolerance where every entity has tied partners, which is also what a stated "n" gets.
FULL_TOLERANCE = 8.0
# Below this share of ties, they are chance and the side has one partner each.
LEAST_TIES = 0.06
# Imagined entities without a tie, so that one tie among a few decides nothing.
PRIOR_ENTITIES = 20


def infer_tolerance(candidates: pl.DataFrame, cardinality: str) -> Tolerance:
    """The tolerance for the candidates of one pool, from their `odds` or as the user stated it."""
    if cardinality != "auto":
        return Tolerance(FULL_TOLERANCE * (cardinality[2] != "1"), FULL_TOLERANCE * (cardinality[0] != "1"))
    tie = TIE[candidates["pool"][0]]
    # Entities with the same neighbours and no name are not duplicates, only undecided.
    likely = candidates.filter(pl.col("odds") > -tie, pl.col("words").is_not_null())

    def tolerance(side: str) -> float:
        odds = pl.col("odds")
        entities = likely.group_by(side).agg(best=odds.max(), tied=(odds > odds.max() - tie).sum() > 1)
        tied = entities.filter(pl.col("best") > 0)["tied"]
        share = int(tied.sum()) / (len(tied) + PRIOR_ENTITIES)
        return FULL_TOLERANCE * share if share >= LEAST_TIES else 0.0

    return Tolerance(tolerance("source"), tolerance("target"))


def without_duplicates(candidates: pl.DataFrame, sizes: tuple[int, int], tolerance: Tolerance) -> tuple[pl.DataFrame, tuple[int, int]]:
    """The candidates and sizes of a pool less the entities that are second partners, which leaves it one-to-one."""
    odds, remaining = pl.col("odds"), list(sizes)
    for number, (side, other, allowed) in enumerate([("source", "target", tolerance.target), ("target", "source", tolerance.source)]):
        if allowed:
            behind = odds.max().over(other) - odds
            second = odds.rank("ordinal", descending=True).over(other) > 1
            repeats = candidates.filter(odds == odds.max().over(side), second, behind < allowed + P["d"], odds > P["lo"])[side].unique()
            candidates = candidates.filter(~pl.col(side).is_in(repeats.implode()))
            remaining[number] -= len(repeats)
    return candidates, (remaining[0], remaining[1])

P = dict(d=2, lo=-6)

def spelled(tolerance: Tolerance) -> str:
    """As the user would state it: "1:n" where a source may have several targets."""
    return {(0, 0): "1:1", (1, 0): "1:n", (0, 1): "n:1", (1, 1): "n:m"}[
        tolerance.source > 0, tolerance.target > 0
    ]
