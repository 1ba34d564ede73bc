"""Whether two properties join the same classes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphkin.index import Task
from graphkin.index.pairs import crossed
from graphkin.index.vectors import Ids, Scores, sides

# A class just above or below the accepted partner is sometimes the same choice, made loosely.
ONE_STEP = 0.9
# Less so where both have partners of their own: each input had the other's class, and passed it over.
CHOSEN_STEP = 0.5
# An end that only one side states, or two different datatypes, neither agree nor disagree.
UNSAID = 0.8
# Two classes without a partner are this alike, and up to LEANING more as their own odds pass WEAK_ODDS.
OPEN, LEANING, WEAK_ODDS = 0.5, 0.35, -7.0
# A property with subproperties covers several relations, so it fits one without any only this well.
BROAD = 0.75


def signature(task: Task, candidates: pl.DataFrame, partners: csr_array) -> pl.Series:
    """How well the domains of each pair of properties correspond, times how well their ranges do."""
    rows = (candidates["pool"] == "property").to_numpy()
    sources, targets = (side[rows] for side in sides(candidates))
    ours, theirs = (index.hierarchy for index in task.indexes)
    # Each pair has two rows: one for its domains, and one for its ranges further down.
    (these, starts, counts), (those, other_starts, other_counts) = (
        _ends(side.domains, side.ranges, properties)
        for side, properties in ((ours, sources), (theirs, targets))
    )
    _, left, right = crossed((starts, counts), (other_starts, other_counts))
    likeness = _class_likeness(task, these[left], those[right], candidates, partners)
    covered = _covered(likeness, left, counts) + _covered(likeness, right, other_counts)
    members, stated = counts + other_counts, (counts > 0) & (other_counts > 0)
    # Each member of a union needs a counterpart, and one that has none counts twice against it.
    fits = np.where(stated, (covered / members.clip(1)) ** (1 + (members > 2)), np.where(members, UNSAID, 1))
    joint = np.where(stated.reshape(2, -1).any(axis=0), fits.reshape(2, -1).prod(axis=0), np.nan)
    broad = np.isin(sources, ours.parents.indices) != np.isin(targets, theirs.parents.indices)
    # Opposites, such as "has part" and "is part of", often join the same classes.
    joint = np.where(candidates["conflict"].to_numpy()[rows] == 1, np.minimum(joint, UNSAID), joint)
    found = np.full(len(candidates), np.nan, np.float32)
    found[rows] = np.where(broad, np.nan_to_num(joint, nan=UNSAID) * BROAD, joint)
    return pl.Series("signature", found, nan_to_null=True)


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


def _class_likeness(
    task: Task, sources: Ids, targets: Ids, candidates: pl.DataFrame, partners: csr_array
) -> Scores:
    """Accepted pairs count in full and their relatives less. Two unmatched classes are an open question."""
    if not len(sources):
        return np.empty(0, np.float32)
    ours, theirs = (index.hierarchy.parents + index.hierarchy.parents.T for index in task.indexes)
    relatives = np.maximum((ours @ partners)[sources, targets], (partners @ theirs)[sources, targets])
    taken = partners.max(axis=1).toarray()[sources], partners.max(axis=0).toarray()[targets]
    step = np.interp(np.minimum(*taken), (0, 1), (ONE_STEP, CHOSEN_STEP))
    related = np.maximum(partners[sources, targets], step * relatives.clip(max=1))
    classes = candidates.filter(pl.col("pool") == "class")
    leanings = 1 / (1 + np.exp(WEAK_ODDS - classes["odds"].fill_null(-99).to_numpy().clip(-50)))
    own, leaning = (
        csr_array((values, sides(classes)), shape=partners.shape)[sources, targets]
        for values in (classes["confidence"].to_numpy(), leanings)
    )
    builtin = [
        index.graph.entities["detail"].gather(ids).eq_missing("builtin").to_numpy()
        for index, ids in zip(task.indexes, (sources, targets), strict=True)
    ]
    open_question = own + (1 - np.maximum(*taken)) * (OPEN + LEANING * leaning)
    unshared = np.where(builtin[0] | builtin[1], UNSAID * (builtin[0] & builtin[1]), open_question)
    return np.asarray(np.maximum(related, unshared).clip(0, 1), np.float32)
