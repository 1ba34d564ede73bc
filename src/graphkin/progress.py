"""Lets a caller watch the stages of a run, for a progress bar or a benchmark."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Watcher = Callable[[str], AbstractContextManager[object]]
Counter = Callable[[int, int], object]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=nullcontext)
_counter: ContextVar[Counter | None] = ContextVar("counter", default=None)


def stage(name: str) -> AbstractContextManager[object]:
    """Mark a block as one stage of the work. Stages may nest."""
    return _watcher.get()(name)


def count(done: int, total: int) -> None:
    """Say how many of its steps the current stage has done."""
    if counter := _counter.get():
        counter(done, total)


@contextmanager
def watching(watcher: Watcher, counter: Counter | None = None) -> Iterator[None]:
    """Wrap every stage inside this block in `watcher(name)`, and pass their counts to `counter`."""
    tokens = _watcher.set(watcher), _counter.set(counter)
    try:
        yield
    finally:
        _watcher.reset(tokens[0])
        _counter.reset(tokens[1])
