"""Imports that leave the process as it was, since it belongs to the program that calls graphkin."""

import os
import warnings
from importlib import import_module
from types import ModuleType


def import_cleanly(name: str, **variables: str) -> ModuleType:
    """Import a module, and take back the warning filters and environment variables that it sets.

    The `variables` are set while it starts.
    """
    filters, environment = list(warnings.filters), dict(os.environ)
    try:
        os.environ.update(variables)
        return import_module(name)
    finally:
        # Not `catch_warnings`, which would bring back another thread's filters.
        warnings.filters[:] = [each for each in warnings.filters if each in filters]  # type: ignore[index]
        for variable, value in os.environ.copy().items():
            if variable not in environment:
                os.environ.pop(variable, None)
            elif value != environment[variable]:
                os.environ[variable] = environment[variable]
