"""The command line: parse, call, print."""

from graphkin.cli.program import cli, main

__all__ = ["cli", "main"]
