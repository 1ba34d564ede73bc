"""Pairs that a program holds in a frame or a list."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.alignments import plain
from graphkin.formats.frames.reading import as_polars, library_of
from graphkin.formats.tables.typed import from_frame


def is_pair(given: Any) -> bool:
    """Whether an item of a list is a pair, rather than a file or a whole alignment."""
    return (
        isinstance(given, tuple | list)
        and not any(isinstance(each, tuple | list) for each in given)
        and bool(given)
    )


def alignment_of(given: Any, name: str) -> Alignment:
    """From a frame, or from tuples of source, target and perhaps a relation, a verdict or a confidence.

    >>> alignment_of([(7, "a"), (8, "b", False)], "known").frame.select("source", "relation").rows()
    [('7', '='), ('8', '!=')]
    """
    frame = as_polars(given) if library_of(given) else _from_tuples(given, name)
    if frame.is_empty():
        return Alignment.of()
    if not plain.named_sides(frame.columns) and frame.width > 1:
        frame = frame.rename(dict(zip(frame.columns, PAIR, strict=False)))
    return plain.read(from_frame(frame, name), escaped=False)


def _from_tuples(given: Any, name: str) -> pl.DataFrame:
    is_list = isinstance(given, Iterable) and not isinstance(given, Mapping | bytes)
    pairs = list(given) if is_list else [given]
    rows = []
    for pair in pairs:
        if not is_list or not is_pair(pair) or len(pair) not in (2, 3):
            raise TypeError(
                f"{name} must be a path, an Alignment, a frame, or a list of (source, target) pairs, "
                f"but {'holds' if is_list else 'is'} {pair!r:.60}."
            )
        source, target, third = (*pair, "=")[:3]
        is_confidence = isinstance(third, float)
        cells = source, target, "=" if is_confidence else third, third if is_confidence else None
        rows.append([None if cell is None else _text(cell) for cell in cells])
    return pl.DataFrame(rows, dict.fromkeys([*PAIR, "relation", "confidence"], pl.String), orient="row")


def _text(cell: Any) -> str:
    """As a table's cell is read, where whole numbers turn into floats as soon as their column has a gap."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
