"""Turtle, TriG, N-Triples and N-Quads, and the way from any RDF syntax into a frame."""

import re
from collections.abc import Iterator
from threading import Lock

import polars as pl
import pyoxigraph as ox

from graphkin.formats.graphs.limits import MAX_NESTING, TOO_LONG, check_nesting
from graphkin.formats.graphs.triples import TRIPLES, Unreadable, triples

# Lines are split a block at a time, so that only one block is ever held as strings.
BLOCK_BYTES = 8 << 20
# The parser hands over the GIL at every triple, so two at once take twice the work and are no faster.
PARSING = Lock()

_IRI = r"<[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\\]*>"
_NODE = rf"(?:{_IRI}|_:[A-Za-z0-9_-]+)"
_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\tbnrf]|\\u(?:[0-9a-cefA-CEF][0-9a-fA-F]|[dD][0-7])[0-9a-fA-F]{2})*"'
# A line as dumps write it, which needs no parser to be split.
PLAIN_LINE = rf"^{_NODE} {_IRI} (?:{_NODE}|{_STRING}(?:@[A-Za-z][A-Za-z0-9_-]*|\^\^{_IRI})?)(?: {_IRI})? \.$"
# A locale where a language tag belongs, as in "colour"@en_GB.
LOCALE = re.compile(rb"""(["']@[A-Za-z]{2,3})_(?=[A-Za-z0-9_]+\s*[\s.,;\])])""")


def parse(data: bytes, base: str) -> pl.DataFrame:
    """The triples of a document in any syntax of the Turtle family."""
    if b"<<" in data and data.count(b"<<") > MAX_NESTING:
        check_nesting(data.replace(b"<<", b" \x01").replace(b">>", b"> \x02"), b"\x01", b"\x02")
    errors = []
    if re.match(rb"(?:\s|#[^\n]*\n)*+[<_]", data):
        try:
            return _parse_lines(data)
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


def to_frame(data: bytes, syntax: ox.RdfFormat, base: str) -> pl.DataFrame:
    """The triples of all graphs in a document. Raises SyntaxError."""
    return pl.concat([TRIPLES.to_frame(), *(_split(block) for block in _blocks(_quads(data, syntax, base)))])


def _quads(data: bytes, syntax: ox.RdfFormat, base: str | None) -> bytes:
    """As text, because the parser and the writer then exchange terms without any Python code."""
    try:
        with PARSING:
            quads = ox.parse(data, syntax, base_iri=base, lenient=True)
            return ox.serialize(quads, format=ox.RdfFormat.N_QUADS) or b""
    except MemoryError:
        raise Unreadable(TOO_LONG + " A quote that is never closed has the same effect.") from None


def _parse_lines(data: bytes) -> pl.DataFrame:
    frames = [TRIPLES.to_frame()]
    for block in _blocks(data):
        plain = block["line"].str.contains(PLAIN_LINE)
        frames.append(_split(block.filter(plain)))
        if not plain.all():
            others = block["line"].filter(~plain).str.join("\n").item().encode()
            frames.extend(_split(lines) for lines in _blocks(_quads(others, ox.RdfFormat.N_QUADS, None)))
    return pl.concat(frames)


def _first_error(data: bytes) -> SyntaxError:
    """What is wrong with the whole document as N-Quads, with its true line number."""
    try:
        _quads(data, ox.RdfFormat.N_QUADS, None)
    except SyntaxError as error:
        return error
    return SyntaxError("a statement is not on one line")


def _blocks(lines: bytes) -> Iterator[pl.DataFrame]:
    start = 0
    while start < len(lines):
        end = lines.find(b"\n", start + BLOCK_BYTES) + 1 or len(lines)
        # Polars would take a block that starts with some byte pairs for compressed data.
        yield pl.read_lines(b"\n" + lines[start:end], name="line").filter(pl.col("line") != "")
        start = end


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
