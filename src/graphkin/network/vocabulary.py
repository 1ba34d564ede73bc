"""Compares the distinct names of a whole network once, so that no pair of inputs has to search."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from graphkin.blocking.names import equal_names
from graphkin.blocking.search import nearest
from graphkin.compare.measure import measure
from graphkin.execution.executor import Executor
from graphkin.graph import ENTITIES, NAMES, Graph
from graphkin.index import Index, Task
from graphkin.index.vectors import distinct_pairs
from graphkin.model.scorer import shipped
from graphkin.settings import Settings

# Each name looks at this many others, since the inputs may each spell it in their own way.
NEAREST = 10
# Neighbours could not make up for names that give lower log odds than these.
LEAST_ODDS = -4.0
# Across languages, and where names are codes, far fewer entities than this share a word with the other input.
LEAST_NAMED = 0.6


def alike_names(indexes: Iterable[Index], settings: Settings) -> pl.DataFrame:
    """The pairs of `key` and `key_right` of class names that could stand for each other, both ways."""
    names = pl.concat(class_names(index) for index in indexes)
    distinct = names.group_by("key").agg(pl.col("text").min()).sort("key").with_row_index("id")
    entities = distinct.select("id", iri="text", kind=pl.lit("class"), detail=None, matchable=True)
    labels = distinct.select(entity="id", text="text", language=None, role=pl.lit("label"))
    index = Index(Graph(entities.cast(ENTITIES), labels.cast(NAMES), local_ids=True))
    task, ids = Task(index, index, replace(settings, top=NEAREST)), np.arange(len(distinct))
    pairs = pl.concat(nearest(task, "class", ids, ids)).filter(pl.col("source") < pl.col("target")).unique()
    measured = measure(task, task.in_pools(pairs))
    alike = measured.filter(shipped().weighted(settings.weights).odds(measured, "class") > LEAST_ODDS)
    these, those = (distinct["key"].gather(alike[side]) for side in ("source", "target"))
    return pl.DataFrame({"key": these.clone().append(those), "key_right": those.clone().append(these)})


def by_vocabulary(alike: pl.DataFrame, task: Task, executor: Executor) -> pl.DataFrame:
    """The blocker of one pair of inputs, which looks classes up among the `alike_names` of the network."""
    statistics = task.statistics
    found = [statistics.identifiers, statistics.bridges, task.known.drop_nulls(), equal_names(task)]
    found.append(_alike_classes(task, alike))
    for pool in task.shared_pools:
        if pool != "class":
            found += nearest(task, pool, *task.members(pool), executor)
    return task.in_pools(distinct_pairs(*found))


def _alike_classes(task: Task, alike: pl.DataFrame) -> pl.DataFrame:
    """The pairs of classes with `alike` names, among those that have no namesake on the other side."""
    source, target = (class_names(index).select("entity", "key") for index in task.indexes)
    source, target = (
        these.with_columns(free=~pl.col("key").is_in(those["key"].implode()).any().over("entity"))
        for these, those in ((source, target), (target, source))
    )
    pairs = source.join(alike, on="key").join(target, left_on="key_right", right_on="key")
    return pairs.filter(pl.col("free") & pl.col("free_right")).select(source="entity", target="entity_right")


def in_same_words(source: Index, target: Index) -> bool:
    """Whether names can find the partners: each input is mostly classes, in words that the other uses."""
    for index, other in ((source, target), (target, source)):
        words, names = index.names.words, class_names(index)
        shared = words.filter(
            pl.col("word").is_in(other.names.words["word"].implode()), pl.col("word").str.len_chars() > 3
        )
        named = names.filter(pl.col("name").is_in(shared["name"].implode()))["entity"].n_unique()
        if named < LEAST_NAMED * int(index.graph.entities["matchable"].sum()):
            return False
    return True


def class_names(index: Index) -> pl.DataFrame:
    """The rows of the index's names that belong to classes."""
    names = index.names.frame
    return names.filter(index.graph.entities["kind"].gather(names["entity"]) == "class")
