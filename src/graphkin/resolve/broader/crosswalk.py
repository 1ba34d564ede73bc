"""Gives each code of two classifications its best link, whether it is narrower, broader or overlaps.

A conditional logit ranks a code's candidates by their texts, and a second one again with the votes of its
group. Two logistic models then say how likely the best is a link, and whether one code lies within the other.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.fields.required import broken_requirements
from graphkin.resolve.broader.overlap import NEAREST, TRACE, Overlaps

Weights = Mapping[str, Mapping[str, float]]
"""For each of the four models, the weight of each clue."""

# `python -m benchmarks crosswalks --fit` writes it.
WEIGHTS_FILE = Path(__file__).with_name("crosswalk.json")
# A link that is right less often than this is not worth a look.
LEAST_CONFIDENCE = 0.05
# "<" or ">" is said only where it is three times as likely as not.
SURE_RELATION = 3 / 4


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def seen_from(side: str, pairs: pl.DataFrame) -> pl.DataFrame:
    """The weights are for the source's view. For the target's, the columns of the sides change places."""
    other = dict(zip(PAIR, PAIR[::-1], strict=True))
    names = {name: other[name[:6]] + name[6:] for name in pairs.columns if name[:6] in other}
    return pairs.rename(names) if side == "target" else pairs


def log_odds(weights: Mapping[str, float]) -> pl.Expr:
    return pl.sum_horizontal(
        weight * (1.0 if clue == "bias" else pl.col(clue)) for clue, weight in weights.items()
    )


def chance(weights: Mapping[str, float]) -> pl.Expr:
    """The probability that a logistic model with these weights gives each row."""
    return 1 / (1 + (-log_odds(weights)).exp())


def ranked(pairs: pl.DataFrame, weights: Mapping[str, float]) -> pl.DataFrame:
    """With, for each side, the pair's `score` and its `share` among the candidates of that side's code.

    A code's `appeal` is how well it suits any other, and its `load` how many of the other side's choose it.
    """
    for side in PAIR:
        pairs = pairs.with_columns(seen_from(side, pairs).select(log_odds(weights).alias(f"{side}_score")))
    for side, other in (PAIR, PAIR[::-1]):
        odds = pl.col(f"{side}_score").cast(pl.Float64).exp()
        # Of a short table's few candidates one is always the best, so strangers fill up the list.
        share = odds / (odds.sum() + (2 * NEAREST - pl.len().cast(pl.Int64)).clip(0)).over(side)
        pairs = pairs.with_columns(
            share.alias(f"{side}_share"), odds.sum().over(side).log().alias(f"{side}_appeal")
        )
        pairs = pairs.with_columns(
            (pl.col(f"{side}_share") + TRACE).log().alias(f"{side}_lead"),
            pl.col(f"{side}_share").sum().over(other).log1p().alias(f"{other}_load"),
        )
    return pairs


def with_votes(overlaps: Overlaps, pairs: pl.DataFrame, anchors: pl.DataFrame) -> pl.DataFrame:
    """Ranked pairs with the votes of their groups. `anchors` are the pairs that are accepted already."""
    likely = pairs.select(*PAIR, chance=pl.max_horizontal("source_share", "target_share"))
    links = pl.concat([likely, anchors.select(*PAIR, chance="confidence")], how="vertical_relaxed")
    links = links.filter(pl.col("chance") > TRACE).group_by(PAIR).agg(pl.col("chance").max()).sort(PAIR)
    return pairs.with_columns(**overlaps.votes(pairs, links))


def weighed(
    overlaps: Overlaps, anchors: pl.DataFrame, barred: pl.DataFrame, weights: Weights
) -> pl.DataFrame:
    """All candidates but the `barred`, ranked by both models."""
    pairs = overlaps.pairs(anchors).join(barred, on=PAIR, how="anti", maintain_order="left")
    pairs = pairs.filter(broken_requirements(overlaps.task, pairs.select(PAIR)).is_null())
    return ranked(with_votes(overlaps, ranked(pairs, weights["texts"]), anchors), weights["groups"])


def best_of(side: str, overlaps: Overlaps, pairs: pl.DataFrame) -> pl.DataFrame:
    """The first candidate of each code of one side. Equally good ones are told apart by their labels."""
    other = 1 - PAIR.index(side)
    labels = overlaps.task.indexes[other].graph.labels.gather(pairs[PAIR[other]])
    return pairs.sort(-pl.col(f"{side}_score").round(3), labels, PAIR[other]).unique(side, keep="first")


def links(side: str, overlaps: Overlaps, best: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """For these pairs of one side: source, target, confidence, relation and evidence. "?" is an overlap."""
    confidence = seen_from(side, best).select(confidence=chance(weights["link"]))
    inside = [seen_from(each, best).select(chance(weights["within"])).to_series() for each in PAIR]
    in_heading = [pl.col(f"{each}_in_heading") > 1 / 2 for each in PAIR]
    relation = pl.coalesce(
        *(
            pl.when((own >= SURE_RELATION) & (other < 1 / 2)).then(pl.lit(sign))
            for sign, (own, other) in (("<", inside), (">", inside[::-1]))
        ),
        # What is named like a code's group holds the code.
        pl.when(in_heading[1] & ~in_heading[0] & (pl.col("stems") < 1 / 2)).then(pl.lit("<")),
        pl.when(in_heading[0] & ~in_heading[1] & (pl.col("stems") < 1 / 2)).then(pl.lit(">")),
        pl.lit("?"),
    )
    names = (
        index.graph.labels.gather(best[each]).str.replace_all('"', "'")
        for index, each in zip(overlaps.task.indexes, PAIR, strict=True)
    )
    alike = pl.when(pl.col("stems") > 0).then(pl.lit("names")).otherwise(pl.lit("meaning"))
    clauses = [
        pl.format('similar {} "{}" and "{}"', alike, *map(pl.lit, names)),
        pl.when(pl.any_horizontal(in_heading)).then(
            pl.lit("neighbours: one is named like the other's group")
        ),
        pl.when(pl.col("siblings").exp() * TRACE > 1 / 4).then(
            pl.lit("neighbours: other members of their groups are linked too")
        ),
    ]
    evidence = pl.concat_str(clauses, separator="; ", ignore_nulls=True)
    found = best.with_columns(confidence).select(
        *PAIR, pl.col("confidence").cast(pl.Float32), relation=relation, evidence=evidence
    )
    return found.filter(pl.col("confidence") >= LEAST_CONFIDENCE)
