"""Columns of text as parts of XML and Turtle, in which a value stays a value."""

import re
from collections.abc import Mapping
from urllib.parse import quote

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.text.edits import rewritten

XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}
TURTLE_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
NOT_XML = r"[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]"
NOT_IRI = r'[\x00-\x20\x7F-\x9F<>"{}|^`\\]'
XML_NAME_AT_END = r"([\p{L}_][\p{L}0-9_.-]*)$"


def element(template: str, value: pl.Expr) -> pl.Expr:
    """The template with a value that stays text in XML; null where the value is."""
    text = value.cast(pl.String).str.replace_all(NOT_XML, " ")
    return pl.format(template, text.str.replace_many(XML_ESCAPES))


def property_tag(iris: pl.Series, prefixes: Mapping[str, str]) -> tuple[pl.Expr, pl.Expr]:
    """For a frame with this column: each property's name in RDF/XML, and the declaration that it needs."""
    distinct, iri = iris.unique().sort(), pl.col(iris.name)
    if len(nameless := distinct.filter(~distinct.str.contains(XML_NAME_AT_END))):
        raise GraphkinError(
            f"RDF/XML cannot hold the property {nameless[0]}, which ends in no name. Write .ttl."
        )
    name = iri.str.extract(XML_NAME_AT_END)
    namespace = iri.str.strip_suffix(name)
    prefix = namespace.replace_strict({iri: prefix for prefix, iri in prefixes.items()}, default=None)
    declaration = pl.when(prefix.is_null()).then(element(' xmlns:p="{}"', namespace)).otherwise(pl.lit(""))
    return prefix.fill_null("p") + ":" + name, declaration


def quoted(text: pl.Expr) -> pl.Expr:
    """A string of Turtle or N-Triples."""
    return '"' + text.cast(pl.String).str.replace_many(TURTLE_ESCAPES) + '"'


def valid_iris(iris: pl.Series) -> pl.Series:
    """With the characters that no IRI may hold, but that real files have, percent-encoded.

    >>> valid_iris(pl.Series(["http://a.example/fret saw"])).item()
    'http://a.example/fret%20saw'
    """
    faulty = iris.str.contains(NOT_IRI).fill_null(False)
    return rewritten(iris, faulty, lambda iri: re.sub(NOT_IRI, lambda found: quote(found[0]), iri))
