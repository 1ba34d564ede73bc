"""DomainEA (doi:10.3390/app13169237): aligns entities that have attributes and no links between them."""

from dataclasses import replace

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError, needs_extra
from graphkin.index import Task
from graphkin.index.dense import dense_nearest, dense_products
from graphkin.index.vectors import Scores, id_pairs, row_products, sides
from graphkin.methods.domainea.attributes import Tuples, amounts, renumbered, split_attributes
from graphkin.methods.domainea.parameters import Parameters
from graphkin.methods.parameters import read_parameters
from graphkin.methods.verdicts import with_verdicts
from graphkin.progress import stage
from graphkin.results.run import Run

with needs_extra("neural", "domainea"):
    from graphkin.methods.domainea.filtering import embed_tuples
    from graphkin.methods.domainea.training import embed_graphs
    from graphkin.methods.neural import seeded

# Across two vocabularies, one in so many known sources is held out of a first training, to fit the cut on.
HELD_OUT = 5


def run(task: Task) -> Run:
    """Filter by tuple embeddings, rank by graph embeddings, and cut at a distance that fits the seeds."""
    settings = task.settings
    parameters = read_parameters(Parameters, settings, "domainea")
    _check(task, parameters)
    if _settled_by_iris(task):
        nothing = task.known.clear().select(*PAIR, confidence=pl.lit(0.0), evidence=pl.lit(""))
        return Run(task, with_verdicts(task, nothing, "n:m", 1))
    source, target = split_attributes(task, parameters)
    parameters = replace(parameters, candidates=max(parameters.candidates, settings.top or 0))
    with seeded(settings.seed):
        scored, size = (_translated if source.foreign else _filtered)(task, source, target, parameters)
    threshold = scored["confidence"].sort(descending=True)[min(size, len(scored)) - 1]
    pairs = renumbered(scored, source, target, "tuple", "entity")
    return Run(task, with_verdicts(task, pairs, "n:m", threshold), notes=(source.note, target.note))


def _filtered(task: Task, source: Tuples, target: Tuples, parameters: Parameters) -> tuple[pl.DataFrame, int]:
    """The filter's candidates with their confidence and evidence, and how many of them to keep."""
    _, (these, those) = amounts(source, target, "values")
    with stage("filter"):
        vectors = embed_tuples(source, target, parameters, task.settings.model)
        seeds = _seeds(task, source, target, vectors)
        candidates = _nearest(vectors, seeds, parameters)
    with stage("train"):
        untrained = _scored(candidates, embed_graphs(these, those, seeds.clear(), candidates, parameters))
        scored = _scored(candidates, embed_graphs(these, those, seeds, candidates, parameters))
    rows, columns = sides(candidates)
    common = pl.Series(row_products(these.sign(), rows, those.sign(), columns)).cast(pl.UInt32)
    # Training draws the seeds closer than any other pair, so the size of the alignment is fitted before it.
    return scored.with_columns(evidence=pl.format("values in common: {}", common)), _fitted_size(
        untrained, seeds
    )


def _translated(
    task: Task, source: Tuples, target: Tuples, parameters: Parameters
) -> tuple[pl.DataFrame, int]:
    """The same for values in two vocabularies, where only the trained networks can propose candidates."""
    _, (these, those) = amounts(source, target, "values")
    seeds = renumbered(task.known, source, target, "entity", "tuple").filter("known").select(PAIR)
    seeds = seeds.unique().sort(PAIR)
    held = seeds.filter(pl.col("source").rank("dense") % HELD_OUT == 0)
    if held.is_empty():
        raise GraphkinError(
            f"{task.source.graph.origin} and {task.target.graph.origin} have other words for their values, "
            f"and domainea cannot learn them from the known pairs of fewer than {HELD_OUT} sources.\n"
            "Give more with --known, or leave out --method."
        )

    def trained(on: pl.DataFrame) -> pl.DataFrame:
        sources = on["source"].unique().to_numpy().repeat(parameters.candidates)
        rivals = id_pairs(
            sources, np.random.default_rng(task.settings.seed).choice(len(target), len(sources))
        )
        vectors = embed_graphs(these, those, on, rivals.unique(), parameters)
        return _scored(_nearest(vectors, seeds, parameters), vectors)

    with stage("train"):
        size = _fitted_size(trained(seeds.join(held, on=PAIR, how="anti", maintain_order="left")), held)
        return trained(seeds).with_columns(evidence=pl.lit("values as in the known pairs")), size


