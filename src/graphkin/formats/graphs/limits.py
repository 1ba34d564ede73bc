"""Limits that keep a parser from running out of stack or memory."""

import re

import numpy as np

from graphkin.formats.graphs.triples import Unreadable

# Real documents nest a few dozen levels; the recursive parsers survive several times this many.
MAX_NESTING = 200
# The most that the Turtle parser holds, and so the limit for every syntax.
MAX_LITERAL_BYTES = 16 << 20

TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels. Give the inner parts names."
TOO_LONG = f"a literal is longer than the limit of {MAX_LITERAL_BYTES >> 20} MB. Shorten or remove it."
# Strings, IRIs and comments, in which brackets mean nothing.
INERT = re.compile(rb'"(?:[^"\\]++|\\.)*+"|<[^<>\s]*+>|#[^\n]*+', re.DOTALL)


def check_nesting(data: bytes, opening: bytes, closing: bytes) -> None:
    """Refuse text whose brackets of these kinds nest too deeply."""
    others = bytes(set(range(256)) - set(opening + closing))
    brackets = np.frombuffer(INERT.sub(b"", data).translate(None, others), np.uint8)
    if np.where(np.isin(brackets, list(opening)), 1, -1).cumsum().max(initial=0) > MAX_NESTING:
        raise Unreadable(TOO_DEEP)
