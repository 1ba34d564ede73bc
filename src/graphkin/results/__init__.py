"""What a run leaves behind: its candidates, and the alignment that a user gets from them."""

from graphkin.results.run import Run

__all__ = ["Run"]
