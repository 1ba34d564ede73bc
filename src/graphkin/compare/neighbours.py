"""What accepted pairs say about their neighbours."""

import operator
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array

from graphkin.alignment import PAIR
from graphkin.execution.threads import Result, once, parallel_map
from graphkin.index import Task
from graphkin.index.edges import ANY
from graphkin.index.pairs import sample, summable
from graphkin.index.vectors import Ids, Scores, Space, inverse_frequencies, row_products, sides

# A relation keeps the partners that agree with it at least this well beside its best, and at all.
RELATION_SHARE, LEAST_AGREEMENT = 0.3, 0.05
# The weight of a common neighbour as such, whatever relations lead to it.
ANY_RELATION = 0.5
# As if each entity had one more neighbour, of this weight, so that one common parent is no perfect fit.
SLACK = 4.0
# The links of this many anchors tell which relations correspond as well as all of them would.
SAMPLE = 50_000
# Two entities that more relations than this join say nothing about any two of them.
MOST_PARALLEL = 100


def are_namesakes(task: Task, pairs: pl.DataFrame) -> pl.Series:
    """Whether the two entities of each pair have the same words in their main names."""
    ours, theirs = (
        index.names.main_keys(pairs[side].to_numpy()) for index, side in zip(task.indexes, PAIR, strict=True)
    )
    return pl.Series(ours == theirs)


class _Features(NamedTuple):
    """A feature is an anchor together with an aligned pair of relations, or with any."""

    space: Space
    """TF-IDF vectors over only the features that both sides have."""
    lengths: list[Scores]
    """For each side, by entity, the length that its vector was divided by. NaN if it has no features."""
    rarities: Scores
    """What each feature counts as support, in place of its squared IDF."""


