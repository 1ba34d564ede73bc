"""Infers from the candidates whether an entity may have several partners."""

import polars as pl

from graphkin.decision.competition import Tolerance
from graphkin.index.pairs import summable

# Two partners are equally good within these log odds. Curated classes are rarely duplicates; records often.
TIE = {"class": 0.5, "property": 0.5, "instance": 2.0}
# Duplicates are the rule where this share of the entities have several known or equally named partners.
MANY_TIES = 0.2
# Records that are only alike may be duplicates or variants. From this share of ties on, they get a little
# tolerance: so many times the share, up to a limit.
FEW_TIES, TOLERANCE_PER_SHARE, MOST_DOUBT = 0.08, 8.0, 0.8
# So much that rivals hardly count. It is also what a stated "n" gets.
FULL_TOLERANCE = 15.0
# Imagined entities without a tie, so that one tie among a few decides nothing.
PRIOR_ENTITIES = 20
# Entities are duplicates if a partner with all but the same name has log odds this high and close for each.
TWIN_WORDS, TWIN_ODDS, TWIN_MARGIN = 0.97, 2.5, 1.0
# An entity whose best default log odds are lower than this has no partner, rather than a second place.
WEAK_ODDS = -6.0


def infer_tolerance(candidates: pl.DataFrame, cardinality: str) -> Tolerance:
    """The tolerance for the candidates of one pool, from their `odds` or as the user stated it."""
    if cardinality != "auto":
        return Tolerance(FULL_TOLERANCE * (cardinality[2] != "1"), FULL_TOLERANCE * (cardinality[0] != "1"))
    odds, pool = pl.col("odds"), candidates["pool"][0]
    likely = _resemblance(candidates.filter(odds > -TIE[pool]))

    def tolerance(side: str) -> float:
        close = odds > odds.max() - TIE[pool]
        partners = (pl.col("alike", "same") & close).sum()
        entities = likely.group_by(side).agg(odds.max(), partners, sure=pl.col("same").any()).filter(odds > 0)
        known = candidates.filter("known")[side].unique_counts()
        if max(_share(entities.filter("sure")["same"] > 1), _share(known > 1)) >= MANY_TIES:
            return FULL_TOLERANCE
        share = _share(entities["alike"] > 1) if pool == "instance" else 0.0
        return min(TOLERANCE_PER_SHARE * share, MOST_DOUBT) if share >= FEW_TIES else 0.0

    return Tolerance(tolerance("source"), tolerance("target"))


def _resemblance(pairs: pl.DataFrame) -> pl.DataFrame:
    """Whether each pair is `alike` or the `same` in its text, and not disputed by attributes or neighbours.

    Entities that only have the same neighbours are no duplicates, but undecided.
    """
    words, values, attributes, neighbours = (
        pl.col(name) if name in pairs else pl.lit(None, pl.Float32)
        for name in ("words", "values", "attributes", "neighbours")
    )
    undisputed = (attributes > -0.5).fill_null(True) & (neighbours > 0.4).fill_null(
        neighbours.is_null().all()
    )
    return pairs.select(
        "source",
        "target",
        "odds",
        alike=(pl.max_horizontal(words, values) > 0.3).fill_null(False) & undisputed,
        same=(pl.coalesce(words, values) > TWIN_WORDS).fill_null(False) & undisputed,
    )


def _share(tied: pl.Series) -> float:
    return int(tied.sum()) / (len(tied) + PRIOR_ENTITIES)


def without_duplicates(
    candidates: pl.DataFrame, sizes: tuple[int, int], tolerance: Tolerance
) -> tuple[pl.DataFrame, tuple[int, int]]:
    """The candidates and sizes of a pool less the entities that are second partners: a one-to-one pool."""
    odds, remaining, repeated = pl.col("odds"), list(sizes), pl.lit(False)
    for number, (side, other) in enumerate([("source", "target"), ("target", "source")]):
        if allowed := getattr(tolerance, other):
            second = odds.rank("ordinal", descending=True).over(other) > 1
            close = odds.max().over(other) - odds < min(allowed, 3) + TIE["instance"]
            repeats = candidates.filter(odds == odds.max().over(side), second, close, odds > WEAK_ODDS)[
                side
            ].unique()
            repeated |= pl.col(side).is_in(repeats.implode())
            remaining[number] -= len(repeats)
    return candidates.filter(~repeated), (remaining[0], remaining[1])


def with_twins(selected: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """Keep all the pairs that only share out one sure partner because they are duplicates of each other."""
    odds = pl.col("odds")
    sure = selected.with_row_index("row").filter(
        odds > TWIN_ODDS, pl.col("words") > TWIN_WORDS, pl.col("known").is_null()
    )
    sure = sure.filter(odds > odds.max().over(side) - TWIN_MARGIN for side in ("source", "target"))
    # Duplicates on both sides are more likely a series, such as the issues of a column, than one thing.
    sure = sure.filter(pl.col("source").is_unique() != pl.col("target").is_unique())
    shared = pl.max_horizontal(
        summable(pl.col("confidence")).sum().over(side) for side in ("source", "target")
    )
    twins = sure.select("row", joint=pl.min_horizontal(shared, 1 / (1 + (-odds).exp())).cast(pl.Float32))
    twins = twins.filter(pl.col("joint") >= max(threshold, 0.9))
    return selected.with_columns(
        selected["confidence"].clone().scatter(twins["row"], twins["joint"]),
        selected["lost"].clone().scatter(twins["row"], None),
    )


def spelled(tolerance: Tolerance) -> str:
    """As the user would state it: "1:n" where a source may have several targets."""
    return ["1:1", "1:n", "n:1", "n:m"][(tolerance.source > 0) + 2 * (tolerance.target > 0)]
