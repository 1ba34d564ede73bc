"""KGMatcher (Fallatah, Zhang and Hopfgartner, 2021): matches classes by their names and their instances."""

import polars as pl

from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError, needs_extra
from graphkin.index import Index, Task
from graphkin.index.vectors import Ids
from graphkin.methods.kgmatcher.instances import instance_names, undersample
from graphkin.methods.kgmatcher.names import class_names, name_scores
from graphkin.methods.kgmatcher.parameters import Parameters
from graphkin.methods.parameters import read_parameters
from graphkin.methods.verdicts import with_verdicts
from graphkin.progress import stage
from graphkin.resolve.selection import DECIMALS, select
from graphkin.results.run import Run

VOTES = pl.Schema({"source": pl.UInt32, "target": pl.UInt32, "share": pl.Float64, "votes": pl.Float64})
# Wins a tie for an exact name, and is too small to show in the output.
EXACT_EDGE = 2 * 10**-DECIMALS


def run(task: Task) -> Run:
    """Average the name matcher's alignment and the instance matcher's, then select."""
    parameters = read_parameters(Parameters, task.settings, "kgmatcher")
    classes = [_classes(index, pools) for index, pools in zip(task.indexes, task.pools, strict=True)]
    if "class" not in task.kinds:
        raise GraphkinError("kgmatcher matches only classes. Leave out --kind, or leave out --method.")
    with stage("compare names"):
        names = name_scores(task, *map(class_names, task.indexes, classes))
    with stage("classify instances"):
        votes = _votes(task, classes, names.filter("exact"), parameters)
    return Run(
        task, with_verdicts(task, _combined(task, names, votes, parameters), "1:1", parameters.threshold)
    )


def _classes(index: Index, pools: pl.Series) -> Ids:
    graph = index.graph
    is_class = (graph.entities["kind"] == "class") & graph.entities["matchable"]
    members = graph.linked("type")
    if not (is_class.gather(members["object"]) & (graph.labels.gather(members["subject"]) != "")).any():
        raise GraphkinError(
            f"{graph.origin}: kgmatcher needs classes with named instances, and this input has none.\n"
            "Leave out --method to match it by other evidence."
        )
    return (is_class & pools.is_not_null()).arg_true().to_numpy()


def _votes(task: Task, classes: list[Ids], exact: pl.DataFrame, parameters: Parameters) -> pl.DataFrame:
    if parameters.classifier == "none":
        return VOTES.to_frame()
    instances = [instance_names(index.graph, ids) for index, ids in zip(task.indexes, classes, strict=True)]
    settled = task.known.filter("known").select(PAIR)
    if parameters.exact_filter:
        settled = pl.concat([settled, exact.join(task.known, on=PAIR, how="anti").select(PAIR)])
    left = [
        frame.join(settled, left_on="class", right_on=side, how="anti")
        for frame, side in zip(instances, PAIR, strict=True)
    ]
    fewest = min(frame["class"].n_unique() for frame in left)
    if fewest >= parameters.least_classes:
        instances = left
    if not fewest or min(frame["class"].n_unique() for frame in instances) < parameters.least_classes:
        return VOTES.to_frame()
    with needs_extra("neural", "kgmatcher"):
        from graphkin.methods.kgmatcher.classifier import votes

    settings = task.settings
    source, target = (undersample(frame, parameters, settings.seed) for frame in instances)
    return votes(source, target, parameters, settings.model, settings.seed)


def _combined(task: Task, names: pl.DataFrame, votes: pl.DataFrame, parameters: Parameters) -> pl.DataFrame:
    """A pair that one matcher did not keep counts zero there. `odds` ranks the pairs that neither kept."""
    cardinality = "1:1" if task.settings.cardinality == "auto" else task.settings.cardinality
    votes = votes.join(task.known, on=PAIR, how="left").with_columns(confidence="votes")
    votes = select(votes, cardinality, parameters.threshold)
    votes = votes.select(*PAIR, "share", votes=pl.col("votes") * pl.col("lost").is_null())
    pairs = names.join(votes, on=PAIR, how="full", coalesce=True).fill_null(strategy="zero")
    name, voted = pl.col("name"), pl.col("votes")
    named = name > parameters.name_threshold
    clauses = [
        pl.when("exact")
        .then(pl.lit("same name"))
        .when(named)
        .then(pl.format("similar names {}", name.round(2))),
        pl.when(voted > 0).then(
            pl.format("{}% of the instances' votes", (100 * voted).round().cast(pl.Int32))
        ),
    ]
    return pairs.select(
        *PAIR,
        confidence=((name * named + voted) / 2 + EXACT_EDGE * pl.col("exact")).clip(0, 1),
        odds=name + pl.col("share"),
        evidence=pl.concat_str(clauses, separator="; ", ignore_nulls=True),
    )
