"""Imports that leave the process as it was, since it belongs to the program that calls graphkin."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from threading import RLock
from types import ModuleType

# So that no other thread takes a variable back before the module that it was set for has read it.
_ENVIRONMENT = RLock()


def import_cleanly(name: str, **variables: str) -> ModuleType:
    """Import a module with these environment variables set, and leave the process as it was."""
    with _ENVIRONMENT if variables else nullcontext(), process_restored():
        os.environ.update(variables)
        return import_module(name)


@contextmanager
def process_restored() -> Iterator[None]:
    """Take back the warning filters and environment variables that a block's libraries set."""
    filters, environment = list(warnings.filters), dict(os.environ)
    try:
        yield
    finally:
        # Not `catch_warnings`, which would bring back another thread's filters.
        warnings.filters[:] = [each for each in warnings.filters if each in filters]  # type: ignore[index]
        with _ENVIRONMENT:
            for variable, value in os.environ.copy().items():
                if variable not in environment:
                    os.environ.pop(variable, None)
                elif value != environment[variable]:
                    os.environ[variable] = environment[variable]
