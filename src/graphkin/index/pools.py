"""Who may match whom: each entity is in one pool, and matches only within it.

A pool is a kind. Table rows and SKOS concepts can stand for a class or for an individual, so they may match
either. A class never matches an individual.
"""

import numpy as np
import polars as pl

from graphkin.index.prepared import Index
from graphkin.index.statistics import Statistics
from graphkin.index.vectors import Ids, Scores, top_products

# Names with a higher cosine than this have more in common than not.
CLOSE_NAMES = 0.5
# A budget: the search is approximate, so its first few results are compared in full.
NEAREST = 3

_IS_CONCEPT = pl.col("detail") == "concept"
_IS_CLASS = pl.col("kind") == "class"
_IS_INDIVIDUAL = pl.col("kind") == "instance"


def assign_pools(statistics: Statistics) -> tuple[pl.Series, pl.Series]:
    """For each side, by id, the pool of each entity."""
    indexes = statistics.source, statistics.target
    source, target = (index.graph.entities["kind"].alias("pool") for index in indexes)
    if not any(index.counts.get("class") for index in indexes):
        return source, target
    if any(index.is_table for index in indexes):
        # A table has no classes and no individuals, so in one pool these two are still never paired.
        return source.replace("instance", "class"), target.replace("instance", "class")
    source, target = (
        kinds.clone().scatter(_concepts_of_individuals(statistics, side), "instance")
        for side, kinds in enumerate((source, target))
    )
    return source, target


def _concepts_of_individuals(statistics: Statistics, side: int) -> Ids:
    """The concepts of one side whose names are closer to the other's individuals than to its classes.

    One whose names are close to neither goes where most of the others do.
    """
    own, other = [statistics.source, statistics.target][:: -1 if side else 1]
    concepts = _ids(own, _IS_CONCEPT)
    if not len(concepts) or not len(individuals := _ids(other, _IS_INDIVIDUAL)):
        return concepts[:0]
    if not len(classes := _ids(other, _IS_CLASS)):
        return concepts
    to_class, to_individual = (_closest(statistics, side, concepts, ids) for ids in (classes, individuals))
    clear = np.maximum(to_class, to_individual) > CLOSE_NAMES
    moved = clear & (to_individual > to_class)
    return concepts[moved | ~clear] if 2 * moved.sum() > clear.sum() else concepts[moved]


def _closest(statistics: Statistics, side: int, entities: Ids, others: Ids) -> Scores:
    """For each of some entities of one side, the highest cosine of its names with those of the `others`."""
    space, order = statistics.word_cosines, slice(None, None, -1 if side else 1)
    own, other = [statistics.source, statistics.target][order]
    these, those = [space.source, space.target][order]
    names = own.names.of(entities)
    ours = names["name"].to_numpy()
    theirs = other.names.of(others).unique("key", keep="first", maintain_order=True)["name"].to_numpy()
    rows, columns = top_products(these[ours], those[theirs], NEAREST)
    cosines = space.products(*[ours[rows], theirs[columns]][order])
    best = np.zeros(len(own.graph), np.float32)
    np.maximum.at(best, names["entity"].to_numpy()[rows], cosines.round(4))
    return best[entities]


def _ids(index: Index, wanted: pl.Expr) -> Ids:
    return index.graph.entities.filter("matchable", wanted)["id"].to_numpy()
