"""Settings of the whole process that shorten a small run. A library must leave them to the program."""

import gc
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

# Even compressed, inputs of this size hold a few thousand entities at most.
SMALL_BYTES = 300_000


def run_tuned(program: Callable[[], object]) -> None:
    """Run the one job of this process."""
    # Idle threads of the numerical libraries would spin, and take a core from the next stage.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Imports make many lasting objects, which the usual threshold would search for garbage again and again.
    gc.set_threshold(200_000)
    try:
        program()
    finally:
        # Spares the exit a last search for garbage among every imported module.
        gc.freeze()


def one_thread_if_small(inputs: Iterable[Path]) -> None:
    """On small frames, waking the threads of Polars takes longer than their work."""
    sizes = (path.stat().st_size if path.is_file() else SMALL_BYTES for path in inputs)
    if "polars" not in sys.modules and sum(sizes) < SMALL_BYTES:
        for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ.setdefault(name, "1")
