"""Fields that are not independent: the parts of a name, and those of an address."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from graphkin.compare.fields.field import Field
from graphkin.compare.fields.headers import header_meaning
from graphkin.compare.values import DIFFERENT, FAINT, MISSING, Levels
from graphkin.index import Task

# The parts of an address, each of which lies within the next.
EXTENTS = ("address", "postcode", "town", "region", "country")


def nested_places(task: Task, fields: Sequence[Field]) -> list[tuple[int, int]]:
    """The numbers of each two fields of which the first is a place within the second."""
    extents = [(at, EXTENTS.index(name)) for at, field in enumerate(fields) if (name := _extent(task, field))]
    return [(one, other) for (one, inner), (other, outer) in permutations(extents, 2) if inner < outer]


def agreeing_together(task: Task, fields: Sequence[Field]) -> list[tuple[int, int]]:
    """The numbers of each two fields of which strangers that share the first may well share the second."""
    return nested_places(task, fields) + [
        (one, other)
        for (one, first), (other, second) in permutations(enumerate(fields), 2)
        if (one < other and replace(first, aspect=second.aspect) == second)
        or (first.type == "address" and second.aspect == "family")
    ]


def with_moves_once(task: Task, fields: Sequence[Field], levels: Levels) -> Levels:
    """Whoever moves changes street, postcode and town at once, so only the innermost counts as differing.

    `levels` has a row for each field.
    """
    differs = (levels >= DIFFERENT) & (levels <= FAINT)
    for inner, outer in nested_places(task, fields):
        levels[outer, differs[inner] & differs[outer]] = MISSING
    return levels


def _extent(task: Task, field: Field) -> str | None:
    if field.container is not None or field.holds_names:
        return None
    if field.type == "address":
        return "address"
    words = {
        word
        for side, index in enumerate(task.indexes)
        for word in header_meaning(index.cells.headers[field.properties(side)[0]])
    }
    return None if words & {"birth", "death"} else next((name for name in EXTENTS[1:] if name in words), None)
