"""The cost of each command, method, reader, writer and endpoint and of the Python API, at two sizes."""

from benchmarks.interfaces.main import command

__all__ = ["command"]
