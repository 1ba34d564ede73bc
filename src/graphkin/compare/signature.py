"""Whether two properties join the same classes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphkin.index import Task
from graphkin.index.pairs import crossed
from graphkin.index.vectors import Ids, Scores, sides


def signature(task: Task, candidates: pl.DataFrame, partners: csr_array) -> list[pl.Series]:
    """For pairs of properties, how far their domains and ranges correspond, and how far they are at odds.

    `signature` is the mean agreement of the two ends. `mismatch` is how surely one end has unrelated classes
    that both have other partners. Neither says anything of an end that is unstated or has unmatched classes.
    """
    rows = (candidates["pool"] == "property").to_numpy()
    sources, targets = (side[rows] for side in sides(candidates))
    ours, theirs = (index.hierarchy for index in task.indexes)
    # Each pair has two rows: one for its domains, and one for its ranges further down.
    (these, starts, counts), (those, other_starts, other_counts) = (
        _ends(side.domains, side.ranges, properties)
        for side, properties in ((ours, sources), (theirs, targets))
    )
    end, left, right = crossed((starts, counts), (other_starts, other_counts))
    agreement, apart = _compared(task, these[left], those[right], candidates, partners)
    # Each member of a union needs a counterpart, but one related member is enough to avoid a mismatch.
    covered = _covered(agreement, left, counts) + _covered(agreement, right, other_counts)
    mismatch = ((counts > 0) & (other_counts > 0)).astype(np.float32)
    np.minimum.at(mismatch, end, apart)
    # A property with subproperties covers several relations, so it fits one without any only in part.
    broader = np.isin(sources, ours.parents.indices) != np.isin(targets, theirs.parents.indices)
    signals = {
        "signature": (covered / (counts + other_counts).clip(1)).reshape(2, -1).sum(axis=0) / (2 + broader),
        "mismatch": mismatch.reshape(2, -1).max(axis=0, initial=0),
    }
    found = np.full((2, len(candidates)), np.nan, np.float32)
    found[:, rows] = np.where(np.add(*signals.values()) > 0, list(signals.values()), np.nan)
    return [pl.Series(name, signal, nan_to_null=True) for name, signal in zip(signals, found, strict=True)]


def _ends(domains: csr_array, ranges: csr_array, properties: Ids) -> tuple[Ids, Ids, Ids]:
    """The domains of all these properties and then their ranges, with the start and length of each run."""
    ends = domains[properties], ranges[properties]
    counts = np.concatenate([np.diff(end.indptr) for end in ends])
    return np.concatenate([end.indices for end in ends]), counts.cumsum() - counts, counts


def _covered(likeness: Scores, members: Ids, counts: Ids) -> NDArray[np.floating]:
    """For each run, the sum of its members' best likenesses."""
    best = np.zeros(counts.sum(), np.float32)
    np.maximum.at(best, members, likeness)
    return np.asarray(np.bincount(np.repeat(np.arange(len(counts)), counts), best, len(counts)), float)


def _compared(
    task: Task, sources: Ids, targets: Ids, candidates: pl.DataFrame, partners: csr_array
) -> tuple[Scores, Scores]:
    """For pairs of classes or datatypes, how well they correspond, and how surely they are unrelated."""
    if not len(sources):
        return np.empty(0, np.float32), np.empty(0, np.float32)
    ours, theirs = (index.hierarchy for index in task.indexes)

    def through(these: csr_array, those: csr_array) -> Scores:
        """How surely one class is the partner of a relative of the other, above it or below."""
        carried = (
            ((these + these.T) @ partners)[sources, targets],
            (partners @ (those + those.T))[sources, targets],
        )
        return np.asarray(np.maximum(*carried).clip(max=1), np.float32)

    classes = candidates.filter(pl.col("pool") == "class")
    own = csr_array((classes["confidence"].to_numpy(), sides(classes)), shape=partners.shape)[
        sources, targets
    ]
    same = np.maximum(own, partners[sources, targets])
    kin = np.maximum(same, through(ours.ancestors, theirs.ancestors))
    # A datatype has no partner but itself. Two of them differ too often by a modeller's choice to be at odds.
    datatypes = [
        index.graph.entities["detail"].gather(ids).eq_missing("builtin").to_numpy()
        for index, ids in zip(task.indexes, (sources, targets), strict=True)
    ]
    taken = np.minimum(partners.max(axis=1).toarray()[sources], partners.max(axis=0).toarray()[targets])
    apart = np.where(datatypes[0] | datatypes[1], datatypes[0] ^ datatypes[1], taken) * (1 - kin)
    # The mean of three ever looser tests: the same class, the next one, and any above or below.
    agreement = (same + np.maximum(same, through(ours.parents, theirs.parents)) + kin) / 3
    return agreement.astype(np.float32), apart.astype(np.float32)
