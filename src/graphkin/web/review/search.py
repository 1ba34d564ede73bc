"""The search for another partner, by name or id."""

from functools import cached_property

import polars as pl
from rapidfuzz import fuzz, process

from graphkin.graph import Graph
from graphkin.results.cards import Json, brief

MOST_HITS = 12
# Below this, a name is no misspelling of what was typed.
LEAST_LIKENESS = 70


class Search:
    """The names and ids of one input."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def find(self, text: str, properties: bool) -> list[Json]:
        """Properties or other entities with every word in one name or id; failing that, with a like name."""
        words = text.lower().split()
        if not words:
            return []
        names = self._searched.filter((pl.col("kind") == "property") == properties)
        hits = names.filter(pl.col("key").str.contains(word, literal=True) for word in words)
        hits = hits.sort(pl.col("key").str.len_chars(), "key")
        if hits.is_empty():
            like = process.extract(
                " ".join(words),
                names["key"].to_list(),
                scorer=fuzz.ratio,
                limit=MOST_HITS,
                score_cutoff=LEAST_LIKENESS,
            )
            hits = names[[row for *_, row in like]]
        hits = hits.unique("entity", keep="first", maintain_order=True).head(MOST_HITS)
        return [
            {**brief(self._graph, entity), "found": name}
            for entity, name in hits.select("entity", "text").rows()
        ]

    @cached_property
    def _searched(self) -> pl.DataFrame:
        entities = self._graph.entities.filter("matchable").rename({"id": "entity"})
        texts = pl.concat([self._graph.names.select("entity", "text"), entities.select("entity", text="iri")])
        texts = texts.join(entities.select("entity", "kind"), on="entity")
        return texts.with_columns(key=pl.col("text").str.to_lowercase())