def _nearest(vectors: tuple[Scores, Scores], seeds: pl.DataFrame, parameters: Parameters) -> pl.DataFrame:
    """The seeds, and each source with its nearest targets."""
    return pl.concat([id_pairs(*dense_nearest(*vectors, parameters.candidates)), seeds]).unique().sort(PAIR)


def _check(task: Task, parameters: Parameters) -> None:
    if "instance" not in task.kinds:
        raise GraphkinError("domainea matches only instances. Leave out --kind, or leave out --method.")
    for graph in (index.graph for index in task.indexes):
        count = len(graph.entities.filter("matchable", kind="instance"))
        if count > parameters.most_entities:
            raise GraphkinError(
                f"{graph.origin}: domainea takes at most {parameters.most_entities:,} instances, "
                f"and this input has {count:,}.\n"
                "Leave out --method, or raise most_entities under [parameters.domainea]."
            )


def _settled_by_iris(task: Task) -> bool:
    """Whether a side has instances, and the other has the IRI of each."""
    for index, pools in zip(task.indexes, task.pools, strict=True):
        instances = pools.filter(
            (index.graph.entities["kind"] == "instance") & index.graph.entities["matchable"]
        )
        if len(instances) and not instances.count():
            return True
    return False


def _seeds(task: Task, source: Tuples, target: Tuples, vectors: tuple[Scores, Scores]) -> pl.DataFrame:
    """The known pairs of tuples, or else those that are each other's nearest in the filter."""
    verdicts = renumbered(task.known, source, target, "entity", "tuple")
    seeds = verdicts.filter("known")
    if seeds.is_empty():
        forward, backward = dense_nearest(*vectors, 1), dense_nearest(*vectors[::-1], 1)
        mutual = id_pairs(*forward).join(id_pairs(*backward[::-1]), on=PAIR)
        seeds = mutual.join(verdicts, on=PAIR, how="anti")
    if seeds.is_empty():
        raise GraphkinError(
            f"{task.source.graph.origin} and {task.target.graph.origin}: the attributes single out no pair "
            "for domainea to learn from.\nGive some with --known, or leave out --method."
        )
    return seeds.select(PAIR).unique().sort(PAIR)


def _scored(candidates: pl.DataFrame, vectors: tuple[Scores, Scores]) -> pl.DataFrame:
    """The confidence falls from 1 to 0 over the distances that unit vectors can have."""
    rows, columns = sides(candidates)
    cosines = dense_products(vectors[0], rows, vectors[1], columns)
    return candidates.with_columns(confidence=1 - np.sqrt((2 - 2 * cosines).clip(0, 4)) / 2)


def _fitted_size(scored: pl.DataFrame, seeds: pl.DataFrame) -> int:
    """How many pairs pass the cut at which F1 peaks among the candidates of the seeds' sources."""
    judged = scored.join(seeds, on="source", how="semi").join(
        seeds.with_columns(right=True), on=PAIR, how="left"
    )
    levels = (
        judged.group_by("confidence").agg(pl.col("right").sum(), pl.len()).sort("confidence", descending=True)
    )
    f1 = pl.col("right").cum_sum() / (pl.col("len").cum_sum() + len(seeds))
    cut = levels.select(pl.col("confidence").get(f1.arg_max())).item()
    return int((scored["confidence"] >= cut).sum())
