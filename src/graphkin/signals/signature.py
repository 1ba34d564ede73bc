"""Whether two properties join the same classes."""

import polars as pl

from graphkin.alignment import PAIR
from graphkin.graph import Graph
from graphkin.index import Task
from graphkin.index.pairs import summable

# A class just above or below the accepted partner is sometimes the same choice, made loosely.
ONE_STEP = 0.9
# An end that only one side states, or two different datatypes, neither agree nor disagree.
UNSAID = 0.8
# Two classes without a partner are this alike, and up to LEANING more as their own odds pass WEAK_ODDS.
OPEN, LEANING, WEAK_ODDS = 0.6, 0.35, -7.0


def signature(task: Task, candidates: pl.DataFrame, anchors: pl.DataFrame) -> pl.Series:
    """How well the domains of each pair of properties correspond, times how well their ranges do."""
    pairs = candidates.select(PAIR).with_row_index("pair")
    properties = pairs.filter(candidates["pool"] == "property")
    source, target = (
        index.graph.linked("domain", "range").select("subject", "role", "object") for index in task.indexes
    )
    ends = (
        properties.join(
            pl.DataFrame({"role": ["domain", "range"]}, schema={"role": source["role"].dtype}), how="cross"
        )
        .join(source, left_on=["source", "role"], right_on=["subject", "role"], how="left")
        .join(target, left_on=["target", "role"], right_on=["subject", "role"], how="left")
        .select("pair", "role", source="object", target="object_right")
        .filter(pl.col("source").is_not_null() | pl.col("target").is_not_null())
    )
    likeness = _class_likeness(task, ends.select(PAIR).drop_nulls().unique(), candidates, anchors)
    stated = pl.col("source").is_not_null() & pl.col("target").is_not_null()
    ends = (
        ends.filter(stated.any().over("pair"))
        .join(likeness, on=PAIR, how="left")
        .with_columns(pl.col("likeness").fill_null(UNSAID))
    )
    # Each member of a union needs a counterpart, and one that has none counts twice against it.
    covered = pl.concat(
        ends.group_by("pair", "role", side).agg(pl.col("likeness").max()).drop(side) for side in PAIR
    )
    both = covered.group_by("pair", "role").agg(summable(pl.col("likeness")).mean() ** (1 + (pl.len() > 2)))
    joint = both.group_by("pair").agg(signature=pl.col("likeness").product().cast(pl.Float32))
    return pairs.join(joint, on="pair", how="left", maintain_order="left")["signature"]


def _class_likeness(
    task: Task, classes: pl.DataFrame, candidates: pl.DataFrame, anchors: pl.DataFrame
) -> pl.DataFrame:
    """Accepted pairs count in full and their relatives less. Two unmatched classes are an open question."""
    source, target = (index.graph for index in task.indexes)
    relatives = pl.concat([_relatives(anchors, source, "source"), _relatives(anchors, target, "target")])
    related = pl.concat([anchors, relatives]).group_by(PAIR).agg(related=pl.col("confidence").max())
    classes = classes.join(related, on=PAIR, how="left").join(
        candidates.select(*PAIR, "odds", "confidence"), on=PAIR, how="left"
    )
    free = []
    for side in PAIR:
        taken = anchors.group_by(side).agg(pl.col("confidence").max().alias(f"{side}_taken"))
        classes = classes.join(taken, on=side, how="left")
        free.append(1 - pl.col(f"{side}_taken").fill_null(0))
    builtin = [
        (graph.entities["detail"] == "builtin").fill_null(False).gather(classes[side])
        for graph, side in ((source, "source"), (target, "target"))
    ]
    leaning = (1 / (1 + (WEAK_ODDS - pl.col("odds")).exp())).fill_null(0)
    own = pl.col("confidence").fill_null(0)
    open_question = own + pl.min_horizontal(free) * (OPEN + LEANING * leaning)
    unshared = (
        pl.when(builtin[0] & builtin[1])
        .then(UNSAID)
        .when(builtin[0] | builtin[1])
        .then(0)
        .otherwise(open_question)
    )
    return classes.select(*PAIR, likeness=pl.max_horizontal("related", unshared).clip(0, 1))


def _relatives(anchors: pl.DataFrame, graph: Graph, side: str) -> pl.DataFrame:
    parents = graph.linked("parent").select("subject", "object")
    steps = pl.concat([parents, parents.select(subject="object", object="subject")])
    moved = anchors.join(steps, left_on=side, right_on="subject").with_columns(
        pl.col("object").alias(side), pl.col("confidence") * ONE_STEP
    )
    return moved.select(anchors.columns)
