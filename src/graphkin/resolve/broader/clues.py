"""The possible broader partners of one side's unmatched entities, and what speaks for each."""

import polars as pl

from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.resolve.broader.heads import heads, narrowings

KEY = ["entity", "partner"]
# A partner further up than this is hardly the closest, and the limit also ends cycles.
MOST_STEPS = 12
# A parent that fewer of an entity's relatives point to is a coincidence.
LEAST_VOTES = 0.1
LOOKALIKES = 3
# A class with more children than this is a catch-all: that relatives lie there places nothing.
CATCH_ALL = 500
# Log odds this far below even still mark a relative, though never an equivalent.
RELATIVE_ODDS = 6.0
# How sure a partner is on one clue alone. An inherited one is entailed by the pair that it comes through;
# a label with the same head is broader at least three times in four.
ALONE = pl.max_horizontal("inherited", 0.75 * pl.col("named") * pl.col("labelled"))


def clues(
    lower: Index, upper: Index, free: pl.Series, accepted: pl.DataFrame, near: pl.DataFrame
) -> pl.DataFrame:
    """One row for each `entity` of `free` and possible `partner`, with a column from 0 up for each clue.

    `accepted` has the entity, partner and confidence of the equivalences; `near` the `odds` of other pairs.
    """
    up, partner_up = parents(lower.graph), parents(upper.graph)
    entities = free.to_frame("entity")
    inherited = nearest_matched(entities, up, accepted)
    specific = partner_up.filter(pl.len().over("next") <= CATCH_ALL)
    # Each accepted pair points to the parents of its partner.
    pointers = accepted.join(specific, left_on="partner", right_on="node").select("entity", partner="next")
    links = lower.graph.linked("restriction").filter(quantifier="some")
    groups = {
        "siblings": up,
        "fellows": links.select(node="subject", next=pl.struct("property", "object").hash()).unique(),
        "namesakes": heads(lower),
    }
    votes = {name: _votes(members, pointers) for name, members in groups.items()}
    near = near.join(entities, on="entity", how="semi").with_columns(
        alike=1 / (1 + (-(pl.col("odds") + RELATIVE_ODDS) / 3).exp())
    )
    place = pl.col("odds").round(3).rank("min", descending=True).over("entity")
    closest = near.filter(place <= LOOKALIKES, pl.col("odds") > -RELATIVE_ODDS)
    proposed = [
        inherited.select(
            *KEY, "through", inherited="confidence", close=pl.col("confidence") / pl.col("steps")
        ),
        narrowings(lower, free, upper),
        *(
            entities.join(members, left_on="entity", right_on="node")
            .join(votes[name], on="next")
            .group_by(KEY)
            .agg(pl.col("share").max().alias(name))
            for name, members in groups.items()
        ),
        entities.join(votes["siblings"], left_on="entity", right_on="next").select(*KEY, children="share"),
        closest.join(specific, left_on="partner", right_on="node")
        .group_by("entity", partner="next")
        .agg(cousins=pl.col("alike").sum() / LOOKALIKES),
    ]
    table = pl.concat([part.select(KEY) for part in proposed]).unique()
    for part in (*proposed, near.select(*KEY, "alike")):
        table = table.join(part, on=KEY, how="left")
    table = table.with_columns(pl.exclude(*KEY, "through").fill_null(0))
    # Every entity has relatives, even one that belongs nowhere on the other side, so one kind is not enough.
    hints = pl.sum_horizontal(pl.col(*groups, "children", "cousins") > 0)
    return _with_lineage(table.filter((pl.col("inherited") + pl.col("named") > 0) | (hints > 1)), partner_up)


def _votes(members: pl.DataFrame, pointers: pl.DataFrame) -> pl.DataFrame:
    """For each group (`next`), the `share` of its matched members that point to a `partner`."""
    return (
        members.join(pointers, left_on="node", right_on="entity")
        .with_columns(voters=pl.col("node").n_unique().over("next"))
        .group_by("next", "partner")
        .agg(share=pl.col("node").n_unique() / (pl.col("voters").first() + 1))
        .filter(pl.col("share") >= LEAST_VOTES)
    )


def _with_lineage(table: pl.DataFrame, up: pl.DataFrame) -> pl.DataFrame:
    """Add whether a partner lies `within` a sure one, has one `beneath` it, and how many it `gathers`."""
    ancestors = frontier = table.select(pl.col("partner").unique()).with_columns(node="partner")
    for _ in range(MOST_STEPS):
        frontier = frontier.join(up, on="node").select("partner", node="next").unique()
        if (frontier := frontier.join(ancestors, on=["partner", "node"], how="anti")).is_empty():
            break
        ancestors = pl.concat([ancestors, frontier])
    strong = table.select(*KEY, strength=ALONE)
    lines = strong.join(ancestors.filter(pl.col("partner") != pl.col("node")), on="partner").join(
        strong, left_on=["entity", "node"], right_on=KEY
    )
    within = lines.group_by(KEY).agg(within=pl.col("strength_right").max())
    beneath = lines.group_by("entity", partner="node").agg(
        beneath=pl.col("strength").max(), gathers=pl.len().log1p()
    )
    table = table.join(within, on=KEY, how="left").join(beneath, on=KEY, how="left")
    return table.with_columns(pl.col("within", "beneath", "gathers").fill_null(0))


def parents(graph: Graph) -> pl.DataFrame:
    """Each `node` and the one `next` above it. The members of a union are no parents."""
    links = graph.linked("parent").filter(pl.col("group").is_null())
    return links.select(node="subject", next="object").unique()


def nearest_matched(entities: pl.DataFrame, steps: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    """The first accepted pair on each path from an `entity`: its `partner`, `through` which node, how far."""
    pairs = accepted.select("partner", "confidence", through="entity")
    frontier, found = entities.select("entity", through="entity"), []
    for count in range(1, MOST_STEPS + 1):
        frontier = (
            frontier.join(steps, left_on="through", right_on="node").select("entity", through="next").unique()
        )
        found.append(frontier.join(pairs, on="through").with_columns(steps=count))
        if (frontier := frontier.join(pairs, on="through", how="anti")).is_empty():
            break
    return pl.concat(found).sort("steps", -pl.col("confidence"), "through").unique(KEY, keep="first")
