"""Writes a file whole or not at all."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphkin.errors import GraphkinError

# These end a process at once, without running its `finally` blocks. Windows has no SIGHUP.
FATAL_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def check_destination(path: str | Path) -> None:
    """Refuse a path that cannot be written, before the work that would fill it."""
    real = Path(os.path.realpath(path))
    try:
        if real.is_dir():
            raise GraphkinError(f"{path}: this is a folder. Name a file to write.")
        if _is_device(Path(path)):
            return
        if not real.parent.is_dir():
            raise GraphkinError(f"{path}: the folder {real.parent} does not exist. Create it first.")
        if not all(os.access(each, os.W_OK) for each in (real, real.parent) if each.exists()):
            raise GraphkinError(f"{path}: no permission to write here. Choose another path.")
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_atomically(path: str | Path, data: bytes | str) -> None:
    """Replace a file in one step, so that a failure or an interrupt leaves the old one whole.

    A symbolic link is followed, and an existing file keeps its permissions. A pipe or device is written to.
    """
    check_destination(path)
    content = data.encode() if isinstance(data, str) else data
    try:
        if _is_device(Path(path)):
            Path(path).write_bytes(content)
        else:
            _replace(Path(path).resolve(), content)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _replace(real: Path, content: bytes) -> None:
    draft = real.with_name(f".graphkin-{os.urandom(6).hex()}.part")
    with _cleanup_before_signals():
        try:
            with draft.open("xb") as file:
                if real.exists():
                    shutil.copymode(real, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _cleanup_before_signals() -> Iterator[None]:
    """Let a fatal signal unwind this block, and then end the process as it would have."""
    received = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # A second one must not interrupt the cleanup.
            raise SystemExit(128 + number)

    in_main = threading.current_thread() is threading.main_thread()
    unhandled = [each for each in FATAL_SIGNALS if in_main and signal.getsignal(each) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, unwind)
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def _cannot_write(path: str | Path, error: OSError) -> GraphkinError:
    return GraphkinError(f"{path}: cannot write the file: {error.strerror}.")
