"""Adds to a run's equivalences the best other link of each entity that has none."""

from dataclasses import replace

import polars as pl

from graphkin.alignment import PAIR
from graphkin.graph import LINKS
from graphkin.index import Index, Task
from graphkin.resolve.broader import crosswalk
from graphkin.resolve.broader.overlap import Overlaps
from graphkin.resolve.broader.placing import LEAST_CONFIDENCE, Side
from graphkin.resolve.repair import repair


def broaden(task: Task, candidates: pl.DataFrame, weights: crosswalk.Weights | None = None) -> pl.DataFrame:
    """The selected candidates with their `relation`, and a kept "<", ">" or "?" row for each entity placed.

    Entities of both sides are placed; but of a table and a vocabulary, only the rows of the table.
    """
    overlaps = Overlaps(task)
    tables = [number for number, index in enumerate(task.indexes) if index.is_table]
    if tables:
        source, target = map(_with_parents, task.indexes, (groups.parents for groups in overlaps.groups))
        sides = [Side(replace(task, source=source, target=target), candidates, number) for number in tables]
    else:
        sides = [Side(task, candidates, number) for number in (0, 1)]
    is_crosswalk = task.of_tables or any(overlaps.groups[number].exist for number in tables)
    if is_crosswalk and all(map(len, overlaps.codes)):
        found = _crosswalk(overlaps, sides, weights or crosswalk.shipped_weights())
    else:
        found = [side.placed() for side in sides]
    placed = (
        pl.concat(found)
        .sort(-pl.col("confidence").round(4), "evidence")
        .unique(PAIR, keep="first")
        .sort(PAIR)
    )
    revived = placed.join(candidates.drop(placed.columns[2:], strict=False), on=PAIR, how="left")
    others = candidates.join(placed, on=PAIR, how="anti", maintain_order="left")
    rows = pl.concat([others, revived.with_columns(lost=None)], how="diagonal_relaxed")
    rows = rows.with_columns(pl.col("relation").fill_null("="))
    return repair(task, rows, relations=("<", ">"))[0] if task.settings.repair else rows


def _with_parents(index: Index, parents: pl.DataFrame) -> Index:
    """A table with a link for each parent that its columns name."""
    if not index.is_table:
        return index
    links = parents.select(subject="node", object="next", role=pl.lit("parent", LINKS["role"]))
    return index.with_parts(
        graph=replace(index.graph, links=pl.concat([index.graph.links, links], how="diagonal"))
    )


def _crosswalk(overlaps: Overlaps, sides: list[Side], weights: crosswalk.Weights) -> list[pl.DataFrame]:
    """For each side, the best link of each code that has none. Where that is doubtful, a placing wins."""
    anchors = _anchors(overlaps, sides[0].equivalences)
    pairs = crosswalk.weighed(overlaps, anchors, sides[0].barred.join(anchors, on=PAIR, how="anti"), weights)
    found = [_unequal(overlaps, pairs, sides[0].equivalences, weights)]
    for side in sides:
        own, placed = PAIR[side.number], side.placed()
        best = crosswalk.best_of(own, overlaps, pairs).join(anchors, on=own, how="anti")
        links = crosswalk.links(own, overlaps, best, weights)
        # Where both ways agree on a partner, the placing knows its relation.
        links = links.update(placed.drop("confidence"), on=PAIR)
        placed = placed.join(links.filter(pl.col("confidence") >= LEAST_CONFIDENCE), on=own, how="anti")
        found += [links.join(placed, on=own, how="anti"), placed]
    return found


def _unequal(
    overlaps: Overlaps, pairs: pl.DataFrame, equivalences: pl.DataFrame, weights: crosswalk.Weights
) -> pl.DataFrame:
    """The matched pairs with different names, of which one code is rather a part of the other."""
    task = overlaps.task
    found = equivalences.join(
        pl.concat([task.known.select(PAIR), task.shared.select(PAIR)]), on=PAIR, how="anti"
    )
    these, those = (
        index.names.frame.select("key", pl.col("entity").alias(side))
        for index, side in zip(task.indexes, PAIR, strict=True)
    )
    found = found.join(found.join(these, on="source").join(those, on=["target", "key"]), on=PAIR, how="anti")
    links = crosswalk.links("source", overlaps, pairs.join(found, on=PAIR, how="semi"), weights)
    return links.filter(pl.col("relation") != "?").update(found.cast({"confidence": pl.Float32}), on=PAIR)


def _anchors(overlaps: Overlaps, equivalences: pl.DataFrame) -> pl.DataFrame:
    """The pairs of codes that were matched, or that the user has linked in any way."""
    stated, graphs = overlaps.task.stated.frame, (index.graph for index in overlaps.task.indexes)
    given = pl.DataFrame({side: graph.ids(stated[side]) for side, graph in zip(PAIR, graphs, strict=True)})
    anchors = pl.concat([equivalences, given.with_columns(confidence=1.0)], how="vertical_relaxed")
    codes = (pl.Series(each).implode() for each in overlaps.codes)
    return anchors.filter(pl.col(side).is_in(each) for side, each in zip(PAIR, codes, strict=True))
