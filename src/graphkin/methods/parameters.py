"""Fills a method's parameters from its table in the settings."""

import dataclasses
import math
from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from graphkin.errors import GraphkinError
from graphkin.settings import Settings

Parameters = TypeVar("Parameters")


@dataclasses.dataclass(frozen=True)
class Between:
    """The range of a number, ends included."""

    low: float
    high: float = math.inf


Share = Annotated[float, Between(0, 1)]
Count = Annotated[int, Between(1)]
Amount = Annotated[float, Between(0)]

NOUNS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def read_parameters(record: type[Parameters], settings: Settings, method: str) -> Parameters:
    """The dataclass `record`, with the values of the table [parameters.METHOD] in place of its defaults.

    A field is a bool, int, float, str, `Literal`, `tuple[X, ...]`, `X | None` or `Annotated[X, Between]`.

    >>> @dataclasses.dataclass(frozen=True)
    ... class Example:
    ...     passes: Count = 2
    >>> read_parameters(Example, Settings(parameters={"propmatch": {"passes": 3}}), "propmatch")
    Example(passes=3)
    """
    return filled(record, settings.parameters.get(method, {}), f"[parameters.{method}]")


def filled(record: type[Parameters], given: Mapping[str, Any], place: str) -> Parameters:
    """The dataclass `record` with these values, each checked against its field. Errors name the `place`."""
    hints = get_type_hints(record, include_extras=True)
    for name, value in given.items():
        if name not in hints:
            raise GraphkinError(f'{place}: unknown parameter "{name}". Choose from: {", ".join(hints)}.')
        if not _fits(value, hints[name]):
            raise GraphkinError(f"{place}: {name} is {value!r}, but must be {_described(hints[name])}.")
    return record(**{name: tuple(v) if isinstance(v, list) else v for name, v in given.items()})


def _fits(value: Any, hint: Any) -> bool:
    form, parts = get_origin(hint), get_args(hint)
    if form is Annotated:
        return _fits(value, parts[0]) and parts[1].low <= value <= parts[1].high
    if form is Literal:
        return value in parts
    if form is tuple:
        return isinstance(value, list | tuple) and all(_fits(item, parts[0]) for item in value)
    if form in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if isinstance(value, bool):  # Python counts true as a number, and users do not
        return hint is bool
    if hint is float:
        return isinstance(value, int | float) and math.isfinite(value)
    return isinstance(value, hint)


def _described(hint: Any) -> str:
    form, parts = get_origin(hint), get_args(hint)
    if form is Annotated:
        low, high = parts[1].low, parts[1].high
        return _described(parts[0]) + (
            f" of at least {low}" if high == math.inf else f" from {low} to {high}"
        )
    if form is Literal:
        return f"one of: {', '.join(map(str, parts))}"
    if form is tuple:
        return f"a list, each item {_described(parts[0])}"
    if form in (Union, UnionType):
        return " or ".join(_described(part) for part in parts if part is not type(None))
    return NOUNS[hint]
