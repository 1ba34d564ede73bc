"""JSON-LD whose context is in the file."""

import re

import polars as pl
import pyoxigraph as ox

from graphkin.formats.graphs import rdf
from graphkin.formats.graphs.limits import check_nesting
from graphkin.formats.graphs.triples import Unreadable

# The one remote context in everyday use amounts to a default vocabulary.
SCHEMA_CONTEXT = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?://schema\.org/?"')
SCHEMA_VOCABULARY = rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}'


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document."""
    check_nesting(data, b"[{", b"]}")
    try:
        return rdf.to_frame(SCHEMA_CONTEXT.sub(SCHEMA_VOCABULARY, data), ox.RdfFormat.JSON_LD, base)
    except SyntaxError as error:
        cause = error.msg[:200]
    if "remote context" in cause.lower():
        raise Unreadable(
            "its @context is in another document, which is never fetched. Paste it into the file."
        )
    if "end of file" in cause.lower():
        raise Unreadable(f"the file is cut off ({cause}). Download or copy it again.")
    raise Unreadable(f"not valid JSON-LD ({cause}). Mend that place.")
