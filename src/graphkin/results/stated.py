"""Puts a curator's rows back into a result as they were stated, and says what the result is about."""

from dataclasses import replace

import polars as pl

from graphkin.alignment import CORRESPONDENCES, KNOWN, PAIR, RECORD, Alignment, is_candidate
from graphkin.formats.alignments.predicates import CLOSE, IS_PAIR, optional
from graphkin.formats.alignments.publishing import joint_header, published
from graphkin.formats.alignments.sssom.justifications import BY_HAND
from graphkin.graph import Graph
from graphkin.index import Task

KEY = [*PAIR, "relation"]
TYPES = {"object": "owl object property", "datatype": "owl data property", "concept": "skos concept"}
PEOPLE = ("author_id", "author_label", "reviewer_id", "reviewer_label")


def as_stated(task: Task, found: Alignment) -> Alignment:
    """A run's alignment with the known rows in place of its own, under the header that the user gave."""
    overlaps = (pl.col("relation") == "?") & ~is_candidate(found.frame)
    if len(found.frame.filter(overlaps)):
        found = replace(
            found, frame=found.frame.with_columns(predicate=pl.when(overlaps).then(pl.lit(CLOSE)))
        )
    found = described(_restored(task, found), task.source.graph, task.target.graph)
    return published(found, task.settings.metadata, task.settings.predicate)


def described(alignment: Alignment, source: Graph, target: Graph) -> Alignment:
    """With the names and releases of its inputs, and the types that OWL and SSSOM ask of its entities."""
    frame = alignment.frame
    types: dict[str, str] = {}
    for side, graph in zip(PAIR, (source, target), strict=True):
        beside_class = pl.col("iri").is_in(frame.filter(kind="class")[side].implode())
        sort = pl.coalesce(
            pl.col("detail").cast(pl.String).replace_strict(TYPES, default=None),
            pl.when(pl.col("kind") == "instance", beside_class).then(pl.lit("owl named individual")),
        )
        if not graph.local_ids:
            entities = graph.entities.filter(pl.col("iri").is_in(frame[side].implode()))
            types |= dict(entities.select("iri", sort).drop_nulls().rows())
    return replace(
        alignment,
        source=source.iri or source.origin,
        target=target.iri or target.origin,
        versions={
            side: graph.version for side, graph in zip(PAIR, (source, target), strict=True) if graph.version
        },
        types=types,
    )


def _restored(task: Task, found: Alignment) -> Alignment:
    stated, rows = task.stated, found.frame
    if stated.frame.is_empty() and not stated.originals:
        return found
    further = [name for name in rows.columns if name not in (*CORRESPONDENCES, "predicate")]
    chosen = rows.filter(~is_candidate(rows)).select(*KEY, *further, _evidence="evidence", _kind="kind")
    kept = stated.frame.drop(further, strict=False).join(chosen, on=KEY)
    evidence = pl.when(optional(kept, RECORD).is_null()).then("_evidence")
    kept = kept.with_columns(pl.coalesce("evidence", evidence), kind="_kind").drop("_evidence", "_kind")
    # A run has no rows for predicates such as skos:closeMatch, and a ranking has no place for them.
    related = stated.frame.filter(
        pl.col("relation") == "?", pl.col("kind").is_in(task.kinds), not task.settings.top
    )
    shown = pl.concat([kept, related.join(rows, on=PAIR, how="anti")], how="diagonal_relaxed")
    shown = shown.with_columns(pl.col("evidence").fill_null(KNOWN))
    frame = pl.concat([rows.join(shown, on=KEY, how="anti"), shown], how="diagonal_relaxed")
    order = ["source", "rank", "target"] if task.settings.top else [-pl.col("confidence"), *KEY]
    hidden = stated.frame.join(shown, on=KEY, how="anti").filter(optional(stated.frame, RECORD).is_not_null())
    return replace(
        found,
        frame=_without_empty(frame.sort(order), rows),
        metadata=stated.metadata,
        originals=stated.originals,
        aside=pl.concat([stated.aside, hidden], how="diagonal_relaxed"),
    )


def _without_empty(frame: pl.DataFrame, usual: pl.DataFrame) -> pl.DataFrame:
    return frame.drop(column.name for column in frame if column.name not in usual and not column.count())


def is_signed(frame: pl.DataFrame) -> pl.Expr:
    """Whether a person made or checked a row."""
    by_hand = optional(frame, "justification").is_in(BY_HAND).fill_null(False)
    return pl.any_horizontal(by_hand, *(optional(frame, name).is_not_null() for name in PEOPLE))


def as_reviewed(task: Task, given: Alignment, rows: pl.DataFrame, decided: pl.DataFrame) -> Alignment:
    """The outcome of a review, with all that the `given` alignment says of the pairs that still stand.

    `rows` are the pairs to keep, and `decided` has the `source` and `target` of each pair with a verdict.
    An undecided row stays as it was. A decision rewrites a matcher's row, but never a curator's: it gets a
    row of its own, beside theirs if it agrees with it.
    """
    known = task.stated
    frame = pl.concat([given.frame, given.aside, known.frame, known.aside], how="diagonal_relaxed")
    frame = frame.filter(~is_candidate(frame)).drop("rank", strict=False)
    further = [name for name in frame.columns if name not in CORRESPONDENCES]
    decided, stated = decided.select(PAIR), pl.col("relation").is_in(["?", "!="]) | ~IS_PAIR
    open_rows = frame.join(decided, on=PAIR, how="anti", nulls_equal=True, maintain_order="left")
    first = open_rows.join(rows, on=KEY, how="semi").unique(KEY, keep="first")
    first = first.update(rows.select(*KEY, "kind", "source_label", "target_label"), on=KEY)
    changed = rows.join(first, on=KEY, how="anti")
    unsigned = frame.filter(~is_signed(frame)).join(decided, on=PAIR, how="semi").unique(PAIR, keep="first")
    changed = changed.join(unsigned.select(*PAIR, *further), on=PAIR, how="left", suffix="_given")
    twice = [name for name in further if name in rows]
    changed = changed.with_columns(pl.coalesce(name, f"{name}_given") for name in twice)
    shown = pl.concat([first, changed.drop(f"{name}_given" for name in twice)], how="diagonal_relaxed")
    shown = rows.select(KEY).join(shown, on=KEY, maintain_order="left")
    standing = pl.concat(
        [
            open_rows.filter(stated),
            frame.join(rows, on=KEY, how="semi"),
            open_rows.join(rows, on=PAIR, how="semi"),
        ]
    )
    aside = standing.clear()
    if RECORD in standing:
        aside = standing.drop_nulls(RECORD).unique(RECORD).join(shown, on=RECORD, how="anti")
    outcome = Alignment.of(
        _without_empty(shown, CORRESPONDENCES.to_frame()),
        metadata=joint_header([given.metadata, known.metadata]),
        originals=given.originals + known.originals,
        aside=aside,
    )
    outcome = described(outcome, task.source.graph, task.target.graph)
    return published(outcome, task.settings.metadata, task.settings.predicate)
