"""Finds the entity that a user means by an IRI, a CURIE, a local name or a label."""

from collections.abc import Iterator

import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats.alignments.curies import BUILT_IN, USUAL, expand
from graphkin.graph import Graph

MOST_LISTED = 5
# A name less like the given one than this, out of 100, is no misspelling of it.
LEAST_LIKENESS = 75


def find(graph: Graph, text: str) -> int:
    """The id of the one entity that the text names. An id wins over a label, and a label over a synonym."""
    for ids in _readings(graph, text):
        entities = graph.entities[ids.drop_nulls().unique()]
        entities = entities.filter(pl.col("matchable") | ~pl.col("matchable").any())
        if len(entities) == 1:
            return int(entities["id"].item())
        if len(entities):
            listed = ", ".join(entities["iri"].sort().head(MOST_LISTED)) + ", …" * (
                len(entities) > MOST_LISTED
            )
            raise GraphkinError(
                f'{graph.origin}: "{text}" names {len(entities):,} entities: {listed}. Give a full id.'
            )
    raise GraphkinError(f'{graph.origin}: no entity has the id or name "{text}". {_remedy(graph, text)}')


def _readings(graph: Graph, text: str) -> Iterator[pl.Series]:
    yield graph.ids(pl.Series([text]))
    text = text.strip().removeprefix("<").removesuffix(">")
    yield graph.ids(expand(pl.Series([text]), USUAL | BUILT_IN))
    iris, lower = graph.entities["iri"], text.lower()
    if not graph.local_ids:
        local = iris.str.extract(r"([^/#]*)$")
        yield (local == text).arg_true()
        yield (local.str.to_lowercase() == lower.replace(":", "_", 1)).arg_true()
    named = graph.names.filter(
        pl.col("text").str.to_lowercase().str.replace_all("_", " ") == lower.replace("_", " ")
    )
    yield named.filter(pl.col("role") == pl.col("role").min())["entity"]
    prefix, colon, name = text.partition(":")
    if colon and not graph.local_ids:
        # The file's own prefixes are not kept. A number means nothing without one that the IRI shows.
        fits = iris.str.to_lowercase().str.contains(prefix.lower(), literal=True) | (not name.isdigit())
        yield ((local == name) & fits).arg_true()


def _remedy(graph: Graph, text: str) -> str:
    from rapidfuzz import fuzz, process

    names = graph.names["text"].unique().sort().to_list()
    nearest = process.extractOne(
        text, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=LEAST_LIKENESS
    )
    return f'Did you mean "{nearest[0]}"?' if nearest else "`graphkin inspect` shows what its ids look like."
