"""The pairs under review: those of the alignment and its near misses, and where each one stands."""

import polars as pl

from graphkin.alignment import CORRESPONDENCES, PAIR, Alignment, as_if_chosen, is_candidate
from graphkin.graph import Graph
from graphkin.index import Task
from graphkin.resolve import selection
from graphkin.results.run import Run

# Less likely pairs outnumber the alignment many times and are hardly ever right. They still show as rivals.
NEAR_MISS = 0.1
# A side on which fewer entities than this share have several partners is meant to have one each.
FEW_DUPLICATES = 0.05


def gather(run: Run, alignment: Alignment) -> pl.DataFrame:
    """The correspondences of an alignment, which are `listed`, and the run's near misses.

    `chance` is that of being right. A `reserve` pair joins the alignment when the threshold falls to it.
    """
    # A ranking's best candidate that was not chosen is a near miss.
    unchosen = is_candidate(alignment.frame)
    listed = alignment.frame.with_columns(listed=~unchosen, reserve=unchosen).filter(
        pl.col("relation") != "!="
    )
    if "rank" in listed:
        listed = as_if_chosen(listed).filter(pl.col("rank").fill_null(1) == 1).drop("rank")
    listed = listed.unique(PAIR, keep="first", maintain_order=True)
    listed = listed.with_columns(chance=_chances(run, listed))
    listed = describe(run.task, listed)
    return pl.concat([listed, _near_misses(run, listed)], how="diagonal_relaxed").with_columns(changed=False)


def carry_over(before: pl.DataFrame, after: pl.DataFrame, decided: pl.DataFrame) -> pl.DataFrame:
    """The pairs of a new run, with those that it moved in or out marked `changed`.

    Decided pairs keep their old row, or their lack of one, since the run was told of them: undoing a decision
    must bring back what stood before it. Dropped pairs stay in reach.
    """
    dropped = before.filter("listed").with_columns(listed=False, reserve=False, chance=0.0)
    rows = pl.concat(
        [before.join(decided, on=PAIR, how="semi"), after.join(decided, on=PAIR, how="anti"), dropped],
        how="diagonal_relaxed",
    )
    rows = rows.unique(PAIR, keep="first", maintain_order=True)
    rows = rows.join(before.select(*PAIR, was="listed"), on=PAIR, how="left", maintain_order="left")
    return rows.with_columns(changed=pl.col("listed") != pl.col("was").fill_null(False)).drop("was")


def judge(task: Task, pairs: pl.DataFrame, decisions: pl.DataFrame, threshold: float | None) -> pl.DataFrame:
    """The pairs with their `decision`, whether they are `included`, and whether they are `open` to one.

    A pair is not once it, or a pair that shares an entity with it, has settled the matter.
    """
    added = describe(task, present(task, decisions).drop_nulls(PAIR).select(PAIR))
    added = added.join(pairs, on=PAIR, how="anti").sort(PAIR)
    added = added.with_columns(relation=pl.lit("="), listed=False, reserve=False, changed=False, chance=0.0)
    rows = pl.concat([pairs, added], how="diagonal_relaxed")
    rows = rows.join(decisions, on=PAIR, how="left", maintain_order="left")

    def among(entities: pl.DataFrame, sides: list[str]) -> pl.Expr:
        found = (pl.col(side).is_in(entities[side].drop_nulls().implode()) for side in sides)
        return pl.any_horizontal(pl.lit(False), *found)

    alone = among(decisions.filter(pl.any_horizontal(pl.col(PAIR).is_null())), PAIR)
    accepted = rows.filter(decision="=")
    taken = among(accepted, single_sides(task, pairs))
    proposed = pl.col("listed")
    if threshold is not None:
        wanted = proposed | (pl.col("reserve") & ~among(accepted, PAIR))
        proposed = wanted & (pl.col("confidence") >= threshold)
    ruled_out = pl.when(alone, pl.col("relation") == "=").then(pl.lit("!="))
    rows = rows.with_columns(verdict=pl.coalesce("decision", ruled_out))
    rows = rows.with_columns(included=pl.coalesce(pl.col("verdict") != "!=", proposed))
    settled = taken & ~pl.col("included") | among(accepted, PAIR) & pl.col("included")
    return rows.with_columns(open=pl.col("verdict").is_null() & ~settled.fill_null(False))


