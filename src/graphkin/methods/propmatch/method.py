"""PropMatch (Sousa, Lima and Trojahn, 2023): properties match if label, domain and range all do."""

import numpy as np
import polars as pl

from graphkin.alignment import KNOWN, PAIR
from graphkin.errors import GraphkinError
from graphkin.index import Task
from graphkin.index.vectors import Scores, id_pairs, sides
from graphkin.methods.parameters import read_parameters
from graphkin.methods.propmatch.parameters import Parameters
from graphkin.methods.propmatch.properties import Properties
from graphkin.methods.propmatch.similarity import Similarities
from graphkin.progress import stage
from graphkin.resolve.selection import DECIMALS, select
from graphkin.results.run import Run

# The method scores every pair of properties, and this many take about 1.4 GB.
MOST_PAIRS = 25_000_000
# So many of a source's best pairs stay candidates even below the threshold, to show why they lost.
SHOWN = 3


def run(task: Task) -> Run:
    """Match the properties of two ontologies."""
    parameters = read_parameters(Parameters, task.settings, "propmatch")
    with stage("measure"):
        matcher = _Matcher(task, *_properties(task, parameters), parameters)
    with stage("decide"):
        return Run(task, matcher.candidates())


def _properties(task: Task, parameters: Parameters) -> tuple[Properties, Properties]:
    if "property" not in task.kinds:
        raise GraphkinError("PropMatch matches only properties. Give --kind property, or leave out --method.")
    members = []
    for index, ids in zip(task.indexes, task.members("property"), strict=True):
        entities = index.graph.entities
        wanted = entities.select(
            pl.col("matchable") & (pl.col("kind") == "property") & pl.col("detail").ne_missing("annotation")
        ).to_series()
        if not wanted.any():
            raise GraphkinError(
                f"{index.graph.origin}: there is no object or datatype property, and PropMatch matches "
                "nothing else. Leave out --method."
            )
        members.append(ids[wanted.to_numpy()[ids]])
    sources, targets = members
    if len(sources) * len(targets) > MOST_PAIRS:
        raise GraphkinError(
            f"{task.source.graph.origin} and {task.target.graph.origin} have {len(sources):,} and "
            f"{len(targets):,} properties, but PropMatch takes at most {MOST_PAIRS:,} pairs. "
            "Leave out --method."
        )
    return Properties.of(task.source, sources, parameters), Properties.of(task.target, targets, parameters)


