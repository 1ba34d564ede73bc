"""Aligns the attributes of accepted pairs, and weighs how far the values of other pairs agree."""

import numpy as np
import polars as pl

from graphkin.index import Task

# This many accepted pairs tell which attributes correspond as well as all of them would.
SAMPLE = 2000
LEAST_AGREEMENT = 0.1
CLOSE_RIVALS = 3
# Degrees of likeness whose worth is learnt one by one for each attribute.
LEVELS = [0.1, 0.3, 0.5, 0.7, 0.85, 0.99]
# Learnt shares start from this many imagined pairs, which keeps tiny inputs near no evidence.
SMOOTHING = 3.0
# Only pairs this power of whose confidence is still high show how right pairs agree.
SURENESS = 10
# No one attribute moves the log odds further than this.
MOST_WORTH = 6
MOST_CELLS = 50


def cell_likeness(task: Task, cells: pl.DataFrame) -> pl.Series:
    """From 0 to 1 for each `cell` and `cell_right`: by ratio for numbers, else by spelling."""
    these, those = cells["cell"].to_numpy(), cells["cell_right"].to_numpy()
    left, right = (
        task.source.cells.frame["number"].gather(these),
        task.target.cells.frame["number"].gather(those),
    )
    ratio = 1 - (left - right).abs() / (left.abs() + right.abs())
    near = pl.select(pl.when(left == right).then(1.0).otherwise(0.98 * ratio**3)).to_series()
    return near.fill_null(pl.Series(task.cells.products(these, those))).alias("likeness")


def aligned_attributes(task: Task, anchors: pl.DataFrame) -> pl.DataFrame:
    """How well the values of a `property` and a `property_right` agree on accepted pairs."""
    source, target = (index.cells.frame.select("cell", "entity", "property") for index in task.indexes)
    if source.is_empty() or target.is_empty():
        return pl.DataFrame(
            schema={"property": pl.UInt32, "property_right": pl.UInt32, "agreement": pl.Float32}
        )
    anchors = anchors.filter(
        pl.col("source").is_in(source["entity"].implode()), pl.col("target").is_in(target["entity"].implode())
    )
    anchors = (
        anchors.sort("source", "target").gather_every(anchors.height // SAMPLE + 1).with_row_index("anchor")
    )
    these = anchors.join(source, left_on="source", right_on="entity").filter(
        pl.len().over("anchor") <= MOST_CELLS
    )
    those = anchors.join(target, left_on="target", right_on="entity").filter(
        pl.len().over("anchor") <= MOST_CELLS
    )
    cells = these.join(those.select("anchor", "cell", "property"), on="anchor")
    likeness = cell_likeness(task, cells)
    best = (
        cells.with_columns(likeness)
        .group_by("anchor", "property", "property_right")
        .agg(pl.col("likeness", "confidence").max())
    )
    uses = pl.col("anchor").n_unique()
    best = best.with_columns(uses=(uses.over("property") + 0.5) * (uses.over("property_right") + 0.5))
    return best.group_by("property", "property_right").agg(
        agreement=(
            (pl.col("likeness") ** 2 * pl.col("confidence")).sum() / pl.col("uses").first().sqrt()
        ).cast(pl.Float32)
    )


def attribute_signal(task: Task, candidates: pl.DataFrame, attributes: pl.DataFrame) -> pl.Series:
    """The log odds that agreeing and differing values add: accepted pairs set against their close rivals."""
    source, target = (
        index.cells.frame.filter(~pl.col("is_name")).select("cell", "entity", "property")
        for index in task.indexes
    )
    agreement = pl.col("agreement")
    attributes = attributes.filter(
        agreement > LEAST_AGREEMENT,
        agreement == agreement.max().over("property"),
        agreement == agreement.max().over("property_right"),
    )
    if attributes.is_empty():
        return pl.repeat(None, len(candidates), dtype=pl.Float32, eager=True).alias("attributes")
    place = pl.min_horizontal(
        pl.col("odds").round(3).rank("min", descending=True).over(side) for side in ("source", "target")
    )
    rival = ((place <= CLOSE_RIVALS) * (1 - pl.col("confidence"))).fill_null(0)
    pairs = candidates.select(
        "source", "target", confidence=pl.col("confidence") ** SURENESS, rival=rival
    ).with_row_index("pair")
    cells = pairs.join(
        source.join(attributes, on="property").drop("agreement"), left_on="source", right_on="entity"
    ).join(target, left_on=["target", "property_right"], right_on=["entity", "property"])
    best = (
        cells.with_columns(cell_likeness(task, cells))
        .group_by("pair", "property")
        .agg(pl.col("likeness", "confidence", "rival").max())
    )
    best = best.with_columns(level=np.searchsorted(LEVELS, best["likeness"].to_numpy()))
    levels = best.group_by("property", "level").agg(pl.col("confidence", "rival").sum(), share=pl.len())
    share = pl.col("share") / pl.col("share").sum().over("property")
    right, wrong = (
        (pl.col(c) + SMOOTHING * share) / (pl.col(c).sum().over("property") + SMOOTHING)
        for c in ("confidence", "rival")
    )
    levels = levels.select("property", "level", worth=(right / wrong).log().clip(-MOST_WORTH, MOST_WORTH))
    sums = (
        best.join(levels, on=["property", "level"])
        .group_by("pair")
        .agg(attributes=pl.col("worth").sum().cast(pl.Float32))
    )
    return pairs.join(sums, on="pair", how="left", maintain_order="left")["attributes"]
