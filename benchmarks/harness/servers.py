"""graphkin's servers as processes of their own, and a client of the reconciliation service."""

import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import click
import httpx
import psutil  # type: ignore[import-untyped]

from benchmarks.harness.processes import GRAPHKIN, MEGABYTE, Cost

# Listing a server's workers takes a few milliseconds, which a shorter pause would take from the server.
SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process
    startup: float
    """Seconds until it was ready."""

    def client(self) -> httpx.Client:
        return httpx.Client(base_url=self.url, trust_env=False, timeout=None)

    def megabytes(self) -> float:
        """What the server and its workers hold now."""
        held = 0
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                held += process.memory_info().rss
        return held / MEGABYTE

    def cost(self, requests: Callable[[], object]) -> Cost:
        """The seconds that some requests take, and the most memory that is sampled meanwhile."""
        peak, start = self.megabytes(), time.perf_counter()
        with ThreadPoolExecutor(1) as thread:
            asking = thread.submit(requests)
            while wait([asking], SAMPLE_SECONDS).not_done:
                peak = max(peak, self.megabytes())
            asking.result()
        return Cost(time.perf_counter() - start, max(peak, self.megabytes()))


@contextmanager
def served(*words: object) -> Iterator[Server]:
    """Run `graphkin WORDS` on a free port of this machine while the block runs."""
    command, start = [*GRAPHKIN, *map(str, words), "--port", "0"], time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            for line in process.stderr or ():
                said += line
                if found := re.search(r"http://127\.0\.0\.1:\d+", line):
                    yield Server(found[0], psutil.Process(process.pid), time.perf_counter() - start)
                    return
            raise click.ClickException(f"graphkin {words[0]} failed:\n{said}")
        finally:
            process.terminate()


def reconcile(server: Server, labels: Sequence[str], size: int) -> list[list[dict[str, Any]]]:
    """The candidates of each label, asked for in batches of this size."""
    results = []
    with server.client() as client:
        for start in range(0, len(labels), size):
            batch = {f"q{n}": {"query": label} for n, label in enumerate(labels[start : start + size])}
            reply = client.post("/reconcile", data={"queries": json.dumps(batch)}).raise_for_status().json()
            results += [reply[key]["result"] for key in batch]
    return results
