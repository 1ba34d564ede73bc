"""Infers from the candidates whether an entity may have several partners."""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.index.pairs import summable
from graphkin.index.vectors import sides
from graphkin.model.competition import Floats, Tolerance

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
# Second partners are counted only if they are as good as first ones: above these log odds, and above this
# quantile of the first ones.
GOOD_ODDS, GOOD_QUANTILE = 2.0, 0.2
# Near misses come in families, and may be this many times as common on one side as the other suggests.
LOPSIDED = 4.0
# So many standard deviations of what remains are put down to luck.
LUCK = 1.5
# Fewer counted second partners for each first one than this are exceptions, which are left to `with_twins`.
LEAST_REPEATS = 0.02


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


def repeat_rates(candidates: pl.DataFrame, sizes: tuple[int, int], cardinality: str) -> tuple[float, float]:
    """How many further partners a source has for its first, and how many a target has, among instances.

    Near misses come second to a better pair of either entity alike. Duplicates do so on one side only.
    """
    odds = pl.col("odds")
    if cardinality == "1:1" or candidates["pool"][0] != "instance":
        return 0.0, 0.0
    good = candidates.select(*PAIR, "odds").filter(odds > GOOD_ODDS, candidates["known"].fill_null(True))
    # Most inputs have too few second places to look closer.
    if all(len(good) <= (1 + LEAST_REPEATS) * np.count_nonzero(np.bincount(side)) for side in sides(good)):
        return 0.0, 0.0
    firsts = good.filter(odds == odds.max().over(side) for side in PAIR)
    best = good.filter(odds >= firsts["odds"].quantile(GOOD_QUANTILE))
    held, seconds, by_chance = _second_places(best, sizes)
    by_chance *= LOPSIDED
    found = seconds - by_chance - LUCK * np.sqrt(seconds + by_chance) > LEAST_REPEATS * held
    # Once there are duplicates, the weaker of them count too.
    held, seconds, by_chance = _second_places(good, sizes)
    rates = np.maximum((seconds - by_chance) / held, LEAST_REPEATS)
    source, target = np.where(found & [cardinality[2] != "1", cardinality[0] != "1"], rates, 0).tolist()
    return source, target


def _second_places(pairs: pl.DataFrame, sizes: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
    """For each side its entities, their further pairs, and how many of those the other side suggests."""
    held = np.array([pairs[side].n_unique() for side in PAIR], float)
    # Exact copies tie, and the tolerance deals with them.
    seconds = np.array([pairs.n_unique([side, pl.col("odds").round(1)]) for side in PAIR]) - held
    taken = held / sizes
    return held, seconds, (seconds[::-1] + 0.25) * taken / taken[::-1]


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


def doubts(tolerance: Tolerance) -> tuple[str, ...]:
    """What to tell the user where the candidates cannot show whether crowds are copies or near misses."""
    if not all(0 < side < FULL_TOLERANCE for side in (tolerance.source, tolerance.target)):
        return ()
    return (
        "Many entities on both sides have several close partners, which were taken for near misses. "
        "If they are copies of one thing, add --cardinality n:m.",
    )


def spelled(tolerance: Tolerance) -> str:
    """As the user would state it: "1:n" where a source may have several targets."""
    source, target = np.add((tolerance.source, tolerance.target), tolerance.spare) > 0
    return ["1:1", "1:n", "n:1", "n:m"][int(source + 2 * target)]
