"""KGMatcher+, which aligns classes by their names and instances."""

from graphkin.methods.kgmatcher.method import run

__all__ = ["run"]
