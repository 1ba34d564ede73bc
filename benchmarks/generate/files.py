"""Where generated inputs are kept, and how they are written."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate.words import Ids
from benchmarks.harness import Case

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"

Term = pl.Series | str
TableMaker = Callable[[Generator, Ids, Ids], Iterable[pl.DataFrame]]
"""Is given the things of the source and of the target, in order, and gives a table of each."""


def folder_for(work: Path, name: str, seed: int) -> Path:
    """A folder named for the generators' code too, so that a change in them never meets stale files."""
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    folder = work / f"{name}-{seed}-{zlib.crc32(code):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def case_in(work: Path, name: str, seed: int, suffix: str) -> Case:
    folder = folder_for(work, name, seed)
    return Case(name, folder / f"source{suffix}", folder / f"target{suffix}", folder / "reference.tsv")


def two_tables(work: Path, name: str, size: int, seed: int, make: TableMaker, overlap: float = 0.6) -> Case:
    """Two CSV files of `size` rows, of which the share `overlap` has a partner."""
    case = case_in(work, f"{name}-{size}-{overlap}", seed, ".csv")
    if case.reference.exists():
        return case
    rng, sides = np.random.default_rng(seed), []
    things = np.arange(size), np.arange(size) + size - round(overlap * size)
    for path, own, rows in zip((case.source, case.target), things, make(rng, *things), strict=True):
        ids = opaque_ids(rng, path.name[0], size)
        rows.insert_column(0, ids.alias("id")).sort("id").write_csv(path)
        sides.append(identities(own, ids))
    write_reference(case.reference, *sides)
    return case


def opaque_ids(rng: Generator, prefix: str, count: int) -> pl.Series:
    """Numbered ids in random order."""
    return prefix + pl.Series(rng.permutation(count) + 1).cast(pl.String).str.zfill(7)


def identities(things: Ids, ids: pl.Series) -> pl.DataFrame:
    """Which thing of the universe each id of one input stands for."""
    return pl.DataFrame({"thing": things, "id": ids})


def write_reference(path: Path, source: pl.DataFrame, target: pl.DataFrame) -> None:
    """Pair the ids that stand for one thing. It is written last and whole, so it marks a finished case."""
    pairs = source.join(target, on="thing").select(source="id", target="id_right", relation=pl.lit("="))
    pairs.sort("source").write_csv(path.with_suffix(".part"), separator="\t")
    path.with_suffix(".part").replace(path)


def iri(texts: pl.Series) -> pl.Series:
    return "<" + texts + ">"


def literal(texts: pl.Series) -> pl.Series:
    return '"' + texts + '"'


def write_triples(path: Path, statements: Sequence[tuple[Term, Term, Term]]) -> None:
    """Write N-Triples in the order of their subjects. A statement with a null term is left out."""
    frames = [
        pl.select(pl.lit(term).alias(role) for term, role in zip(terms, "spo", strict=True))
        for terms in statements
    ]
    triples = pl.concat(frames).drop_nulls().sort("s", "p", "o").with_columns(end=pl.lit("."))
    triples.write_csv(path, separator=" ", include_header=False, quote_style="never")


def positions(members: Ids, universe: int) -> Ids:
    """For each thing of the universe, its place among the members; -1 if it is none of them."""
    places = np.full(universe, -1)
    places[members] = np.arange(len(members))
    return places
