"""Turtle, TriG, N-Triples and N-Quads, and the way from any RDF syntax into a frame."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from threading import Lock
from typing import TypeVar

import polars as pl
import pyoxigraph as ox

from graphkin.formats.graphs.limits import MAX_NESTING, TOO_LONG, check_nesting
from graphkin.formats.graphs.triples import TRIPLES, Unreadable, triples

# Lines are split a block at a time, so that few are ever held as strings, and their memory is used again.
BLOCK_BYTES = 4 << 20
# About as many as a block holds.
BLOCK_TRIPLES = 30_000
# The parser hands over the GIL at every triple, so two at once take twice the work and are no faster.
PARSING = Lock()

_IRI = r"<[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\\]*>"
_NODE = rf"(?:{_IRI}|_:[A-Za-z0-9_-]+)"
_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\tbnrf]|\\u(?:[0-9a-cefA-CEF][0-9a-fA-F]|[dD][0-7])[0-9a-fA-F]{2})*"'
# A line as dumps write it, which needs no parser to be split.
PLAIN_LINE = rf"^{_NODE} {_IRI} (?:{_NODE}|{_STRING}(?:@[A-Za-z][A-Za-z0-9_-]*|\^\^{_IRI})?)(?: {_IRI})? \.$"
# A locale where a language tag belongs, as in "colour"@en_GB.
LOCALE = re.compile(rb"""(["']@[A-Za-z]{2,3})_(?=[A-Za-z0-9_]+\s*[\s.,;\])])""")

Block = TypeVar("Block")


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document in any syntax of the Turtle family."""
    errors = []
    if re.match(rb"(?:\s|#[^\n]*\n)*+[<_]", data):
        try:
            return _in_threads(lambda span: _parse_lines(data[span]), _spans(data))
        except SyntaxError:
            errors.append(_first_error(data))
    try:
        return to_frame(data, ox.RdfFormat.TRIG, base)
    except SyntaxError as error:
        errors.append(error)
    if (mended := LOCALE.sub(rb"\1-", data)) != data:
        return parse(mended, base)
    # The parser that got further was reading the syntax that was meant.
    worst = max(reversed(errors), key=lambda error: (error.lineno or 0, error.offset or 0))
    if "end of" in worst.msg.lower() or "unexpected end" in worst.msg.lower():
        raise Unreadable(f"the file is cut off ({worst.msg[:200]}). Download or copy it again.")
    raise Unreadable(f"not valid Turtle, TriG, N-Triples or N-Quads ({worst.msg[:200]}). Mend that place.")


def to_frame(data: bytes, syntax: ox.RdfFormat, base: str | None) -> pl.DataFrame:
    """The triples of all graphs in a document. Raises SyntaxError."""
    return _in_threads(lambda block: _split(_lines(block)), _quads(data, syntax, base))


def _in_threads(split: Callable[[Block], pl.DataFrame], blocks: Iterable[Block]) -> pl.DataFrame:
    """The triples of all blocks, in order. Each is split while the next is being made."""
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        return pl.concat([TRIPLES.to_frame(), *threads.map(split, blocks)])


def _quads(data: bytes, syntax: ox.RdfFormat, base: str | None) -> Iterator[bytes]:
    """Blocks of N-Quads, because the parser and the writer then exchange terms without any Python code."""
    if syntax in (ox.RdfFormat.TRIG, ox.RdfFormat.N_QUADS) and data.count(b"<<") > MAX_NESTING:
        check_nesting(data.replace(b"<<", b" \x01").replace(b">>", b"> \x02"), b"\x01", b"\x02")
    try:
        quads = ox.parse(data, syntax, base_iri=base, lenient=True)
        while True:
            with PARSING:
                block = ox.serialize(islice(quads, BLOCK_TRIPLES), format=ox.RdfFormat.N_QUADS)
            if not block:
                return
            yield block
    except MemoryError:
        raise Unreadable(TOO_LONG + " A quote that is never closed has the same effect.") from None


def _parse_lines(block: bytes) -> pl.DataFrame:
    # Polars would take a block that starts with some byte pairs for compressed data.
    lines = _lines(block if block.startswith(b"\n") else b"\n" + block)
    plain = lines["line"].str.contains(PLAIN_LINE)
    if plain.all():
        return _split(lines)
    others = lines["line"].filter(~plain).str.join("\n").item().encode()
    parsed = list(_quads(others, ox.RdfFormat.N_QUADS, None))
    return pl.concat(map(_split, [lines.filter(plain), *map(_lines, parsed)]))


def _first_error(data: bytes) -> SyntaxError:
    """What is wrong with the whole document as N-Quads, with its true line number."""
    try:
        deque(_quads(data, ox.RdfFormat.N_QUADS, None), maxlen=0)
    except SyntaxError as error:
        return error
    return SyntaxError("a statement is not on one line")


def _spans(data: bytes) -> Iterator[slice]:
    """Blocks of whole lines. Each but the first starts with the line break that ends the one before."""
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
        yield slice(max(start - 1, 0), end)
        start = end


def _lines(block: bytes) -> pl.DataFrame:
    return pl.read_lines(block, name="line").filter(pl.col("line") != "")


def _split(lines: pl.DataFrame) -> pl.DataFrame:
    """Triples from lines of N-Quads with single spaces. IRIs may hold spaces, as real ones do."""
    line, rest, tail = pl.col("line"), pl.col("rest"), pl.col("tail")
    frame = lines.select(line.str.splitn(" <", 2).struct.rename_fields(["subject", "line"]).struct.unnest())
    frame = frame.select(
        pl.col("subject").str.strip_chars("<>"),
        line.str.splitn("> ", 2).struct.rename_fields(["predicate", "rest"]).struct.unnest(),
    )
    if frame["rest"].has_nulls():
        raise SyntaxError("an IRI holds a line break")
    is_literal = frame["rest"].str.starts_with('"')
    # A triple as the object of another is a remark on a statement, which matching has no use for.
    arcs = frame.filter(~is_literal & ~rest.str.starts_with("<<"))
    end = pl.when(rest.str.starts_with("<")).then(pl.lit("> ")).otherwise(pl.lit(" "))
    target = rest.str.splitn(end, 2).struct[0].str.strip_prefix("<")

    literals = frame.filter(is_literal).with_columns(tail=rest.str.split('"').list.last())
    literals = literals.with_columns(text=rest.str.strip_suffix(tail), tail=tail.str.splitn(" ", 2).struct[0])
    try:
        texts = triples(
            literals,
            predicate=pl.col("predicate"),
            text=pl.col("text").str.json_decode(pl.String),
            language=pl.when(tail.str.starts_with("@")).then(tail.str.strip_prefix("@")),
            datatype=pl.when(tail.str.starts_with("^")).then(tail.str.strip_chars("^<>")),
        )
    except pl.exceptions.ComputeError:
        raise SyntaxError("a datatype, language tag or graph name holds a quote") from None
    return pl.concat([triples(arcs, predicate=pl.col("predicate"), object=target), texts])
