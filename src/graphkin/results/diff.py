"""What differs between two alignments."""

import polars as pl

from graphkin.alignment import CORRESPONDENCES, DETAILS, PAIR, Alignment, is_candidate
from graphkin.formats.alignments.predicates import optional
from graphkin.formats.alignments.terms import IRI, statements
from graphkin.graph import Graph
from graphkin.index.known import turned

# A budget of the reader's attention: any new row or release moves most confidences by less.
LEAST_SHIFT = 0.1
KEY = [*PAIR, "literal"]


def differences(old: Alignment, new: Alignment, graphs: dict[str, Graph]) -> pl.DataFrame:
    """One row for each pair that was `added`, `removed` or `changed`. `graphs` has inputs by their side."""
    # Another format may not have been able to tell owl:sameAs from skos:exactMatch.
    exact = bool(old.originals and new.originals)
    before = _stated(old, exact)
    after = _stated(new, exact, before)
    pairs = _by_pair(after).join(
        _by_pair(before), on=KEY, how="full", coalesce=True, nulls_equal=True, suffix="_old"
    )
    graded = all((rows["confidence"] < 1).any() for rows in (before, after))
    shifted = ((pl.col("confidence") - pl.col("confidence_old")).abs().round(6) >= LEAST_SHIFT) & graded
    change = (
        pl.when(pl.col("says_old").is_null())
        .then(pl.lit("added"))
        .when(pl.col("says").is_null())
        .then(pl.lit("removed"))
        .when((pl.col("says") != pl.col("says_old")) | shifted)
        .then(pl.lit("changed"))
    )
    changed = pl.col("change") == "changed"
    compared = ("relation", "confidence", "predicate")
    rows = (
        pairs.with_columns(change=change)
        .drop_nulls("change")
        .select(
            "change",
            *PAIR,
            *(pl.when(change="removed").then(f"{name}_old").otherwise(name).alias(name) for name in compared),
            *(pl.coalesce(name, f"{name}_old") for name in (*DETAILS, "evidence")),
            *(pl.when(changed).then(f"{name}_old").alias(f"old_{name}") for name in compared),
        )
    )
    rows = _labelled(rows, pl.concat([after, before]), graphs)
    further = [f"old_{name}" for name in compared[:2]]
    further += ["predicate", "old_predicate"] * bool(
        rows["predicate"].count() + rows["old_predicate"].count()
    )
    return rows.select("change", *CORRESPONDENCES, *further).sort(
        "change", *PAIR, "source_label", "target_label"
    )


def _stated(alignment: Alignment, exact: bool, other: pl.DataFrame | None = None) -> pl.DataFrame:
    """The rows that state something, with what each `says`, in the direction that the `other` rows have."""
    rows = alignment.frame.filter(~is_candidate(alignment.frame))
    predicate, negated = statements(rows, alignment.predicate)
    own = pl.when(optional(rows, "predicate").is_not_null()).then(
        predicate.zip_with(~negated, "not " + predicate)
    )
    counts = (pl.col("relation") == "?") & ~predicate.str.ends_with("#mappingRelation") | exact
    rows = rows.select(
        *CORRESPONDENCES,
        predicate=own,
        named=pl.when(counts).then(own),
        literal=pl.coalesce(pl.when(pl.col(side).is_null()).then(f"{side}_label") for side in PAIR),
    )
    if other is not None:
        listed = other.select(pl.struct(PAIR)).to_series().implode()
        backward = pl.struct(source="target", target="source")
        is_global = pl.all_horizontal(pl.col(PAIR).str.contains(IRI)).fill_null(False)
        rows = turned(rows, is_global & backward.is_in(listed) & ~pl.struct(PAIR).is_in(listed))
    return rows.with_columns(says=pl.concat_str("relation", "named", ignore_nulls=True)).drop("named")


def _by_pair(rows: pl.DataFrame) -> pl.DataFrame:
    """A pair may have a row for each justification. Its surest stands for them, and a refusal comes last."""
    rows = rows.sort(pl.col("relation") == "!=", -pl.col("confidence"), "says")
    return rows.group_by(KEY).agg(pl.exclude("says").first(), pl.col("says").unique().sort().str.join(" "))


def _labelled(rows: pl.DataFrame, stated: pl.DataFrame, graphs: dict[str, Graph]) -> pl.DataFrame:
    """With the label that any row gives an entity, or else its input."""
    for side in PAIR:
        label = f"{side}_label"
        known = stated.drop_nulls([side, label]).unique(side, keep="first")
        found = [pl.col(side).replace_strict(known[side], known[label], default=None, return_dtype=pl.String)]
        if graph := graphs.get(side):
            found.append(pl.lit(graph.labels.gather(graph.ids(rows[side]))))
        rows = rows.with_columns(pl.coalesce(label, *found))
    return rows