def single_sides(task: Task, pairs: pl.DataFrame) -> list[str]:
    """The sides whose entities have one equivalent each: as the user says, or else as a rule."""
    if task.within_one:  # Duplicates come in groups of any size.
        return []
    if (cardinality := task.settings.cardinality) != "auto":
        return selection.single_sides(cardinality)
    listed = pairs.filter("listed", relation="=")
    return [side for side in PAIR if listed[side].n_unique() >= (1 - FEW_DUPLICATES) * len(listed)]


def ids(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The ids of the IRIs in `source` and `target`; null where an input has no such entity."""
    found = {}
    for side, index in zip(PAIR, task.indexes, strict=True):
        # Most calls are about a few pairs, for which sorting every entity would be the whole cost.
        named = index.graph.entities.filter(pl.col("iri").is_in(pairs[side].implode()))
        found[side] = Graph(named).ids(pairs[side])
    return pl.DataFrame(found)


def present(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The rows that name no entity which the inputs lack."""
    found = ids(task, pairs)
    return pairs.filter(*(found[side].is_null() == pairs[side].is_null() for side in PAIR))


def describe(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs with their kind and labels, taken from the inputs where they have none."""
    found = ids(task, pairs)
    for side, index in zip(PAIR, task.indexes, strict=True):
        columns = {"kind": index.graph.entities["kind"].cast(pl.String), f"{side}_label": index.graph.labels}
        for name, values in columns.items():
            given = pl.col(name) if name in pairs else pl.lit(None, CORRESPONDENCES[name])
            pairs = pairs.with_columns(pl.coalesce(given, values.gather(found[side])).alias(name))
    return pairs


def _chances(run: Run, listed: pl.DataFrame) -> pl.Series:
    """The mean of the stated confidence and the run's, which is a second opinion on another tool's pairs."""
    weighed = pl.concat(
        [
            run.task.shared.select(*PAIR, own=1.0),
            run.candidates.select(*PAIR, own=pl.col("confidence").cast(pl.Float64)),
        ]
    ).unique(PAIR, keep="first")
    rows = ids(run.task, listed).hstack(listed.select("relation", "confidence"))
    rows = rows.join(weighed, on=PAIR, how="left", maintain_order="left")
    return rows.select(
        pl.when(pl.any_horizontal(pl.col(PAIR).is_null()))
        .then(0.0)
        .when(pl.col("relation") == "=")
        .then((pl.col("confidence") + pl.col("own").fill_null(0)) / 2)
        .otherwise("confidence")
    ).to_series()


def _near_misses(run: Run, listed: pl.DataFrame) -> pl.DataFrame:
    taken = ids(run.task, listed)
    near = run.candidates.filter(pl.col("confidence") >= NEAR_MISS).join(taken, on=PAIR, how="anti")
    free = near.filter(
        pl.col("lost").fill_null("threshold") == "threshold",
        *(~pl.col(side).is_in(taken[side].drop_nulls().implode()) for side in PAIR),
    )
    reserve = selection.select(free, "1:1", 0).select(*PAIR, reserve=pl.col("lost").is_null())
    near = run.explained(near).join(reserve, on=PAIR, how="left")
    # A confident pair that the run itself dropped has something against it that its confidence omits.
    chance = pl.when(pl.col("lost").is_null()).then("confidence").otherwise(pl.col("confidence").clip(0, 0.5))
    near = near.with_columns(pl.col("reserve").fill_null(False), chance=chance, listed=False)
    rows = Alignment.of(run.correspondences(near, "reserve", "chance", "listed")).frame
    return rows.filter(pl.col("kind").is_in(run.task.kinds)).sort(PAIR)
