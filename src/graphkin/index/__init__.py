"""Each input prepared once, and two of them set side by side."""

from graphkin.index.prepared import Index
from graphkin.index.task import Task

__all__ = ["Index", "Task"]
