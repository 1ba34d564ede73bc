"""The relevant nodes of an ontology: central by random walks, and with a likely partner in another."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import polars as pl

from graphkin.errors import GraphkinError
from graphkin.index import Index
from graphkin.index.dense import BLOCK
from graphkin.index.vectors import Ids, Scores
from graphkin.methods.networks.itemsets import frequent_itemsets
from graphkin.methods.networks.walks import ClassGraph, bags, visited_bags
from graphkin.methods.parameters import Amount, Between, Count, Share
from graphkin.settings import Settings


@dataclass(frozen=True)
class Setup:
    """The parameters of the published method. The window, shift and quartile are the paper's choice."""

    window: Count = 2
    shift: Count = 2
    quartile: Annotated[int, Between(1, 3)] = 1
    walks: Count | None = None
    """For each class. By default the paper's 10 for up to 100 classes, and 5 more for each tenfold."""
    relative_support: Amount = 0.4
    """The least support of an itemset, as a multiple of the mean support of a class. The paper gives none.
    A leaf of a tree has about half of the mean, so this drops only the classes that walks seldom reach."""
    support: Share | None = None
    """The least support as a share of the bags, whatever the size of the ontology."""
    similarity: Share = 0.7
    """The cosine of two names that passes the semantic check; 0 skips the check."""
    nodes: Literal["walks", "random-draws", "random-nodes"] = "walks"
    """The method, or one of its two baselines."""

    def __post_init__(self) -> None:
        if self.shift > self.window:
            raise GraphkinError(f"shift is {self.shift}, but must not exceed the window of {self.window}.")


class Relevance:
    """Finds relevant nodes. It walks each ontology once, however many others that one faces."""

    def __init__(self, setup: Setup, settings: Settings) -> None:
        self._setup, self._settings = setup, settings
        self._candidates: dict[Index, Ids] = {}

    def nodes(self, index: Index, other: Index) -> pl.Series:
        """The IRIs of the classes of one ontology that are relevant to another."""
        ids = self.candidates(index)
        if self._setup.similarity and self._settings.model != "none":
            ids = self._checked(index, other)
        if self._setup.nodes == "random-nodes":
            ids = self._random().choice(ClassGraph(index.graph).ids, len(ids), replace=False)
        return index.graph.entities["iri"].gather(ids)

    def candidates(self, index: Index) -> Ids:
        """The ids of the classes in frequent itemsets, by falling support."""
        if index not in self._candidates:
            graph = ClassGraph(index.graph)
            self._candidates[index] = graph.ids[self._frequent(graph)] if len(graph) else graph.ids
        return self._candidates[index]

    def _frequent(self, graph: ClassGraph) -> Ids:
        setup = self._setup
        walks = graph.walks((setup.walks or walks_for_each(len(graph))) * len(graph), self._random())
        if setup.nodes == "random-draws":
            walks = walks[:, :1]
        visits = np.bincount(walks.ravel(), minlength=len(graph))
        kept = visited_bags(bags(walks, len(graph), setup.window, setup.shift), visits, setup.quartile)
        mean_support = kept.nnz / kept.shape[0] / len(graph)
        support = setup.relative_support * mean_support if setup.support is None else setup.support
        itemsets = frequent_itemsets(kept, support, setup.window)
        return itemsets["nodes"].explode().drop_nulls().unique(maintain_order=True).to_numpy()

    def _checked(self, index: Index, other: Index) -> Ids:
        """The candidates whose name is close to that of a candidate of the other ontology."""
        (ids, these), (_, those) = self._names(index), self._names(other)
        if not len(these) or not len(those):
            return ids[:0]
        return ids[_highest_products(these, those) > self._setup.similarity]

    def _names(self, index: Index) -> tuple[Ids, Scores]:
        names = index.names.of(self.candidates(index)).unique("entity", keep="first", maintain_order=True)
        vectors, rows = index.embed(names["text"], self._settings.model)
        return names["entity"].to_numpy(), vectors[rows]

    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self._settings.seed)


def walks_for_each(classes: int) -> int:
    """By the union bound, counting all of n classes equally well takes log n samples for each.

    >>> [walks_for_each(classes) for classes in (30, 100, 10_000)]
    [10, 10, 20]
    """
    return math.ceil(5 * math.log10(max(classes, 100)))


def _highest_products(these: Scores, those: Scores) -> Scores:
    """For each of these rows, its highest product with any of those."""
    step = max(BLOCK // len(those), 1)
    return np.concatenate(
        [(these[at : at + step] @ those.T).max(axis=1) for at in range(0, len(these), step)]
    )
