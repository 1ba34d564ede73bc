"""Writes a file whole or not at all."""

import os
import shutil
from pathlib import Path

from graphkin.errors import GraphkinError


def check_destination(path: str | Path) -> None:
    """Refuse a path that cannot be written, before the work that would fill it."""
    real = Path(os.path.realpath(path))
    try:
        if real.is_dir():
            raise GraphkinError(f"{path}: this is a folder. Name a file to write.")
        if not real.parent.is_dir():
            raise GraphkinError(f"{path}: the folder {real.parent} does not exist. Create it first.")
        if not all(os.access(each, os.W_OK) for each in (real, real.parent) if each.exists()):
            raise GraphkinError(f"{path}: no permission to write here. Choose another path.")
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_atomically(path: str | Path, data: bytes | str) -> None:
    """Replace a file in one step, so that a failure or an interrupt leaves the old one whole.

    A symbolic link is followed, and an existing file keeps its permissions.
    """
    check_destination(path)
    real = Path(path).resolve()
    draft = real.with_name(f".graphkin-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if real.exists():
                shutil.copymode(real, draft)
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _cannot_write(path: str | Path, error: OSError) -> GraphkinError:
    return GraphkinError(f"{path}: cannot write the file: {error.strerror}.")
