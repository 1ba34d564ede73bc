"""An entity with its context, as a reviewer or a judge is shown it."""

from functools import cached_property
from itertools import chain
from typing import Any

import polars as pl

from graphkin.alignment import PAIR
from graphkin.graph import Graph
from graphkin.results.columns import plain_pairs
from graphkin.results.run import Run

# Budgets: a card is read at a glance, so each of its lists and texts stops here.
MOST_ITEMS, MOST_VALUES, MOST_CHILDREN, MOST_CHARACTERS = 30, 200, 6, 10_000
LEVELS, PER_LEVEL = 4, 3
# More characters than this fill several lines.
LONG_VALUE = 160

Json = dict[str, Any]


def brief(graph: Graph, entity: int) -> Json:
    row = graph.entities.row(entity, named=True)
    kind = row["detail"] if row["detail"] in ("concept", "row", "column") else row["kind"]
    return {"iri": row["iri"], "label": graph.titles[entity][:MOST_CHARACTERS], "kind": kind}


def aligned_fields(run: Run) -> dict[str, str]:
    """The name of the target's column or property for each of the source's that was matched or compared."""
    graphs = [index.graph for index in run.task.indexes]
    pairs = pl.concat([run.kept.sort("confidence").select(PAIR), run.task.shared.select(PAIR)])
    pairs = pairs.filter(graphs[0].entities["kind"].gather(pairs["source"]) == "property")
    ours, theirs = (graph.titles.gather(pairs[side]) for graph, side in zip(graphs, PAIR, strict=True))
    matched = dict(zip(ours, theirs, strict=True))
    compared = plain_pairs(run.task, run.fields)
    return {name: other for name, other in compared if other not in matched.values()} | matched


def paired_fields(source: Json | None, target: Json | None, aligned: dict[str, str]) -> list[Json]:
    """The values of two cards, a field to a line. Aligned fields, namesakes and the labels share theirs.

    >>> cost, price = ({"values": [{"property": name, "text": "9"}]} for name in ("cost", "price"))
    >>> paired_fields(cost, price, {"cost": "price"})
    [{'source': {'name': 'cost', 'texts': ['9']}, 'target': {'name': 'price', 'texts': ['9']}}]
    """
    ours, theirs = _fields(source), _fields(target)
    free = [name for name in theirs if name not in aligned.values()]

    def partner(name: str) -> str:
        namesakes = (other for other in free if other.lower() == name.lower())
        labels = (
            other for other in free if _is_label(ours[name], source) and _is_label(theirs.get(other), target)
        )
        return aligned.get(name) or next(chain(namesakes, labels), "")

    lines: list[Json] = [
        {"source": field, "target": theirs.pop(partner(name), None)} for name, field in ours.items()
    ]
    lines += [{"source": None, "target": field} for field in theirs.values()]
    # What can be compared at a glance comes first.
    return sorted(lines, key=lambda line: (any(map(_is_long, line.values())), None in line.values()))


def _is_label(field: Json | None, card: Json | None) -> bool:
    return bool(field and card and [text.strip() for text in field["texts"]] == [card.get("label")])


def _is_long(field: Json | None) -> bool:
    return field is not None and sum(map(len, field["texts"])) > LONG_VALUE


def _fields(card: Json | None) -> dict[str, Json]:
    fields: dict[str, Json] = {}
    for value in card["values"] if card else ():
        name = value["property"]
        fields.setdefault(name, {"name": name, "texts": []})["texts"].append(value["text"])
    return fields


class Cards:
    """The entities of one input."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def card(self, entity: int) -> Json:
        """Names, definitions, values, links and place in the hierarchy."""
        graph = self._graph
        text = pl.col("text").str.slice(0, MOST_CHARACTERS)
        names = graph.names.filter(entity=entity).sort("role", "language", "text")
        names = names.unique("text", keep="first", maintain_order=True).head(MOST_ITEMS)
        values = graph.values.filter(entity=entity).sort("property")
        values = values.select("role", text, property=graph.titles.gather(values["property"]))
        # A row keeps the order of its table's columns.
        if graph.entities["detail"][entity] != "row":
            values = values.sort("role", "property", "text")
        return {
            **brief(graph, entity),
            "names": names.select(text, "role", "language").to_dicts(),
            "definitions": values.filter(role="definition")["text"].head(MOST_ITEMS).to_list(),
            "values": values.filter(pl.col("role") != "definition").head(MOST_VALUES).to_dicts(),
            "links": self._links(entity),
            **self._hierarchy(entity),
        }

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
            ancestors.insert(0, [brief(self._graph, each) for each in level])
        below = self._upward.filter(object=entity)["subject"]
        children = [brief(self._graph, each) for each in self._first(below, MOST_CHILDREN)]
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
            {**brief(self._graph, link["object"]), "property": link["property"]}
            for link in links.sort("property", "label").head(MOST_ITEMS).to_dicts()
        ]
