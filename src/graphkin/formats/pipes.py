"""Inputs that can be read only once: standard input, a process substitution or a named pipe."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from graphkin.execution.threads import once

STDIN = Path("-")


@dataclass(eq=False)
class Pipe:
    path: Path
    limit: int

    @once
    def content(self) -> bytes:
        blocks, size = [], 0
        with open(0 if self.path == STDIN else self.path, "rb", closefd=self.path != STDIN) as stream:
            while size <= self.limit and (block := stream.read(1 << 20)):
                blocks.append(block)
                size += len(block)
        return b"".join(blocks)


_kept: dict[Path, Pipe] = {}
_keepers = 0
_lock = Lock()


def is_pipe(path: Path) -> bool:
    """Whether a path stands for a stream. A shell may put a file behind /dev/stdin."""
    if path == STDIN or path == Path("/dev/stdin") or path.parent == Path("/dev/fd"):
        return True
    try:
        return path.is_fifo()
    except OSError:  # The reader says what is wrong with the path.
        return False


def shown(path: Path) -> str:
    """What messages call a path."""
    return "standard input" if path == STDIN else str(path)


@contextmanager
def keeping_pipes() -> Iterator[None]:
    """Meanwhile a pipe gives the same content each time it is read, as a file does."""
    global _keepers
    with _lock:
        _keepers += 1
    try:
        yield
    finally:
        with _lock:
            _keepers -= 1
            if not _keepers:
                _kept.clear()


def read_pipe(path: Path, limit: int) -> bytes:
    """All that a pipe gives, or a little more than `limit` bytes of it."""
    with keeping_pipes():
        return _kept.setdefault(path, Pipe(path, limit)).content
