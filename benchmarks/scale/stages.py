"""`python -m benchmarks.scale.stages SOURCE TARGET OUTPUT`: matches, and prints each stage's cost as JSON."""

import json
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil  # type: ignore[import-untyped]

from benchmarks.harness.processes import MEGABYTE, Cost
from graphkin.progress import stage, watching

# Often enough to see a large array come and go, and too seldom to cost time.
SAMPLE_SECONDS = 0.02


class Stages:
    """The seconds and the highest sampled memory of each stage, over all its rounds and inner stages."""

    def __init__(self) -> None:
        self.costs: dict[str, Cost] = {}
        self._open: list[str] = []
        self._samples: list[int] = []
        self._process = psutil.Process()

    def sample(self) -> None:
        self._samples.append(self._process.memory_info().rss)

    def keep_sampling(self) -> None:
        while True:
            self.sample()
            time.sleep(SAMPLE_SECONDS)

    @contextmanager
    def watch(self, name: str) -> Iterator[None]:
        self._open.append(name)
        path, first, start = " / ".join(self._open), len(self._samples), time.perf_counter()
        self.costs.setdefault(path, Cost(0, 0))
        yield
        self.sample()
        self.costs[path] += Cost(time.perf_counter() - start, max(self._samples[first:]) / MEGABYTE)
        self._open.pop()


def main(source: str, target: str, output: str) -> None:
    from graphkin import match, write_alignment

    stages = Stages()
    threading.Thread(target=stages.keep_sampling, daemon=True).start()
    with watching(stages.watch):
        alignment = match(source, target)
        with stage("write"):
            write_alignment(alignment, output)
    print(json.dumps({name: vars(cost) for name, cost in stages.costs.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
