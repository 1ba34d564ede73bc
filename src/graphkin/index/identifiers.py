"""Pairs of entities that something outside their own names ties together."""

from collections.abc import Sequence

import polars as pl

from graphkin.index.pairs import summable
from graphkin.index.prepared import Index

# A code that more entities than this carry is a category, not an identifier.
MOST_HOLDERS = 10
# Cross-references are loose: one that only these two entities share is right about this often.
TRUST = 0.7


def shared_identifiers(source: Index, target: Index) -> pl.DataFrame:
    """The pairs that share a cross-reference or code, and how surely (`identifier`) it singles them out."""
    these, those = (
        index.identifiers.with_columns(holders=pl.len().over("code")).filter(
            pl.col("holders") <= MOST_HOLDERS
        )
        for index in (source, target)
    )
    shared = these.join(those, on="code").filter(~(pl.col("own") & pl.col("own_right")))
    sureness = TRUST / (pl.col("holders") * pl.col("holders_right")).sqrt()
    return shared.group_by(source="entity", target="entity_right").agg(
        identifier=(1 - summable((1 - sureness).log()).sum().exp()).cast(pl.Float32)
    )


def bridges(source: Index, target: Index, background: Sequence[Index]) -> pl.DataFrame:
    """The pairs that one entity of a `background` ontology names or cites on both sides, and how surely."""
    found = [pl.DataFrame(schema={"source": pl.UInt32, "target": pl.UInt32, "background": pl.Float32})]
    for middle in background:
        both = _ties(source, middle).join(_ties(target, middle), on="middle")
        found.append(
            both.select(
                source="entity", target="entity_right", background=pl.col("tie") * pl.col("tie_right")
            )
        )
    return pl.concat(found).group_by("source", "target").agg(pl.col("background").max())


def _ties(index: Index, middle: Index) -> pl.DataFrame:
    these, those = (side.names.frame.filter(pl.len().over("key") <= MOST_HOLDERS) for side in (index, middle))
    named = these.join(those, on="key").select(
        "entity", middle="entity_right", tie=pl.col("weight") * pl.col("weight_right")
    )
    cited = shared_identifiers(index, middle).select(
        entity="source", middle="target", tie=(pl.col("identifier") / TRUST).clip(0, 1)
    )
    ties = pl.concat([named, cited]).group_by("entity", "middle").agg(pl.col("tie").max())
    # Of several entities tied to one middle, or the reverse, the closest is meant.
    tie = pl.col("tie")
    return ties.with_columns(
        tie * (tie / tie.max().over("entity")) ** 2 * (tie / tie.max().over("middle")) ** 2
    )
