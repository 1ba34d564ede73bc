"""PropMatch, which aligns properties."""

from graphkin.methods.propmatch.method import run

__all__ = ["run"]
