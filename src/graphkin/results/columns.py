"""Which columns of two tables were compared with which."""

from collections.abc import Sequence

from graphkin.compare.fields.field import Field, shown_properties
from graphkin.index import Task


def column_notes(task: Task, matched: Sequence[tuple[str, str]], fields: Sequence[Field]) -> list[str]:
    """For the summary. Columns are compared on less evidence than it takes to be `matched` as a pair."""
    compared, paired = {_shown(task, field) for field in fields}, set(map(" = ".join, matched))
    if "property" not in task.kinds:
        return [f"Columns aligned: {', '.join(sorted(compared or paired)) or 'none'}."]
    others = sorted(compared - paired)
    return [f"Columns that were compared, but are no pair in the output: {', '.join(others)}."] * bool(others)


def plain_pairs(task: Task, fields: Sequence[Field]) -> list[tuple[str, str]]:
    """The headers of the fields that are one whole column on each side."""
    source, target = (index.graph.titles for index in task.indexes)
    return [
        (source[field.source[0]], target[field.target[0]])
        for field in fields
        if field.container is None and len(field.source) == len(field.target) == 1
    ]


def _shown(task: Task, field: Field) -> str:
    """Such as "lat + lon = place", or "colour in title"."""
    headers = [
        " + ".join(index.graph.entities["iri"].gather(list(shown_properties(field, index, side))))
        for side, index in enumerate(task.indexes)
    ]
    if field.container is None:
        return " = ".join(headers)
    return f"{headers[1 - field.container]} in {headers[field.container]}"
