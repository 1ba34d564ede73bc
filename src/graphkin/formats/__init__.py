"""Files and data frames as Graphs."""

from graphkin.formats.inputs import read

__all__ = ["read"]
