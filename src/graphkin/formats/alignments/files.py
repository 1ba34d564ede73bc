"""Picks the reader or the writer for the file of an alignment."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from graphkin.alignment import Alignment
from graphkin.atomic import check_destination, write_atomically
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import alignment_xml, bridge, held, plain, rdf, sssom, turtle
from graphkin.formats.files import as_utf8, read_bytes
from graphkin.formats.output import TABLE_SUFFIXES
from graphkin.formats.tables.pasted import without_decoration
from graphkin.formats.tables.sources import is_delimited, read_sheet

GivenAlignment = str | Path | Alignment | Any
"""An alignment, its file, or its pairs in a frame or a list."""

WRITERS: dict[str, Callable[[Alignment], bytes]] = {
    ".sssom.tsv": sssom.write,
    ".rdf": alignment_xml.write,
    ".xml": alignment_xml.write,
    ".ttl": turtle.write,
    ".owl": bridge.write,
}
# The first suffix that fits wins, so .sssom.tsv comes before .tsv.
SUFFIXES = tuple(dict.fromkeys([".sssom.tsv", *TABLE_SUFFIXES, *WRITERS]))
XML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!|[\w:]+(?:\s+[\w:]+\s*=|>\s*<))|\xff\xfe<\0|\xfe\xff\0<"
)


def read_alignment(path: str | Path, *, encoding: str | None = None) -> Alignment:
    """Read an alignment in any format that graphkin writes, or a table of pairs as people keep them."""
    path, origin = Path(path), str(path)
    if not is_delimited(path):
        return plain.read(read_sheet(path, encoding, plain.find_header), escaped=False)
    data = read_bytes(path)
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    is_xml = XML_START.match(data)
    if suffixes & {".ttl", ".nt"} or (".owl" in suffixes and not is_xml):
        return rdf.read(as_utf8(data, origin, encoding), origin, xml=False)
    if ".owl" in suffixes and alignment_xml.NAMESPACE.encode() not in data:
        return rdf.read(data, origin, xml=True)
    if is_xml:
        return alignment_xml.read(data, origin)
    text = without_decoration(as_utf8(data, origin, encoding))
    above = sssom.lines_above_header(text)
    return plain.read_text(text, origin) if above is None else sssom.read(text, above, path)


def named_alignment(given: GivenAlignment, name: str, encoding: str | None = None) -> tuple[str, Alignment]:
    """What messages call an alignment, which is its path or else `name`, and the alignment itself."""
    if isinstance(given, Alignment):
        return name, given
    if not isinstance(given, str | os.PathLike):
        return name, held.alignment_of(given, name)
    return os.fspath(given), read_alignment(os.fspath(given), encoding=encoding)


def known_alignments(
    known: GivenAlignment | Sequence[GivenAlignment] | None, encoding: str | None
) -> list[tuple[str, Alignment]]:
    """`named_alignment` for each of those that the option `known` gives."""
    several = isinstance(known, list | tuple) and not any(map(held.is_pair, known))
    listed: Any = known if several else [known] * (known is not None)
    return [named_alignment(each, "the known pairs", encoding) for each in listed]


def alignment_bytes(alignment: Alignment, name: str) -> bytes:
    """The content of a file with this suffix or name.

    >>> pairs = Alignment.of({"source": ["a"], "target": ["b"]})
    >>> alignment_bytes(pairs, ".csv").splitlines()[1]
    b'a,b,=,1.0,,,,'
    """
    write = WRITERS.get(_suffix(name))
    return write(alignment) if write else plain.write(alignment, name)


def write_alignment(alignment: Alignment, path: str | Path) -> None:
    """Write a file in the format that its suffix names. An existing file is replaced whole or not at all."""
    write_atomically(path, alignment_bytes(alignment, str(path)))


def check_writable(path: str | Path) -> None:
    """Refuse an unknown suffix or a path that cannot be written. Call it before long work."""
    check_destination(path)
    _suffix(str(path))


def _suffix(name: str) -> str:
    for suffix in SUFFIXES:
        if name.lower().endswith(suffix):
            return suffix
    raise GraphkinError(f"{name}: the suffix names no output format. Use one of {', '.join(SUFFIXES)}.")
