"""Whether two instances belong to classes that correspond."""

import polars as pl

from graphkin.alignment import PAIR
from graphkin.index import Index, Task
from graphkin.index.hierarchy import adjacency, reach

# Only classes matched this surely can set their instances apart.
SURE = 0.8


def type_clash(task: Task, candidates: pl.DataFrame, anchors: pl.DataFrame) -> pl.Series:
    """1 where both instances have matched classes but none in common, 0 where they have one, else null."""
    typed = (
        candidates[side].is_in(index.graph.linked("type")["subject"].implode()).any()
        for index, side in zip(task.indexes, PAIR, strict=True)
    )
    if not all(typed):
        return pl.repeat(None, len(candidates), dtype=pl.Float32, eager=True).alias("clash")
    classes = anchors.filter(pl.col("confidence") > SURE).with_row_index("anchor")
    pairs = candidates.select("source", "target")
    for index, side in zip(task.indexes, PAIR, strict=True):
        types = _matched_types(index, classes.select("anchor", object=side))
        pairs = pairs.join(types.rename({"subject": side}), on=side, how="left", maintain_order="left")
    common = pl.col("anchor").list.set_intersection("anchor_right").list.len()
    return pairs.select(clash=(common == 0).cast(pl.Float32)).to_series()


def _matched_types(index: Index, classes: pl.DataFrame) -> pl.DataFrame:
    """For each instance, the anchors of its classes and of their parents."""
    types = reach(adjacency(index.graph.linked("type"), len(index.graph)), index.hierarchy.parents, 1).tocoo()
    links = pl.DataFrame({"subject": types.row, "object": types.col}).cast(pl.UInt32)
    return links.join(classes, on="object").group_by("subject").agg("anchor")
