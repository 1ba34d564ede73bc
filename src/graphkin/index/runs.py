"""Runs of equal numbers. Sorting numbers is several times as quick as hashing them, as `np.unique` does."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Whole = TypeVar("Whole", bound=np.integer)


def run_starts(values: NDArray[np.integer]) -> NDArray[np.intp]:
    """Where each run of equal values starts."""
    return np.flatnonzero(firsts(values))


def firsts(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether each value starts a run."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def distinct(values: NDArray[Whole]) -> NDArray[Whole]:
    """In order, each once."""
    values = np.sort(values)
    return values[firsts(values)]


def located(values: NDArray[Whole], among: NDArray[Whole]) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Which values are `among` some sorted ones, and the places of those that are.

    >>> [found.tolist() for found in located(np.array([7, 5, 9]), np.array([2, 7]))]
    [[True, False, False], [1]]
    """
    places = np.searchsorted(among, values)
    found = among.take(places, mode="clip") == values if len(among) else np.zeros(len(values), bool)
    return found, places[found]


def ordered(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    """The order that sorts some numbers, and them in that order.

    Carrying each one's place in its low bits is three times as quick as `argsort`, and nearly sorts hashes.

    >>> [each.tolist() for each in ordered(np.array([5, 4, 2**63, 4], np.uint64))]
    [[1, 3, 0, 2], [4, 4, 5, 9223372036854775808]]
    """
    low = np.uint64(2 ** len(hashes).bit_length() - 1)
    packed = hashes & ~low | np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    order = np.bitwise_and(packed, low, out=packed).view(np.intp)
    hashes = hashes[order]
    if (hashes[1:] < hashes[:-1]).any():
        mended = hashes.argsort(kind="stable")
        return order[mended], hashes[mended]
    return order, hashes


class Spans:
    """The runs of some sorted ids."""

    def __init__(self, ids: NDArray[np.integer]) -> None:
        self._starts = np.append(0, np.bincount(ids).cumsum()).astype(np.uint32)

    def of(self, ids: NDArray[np.integer]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """Where the run of each id starts, and how long it is.

        >>> [each.tolist() for each in Spans(np.array([0, 2, 2])).of(np.array([2, 7]))]
        [[1, 3], [2, 0]]
        """
        first, after = (self._starts.take(each, mode="clip").astype(np.intp) for each in (ids, ids + 1))
        return first, after - first
