"""Telling a document's syntax from its content, and handing it to the reader of that syntax."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.files import as_utf8, checked, head_and_tail
from graphkin.formats.graphs.limits import MAX_LITERAL_BYTES, TOO_LONG
from graphkin.formats.graphs.triples import Unreadable

_COMMENTS = r"(?:\s|[#!][^\n\r]*+)*+"
_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_JSON = r'[\[\s]*+\{\s*["}]'
XML = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s+[\w:.-]+\s*=)")
# How each starts. The first that fits counts, and its reader is imported only then.
XML_READERS = {
    _PROLOG + r"<(?:\w+:)?Ontology(?![^>]*\s(?:\w+:)?about\s*=)[\s>/]": "owl.parse_owl_xml",
    r".*?(?:22-rdf-syntax-ns|<rdf:)": "rdfxml.parse",
}
TEXT_READERS = {
    rf'(?={_JSON}).*?"graphs"\s*:\s*\[': "obographs.parse",
    rf'(?={_JSON}).*?"@\w+"\s*:': "jsonld.parse",
    _COMMENTS + r"(?:Prefix|Ontology)\s*\(": "owl.parse_functional",
    _COMMENTS + r"(?:Prefix|Ontology):": "owl.parse_manchester",
    _COMMENTS + r"(?:\[\w+\]|[\w-]+:[ \t]|format-version:)": "obo.parse",
    _COMMENTS
    + r'(?:[<@]|_:|\w*:\w|\[\s*[^{\s]|\{\s*[^"}\s]|\(|(?i:prefix|base|graph|version)\s|$)': "rdf.parse",
}
# These readers leave out what matching does not use, and have a twin that leaves out nothing.
WHOLE = {"obo.parse": "obo_axioms.parse_obo", "obographs.parse": "obo_axioms.parse_obographs"}
OTHER_KINDS = {
    rf"(?i)\s*<!doctype\s+html|{_PROLOG}<(?:html|head|body)\b": (
        "this is an HTML page, not an ontology. Download the raw file that the page shows or links to."
    ),
    _PROLOG + r"(?:<[\w:]*RDF[^>]*>)?" + _PROLOG + r"<(?:\w+:)?Alignment[\s>]": (
        "this is an alignment, not an ontology. Name the ontology that it was made from."
    ),
    "%PDF": "this is a PDF document, not an ontology. Name the ontology's own file.",
}
UNKNOWN = (
    "this is in no syntax that graphkin reads: RDF/XML, Turtle, TriG, N-Triples, N-Quads, JSON-LD, "
    "OWL/XML, functional or Manchester syntax, OBO or OBO Graphs JSON. "
    "If it is a table, give it a suffix such as .csv."
)


class NotAGraph(GraphkinError):
    """A file of another kind, which a folder of modules may well hold."""


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Put the file's name before the cause of a failure."""
    try:
        yield
    except Unreadable as error:
        raise GraphkinError(f"{path}: {error}") from None


def parse(path: Path, data: bytes, encoding: str | None, whole: bool = False) -> pl.DataFrame:
    """The triples of one document. With `whole`, also those that matching has no use for."""
    data = checked(data, path).removeprefix(BOM_UTF8)
    head, tail = head_and_tail(data)
    for start, cause in OTHER_KINDS.items():
        if re.match(start, head, re.DOTALL):
            raise NotAGraph(f"{path}: {cause}")
    with blamed_on(path):
        if XML.match(head):
            found = _reader(path, head, XML_READERS)(data.lstrip(), path.absolute().as_uri())
        else:
            # A JSON-LD context may come last.
            readers = {
                start: WHOLE.get(name, name) if whole else name for start, name in TEXT_READERS.items()
            }
            reader = _reader(path, head + tail, readers)
            found = reader(as_utf8(data, path, encoding), path.absolute().as_uri())
        if (found["text"].str.len_bytes() > MAX_LITERAL_BYTES).any():
            raise Unreadable(TOO_LONG)
    return found


def _reader(path: Path, head: str, readers: dict[str, str]) -> Callable[[bytes, str], pl.DataFrame]:
    for start, name in readers.items():
        if re.match(start, head, re.DOTALL):
            module, function = name.split(".")
            return getattr(import_module(f"{__package__}.{module}"), function)  # type: ignore[no-any-return]
    raise NotAGraph(f"{path}: {UNKNOWN}")
