"""SSSOM/TSV: a YAML header behind `#`, then a table whose ids are CURIEs."""

from graphkin.formats.alignments.sssom.reading import lines_above_header, read
from graphkin.formats.alignments.sssom.writing import write

__all__ = ["lines_above_header", "read", "write"]
