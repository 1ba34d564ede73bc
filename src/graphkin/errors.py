"""The errors that a user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager

EXTRA_INSTALL = 'pip install ".[{extra}]" in a clone of graphkin'


class GraphkinError(Exception):
    """Bad input or a missing part. The message names the file, the cause and the remedy."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional package into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        install = EXTRA_INSTALL.format(extra=extra)
        raise GraphkinError(f'{purpose} needs the "{extra}" extra. Run {install}.') from error
