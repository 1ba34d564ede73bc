"""Says in words why each pair was matched."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from graphkin.alignment import KNOWN, PAIR
from graphkin.compare.fields import Field
from graphkin.index import Task
from graphkin.model.decision import Fit
from graphkin.model.scorer import shipped
from graphkin.model.signals import SIGNALS
from graphkin.results import grounds
from graphkin.results.grounds import quoted

# A signal that raises the odds by less than a half is not worth a clause.
LEAST_SHARE = 0.4
# The signals behind each clause.
TOPICS = {
    topic: [name for name, signal in SIGNALS.items() if signal.topic == topic]
    for topic in dict.fromkeys(signal.topic for signal in SIGNALS.values())
}


def evidence(
    task: Task,
    pairs: pl.DataFrame,
    fit: Fit | None,
    accepted: pl.DataFrame,
    attributes: Sequence[Field] | None = None,
) -> pl.Series:
    """One text for each pair: the signals that speak for it, and what they found.

    Neighbours are named from the `accepted` pairs of the run. `attributes` are the `compared_attributes` of
    these pairs, or of a larger set that they are part of.
    """
    attributes = grounds.compared_attributes(task, pairs) if attributes is None else attributes
    if "relation" in accepted:
        accepted = accepted.filter(pl.col("relation").fill_null("=") == "=")
    accepted = pl.concat([accepted.select(PAIR), task.shared.select(PAIR)], how="vertical_relaxed")
    parts = signal_shares(task, pairs, fit)
    said = _topics(pairs, parts)

    def found(topic: str, find: Callable[[Task, pl.DataFrame], pl.DataFrame]) -> pl.Series:
        texts = pl.repeat(None, len(pairs), dtype=pl.String, eager=True)
        if not said[topic].any():
            return texts
        rows = find(task, pairs.select(PAIR).with_row_index("pair").filter(said[topic]))
        return texts.scatter(rows["pair"], rows["text"])

    def clause(topic: str, opening: str, details: pl.Series, otherwise: str = "") -> pl.Expr:
        return pl.when(topic).then(opening + pl.lit(details).fill_null(otherwise))

    names = _names(task, pairs)
    this, that, same = pl.col("this"), pl.col("that"), pl.col("same")
    alike = this.str.to_lowercase() == that.str.to_lowercase()
    both = pl.when(alike).then(quoted(this)).otherwise(quoted(this) + " and " + quoted(that))
    neighbours = found("neighbours", partial(grounds.neighbours, accepted=accepted))
    ends = found("signature", partial(grounds.ends, accepted=accepted))
    repeated = said["signature"] & neighbours.str.contains("^ match: (domain|range) ").fill_null(False)
    values = found("values", partial(grounds.values, attributes=attributes))
    # A row has no values nearby, so what it shares beyond those found is its name.
    by_name = values.is_null() & (not task.has_links)
    said = said.with_columns(
        pl.col("neighbours") & ~repeated,
        pl.col("values") & ~by_name,
        pl.col("names") | pl.col("values") & by_name & names["this"].is_not_null(),
    )
    of_values = task.source.graph.entities["detail"].is_in(["datatype", "column"]).gather(pairs["source"])
    clauses = [
        pl.when(pairs.get_column("known", default=False)).then(pl.lit(KNOWN)),
        pl.when("names").then(pl.when(same).then("same name " + both).otherwise("similar names " + both)),
        pl.when("meaning", ~pl.col("names"))
        .then("similar meaning " + both)
        .when("meaning", ~same)
        .then(pl.lit("similar meaning")),
        clause("identifier", "same identifier", found("identifier", grounds.identifiers)),
        clause("background", "background", found("background", grounds.bridges), " links both"),
        pl.when("description").then(pl.lit("similar descriptions")),
        clause("values", "values", values, " near both share words"),
        pl.when("instances").then(pl.lit("instances have similar names")),
        clause("neighbours", "neighbours", neighbours, " are likely partners too"),
        clause("signature", "domain and range", ends, " fit"),
        pl.when("usage").then(
            pl.when(of_values).then(pl.lit("values")).otherwise(pl.lit("neighbours"))
            + " that it gives matched entities agree"
        ),
    ]
    text = pl.concat_str(clauses, separator="; ", ignore_nulls=True)
    ending = pl.when("faint").then(pl.lit(", but only slightly")).otherwise(pl.lit(""))
    method = task.settings.method
    unsaid = pl.lit("nothing speaks for it" if method == "auto" else f"chosen by the method {method}")
    worded = pl.when(pl.col("text") != "").then(pl.col("text") + ending).otherwise(unsaid)
    # What speaks against a pair is named even where no value speaks for it.
    against = grounds.differences(
        task, pairs.select(PAIR).with_row_index("pair").filter(values.is_null()), attributes
    )
    differing = values.clear(len(pairs)).scatter(against["pair"], "; values" + against["text"])
    worded += pl.lit(differing).fill_null("")
    return said.hstack(names).lazy().with_columns(text=text).select(evidence=worded).collect().to_series()


def signal_shares(task: Task, pairs: pl.DataFrame, fit: Fit | None) -> pl.DataFrame:
    """What each of `SIGNALS` adds to each pair's log odds. Without a fit, by the shipped scorer."""
    scorer = fit.scorer if fit else shipped()
    pools = pairs.get_column("pool", default=task.source.graph.entities["kind"].gather(pairs["source"]))
    shares = np.zeros((len(SIGNALS), len(pairs)), np.float32)
    for pool in pools.drop_nulls().unique():
        rows = (pools == pool).arg_true()
        shares[:, rows.to_numpy()] = scorer.shares(pairs[rows], pool).to_numpy().T
    return pl.DataFrame(dict(zip(SIGNALS, shares, strict=True)))


def _topics(pairs: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """Which clauses each pair gets. Where no signal adds, it is `faint` and its best signal is named."""

    def totals(frame: pl.DataFrame, combine: Callable[..., pl.Expr]) -> pl.DataFrame:
        return frame.with_columns(
            combine(0.0, *(name for name in signals if name in frame)).alias(topic)
            for topic, signals in TOPICS.items()
        ).select(*TOPICS)

    adds = totals(parts, pl.sum_horizontal).select(pl.all() > LEAST_SHARE)
    known = pairs.get_column("known", default=pl.Series([False])).fill_null(False)
    silent = ~adds.select(pl.any_horizontal(pl.all())).to_series() & ~known
    likeness = totals(pairs.select(name for name in ("source", *SIGNALS) if name in pairs), pl.max_horizontal)
    best = likeness.max_horizontal().clip(1e-6)
    said = pl.DataFrame(adds[topic] | silent & (likeness[topic] >= best) for topic in TOPICS)
    return said.with_columns(faint=silent)


def _names(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """`this` and `that`, the two names that were compared, and whether they count as the `same`."""
    names = {}
    for column, side, index in zip(("this", "that"), PAIR, task.indexes, strict=True):
        compared = f"{side}_name"
        names[column] = (
            index.names.frame["text"].gather(pairs[compared])
            if compared in pairs
            else index.graph.labels.gather(pairs[side])
        )
    exact = pairs["exact"] > 0 if "exact" in pairs else False
    equal = pl.col("this").str.to_lowercase() == pl.col("that").str.to_lowercase()
    return pl.DataFrame(names).with_columns(same=(equal | exact).fill_null(False))
