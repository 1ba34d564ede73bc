"""Alignments as files: the plain table, SSSOM, Alignment XML, Turtle and OWL."""

from graphkin.formats.alignments.files import (
    SUFFIXES,
    GivenAlignment,
    alignment_bytes,
    check_writable,
    known_alignments,
    named_alignment,
    read_alignment,
    write_alignment,
)

__all__ = [
    "SUFFIXES",
    "GivenAlignment",
    "alignment_bytes",
    "check_writable",
    "known_alignments",
    "named_alignment",
    "read_alignment",
    "write_alignment",
]
