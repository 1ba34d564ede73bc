"""The report on a match, and the report on an evaluation."""

from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from graphkin.alignment import Alignment, as_if_chosen
from graphkin.graph import Graph
from graphkin.report.charts import histogram, line_chart
from graphkin.results.evaluation import KEY, Evaluation

# A report is read by a person and sent by mail, so its lists and curves stop here.
MOST_ROWS, MOST_UNMATCHED, MOST_POINTS = 200, 50, 300
# Below this, about one pair in ten or more is wrong.
SURE = 0.9


def match_report(alignment: Alignment, source: Graph, target: Graph, kinds: tuple[str, ...] = ()) -> str:
    """Counts, coverage, plots and the doubtful pairs. Coverage is of `kinds`; by default, of those matched.

    >>> from graphkin.formats import read
    >>> tools = read(pl.DataFrame({"name": ["Saw", "File"]}))
    >>> pairs = Alignment.of({"source": ["Saw"], "target": ["Saw"], "kind": ["instance"]})
    >>> "50%" in match_report(pairs, tools, tools)
    True
    """
    pairs, graphs = alignment.frame, {"source": source, "target": target}
    kinds = kinds or tuple(pairs["kind"].drop_nulls().unique())
    entities = pl.concat(_entities(graph, side, pairs, kinds) for side, graph in graphs.items())
    coverage = entities.group_by("side", "kind").agg(matched=pl.col("matched").sum(), total=pl.len())
    unmatched = entities.filter(matched=False).sort("label", "iri")
    doubtful = pairs.filter(pl.col("confidence") < SURE).sort("confidence", *KEY)
    by_kind = pairs.with_columns(pl.col("kind").fill_null("unknown")).sort("kind").partition_by("kind")
    sizes = _by_threshold(pairs.with_columns(error=None))
    return render(
        "match.html",
        names={side: PurePath(graph.origin).name for side, graph in graphs.items()},
        notes=[without_folders(note, source, target) for note in alignment.notes],
        total=len(pairs),
        ranked="rank" in pairs,
        relations=pairs["relation"].value_counts(sort=True).rows(),
        coverage=coverage.sort("kind", "side").to_dicts(),
        sure=SURE,
        doubtful=listing(doubtful, MOST_ROWS),
        unmatched={side: listing(unmatched.filter(side=side), MOST_UNMATCHED) for side in graphs},
        histogram=histogram(
            {rows["kind"][0]: rows["confidence"].to_numpy() for rows in by_kind}, x_label="confidence"
        ),
        curve=line_chart(
            {"pairs": _thinned(sizes).select("confidence", "judged").rows()},
            labels=[
                (at, size, f"{size:,}") for at, size in _tenths(sizes).select("confidence", "judged").rows()
            ],
            x_label="threshold",
            y_label="pairs that reach it",
            x_range=(0, 1),
            y_range=(0, max(len(pairs), 5)),
        ),
    )


def evaluation_report(
    result: Evaluation, alignment: Alignment, reference: Alignment, names: tuple[str, str]
) -> str:
    """The scores, the precision-recall curve and the errors. `names` are those of the two files.

    >>> from graphkin.results.evaluation import evaluate
    >>> pairs = Alignment.of({"source": ["a"], "target": ["x"]})
    >>> "1.000" in evaluation_report(evaluate(pairs, pairs), pairs, pairs, ("found", "expected"))
    True
    """
    first = pl.col("rank").fill_null(1) == 1 if "rank" in alignment.frame else pl.lit(True)
    found = (
        as_if_chosen(alignment.frame)
        .filter(first, relation="=")
        .unique(KEY, keep="first")
        .select(*KEY, "confidence")
    )
    outcomes = {
        "right": found.join(reference.frame, on=KEY, how="semi"),
        "wrong": result.errors.filter(error="wrong", relation="="),
    }
    curve = _by_threshold(pl.concat(outcomes.values(), how="diagonal_relaxed")).with_columns(
        precision=pl.col("correct") / pl.col("judged"),
        recall=pl.col("correct") / max(result.expected, 1),
        f1=2 * pl.col("correct") / (pl.col("judged") + result.expected),
    )
    best = curve.sort("f1", maintain_order=True).tail(1)
    labelled = pl.concat([best, _tenths(curve)]).select("recall", "precision", "confidence")
    errors = result.errors.sort("confidence", descending=True, maintain_order=True)
    return render(
        "evaluation.html",
        names=names,
        result=result,
        best=best.to_dicts(),
        errors={error: listing(errors.filter(error=error), MOST_ROWS) for error in ("wrong", "missed")},
        histogram=histogram(
            {name: rows["confidence"].to_numpy() for name, rows in outcomes.items()}, x_label="confidence"
        ),
        curve=line_chart(
            {"alignment": _thinned(curve).select("recall", "precision").rows()},
            labels=[(recall, precision, f"{at:.2f}") for recall, precision, at in labelled.rows()],
            x_label="recall",
            y_label="precision",
            x_range=(0, 1),
            y_range=(0, 1),
        ),
    )


def _entities(graph: Graph, side: str, pairs: pl.DataFrame, kinds: tuple[str, ...]) -> pl.DataFrame:
    """Those of the wanted kinds, and whether each is matched."""
    matched = pl.col("id").is_in(graph.ids(pairs[side]).drop_nulls().implode())
    entities = graph.entities.with_columns(label=graph.labels, side=pl.lit(side), matched=matched)
    return entities.filter("matchable", pl.col("kind").cast(pl.String).is_in(kinds))


def _by_threshold(pairs: pl.DataFrame) -> pl.DataFrame:
    """For each distinct confidence, falling: the pairs that reach it, and those without an `error`."""
    steps = pairs.group_by("confidence").agg(judged=pl.len(), correct=pl.col("error").null_count())
    return steps.sort("confidence", descending=True).with_columns(pl.col("judged", "correct").cum_sum())


def _tenths(steps: pl.DataFrame) -> pl.DataFrame:
    """Of the steps of `_by_threshold`, the lowest in each tenth of the confidences, rising."""
    return steps.reverse().filter((pl.col("confidence") * 10).round(6).floor().is_first_distinct())


def _thinned(points: pl.DataFrame) -> pl.DataFrame:
    return points[np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).round().astype(int)]


def listing(rows: pl.DataFrame, most: int) -> dict[str, Any]:
    return {"rows": rows.head(most).to_dicts(), "total": len(rows)}


def without_folders(note: str, *graphs: Graph) -> str:
    """The sender's folders are no business of the reader."""
    for graph in graphs:
        note = note.replace(graph.origin, PurePath(graph.origin).name)
    return note


def render(template: str, **values: Any) -> str:
    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": "{:,}".format, "score": "{:.3f}".format}
    return pages.get_template(template).render(values)
