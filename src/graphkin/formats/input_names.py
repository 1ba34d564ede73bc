"""What results call each of several inputs."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import PurePath


def input_names(origins: Sequence[str], given: Sequence[str | None]) -> list[str]:
    """A distinct name for each input: the one given, or else the shortest end of its path that tells it.

    >>> input_names(["2024/terms.csv", "2025/terms.csv", "2025/units.obo"], [None] * 3)
    ['2024/terms.csv', '2025/terms.csv', 'units.obo']
    """
    paths = [PurePath(os.path.abspath(origin)).parts for origin in origins]  # noqa: PTH100
    names: list[str] = []
    for path, name in zip(paths, given, strict=True):
        rivals = set(paths) - {path}
        length = next(n for n in count(1) if all(rival[-n:] != path[-n:] for rival in rivals))
        name = name or PurePath(*path[-length:]).as_posix()
        names.append(next(each for n in count(1) if (each := f"{name} {n}" if n > 1 else name) not in names))
    return names
