"""Judges an alignment against a reference."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from math import isnan, nan
from typing import Any

import polars as pl

from graphkin.alignment import DETAILS, PAIR, Alignment, as_if_chosen
from graphkin.graph import Graph

KEY = [*PAIR, "relation"]
# The cut-offs that the literature on entity alignment reports.
CUTOFFS = (1, 5, 10)
MEASURES, COUNTS = ("precision", "recall", "f1"), ("correct", "judged", "expected")


@dataclass(frozen=True)
class Scores:
    """Counts of pairs, and the measures that follow from them. A measure of no pairs is 0."""

    correct: int
    judged: int
    expected: float
    """A count, or NaN if it is not known. Recall and F1 are then NaN too."""

    @property
    def precision(self) -> float:
        return self.correct / max(self.judged, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.expected, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.judged + self.expected, 1)

    def to_dict(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in MEASURES + COUNTS}
        return {name: None if isnan(figure) else figure for name, figure in figures.items()}

    def cells(self) -> list[str]:
        """The measures and the counts, as a table shows them."""
        return [
            "-" if figure is None else format(figure, ".3f" if name in MEASURES else "d")
            for name, figure in self.to_dict().items()
            if name in MEASURES + COUNTS
        ]


@dataclass(frozen=True, eq=False)
class Evaluation(Scores):
    """The scores of the equivalences, and their breakdown."""

    by_kind: Mapping[str, Scores]
    """Empty if a judged pair is of unknown kind. If a missed one is, no kind's `expected` is known."""
    by_relation: Mapping[str, Scores]
    """The scores of `<` and `>`, where either file has them. They do not enter the others."""
    hits: Mapping[int, float]
    """The share of the reference's sources with a right target among their best k; empty without ranks."""
    mrr: float | None
    errors: pl.DataFrame
    """The pairs at fault, with the column `error`: "wrong" or "missed"."""
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Everything but the errors, ready for JSON."""
        ranked = {**{f"hits@{k}": share for k, share in self.hits.items()}, "mrr": self.mrr}
        return {
            **super().to_dict(),
            **(ranked if self.hits else {}),
            "by_kind": {kind: scores.to_dict() for kind, scores in self.by_kind.items()},
            "by_relation": {relation: scores.to_dict() for relation, scores in self.by_relation.items()},
        }

    def rows(self) -> dict[str, Scores]:
        """The lines of a table of scores: all, each kind if there are several, and each other relation."""
        kinds = self.by_kind if len(self.by_kind.keys() - {"unknown"}) > 1 else {}
        return {"all": self, **kinds, **{f"relation {sign}": each for sign, each in self.by_relation.items()}}

    def __repr__(self) -> str:
        return f"Evaluation(precision={self.precision:.3f}, recall={self.recall:.3f}, f1={self.f1:.3f})"


def evaluate(
    alignment: Alignment,
    reference: Alignment,
    *,
    partial: bool = False,
    source: Graph | None = None,
    target: Graph | None = None,
) -> Evaluation:
    """Score an alignment. Pairs that the reference marks `?` are neither right nor wrong.

    With `partial`, a pair is judged only if the reference speaks of it or of one of its entities. Of ranked
    candidates only the first of each source is judged. The inputs, if given, supply kinds and labels.

    >>> found = Alignment.of({"source": ["a", "b"], "target": ["x", "y"]})
    >>> evaluate(found, Alignment.of({"source": ["a"], "target": ["x"]}))
    Evaluation(precision=0.500, recall=1.000, f1=0.667)
    """
    alignment = replace(alignment, frame=as_if_chosen(alignment.frame))
    ranked = "rank" in alignment.frame
    found = _stated(alignment.frame.filter(pl.col("rank").fill_null(1) == 1) if ranked else alignment.frame)
    expected = _stated(reference.frame)
    pairs = pl.concat(
        [
            found.join(expected, on=KEY, how="semi").with_columns(error=pl.lit(None, pl.String)),
            _wrong(found, expected, reference.frame, partial).with_columns(error=pl.lit("wrong")),
            expected.join(found, on=KEY, how="anti").with_columns(error=pl.lit("missed"), confidence=None),
        ],
        how="vertical_relaxed",
    )
    pairs = _described(pairs, [alignment.frame, reference.frame], {"source": source, "target": target})
    equal = pairs.filter(relation="=")
    overall = _scores(equal)
    ranks = _best_ranks(alignment.frame, expected) if ranked else None
    by_kind = _scores_by(equal, "kind") if equal["kind"].count() else {}
    notes = () if overall.correct else _why_nothing(found, expected)
    # An entity that its own input lacks is of no kind. Without the inputs, it may be of any.
    if "unknown" in by_kind and source is None and target is None:
        by_kind = _despite_unknown(by_kind)
        notes += (
            "Some pairs are of unknown kind. For all scores by kind, name the source input with --source.",
        )
    return Evaluation(
        **asdict(overall),
        by_kind=by_kind,
        by_relation=_scores_by(pairs.filter(pl.col("relation") != "="), "relation"),
        hits={} if ranks is None else {k: int((ranks <= k).sum()) / max(len(ranks), 1) for k in CUTOFFS},
        mrr=None if ranks is None else float((1 / ranks).sum()) / max(len(ranks), 1),
        errors=pairs.drop_nulls("error").sort("error", *KEY),
        notes=notes,
    )


def _stated(frame: pl.DataFrame) -> pl.DataFrame:
    stated = frame.filter(pl.col("relation").is_in(["=", "<", ">"]))
    return stated.unique(KEY, keep="first").select(*KEY, "confidence", *DETAILS, "evidence")


def _wrong(
    found: pl.DataFrame, expected: pl.DataFrame, reference: pl.DataFrame, partial: bool
) -> pl.DataFrame:
    wrong = found.join(expected, on=KEY, how="anti").join(reference.filter(relation="?"), on=PAIR, how="anti")
    if not partial:
        return wrong
    # The partners of these entities are all known: they have an equivalent, or are said to have none.
    settled = reference.filter((pl.col("relation") == "=") | pl.any_horizontal(pl.col(PAIR).is_null()))
    listed = pl.struct(PAIR).is_in(
        reference.filter(relation="!=").select(pl.struct(PAIR)).to_series().implode()
    )
    return wrong.filter(
        pl.any_horizontal(listed, *(pl.col(side).is_in(settled[side].implode()) for side in PAIR))
    )


def _described(
    pairs: pl.DataFrame, frames: list[pl.DataFrame], graphs: dict[str, Graph | None]
) -> pl.DataFrame:
    """Fill in kinds and labels from wherever an entity is described, since references seldom have them."""
    for side, graph in graphs.items():
        if graph is not None:
            ids = graph.ids(pairs[side])
            kinds = graph.entities["kind"].cast(pl.String).gather(ids)
            pairs = pairs.with_columns(
                pl.coalesce("kind", kinds), pl.coalesce(f"{side}_label", graph.labels.gather(ids))
            )
        for column in ("kind", f"{side}_label"):
            known = pl.concat(frame.select(side, known=column) for frame in frames).drop_nulls()
            pairs = pairs.join(known.unique(side, keep="first"), on=side, how="left")
            pairs = pairs.with_columns(pl.coalesce(column, "known")).drop("known")
    return pairs


def _scores(pairs: pl.DataFrame) -> Scores:
    correct = pairs["error"].null_count()
    wrong, missed = (pairs.filter(error=error).height for error in ("wrong", "missed"))
    return Scores(correct, judged=correct + wrong, expected=correct + missed)


def _scores_by(pairs: pl.DataFrame, column: str) -> dict[str, Scores]:
    groups = pairs.with_columns(pl.col(column).fill_null("unknown")).sort(column).partition_by(column)
    return {group[column][0]: _scores(group) for group in groups}


def _despite_unknown(by_kind: dict[str, Scores]) -> dict[str, Scores]:
    """What can be said of each kind, though the pairs of unknown kind may belong to any."""
    if by_kind["unknown"].judged:
        return {}
    return {
        kind: each if kind == "unknown" else replace(each, expected=nan) for kind, each in by_kind.items()
    }


def _best_ranks(candidates: pl.DataFrame, expected: pl.DataFrame) -> pl.Series:
    """For each source of the reference, the rank of its first right target; null if none was listed."""
    ranks = candidates.filter(relation="=").select(*PAIR, pl.col("rank").fill_null(1))
    listed = expected.filter(relation="=").join(ranks, on=PAIR, how="left")
    return listed.group_by("source").agg(pl.col("rank").min())["rank"].sort()


def _why_nothing(found: pl.DataFrame, expected: pl.DataFrame) -> tuple[str, ...]:
    if "=" not in expected["relation"]:
        return ("The reference holds no equivalences.",)
    if found.join(expected, left_on=PAIR, right_on=PAIR[::-1], how="semi").height:
        return ("No pair is right as it stands, but some are reversed: are source and target swapped?",)
    if found.height and not any(found[side].is_in(expected[side].implode()).any() for side in PAIR):
        examples = f'"{found["source"].min()!s}" and "{expected["source"].min()!s}"'
        return (f"The two files have no id in common. Their ids look like {examples}.",)
    return ()