class _Matcher:
    """The passes. Until the end, `source` and `target` are row numbers of the properties."""

    def __init__(self, task: Task, source: Properties, target: Properties, parameters: Parameters) -> None:
        self.source, self.target, self.parameters = source, target, parameters
        self.settings = task.settings
        self.similar = Similarities(task, source, target, parameters)
        self.entities = {"source": source.frame["entity"], "target": target.frame["entity"]}
        self.known = task.known.with_columns(
            pl.col(side).replace_strict(ids, np.arange(len(ids)), default=None, return_dtype=pl.UInt32)
            for side, ids in self.entities.items()
        ).drop_nulls()

    def candidates(self) -> pl.DataFrame:
        """The pairs of the last pass, with the ids of their entities and their `evidence`."""
        accepted = self.known.filter("known").select(PAIR)
        for _ in range(self.parameters.passes):
            pairs = self.selected(self.scored(accepted), self.parameters.threshold)
            if self.parameters.inverses:
                pairs = self.selected(self.with_inverses(pairs), self.parameters.threshold)
            accepted = pl.concat([accepted, pairs.filter(pl.col("lost").is_null()).select(PAIR)]).unique()
        if self.settings.threshold is not None:
            pairs = self.selected(pairs, self.settings.threshold - 10**-DECIMALS / 2)
        ids = (entities.gather(pairs[side]).alias(side) for side, entities in self.entities.items())
        return pairs.with_columns(ids).select(*PAIR, "confidence", "known", "lost", evidence=_EVIDENCE)

    def scored(self, accepted: pl.DataFrame) -> pl.DataFrame:
        """The pairs worth weighing, given the class pairs that the `accepted` ones stand for."""
        classes = self.confidence_map(accepted)
        domain = self.boosted(self.similar.domain, "domain_key", classes)
        range_ = self.boosted(self.similar.range, "range_key", classes)
        reworded = self.similar.reworded(domain, range_)
        label = (
            np.where(reworded, self.similar.sentence, self.similar.label)
            if reworded.any()
            else self.similar.label
        )
        domain, range_ = domain.clip(max=1), range_.clip(max=1)
        mean = (label + domain + range_) / 3
        score = mean if self.parameters.combine == "mean" else np.minimum(np.minimum(domain, range_), label)
        score = np.where(self.similar.comparable, score, 0).round(DECIMALS)

        shown = min(max(SHOWN, self.settings.top or 0), score.shape[1])
        cut = np.sort(score, axis=1)[:, score.shape[1] - shown :][:, :1]
        least = min(
            self.parameters.threshold, 1 if self.settings.threshold is None else self.settings.threshold
        )
        pairs = id_pairs(*np.nonzero((score > 0) & (score >= np.minimum(cut, least))))
        pairs = pl.concat([pairs, self.known.select(PAIR)]).unique()
        pairs = pl.concat([pairs, self.inverted(pairs).select(PAIR)]).unique().sort(PAIR)
        parts = {"score": score, "mean": mean, "label": label, "domain": domain, "range": range_}
        at = sides(pairs)
        pairs = pairs.with_columns(**{name: part[at] for name, part in parts.items()}, reworded=reworded[at])
        return pairs.join(self.known, on=PAIR, how="left", maintain_order="left").with_columns(
            confidence=pl.coalesce(pl.col("known").cast(pl.Float32), "score"), by_inverse=False
        )

    def confidence_map(self, accepted: pl.DataFrame) -> pl.DataFrame:
        """The keys of the pairs of classes that are the domains of accepted pairs."""
        return (
            accepted.select(
                source_key=self.source.frame["domain_key"].gather(accepted["source"]),
                target_key=self.target.frame["domain_key"].gather(accepted["target"]),
            )
            .filter(pl.all_horizontal(pl.all() != ""))
            .unique()
        )

    def boosted(self, similarity: Scores, key: str, classes: pl.DataFrame) -> Scores:
        for side, properties in (("source", self.source), ("target", self.target)):
            keys = properties.frame.select(pl.col(key).alias(f"{side}_key")).with_row_index(side)
            classes = classes.join(keys, on=f"{side}_key")
        boosted = similarity.copy()
        boosted[sides(classes)] += self.parameters.boost
        return boosted

    def inverted(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs whose properties both have an inverse, with those in their place."""
        for side, properties in (("source", self.source), ("target", self.target)):
            pairs = pairs.join(properties.inverses, left_on=side, right_on="row")
            pairs = pairs.drop(side).rename({"inverse": side})
        return pairs

    def with_inverses(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The inverses of kept pairs get their confidence, unless they have more or the user's verdict."""
        implied = self.inverted(pairs.filter(pl.col("lost").is_null()))
        implied = implied.group_by(PAIR).agg(implied=pl.col("confidence").max())
        lifted = (pl.col("implied") > pl.col("confidence")).fill_null(False) & pl.col("known").is_null()
        return pairs.join(implied, on=PAIR, how="left", maintain_order="left").with_columns(
            by_inverse=lifted, confidence=pl.when(lifted).then("implied").otherwise("confidence")
        )

    def selected(self, pairs: pl.DataFrame, threshold: float) -> pl.DataFrame:
        """Among pairs above the threshold, equal scores are decided by the mean of the three similarities."""
        merit = pl.struct("confidence", pl.col("mean").round(DECIMALS)).rank("dense")
        above = pl.col("confidence") > pl.lit(threshold, pl.Float32)
        ranked = pairs.with_columns(confidence=(merit * above).cast(pl.Float64))
        cardinality = "1:1" if self.settings.cardinality == "auto" else self.settings.cardinality
        return pairs.with_columns(select(ranked, cardinality, 1)["lost"])


def _similarity(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Float64).round(2)


_EVIDENCE = (
    pl.when("known")
    .then(pl.lit(KNOWN))
    .when("by_inverse")
    .then(pl.lit("their inverses match"))
    .otherwise(
        pl.format(
            "{} {}; domain {}; range {}",
            pl.when("reworded").then(pl.lit("meaning")).otherwise(pl.lit("label")),
            *map(_similarity, ("label", "domain", "range")),
        )
    )
)
