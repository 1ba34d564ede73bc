"""Lets a caller watch the stages of a run, for a progress bar or a benchmark."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Watcher = Callable[[str], AbstractContextManager[object]]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=nullcontext)


def stage(name: str) -> AbstractContextManager[object]:
    """Mark a block as one stage of the work. Stages may nest."""
    return _watcher.get()(name)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Wrap every stage inside this block in `watcher(name)`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
