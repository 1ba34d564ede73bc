"""Finds the pairs that a user already knows in the two inputs."""

import polars as pl

from graphkin.alignment import Alignment
from graphkin.errors import GraphkinError
from graphkin.graph import Graph


def verdicts(known: Alignment, source: Graph, target: Graph, origin: str) -> pl.DataFrame:
    """Rows of `source` and `target` ids and whether the pair is accepted (`known`) or refused.

    A refusal wins over an acceptance. A refusal with one side null says that the other has no partner.
    Pairs of entities that an input no longer has are left out.
    """
    stated = known.frame.filter(pl.col("relation").is_in(["=", "!="]))
    found = stated.select(
        source=source.ids(stated["source"]),
        target=target.ids(stated["target"]),
        known=pl.col("relation") == "=",
    )
    present = (found["source"].is_null() == stated["source"].is_null()) & (
        found["target"].is_null() == stated["target"].is_null()
    )
    if len(stated) and not present.any():
        swapped = (
            target.ids(stated["source"]).is_not_null() & source.ids(stated["target"]).is_not_null()
        ).any()
        remedy = (
            "Its source and target are swapped."
            if swapped
            else "Ids must be full IRIs, or table ids as typed."
        )
        raise GraphkinError(
            f"{origin}: none of its pairs is in {source.origin} and {target.origin}. {remedy}"
        )
    return (
        found.filter(present).group_by("source", "target").agg(pl.col("known").all()).sort("source", "target")
    )
