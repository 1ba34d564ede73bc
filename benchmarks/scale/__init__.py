"""How time, memory and quality change as generated inputs grow."""

from benchmarks.scale.main import command

__all__ = ["command"]
