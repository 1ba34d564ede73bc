"""Asks whether the best link that --broader gives each code is a row of the official crosswalk."""

import dataclasses
import itertools
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import polars as pl

from benchmarks.harness import Case, print_table, read_track, tracks_option
from graphkin import api, read
from graphkin.alignment import PAIR
from graphkin.graph import Graph
from graphkin.index.vectors import id_pairs
from graphkin.resolve.broader import broaden, crosswalk
from graphkin.resolve.broader.crosswalk import Weights, ranked, seen_from
from graphkin.resolve.broader.overlap import Overlaps

TRACKS = ("occupations", "products", "diagnoses")
TEXTS = [
    *("stems", "meaning", "opening", "subject", "words", "excluded", "exclusions", "remainders"),
    *("source_covered", "target_covered", "source_in_heading", "target_in_heading", "target_length"),
]
CLUES = {
    "texts": TEXTS,
    "groups": [*TEXTS, "target_appeal", "target_load", "siblings", "cousins", "branch"],
    "link": [
        "source_lead",
        "target_lead",
        "source_score",
        "subject",
        "meaning",
        "source_covered",
        "target_covered",
    ],
    "within": [f"{side}_{clue}" for side in PAIR for clue in ("lead", "load", "covered", "length")],
}
# So many codes of each side are learnt from, so that every task counts alike.
CODES = 400
RIDGE, NEWTON_STEPS = 3.0, 8
NO_ANCHORS = id_pairs(np.empty(0), np.empty(0)).with_columns(confidence=1.0)


@dataclasses.dataclass(frozen=True)
class Example:
    """The candidates of one task, and the official table."""

    track: str
    overlaps: Overlaps
    pairs: pl.DataFrame
    official: pl.DataFrame

    def judged(self, side: str, pairs: pl.DataFrame) -> pl.DataFrame:
        """From this side, the pairs of some codes that the table has, with what it says of each."""
        codes = self.official.select(pl.col(side).unique().sort())
        pairs = pairs.join(codes.sample(min(CODES, len(codes)), seed=0), on=side, how="semi")
        rows = pairs.join(self.official, on=PAIR, how="left").with_columns(
            right=pl.col("source_within").is_not_null()
        )
        return seen_from(side, rows).sort(PAIR)


@click.command()
@tracks_option
@click.option("--fit", is_flag=True, help="Fit the weights on all tracks, and write them into the package.")
def command(tracks: Path, fit: bool) -> None:
    """Measure --broader on classifications, each track with weights that were fitted on the others."""
    cases = {track: read_track(tracks, track) for track in TRACKS}
    examples = [each for track in TRACKS for case in cases[track] for each in _examples(track, case)]
    if fit:
        crosswalk.WEIGHTS_FILE.write_text(json.dumps(fitted(examples), indent=2) + "\n", encoding="utf-8")
        return
    table = []
    for track in TRACKS:
        weights = fitted([each for each in examples if each.track != track])
        table += [{"task": case.name, **_scores(case, weights)} for case in cases[track]]
    print_table(table, "The best link of each code of the official table")


def _official(case: Case, source: Graph, target: Graph) -> pl.DataFrame:
    """Its rows as ids. A code that has one row lies `within` its partner."""
    rows = case.expected().frame
    ids = pl.DataFrame({"source": source.ids(rows["source"]), "target": target.ids(rows["target"])})
    return ids.drop_nulls().unique().with_columns(pl.col(PAIR).is_unique().name.suffix("_within"))


