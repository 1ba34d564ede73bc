"""Where a run may write: to the formats of tables, and never over a file that it reads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphkin.errors import GraphkinError
from graphkin.formats.pipes import STDIN

TABLE_SUFFIXES = (".tsv", ".csv", ".parquet", ".xlsx")

_reserved: list[Path] = []


class OverwrittenInput(GraphkinError):
    """An output is also an input."""

    def __init__(self, output: Path, read: Path) -> None:
        super().__init__(f"{output}: the output would overwrite the input {read}. Choose another path.")


@contextmanager
def reserved(output: Path) -> Iterator[None]:
    """Meanwhile no reader accepts this file. Only reading shows which imports and side files an input has."""
    _reserved.append(output)
    try:
        yield
    finally:
        _reserved.remove(output)


def refuse_reserved(path: Path) -> None:
    """Refuse to read a file that the run is going to replace, by whatever name or link it is reached."""
    for output in _reserved:
        with suppress(OSError):  # One of the two does not exist.
            if os.path.samestat(output.stat(), os.fstat(0) if path == STDIN else path.stat()):
                raise OverwrittenInput(output, path)
