"""Groups duplicates by average linkage, in rounds that merge the clusters which are each other's best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from graphkin.index.pairs import crossed
from graphkin.index.runs import Spans, run_starts
from graphkin.index.vectors import Ids, sides
from graphkin.resolve.sources import Sources, shifted

Floats = NDArray[np.float64]
Hashes = NDArray[np.uint64]
Barred = Callable[[Ids, Ids], Ids]
"""Is given the ends of any pairs, and gives the places of those that must not share a cluster."""

# Sums of multiples of this are exact, and so do not depend on the order of the rows.
GRAIN = 2.0**-20


@dataclass(frozen=True, eq=False)
class Bonds:
    """For each two clusters with weighed pairs between them: how many, and their summed confidence."""

    these: Ids
    those: Ids
    sums: Floats
    """One row for each bond: the pairs, their confidence, the known ones and the refused ones."""

    def __getitem__(self, rows: NDArray[np.bool_] | Ids) -> "Bonds":
        return Bonds(self.these[rows], self.those[rows], self.sums[rows])

    def between(self, cluster: Ids) -> "Bonds":
        """The bonds after each end has become its `cluster`."""
        these, those = cluster[self.these], cluster[self.those]
        keys = np.minimum(these, those).astype(np.int64) << 32 | np.maximum(these, those)
        order = np.flatnonzero(these != those)
        order = order[keys[order].argsort()]
        starts = run_starts(keys[order])
        keys = keys[order[starts]]
        return Bonds(keys >> 32, keys & 0xFFFFFFFF, np.add.reduceat(self.sums[order], starts))


def components(these: Ids, those: Ids, size: int) -> Ids:
    """For each of `size` things, a number that it shares with all that these links lead to."""
    links = csr_array((np.ones(len(these), bool), (these, those)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1])


def cluster(
    pairs: pl.DataFrame,
    hashes: Hashes,
    threshold: float,
    sources: Sources | None = None,
    barred: Barred | None = None,
) -> Ids:
    """For each entity, the first entity of its cluster.

    `pairs` has each pair once, the lower id as its `source`, with a `confidence` and `known`, which is true,
    false or null. Ties are broken by the `hashes` of the entities' content. No cluster holds a refused pair,
    nor, unless a known pair joins it, one that is `barred`.

    >>> chain = {"source": [0, 0, 1, 2, 3], "target": [1, 2, 2, 3, 4], "confidence": [1, 1, 1, 0.6, 1]}
    >>> pairs = pl.DataFrame(chain, strict=False).with_columns(known=pl.lit(None, pl.Boolean))
    >>> cluster(pairs, np.arange(5, dtype=np.uint64), 0.5).tolist()
    [0, 0, 0, 3, 3]
    """
    size, known = len(hashes), pairs["known"]
    confidence = np.rint(pairs["confidence"].to_numpy() / GRAIN) * GRAIN
    accepted, refused = known.fill_null(False).to_numpy(), ~known.fill_null(True).to_numpy()
    bonds = Bonds(*sides(pairs), np.column_stack([np.ones(len(pairs)), confidence, accepted, refused]))
    # No cluster reaches beyond the pairs that pass on their own.
    strong = bonds[((confidence >= threshold) | accepted) & ~refused]
    region = components(strong.these, strong.those, size)
    bonds = bonds[region[bonds.these] == region[bonds.those]]
    first, sizes, hashes = np.arange(size), np.ones(size), hashes.copy()
    held, penalties = (
        (sources.held.copy(), sources.penalties) if sources else (np.zeros((size, 0), bool), np.zeros(0))
    )
    while len(bonds.sums):
        _, total, accepted, refused = bonds.sums.T
        mean = total / (sizes[bonds.these] * sizes[bonds.those])
        merit = shifted(mean, (held[bonds.these] & held[bonds.those]) @ penalties)
        merit[accepted > 0] = np.inf
        passing = np.flatnonzero((merit >= threshold) & (refused == 0))
        best = passing[_mutually_best(bonds[passing], merit[passing], hashes)]
        active = np.isin(region[bonds.these], region[bonds.these[best]], kind="table")
        if barred:
            doubted = best[accepted[best] == 0]
            refused[doubted[_with_barred_pair(bonds[doubted], _roots(first), barred)]] = 1
            best = best[refused[best] == 0]
        these, those = bonds.these[best], bonds.those[best]
        first[those] = these
        sizes[these] += sizes[those]
        hashes[these] += hashes[those]
        held[these] |= held[those]
        bonds = bonds[active].between(first)
    return _roots(first)


def _roots(first: Ids) -> Ids:
    while (first != (further := first[first])).any():
        first = further
    return first


def _with_barred_pair(bonds: Bonds, clusters: Ids, barred: Barred) -> Ids:
    """The places of the bonds between whose clusters any pair is barred."""
    members = clusters.argsort(kind="stable")
    spans = Spans(clusters[members])
    places, these, those = crossed(spans.of(bonds.these), spans.of(bonds.those))
    return places[barred(members[these], members[those])] if len(places) else places


def _mutually_best(bonds: Bonds, merit: Floats, hashes: Hashes) -> Ids:
    """The places of the bonds that come first at both their ends."""
    order = np.lexsort((hashes[bonds.these] + hashes[bonds.those], -merit))
    these, those = bonds.these[order], bonds.those[order]
    places, best = np.arange(len(order)), np.full(len(hashes), len(order))
    np.minimum.at(best, np.r_[these, those], np.r_[places, places])
    leading = (best[these] == places) & (best[those] == places)
    return order[leading]
