"""Refuses an argument of the wrong type by its name, before any work."""

import os
from collections.abc import Callable
from typing import Any

from graphkin.errors import GraphkinError
from graphkin.formats.frames.reading import FRAMES, library_of
from graphkin.graph import Graph
from graphkin.settings import Settings


def _is_input(given: Any) -> bool:
    return isinstance(given, str | os.PathLike | Graph) or library_of(given) is not None


def _one_or_many(fits: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda given: all(map(fits, given)) if isinstance(given, list | tuple) else fits(given)


def _optional(*types: type) -> Callable[[Any], bool]:
    return lambda given: given is None or isinstance(given, types)


_INPUT = f"a path, a Graph, {FRAMES}"
_COLUMN = _optional(str), "the name of a column"
# `Settings` checks its own fields, and the readers of alignments check `known` and `pairs`.
_EXPECTED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "source": (_is_input, _INPUT),
    "target": (_is_input, _INPUT),
    "inputs": (_one_or_many(_is_input), f"{_INPUT}, or a list of them"),
    "background": (_one_or_many(_is_input), f"{_INPUT}, or a list of them"),
    "previous": (lambda given: given is None or _is_input(given), f"a path, {FRAMES}"),
    "keep": (_one_or_many(lambda given: isinstance(given, str)), "the name of a column, or a list of them"),
    "source_id": _COLUMN,
    "target_id": _COLUMN,
    "id_column": _COLUMN,
    "golden": (_optional(bool), "True or False"),
    "settings": (_optional(Settings, str, os.PathLike), "a Settings or the path of a TOML file"),
    "save_settings": (_optional(str, os.PathLike), "the path of a TOML file"),
    "encoding": (_optional(str), 'a name, such as "cp1252"'),
    "cluster": (_optional(str), "the address of a Dask scheduler"),
}


class WrongArgument(GraphkinError, TypeError):
    """An argument is of a type that cannot be used."""


def check_arguments(**arguments: Any) -> None:
    """Refuse the first argument that has a wrong type.

    >>> check_arguments(keep=5)
    Traceback (most recent call last):
    graphkin.api.arguments.WrongArgument: keep must be the name of a column, or a list of them, but is 5.
    """
    for name, given in arguments.items():
        if name in _EXPECTED and not _EXPECTED[name][0](given):
            shown = repr(given)
            shown = shown if len(shown) < 40 and "\n" not in shown else f"a {type(given).__name__}"
            raise WrongArgument(f"{name} must be {_EXPECTED[name][1]}, but is {shown}.")
