"""The list at the side of the page: filtered, ordered, and counted."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from graphkin.alignment import PAIR
from graphkin.web.review.pairs import present
from graphkin.web.review.session import Snapshot

# Enough to fill a tall window, so that the page's work does not grow with the alignment.
PAGE = 50
BINS = 40
_OPEN = pl.col("verdict").is_null()
PAIR_FILTERS = {
    "open": _OPEN,
    "included": pl.col("included"),
    "missed": _OPEN & ~pl.col("included"),
    "accepted": pl.col("verdict") != "!=",
    "rejected": pl.col("verdict") == "!=",
    "changed": pl.col("changed"),
    "all": pl.lit(True),
}
FILTERS = (*PAIR_FILTERS, *PAIR)
ORDERS = {
    "doubt": -pl.col("doubt"),
    "confidence": -pl.col("confidence"),
    "name": pl.coalesce("source_label", "target_label").str.to_lowercase(),
}
ROW = (*PAIR, "source_label", "target_label", "relation", "confidence", "verdict", "included", "changed")


@dataclass(frozen=True)
class Query:
    """What to list. `show` is a filter on pairs, or a side whose unmatched entities are wanted."""

    show: str = "open"
    kind: str = ""
    text: str = ""
    order: str = "doubt"
    position: int = 0


def page(snapshot: Snapshot, query: Query) -> dict[str, Any]:
    """The page of rows around a position, which is moved back if the list has become shorter."""
    if query.show in PAIR:
        rows = unmatched(snapshot, query.show)
    else:
        rows = snapshot.pairs.filter(PAIR_FILTERS[query.show])
    if query.kind:
        rows = rows.filter(kind=query.kind)
    texts = pl.col(*PAIR, "source_label", "target_label").str.to_lowercase()
    for word in query.text.lower().split():
        rows = rows.filter(pl.any_horizontal(texts.str.contains(word, literal=True)))
    position = max(min(query.position, len(rows) - 1), 0)
    start = position - position % PAGE
    order = rows.select(pl.arg_sort_by(ORDERS[query.order], nulls_last=True, maintain_order=True)).to_series()
    shown = rows.select(ROW)[order.slice(start, PAGE)]
    return {"total": len(rows), "position": position, "start": start, "rows": shown.to_dicts()}


def moved(snapshot: Snapshot) -> dict[str, Any]:
    """The undecided pairs that the last run brought in or took out: how many, and the first page of each."""
    changed = snapshot.pairs.filter("changed", _OPEN).sort(ORDERS["name"])
    lists = {"came": changed.filter("listed"), "went": changed.filter(listed=False)}
    return {
        name: {"total": len(rows), "rows": rows.select(ROW).head(PAGE).to_dicts()}
        for name, rows in lists.items()
    }


def unmatched(snapshot: Snapshot, side: str) -> pl.DataFrame:
    """The entities of one side that have no partner. Their doubt is their best candidate's confidence."""
    task, other = snapshot.run.task, PAIR[side == "source"]
    graph = task.indexes[PAIR.index(side)].graph
    best = snapshot.run.candidates.group_by(id=side).agg(pl.col("confidence").max())
    entities = graph.entities.with_columns(
        pl.col("kind").cast(pl.String), graph.labels.alias(f"{side}_label")
    )
    entities = entities.filter("matchable", pl.col("kind").is_in(task.kinds)).rename({"iri": side})
    entities = entities.join(snapshot.pairs.filter("included"), on=side, how="anti", maintain_order="left")
    if task.within_one:  # A pair of duplicates is listed one way only.
        entities = entities.filter(~pl.col(side).is_in(snapshot.pairs.filter("included")[other].implode()))
    alone = snapshot.decisions.filter(pl.col(other).is_null()).select(side, verdict="decision")
    entities = entities.join(alone, on=side, how="left", maintain_order="left")
    return entities.join(best, on="id", how="left", maintain_order="left").with_columns(
        *(pl.lit(None, pl.String).alias(name) for name in (other, f"{other}_label", "relation")),
        included=False,
        changed=False,
        doubt=pl.when(_OPEN).then(pl.col("confidence").fill_null(0)),
    )


def overview(snapshot: Snapshot) -> dict[str, Any]:
    """The size of each filter, and a histogram of the confidences of undecided pairs."""
    rows = snapshot.pairs
    counts = {
        name: len(rows.select("verdict", "included", "changed").filter(test))
        for name, test in PAIR_FILTERS.items()
    }
    undecided = rows.select("verdict", "included", "confidence").filter(_OPEN)
    place = (pl.col("confidence") * BINS + 1e-9).floor().clip(0, BINS - 1).cast(pl.Int32)
    bins = undecided.group_by(bin=place).agg(
        inside=pl.col("included").sum(), outside=(~pl.col("included")).sum()
    )
    return {
        "counts": counts,
        "bins": BINS,
        "histogram": bins.sort("bin").to_dicts(),
        "lowest": undecided.filter("included")["confidence"].min(),
        "dormant": len(snapshot.decisions) - len(present(snapshot.run.task, snapshot.decisions)),
    }
