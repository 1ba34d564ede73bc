"""Pairs of entities that something outside their own names ties together."""

from collections.abc import Sequence

import polars as pl

from graphkin.index.pairs import summable
from graphkin.index.prepared import Index

# A code that more entities than this carry is a category, not an identifier.
MOST_HOLDERS = 10
# Cross-references are loose: one that only these two entities share is right about this often.
TRUST = 0.7
# A stated identity counts beyond the scale, so that it outweighs unlike names.
STATED = 3.0

_SHARED = pl.Schema(
    {
        "source": pl.UInt32(),
        "target": pl.UInt32(),
        "rarest": pl.UInt64(),
        "identifier": pl.Float32(),
        "cited": pl.Float32(),
    }
)


def shared_identifiers(source: Index, target: Index) -> pl.DataFrame:
    """The pairs that share a cross-reference or code, and how surely (`identifier`) it singles them out.

    `rarest` is the row of the source's identifiers that does so best. Where one entity gives the id of the
    other, `cited` is 1, or less if that id has several citers or the citer gives several.
    """
    if source.identifiers.is_empty() or target.identifiers.is_empty():
        return _SHARED.to_frame()
    is_stem, least = pl.col("code").str.ends_with("-"), 1 + (source is target)
    these, those = (
        index.identifiers.lazy()
        .with_row_index("row")
        .filter(pl.col("holders").is_between(least, MOST_HOLDERS))
        for index in (source, target)
    )
    shared = these.join(those.drop("code"), on="key").filter(~(pl.col("own") & pl.col("own_right")))
    if source is target:  # Each end of a pair is among the holders on the other side too.
        shared = shared.filter(pl.col("entity") != pl.col("entity_right"))
        shared = shared.with_columns(pl.col("holders", "holders_right") - 1)
    holders = pl.col("holders") * pl.col("holders_right")
    shared = shared.with_columns(
        stated=pl.col("firm") & pl.col("firm_right"),
        cited=pl.col("own") | pl.col("own_right"),
        doubt=summable((1 - TRUST / holders.sqrt()).log()),
        rarest=(2 * holders + is_stem).cast(pl.UInt64) * 2**32 + pl.col("row"),
    )
    pairs = shared.group_by(source="entity", target="entity_right").agg(
        pl.col("stated", "cited").any(), pl.col("doubt").sum(), pl.col("rarest").min()
    )
    cited = pl.col("cited")
    alone = pl.when(cited).then(1 / (cited.sum().over("source") * cited.sum().over("target")).sqrt())
    sureness = pl.when("stated").then(STATED).otherwise(1 - pl.col("doubt").exp())
    return pairs.select(
        "source",
        "target",
        pl.col("rarest") % 2**32,
        identifier=sureness.cast(pl.Float32),
        cited=alone.cast(pl.Float32),
    ).collect()


def ties(index: Index, background: Sequence[Index]) -> pl.DataFrame:
    """How surely (`tie`) each `entity` is the one that a `middle` entity of the background names or cites."""
    found = [pl.DataFrame(schema={"entity": pl.UInt32, "middle": pl.UInt64, "tie": pl.Float32})]
    for number, other in enumerate(background):
        found.append(_ties(index, other).with_columns(pl.col("middle").cast(pl.UInt64) + (number << 32)))
    return pl.concat(found)


def _ties(index: Index, middle: Index) -> pl.DataFrame:
    these, those = (side.names.frame.filter(pl.len().over("key") <= MOST_HOLDERS) for side in (index, middle))
    named = these.join(those, on="key").select(
        "entity", middle="entity_right", tie=pl.col("weight") * pl.col("weight_right")
    )
    cited = shared_identifiers(index, middle).select(
        entity="source", middle="target", tie=(pl.col("identifier") / TRUST).clip(0, 1)
    )
    found = pl.concat([named, cited]).group_by("entity", "middle").agg(pl.col("tie").max())
    # Of several entities tied to one middle, or the reverse, the closest is meant.
    tie = pl.col("tie")
    found = found.with_columns(
        tie * (tie / tie.max().over("entity")) ** 2 * (tie / tie.max().over("middle")) ** 2
    )
    return pl.concat([found, _cited_by_name(index, middle)]).group_by("entity", "middle").max()


def _cited_by_name(index: Index, middle: Index) -> pl.DataFrame:
    """Cross-references such as "Wikipedia:Optic_nerve" name their target in place of numbering it."""
    xrefs = middle.graph.values.filter(pl.col("role") == "xref")
    title = pl.col("text").str.extract(r"[:/#](\p{L}[\p{L}_\- ]{3,})$").str.replace_all("_", " ")
    titles = xrefs.select(middle="entity", text=title.str.to_lowercase())
    labels = index.names.first.select("entity", pl.col("text").str.to_lowercase())
    both = labels.filter(pl.col("text").is_unique()).join(titles, on="text")
    return both.select("entity", "middle", tie=pl.lit(1, pl.Float32))
