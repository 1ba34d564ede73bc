"""Whether two properties join the same classes."""

import polars as pl

from graphkin.graph import Graph
from graphkin.index import Task

# A domain or range one step above or below the accepted one is often the same choice, made loosely.
ONE_STEP = 0.7


def signature(task: Task, pairs: pl.DataFrame, anchors: pl.DataFrame) -> list[pl.Series]:
    """How well the domains of each pair of properties correspond, and their ranges."""
    properties = (
        pairs.with_row_index("pair").filter(pl.col("pool") == "property").select("pair", "source", "target")
    )
    rows = pl.DataFrame({"pair": pl.int_range(pairs.height, dtype=pl.UInt32, eager=True)})
    out = []
    for role in ("domain", "range"):
        source, target = (_ends(index.graph, role) for index in task.indexes)
        both = properties.filter(
            pl.col("source").is_in(source["subject"].implode()),
            pl.col("target").is_in(target["subject"].implode()),
        )
        met = (
            source.join(anchors.select("confidence", object="source", image="target"), on="object")
            .join(both, left_on="subject", right_on="source")
            .join(target, left_on=["target", "image"], right_on=["subject", "object"])
            .group_by("pair")
            .agg((pl.col("confidence") * pl.col("weight") * pl.col("weight_right")).max().alias(role))
        )
        met = both.join(met, on="pair", how="left").with_columns(pl.col(role).fill_null(0).cast(pl.Float32))
        out.append(rows.join(met, on="pair", how="left", maintain_order="left")[role])
    return out


def _ends(graph: Graph, role: str) -> pl.DataFrame:
    ends = graph.linked(role).select("subject", "object", weight=pl.lit(1.0))
    parents = graph.linked("parent").select(object="subject", above="object")
    above = ends.join(parents, on="object").select("subject", object="above", weight=pl.lit(ONE_STEP))
    higher = above.join(parents, on="object").select("subject", object="above", weight=pl.lit(ONE_STEP**2))
    return pl.concat([ends, above, higher])
