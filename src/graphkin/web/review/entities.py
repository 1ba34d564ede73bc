"""What the page shows of one entity, and the search for another."""

from functools import cached_property
from typing import Any

import polars as pl
from rapidfuzz import fuzz, process

from graphkin.graph import Graph

# A card is read at a glance, so each of its lists and texts stops here.
MOST_ITEMS, MOST_CHILDREN, MOST_CHARACTERS = 30, 6, 1200
LEVELS, PER_LEVEL = 4, 3
MOST_HITS = 12
# Below this, a name is no misspelling of what was typed.
LEAST_LIKENESS = 70

Json = dict[str, Any]


class Entities:
    """The entities of one input."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def card(self, entity: int) -> Json:
        """Names, definitions, values, links and place in the hierarchy."""
        graph = self._graph
        text = pl.col("text").str.slice(0, MOST_CHARACTERS)
        names = graph.names.filter(entity=entity).sort("role", "language", "text")
        names = names.unique("text", keep="first", maintain_order=True).head(MOST_ITEMS)
        values = graph.values.filter(entity=entity)
        values = values.select("role", text, property=self._graph.titles.gather(values["property"]))
        values = values.sort("role", "property", "text")
        return {
            **self.brief(entity),
            "names": names.select(text, "role", "language").to_dicts(),
            "definitions": values.filter(role="definition")["text"].head(MOST_ITEMS).to_list(),
            "values": values.filter(pl.col("role") != "definition").head(MOST_ITEMS).to_dicts(),
            "links": self._links(entity),
            **self._hierarchy(entity),
        }

    def brief(self, entity: int) -> Json:
        row = self._graph.entities.row(entity, named=True)
        kind = row["detail"] if row["detail"] in ("concept", "row", "column") else row["kind"]
        return {"iri": row["iri"], "label": self._graph.titles[entity][:MOST_CHARACTERS], "kind": kind}

    def search(self, text: str, properties: bool) -> list[Json]:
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
            {**self.brief(entity), "found": name} for entity, name in hits.select("entity", "text").rows()
        ]

    @cached_property
    def _searched(self) -> pl.DataFrame:
        entities = self._graph.entities.filter("matchable").rename({"id": "entity"})
        texts = pl.concat([self._graph.names.select("entity", "text"), entities.select("entity", text="iri")])
        texts = texts.join(entities.select("entity", "kind"), on="entity")
        return texts.with_columns(key=pl.col("text").str.to_lowercase())

    @cached_property
    def _named_links(self) -> pl.DataFrame:
        links, blank = self._graph.links, self._graph.entities["detail"].eq_missing("blank")
        return links.filter(~blank.gather(links["subject"]), ~blank.gather(links["object"]))

    @cached_property
    def _upward(self) -> pl.DataFrame:
        links = self._named_links.filter(pl.col("role").is_in(["parent", "type"]), pl.col("group").is_null())
        return links.select("subject", "object")

    def _first(self, entities: pl.Series, most: int) -> list[int]:
        entities = entities.unique()
        return entities.gather(self._graph.titles.gather(entities).arg_sort().head(most)).to_list()

    def _hierarchy(self, entity: int) -> Json:
        ancestors: list[list[Json]] = []
        level, seen = [entity], [entity]
        while len(ancestors) < LEVELS:
            above = self._upward.filter(pl.col("subject").is_in(level), ~pl.col("object").is_in(seen))
            if not (level := self._first(above["object"], PER_LEVEL)):
                break
            seen += level
            ancestors.insert(0, [self.brief(each) for each in level])
        below = self._upward.filter(object=entity)["subject"]
        children = [self.brief(each) for each in self._first(below, MOST_CHILDREN)]
        return {"ancestors": ancestors, "children": children, "more": below.n_unique() - len(children)}

    def _links(self, entity: int) -> list[Json]:
        links = self._named_links.filter(~pl.col("role").is_in(["parent", "type"]), subject=entity)
        by_property = pl.col("role").is_in(["fact", "restriction"])
        name = (
            pl.when(by_property)
            .then(self._graph.titles.gather(links["property"]))
            .otherwise(pl.col("role").cast(pl.String))
        )
        links = links.select(
            "object", property=name, label=self._graph.titles.gather(links["object"])
        ).unique()
        return [
            {**self.brief(link["object"]), "property": link["property"]}
            for link in links.sort("property", "label").head(MOST_ITEMS).to_dicts()
        ]
