"""Measures each published method, and its paper's ablations, beside the default method."""

from benchmarks.methods.main import command

__all__ = ["command"]
