"""Hides matched classes from the target, and asks whether their sources are put under the right parent."""

import dataclasses
import itertools
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import polars as pl

from benchmarks.harness import Case, print_table, read_track, tracks_option
from graphkin import api, read
from graphkin.graph import Graph
from graphkin.resolve import broader
from graphkin.resolve.broader.clues import CATCH_ALL, KEY, nearest_matched, parents
from graphkin.resolve.broader.placing import Side
from graphkin.results.run import Run

FITTED_ON = "anatomy"
HELD_OUT = ("disease", "conference", "thesauri")
HIDDEN_SHARE = 0.2
SCORING_SEED, FITTING_SEED = 0, 1


@dataclass(frozen=True)
class Trial:
    """A run against a target that lacks some classes, and the answers for the sources that lost them."""

    run: Run
    closest: pl.DataFrame
    """Each such `entity` with the parents of its hidden class, as `partner`."""
    right: pl.DataFrame
    """Likewise with all that is broader by the two hierarchies and the reference together."""

    def judged(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows about these entities, with whether each is `closest` and `right`."""
        rows = rows.join(self.closest, on="entity", how="semi")
        for name, answers in (("closest", self.closest), ("right", self.right)):
            rows = rows.join(answers.with_columns(pl.lit(True).alias(name)), on=KEY, how="left")
        return rows.with_columns(pl.col("closest", "right").fill_null(False))


@click.command()
@tracks_option
@click.option(
    "--fit", is_flag=True, help="Fit the two models on other hidden classes, and print their weights."
)
def command(tracks: Path, fit: bool) -> None:
    """Measure --broader by hiding a fifth of the matched classes from the target."""
    if fit:
        ways = itertools.product(read_track(tracks, FITTED_ON), (False, True), (False, True))
        _fit([trial(case, FITTING_SEED, swapped, flat) for case, swapped, flat in ways])
        return
    table = []
    for name in (FITTED_ON, *HELD_OUT):
        trials = [trial(case, SCORING_SEED) for case in read_track(tracks, name)]
        hidden = sum(each.closest["entity"].n_unique() for each in trials)
        for method, place in (("nearest matched ancestor", _baseline), ("graphkin", _placed)):
            rows = pl.concat(each.judged(place(each.run)) for each in trials)
            table.append(
                {
                    **{"track": name, "hidden": hidden, "method": method, "placed": len(rows) / hidden},
                    "broader": rows["right"].mean(),
                    "direct parent": rows["closest"].mean(),
                    "mean confidence": rows["confidence"].mean(),
                }
            )
    print_table(table, "Broader partners of hidden classes")


def trial(case: Case, seed: int, swapped: bool = False, flat: bool = False) -> Trial:
    """With `swapped` the inputs change places, and with `flat` the source has no links."""
    source, target = read(case.source), read(case.target)
    expected = case.expected().frame.filter(relation="=").sort("source", "target")
    if swapped:
        source, target, expected = target, source, expected.with_columns(source="target", target="source")
    reference = pl.DataFrame(
        {"entity": source.ids(expected["source"]), "partner": target.ids(expected["target"])}
    )
    reference = reference.drop_nulls()
    classes = reference.filter(target.entities["kind"].gather(reference["partner"]) == "class")
    hidden = classes.filter(np.random.default_rng(seed).random(len(classes)) < HIDDEN_SHARE)
    remaining = reference.join(hidden, on="partner", how="anti")
    asked = hidden.join(remaining, on="entity", how="anti")

    visible = target.entities.filter("matchable", ~pl.col("id").is_in(hidden["partner"].implode()))
    itself = visible.select(entity="id", partner="id", confidence=1.0)
    above = nearest_matched(hidden.select(entity="partner").unique(), parents(target), itself)
    above = above.select(hidden="entity", partner="partner")
    closest = asked.rename({"partner": "hidden"}).join(above, on="hidden").select(KEY).unique()
    closest = closest.join(catch_alls(target), on="partner", how="anti")
    inherited = _upwards(asked.select("entity", partner="entity"), source).rename({"partner": "through"})
    inherited = inherited.join(remaining.rename({"entity": "through"}), on="through").select(KEY)
    right = _upwards(pl.concat([asked, inherited]), target)
    source = dataclasses.replace(source, links=source.links.clear()) if flat else source
    return Trial(api.run(api.prepare(source, _without(target, hidden["partner"], above))), closest, right)


def catch_alls(graph: Graph) -> pl.DataFrame:
    """Parents such as "disorder" are no answer, and a class that has no other is not asked about."""
    return parents(graph).group_by(partner="next").len().filter(pl.col("len") > CATCH_ALL)


def _upwards(rows: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    """The rows, and each again with every ancestor of its partner."""
    steps = parents(graph).rename({"node": "partner"})
    rows = rows.unique()
    while len(
        more := pl.concat([rows, rows.join(steps, on="partner").select("entity", partner="next")]).unique()
    ) > len(rows):
        rows = more
    return rows


def _without(graph: Graph, hidden: pl.Series, above: pl.DataFrame) -> Graph:
    """No name, value or link of a hidden class is left, and its children move up to its parents."""

    def shown(*columns: str) -> pl.Expr:
        return pl.all_horizontal(~pl.col(column).is_in(hidden.implode()) for column in columns)

    moved = (
        graph.linked("parent").join(above, left_on="object", right_on="hidden").with_columns(object="partner")
    )
    return dataclasses.replace(
        graph,
        entities=graph.entities.with_columns(pl.col("matchable") & shown("id")),
        names=graph.names.filter(shown("entity")),
        values=graph.values.filter(shown("entity")),
        links=pl.concat([graph.links, moved.drop("partner")]).filter(shown("subject", "object")),
    )


def _placed(run: Run) -> pl.DataFrame:
    rows = broader.broaden(run.task, run.candidates).filter(pl.col("lost").is_null(), relation="<")
    free = Side(run.task, run.candidates, 0).free
    rows = rows.select("confidence", entity="source", partner="target").filter(
        pl.col("entity").is_in(free.implode())
    )
    return rows.sort(-pl.col("confidence"), "partner").unique("entity", keep="first")


def _baseline(run: Run) -> pl.DataFrame:
    side = Side(run.task, run.candidates, 0)
    rows = nearest_matched(side.free.to_frame("entity"), parents(run.task.source.graph), side.accepted)
    return rows.sort("steps", -pl.col("confidence"), "partner").unique("entity", keep="first")


def _fit(trials: list[Trial]) -> None:
    from sklearn.linear_model import LogisticRegression

    options = pl.concat(each.judged(Side(each.run.task, each.run.candidates, 0).options()) for each in trials)
    clues = options.drop(*KEY, "through", "closest", "right")
    models = [LogisticRegression().fit(clues.to_numpy(), options[name]) for name in ("right", "closest")]
    weights = np.array([[*model.intercept_, *model.coef_[0]] for model in models]).T.round(1).tolist()
    for clue, row in zip(["bias", *clues.columns], weights, strict=True):
        click.echo(f'"{clue}": {tuple(row)},')
