"""Groups duplicates by average linkage, in rounds that merge the clusters which are each other's best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphkin.blocking.keys import HUBS
from graphkin.index.pairs import crossed
from graphkin.index.runs import Spans, run_starts
from graphkin.index.vectors import Ids, Mask, sides
from graphkin.resolve.sources import Sources, shifted

Floats = NDArray[np.float64]
Hashes = NDArray[np.uint64]
Barred = Callable[[Ids, Ids], Ids]
"""Is given the ends of any pairs, and gives the places of those that must not share a cluster."""

# Sums of multiples of this are exact, and so do not depend on the order of the rows.
GRAIN = 2.0**-20
# A budget: in one round, a cluster takes in single entities up to this share of its size.
GROWTH = 0.25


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
    from scipy.sparse.csgraph import connected_components  # Slow to import, and no match needs it.

    links = csr_array((np.ones(len(these), bool), (these, those)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1])


def cluster(
    pairs: pl.DataFrame,
    hashes: Hashes,
    threshold: float,
    sources: Sources | None = None,
    barred: Barred | None = None,
) -> Ids:
    """For each entity, the member that stands for its cluster.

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
    # The entities that a rule may keep from one another.
    ruled = np.full(size, barred is not None)
    ruled[np.r_[bonds.these[refused], bonds.those[refused]]] = True
    # No cluster reaches beyond the pairs that pass on their own.
    strong = bonds[((confidence >= threshold) | accepted) & ~refused]
    region = components(strong.these, strong.those, size)
    bonds = bonds[region[bonds.these] == region[bonds.those]]
    first, sizes, hashes = np.arange(size), np.ones(size), hashes.copy()
    held, penalties = (
        (sources.held.copy(), sources.penalties) if sources else (np.zeros((size, 0), bool), np.zeros(0))
    )
    while len(bonds.sums):
        count, total, accepted, refused = bonds.sums.T
        mean = total / np.maximum(count, _expected_pairs(sizes[bonds.these], sizes[bonds.those]))
        merit = shifted(mean, (held[bonds.these] & held[bonds.those]) @ penalties)
        merit[accepted > 0] = np.inf
        passing = np.flatnonzero((merit >= threshold) & (refused == 0))
        passing = passing[
            np.lexsort((hashes[bonds.these[passing]] + hashes[bonds.those[passing]], -merit[passing]))
        ]
        firsts = _first_at_ends(bonds[passing], size)
        best = passing[firsts[0] & firsts[1]]
        active = np.isin(region[bonds.these], region[bonds.these[best]], kind="table")
        if barred:
            doubted = best[accepted[best] == 0]
            refused[doubted[_with_barred_pair(bonds[doubted], _roots(first), barred)]] = 1
            best = best[refused[best] == 0]
        # Or a group of n would take n rounds.
        choosing = np.flatnonzero(firsts[0] != firsts[1])
        these, those = bonds.these[passing[choosing]], bonds.those[passing[choosing]]
        guests, hosts = np.where(firsts[0][choosing], (these, those), (those, these))
        plain = (sizes[guests] == 1) & ~ruled[guests] & (held[guests] <= held[hosts]).all(axis=1)
        guests, hosts = _admitted(guests[plain], hosts[plain], sizes)
        these, those = bonds.these[best], bonds.those[best]
        for into, merged in (hosts, guests), (these, those):
            np.add.at(sizes, into, sizes[merged])
            np.add.at(hashes, into, hashes[merged])
        held[these] |= held[those]
        first[those] = these
        first[guests] = first[hosts]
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


def _expected_pairs(ours: Floats, theirs: Floats) -> Floats:
    """How many pairs blocking would find, at least, between two parts of one group with these sizes.

    It finds a few for each entity, so not all. The mean counts any shortfall as pairs that are wrong.
    """
    return np.asarray(np.minimum(ours, theirs) * np.sqrt(np.maximum(ours, theirs)).clip(max=HUBS))


def _first_at_ends(bonds: Bonds, size: int) -> tuple[Mask, Mask]:
    """Whether each bond comes before all others of the one of its ends, and of the other."""
    places, first = np.arange(len(bonds.these)), np.full(size, len(bonds.these))
    np.minimum.at(first, np.r_[bonds.these, bonds.those], np.r_[places, places])
    return first[bonds.these] == places, first[bonds.those] == places


def _admitted(guests: Ids, hosts: Ids, sizes: Floats) -> tuple[Ids, Ids]:
    """The first guests of each host, as many as its size allows."""
    turns = pl.DataFrame({"host": hosts}).select(pl.int_range(1, pl.len() + 1).over("host")).to_series()
    admitted = turns.to_numpy() <= GROWTH * sizes[hosts]
    return guests[admitted], hosts[admitted]
