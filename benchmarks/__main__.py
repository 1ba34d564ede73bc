"""`python -m benchmarks NAME`."""

from benchmarks.harness.discovery import Benchmarks

Benchmarks(help="Measure graphkin's quality, speed and memory.")(prog_name="python -m benchmarks")
