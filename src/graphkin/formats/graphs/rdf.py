"""Turtle, TriG, N-Triples and N-Quads, and the way from any RDF syntax into a frame."""

from collections.abc import Iterator

import polars as pl
import pyoxigraph as ox

from graphkin.formats.graphs.triples import TRIPLES, triples

# Lines are split a block at a time, so that only one block is ever held as strings.
BLOCK_BYTES = 8 << 20


def parse(data: bytes, syntax: ox.RdfFormat, base: str) -> pl.DataFrame:
    """The triples of all graphs in a document. Raises SyntaxError."""
    quads = ox.parse(data, syntax, base_iri=base, lenient=True)
    # Through text, because the parser and the writer then exchange terms without any Python code.
    lines = ox.serialize(quads, format=ox.RdfFormat.N_QUADS) or b""
    return pl.concat([TRIPLES.to_frame(), *(_split(block) for block in _blocks(lines))])


def _blocks(lines: bytes) -> Iterator[pl.DataFrame]:
    start = 0
    while start < len(lines):
        end = lines.find(b"\n", start + BLOCK_BYTES) + 1 or len(lines)
        yield pl.read_lines(lines[start:end], name="line")
        start = end


def _split(lines: pl.DataFrame) -> pl.DataFrame:
    """Triples from lines of canonical N-Quads."""
    parts = pl.col("line").str.splitn(" ", 3).struct.rename_fields(["subject", "predicate", "rest"])
    rest = pl.col("rest")
    frame = lines.select(parts.struct.unnest())
    is_literal = frame["rest"].str.starts_with('"')
    ends = {name: pl.col(name).str.strip_chars("<>") for name in ("subject", "predicate")}
    arcs = frame.filter(~is_literal & ~rest.str.starts_with("<<"))
    target = rest.str.splitn(" ", 2).struct[0].str.strip_chars("<>")

    literals = frame.filter(is_literal).with_columns(tail=rest.str.split('"').list.last())
    literals = literals.with_columns(text=rest.str.strip_suffix(pl.col("tail")))
    tag = pl.col("tail").str.splitn(" ", 2).struct[0]
    return pl.concat(
        [
            triples(arcs, **ends, object=target),
            triples(
                literals,
                **ends,
                text=pl.col("text").str.json_decode(pl.String),
                language=pl.when(tag.str.starts_with("@")).then(tag.str.strip_prefix("@")),
                datatype=pl.when(tag.str.starts_with("^")).then(tag.str.strip_chars("^<>")),
            ),
        ]
    )
