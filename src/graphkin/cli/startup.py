"""Settings of the whole process that shorten a small run. A library must leave them to the program."""

import ctypes
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

# With these, a frame takes just over half of a block of 512 kB, and leaves the rest to those that it calls.
STACK_SLOTS = 1 << 15
# Parts that a match seldom needs, and that take nearly as long to import as numpy itself.
NUMPY_TOOLS = ("f2py", "testing", "ma", "random", "polynomial", "fft")
# Even compressed, inputs of this size hold a few thousand entities at most.
SMALL_BYTES = 300_000
# As glibc numbers them in malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8


def run_tuned(program: Callable[[], object]) -> None:
    """Run the one job of this process."""
    # Idle threads of the numerical libraries would spin, and take a core from the next stage.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    _reuse_memory()
    # Imports make many lasting objects, which the usual threshold would search for garbage again and again.
    gc.set_threshold(200_000)
    try:
        program()
    finally:
        # Spares the exit a last search for garbage among every imported module.
        gc.freeze()


# CPython maps a block of frames when a call passes the end of one, and unmaps it on return. Blocks are 16 kB
# unless a frame needs more, so nested imports would do that thousands of times.
run_tuned.__code__ = run_tuned.__code__.replace(co_stacksize=STACK_SLOTS)


def one_thread_if_small(inputs: Iterable[Path]) -> None:
    """On small frames, waking the threads of Polars takes longer than their work."""
    sizes = (path.stat().st_size if path.is_file() else SMALL_BYTES for path in inputs)
    if "polars" not in sys.modules and sum(sizes) < SMALL_BYTES:
        for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ.setdefault(name, "1")


@contextmanager
def numpy_tools_unlisted() -> Iterator[None]:
    """SciPy, as it is imported, loads all that numpy lists. What is unlisted can still be imported."""
    import numpy as np

    module = vars(np)
    listings = {name: module[name] for name in ("__all__", "__dir__")}
    names = [name for name in dir(np) if name not in NUMPY_TOOLS]
    module.update(__all__=[name for name in np.__all__ if name not in NUMPY_TOOLS], __dir__=names.copy)
    try:
        yield
    finally:
        module.update(listings)


def _reuse_memory() -> None:
    """A new page costs more than most work on it, so what one thread frees should serve the next."""
    arenas = max((os.cpu_count() or 1) // 2, 1)
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{arenas}")  # Polars reads it as it is imported.
    if mallopt := sys.platform == "linux" and getattr(ctypes.CDLL(None), "mallopt", None):
        for option, value in (
            (M_ARENA_MAX, arenas),
            (M_MMAP_THRESHOLD, 32 << 20),
            (M_TRIM_THRESHOLD, 256 << 20),
        ):
            mallopt(option, value)