class Neighbourhood:
    """Entities described by the anchors next to them, and by the relations that lead there."""

    def __init__(self, task: Task, anchors: pl.DataFrame) -> None:
        self._task = task
        self._anchors = anchors.sort(PAIR).with_row_index("anchor")
        # Only these are heard as mirrors, or two pairs of names that are alike would vouch for each other.
        self._namesakes = are_namesakes(task, self._anchors).to_numpy()

    def signals(self, pairs: pl.DataFrame) -> list[pl.Series]:
        """How alike the `neighbours` of each pair are, and how much `support` points at this pair alone."""
        (space, lengths, rarities), (sources, targets) = self._features, sides(pairs)
        weights = np.column_stack([np.ones_like(rarities), rarities])
        cosines, support = row_products(space.source, sources, space.target, targets, weights).T
        scales = lengths[0][sources] * lengths[1][targets]
        return [
            pl.Series("neighbours", np.where(np.isnan(scales), np.nan, cosines), nan_to_null=True),
            pl.Series("support", np.log1p(np.fmax(support * scales, 0))),
        ]

    @property
    def space(self) -> Space:
        return self._features.space

    @once
    def relations(self) -> pl.DataFrame:
        """How often a `relation` and a `relation_right` join the same two anchors, from 0 to 1."""
        starts = sample(self._anchors, SAMPLE)
        source, target = self._of_sides(partial(self._joins, starts))
        together = pl.min_horizontal("weight", "weight_right").sum()
        agreement = together / (pl.col("uses").first() * pl.col("uses_right").first()).sqrt()
        both = source.join(target, on="ends").group_by("relation", "relation_right")
        return both.agg(agreement=agreement.cast(pl.Float32)).filter(pl.col("agreement") > LEAST_AGREEMENT)

    def _joins(self, starts: pl.DataFrame, side: int) -> pl.DataFrame:
        """The edges of one side from one of the `starts` to an anchor. Their `ends` are those two."""
        index = self._task.indexes[side]
        edges = {
            name: index.edges[name].to_numpy()
            for name in ("node", "neighbour", "relation", "weight", "mirror")
        }

        def held(anchors: pl.DataFrame, entities: Ids) -> coo_array:
            places = anchors[PAIR[side]].to_numpy(), anchors["anchor"].to_numpy()
            shape = len(index.graph), len(self._anchors)
            return csr_array((anchors["confidence"].to_numpy(), places), shape)[entities].tocoo()

        first = held(starts, edges["node"])
        second = held(self._anchors, edges["neighbour"][first.row])
        rows, ends = first.row[second.row], first.col[second.row].astype(np.int64) << 32 | second.col
        heard = ~edges["mirror"][rows] | self._namesakes[second.col]
        ranked = np.sort(ends[heard])
        heard &= ~np.isin(ends, ranked[MOST_PARALLEL:][ranked[MOST_PARALLEL:] == ranked[:-MOST_PARALLEL]])
        weights = edges["weight"][rows] * second.data * first.data[second.row]
        joins = pl.DataFrame({"ends": ends, "relation": edges["relation"][rows], "weight": weights}).filter(
            heard
        )
        joins = joins.with_columns(summable(pl.col("weight")))
        return joins.with_columns(uses=pl.col("weight").sum().over("relation") + 1)

    def _aligned_relations(self) -> pl.DataFrame:
        """The relations that are the same, are matched as properties, or agree in use."""
        source, target = (index.relations for index in self._task.indexes)
        same = source.join(target, on="key").select("relation", "relation_right", agreement=1.0)
        matched = (
            source.join(self._anchors, left_on="property", right_on="source")
            .join(target, left_on=["target", "forward"], right_on=["property", "forward"])
            .select("relation", "relation_right", agreement="confidence")
        )
        agreement = pl.col("agreement")
        best = pl.min_horizontal(agreement.max().over("relation"), agreement.max().over("relation_right"))
        seen = self.relations.filter(agreement >= RELATION_SHARE * best)
        untyped = pl.DataFrame([(ANY, ANY, ANY_RELATION)], seen.schema, orient="row")
        aligned = pl.concat([untyped, same, matched, seen], how="vertical_relaxed")
        return (
            aligned.group_by("relation", "relation_right")
            .agg(agreement.max())
            .sort("relation", "relation_right")
        )

    @once
    def _features(self) -> _Features:
        aligned, fans = self._aligned_relations(), [index.fans for index in self._task.indexes]

        def by_anchor_and_pair(side: int) -> csr_array:
            pairs = aligned.to_series(side).to_numpy(), np.arange(len(aligned))
            relations = csr_array(
                (np.full(len(aligned), 1 << 32 * side), pairs), (fans[side].width, len(aligned))
            )
            return fans[side].at(sides(self._anchors)[side], self._namesakes) @ relations

        # Each feature has a fan on either side, and one number holds both.
        features = operator.add(*self._of_sides(by_anchor_and_pair)).tocoo()
        own = features.data & 0xFFFFFFFF, features.data >> 32
        these, those = (np.diff(each.nodes.indptr)[numbers] for each, numbers in zip(fans, own, strict=True))

        def summed(amounts: Scores | None, side: int) -> Scores:
            """For each entity, the amounts of its features times the squares of its weights in them."""
            nodes = fans[side].nodes
            return np.asarray(
                np.bincount(own[side], amounts, nodes.shape[0]).astype(np.float32) @ nodes.power(2)
            )

        described = sum(map(np.count_nonzero, self._of_sides(partial(summed, None))))
        idf = inverse_frequencies(these + those, described)
        confidence, agreement = self._anchors["confidence"].to_numpy(), aligned["agreement"].to_numpy()
        squares = (confidence[features.row] * agreement[features.col] * idf**2).astype(np.float32)
        lengths = [
            np.where(sums > 0, np.sqrt(sums + SLACK**2), np.nan)
            for sums in self._of_sides(partial(summed, squares))
        ]
        shared = np.flatnonzero((these > 0) & (those > 0))

        def vectors(side: int) -> csr_array:
            nodes = fans[side].nodes[own[side][shared]]
            nodes.data *= (
                np.repeat(np.sqrt(squares[shared]), np.diff(nodes.indptr)) / lengths[side][nodes.indices]
            )
            return nodes.T.tocsr()

        source, target = self._of_sides(vectors)
        rarities = (these[shared].astype(np.float32) * those[shared].astype(np.float32)) ** -0.5 / idf[
            shared
        ] ** 2
        return _Features(Space(source, target, shared.astype(np.uint64)), lengths, rarities)

    def _of_sides(self, compute: Callable[[int], Result]) -> list[Result]:
        return parallel_map((partial(compute, side) for side in (0, 1)), not self._task.is_small)