def _scores(case: Case, weights: Weights) -> dict[str, float]:
    run = api.run(api.prepare(case.source, case.target))
    official = _official(case, run.task.source.graph, run.task.target.graph)
    rows = broaden(run.task, run.candidates, weights).filter(pl.col("lost").is_null())
    best = (
        rows.join(official, on="source", how="semi")
        .sort("confidence", "target")
        .unique("source", keep="last")
    )
    right, codes = best.join(official, on=PAIR), official["source"].n_unique()
    directed = right.filter(pl.col("relation").is_in(["<", ">"]))
    equal = right.filter(relation="=")
    holds = pl.when(relation="<").then("source_within").otherwise("target_within")
    return {
        "linked": len(best) / codes,
        "in the table": len(right) / codes,
        "mean confidence": best["confidence"].sum() / codes,
        "=": len(equal),
        "= holds": equal.select(pl.all_horizontal("source_within", "target_within").mean()).item(),
        "< or >": len(directed),
        "< or > holds": directed.select(holds.mean()).item(),
    }


def _examples(track: str, case: Case) -> list[Example]:
    """The task, and again without half of the target's branches, so that many codes have no link."""
    source, target = read(case.source), read(case.target)
    official = _official(case, source, target)
    kept = pl.Series([zlib.crc32(code[:2].encode()) % 2 == 0 for code in target.entities["iri"]])
    halved = dataclasses.replace(target, entities=target.entities.with_columns(pl.col("matchable") & kept))
    both = [Overlaps(api.prepare(source, each)) for each in (target, halved)]
    return [Example(track, each, each.pairs(NO_ANCHORS), official) for each in both]


def fitted(examples: Sequence[Example]) -> Weights:
    """Each model in turn, on what those before it give."""

    def judged(pairs: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
        return [each.judged(side, rows) for each, rows in zip(examples, pairs, strict=True) for side in PAIR]

    pairs = [each.pairs for each in examples]
    weights = {"texts": _conditional_logit(judged(pairs), CLUES["texts"])}
    pairs = [
        crosswalk.with_votes(each.overlaps, ranked(each.pairs, weights["texts"]), NO_ANCHORS)
        for each in examples
    ]
    weights["groups"] = _conditional_logit(judged(pairs), CLUES["groups"])
    pairs = [ranked(rows, weights["groups"]) for rows in pairs]
    best = pl.concat(
        (
            each.judged(side, crosswalk.best_of(side, each.overlaps, rows))
            for (each, rows), side in itertools.product(zip(examples, pairs, strict=True), PAIR)
        ),
        how="diagonal",
    )
    weights["link"] = _logistic(best, CLUES["link"], "right")
    right = pl.concat([seen_from(side, best.filter("right")) for side in PAIR], how="diagonal")
    return weights | {"within": _logistic(right, CLUES["within"], "source_within")}


def _conditional_logit(tasks: Sequence[pl.DataFrame], clues: Sequence[str]) -> dict[str, float]:
    """The weights under which each code most likely chooses any right candidate, by Fisher scoring."""
    rows = pl.concat(each.select(*clues, "source", "right", task=number) for number, each in enumerate(tasks))
    rows = rows.filter(pl.col("right").any().over("task", "source"))
    code = rows.select(pl.struct("task", "source").rle_id()).to_series().to_numpy()
    starts, values = np.unique(code, return_index=True)[1], rows.select(clues).to_numpy().astype(np.float64)

    def shares(odds: np.ndarray) -> np.ndarray:
        return odds / np.add.reduceat(odds, starts)[code]

    weights = np.zeros(len(clues))
    for _ in range(NEWTON_STEPS):
        odds = np.exp(values @ weights)
        expected = values * shares(odds)[:, None]
        means = np.add.reduceat(expected, starts)
        slope = (shares(odds * rows["right"].to_numpy()) - shares(odds)) @ values - RIDGE * weights
        weights += np.linalg.solve(expected.T @ values - means.T @ means + RIDGE * np.eye(len(clues)), slope)
    return dict(zip(clues, weights.round(2).tolist(), strict=True))


def _logistic(rows: pl.DataFrame, clues: Sequence[str], answer: str) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="newton-cholesky").fit(rows.select(clues).to_numpy(), rows[answer])
    return dict(zip(["bias", *clues], np.r_[model.intercept_, model.coef_[0]].round(2).tolist(), strict=True))
