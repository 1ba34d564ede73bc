"""One side of an OpenEA or DBP15K folder. The files with the answers are never opened."""

import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.files import as_utf8, checked, read_files
from graphkin.formats.graphs.triples import triples
from graphkin.formats.vocabulary import OWL, TYPE

SIDE_FILE = re.compile(r"(?:rel_triples|attr_triples|triples|ent_ids|rel_ids)_([12])")
LITERAL = r'^"(?<text>.*)"(?:@(?<language>[\w-]+)|\^\^<?(?<datatype>[^>\s]*)>?)?\s*\.?$'
NUMBER = r"^\d+$"


def sides(paths: Iterable[Path]) -> list[Path]:
    """The files among these that name a whole graph of a benchmark.

    >>> [path.name for path in sides(map(Path, ["ent_links", "rel_triples_2", "rel_triples_1"]))]
    ['rel_triples_1', 'rel_triples_2']
    """
    return sorted(path for path in paths if re.fullmatch(r"(rel_)?triples_[12]", path.name))


def read_side(path: Path, encoding: str | None) -> tuple[pl.DataFrame, bool]:
    """The triples of the graph that this file is part of, and whether its entities are mere numbers."""
    side = path.name[-1]

    def table(stem: str, *columns: str) -> pl.DataFrame:
        file = path.with_name(f"{stem}_{side}")
        if file != path and not file.exists():
            return pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        return _fields(file, columns, encoding, file == path)

    entities, relations = table("ent_ids", "number", "iri"), table("rel_ids", "number", "iri")
    stem = "triples" if path.with_name(f"triples_{side}").exists() else "rel_triples"
    links = table(stem, "subject", "predicate", "object")
    attributes = table("attr_triples", "subject", "predicate", "value")

    def named(column: str, numbers: pl.DataFrame) -> pl.Expr:
        numbers = numbers.unique("number")
        return pl.col(column).replace(numbers["number"], numbers["iri"])

    def own(ids: pl.Expr, kind: str) -> pl.Expr:
        # The same number on the other side, or on an entity, is another thing.
        return (
            pl.when(ids.str.contains(NUMBER)).then(f"urn:graphkin:graph{side}:{kind}:" + ids).otherwise(ids)
        )

    links = links.with_columns(named("subject", entities), named("object", entities))
    literal = pl.col("value").str.extract_groups(LITERAL).struct
    found = [
        triples(entities, subject=pl.col("iri"), predicate=TYPE, object=OWL + "NamedIndividual"),
        triples(links, predicate=own(named("predicate", relations), "relation"), object=pl.col("object")),
        triples(
            attributes,
            subject=named("subject", entities),
            predicate=own(pl.col("predicate"), "attribute"),
            text=pl.coalesce(literal["text"], "value"),
            language=literal["language"],
            datatype=literal["datatype"],
        ),
    ]
    return pl.concat(found), links["subject"].str.contains(NUMBER).all()


def _fields(path: Path, columns: tuple[str, ...], encoding: str | None, needed: bool) -> pl.DataFrame:
    data = b"".join(read_files(path).values())
    data = as_utf8(checked(data, path) if needed else data, path, encoding)
    line = pl.col("line")
    lines = pl.read_lines(b"\n" + data, name="line").with_row_index().filter(line.str.strip_chars() != "")
    fields = (
        line.str.strip_chars().str.splitn("\t", len(columns)).struct.rename_fields(columns).struct.unnest()
    )
    frame = lines.select("index", fields).with_columns(pl.col(columns).str.strip_chars())
    short = frame.filter(pl.col(columns[-1]).is_null())
    # Published attribute files have lines with no value.
    if short.height and "value" not in columns:
        raise GraphkinError(
            f"{path}: line {short['index'][0]} does not have {len(columns)} fields separated by tabs. "
            "Mend it, or download the file again."
        )
    ids = pl.col([name for name in columns if name != "value"])
    bracketed = ids.str.starts_with("<") & ids.str.ends_with(">")
    bare = pl.when(bracketed).then(ids.str.strip_prefix("<").str.strip_suffix(">")).otherwise(ids)
    return frame.drop("index").drop_nulls().with_columns(bare)
