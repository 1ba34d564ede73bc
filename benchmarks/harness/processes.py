"""Wall time and peak memory of whole processes."""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

GRAPHKIN = (sys.executable, "-m", "graphkin")
MEGABYTE = 2**20
# Enough of a failed process's messages to show the cause.
MESSAGE_TAIL = 1_500


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float

    def __add__(self, other: "Cost") -> "Cost":
        """The cost of one process after the other."""
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


def run_process(command: Sequence[object], cwd: Path | None = None) -> tuple[Cost, str]:
    """The cost and the standard output of one process. A failure is an error that quotes its messages."""
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile("r") as report:
        launcher = [sys.executable, "-IS", str(Path(__file__).with_name("launcher.py")), report.name]
        done = subprocess.run([*launcher, *words], cwd=cwd, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise click.ClickException(f"{shlex.join(words)} failed:\n{done.stderr[-MESSAGE_TAIL:]}")
        seconds, peak = map(float, report.read().split())
    return Cost(seconds, peak / MEGABYTE), done.stdout


def time_process(command: Sequence[object], runs: int = 1, cwd: Path | None = None) -> Cost:
    """The cost of the median of some runs; of an even number, the faster of the middle two."""
    return sorted(run_process(command, cwd)[0] for _ in range(runs))[(runs - 1) // 2]
