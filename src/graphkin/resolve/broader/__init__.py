"""Gives entities without an equivalent their closest broader, narrower or overlapping partner."""

from graphkin.resolve.broader.broadening import broaden

__all__ = ["broaden"]
