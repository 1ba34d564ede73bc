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
