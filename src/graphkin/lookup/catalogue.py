"""What a client can ask about the target's entities: ids, types, descriptions and completions."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from graphkin import text
from graphkin.formats.vocabulary import OWL, RDF
from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.index.keyed import Keyed
from graphkin.index.vectors import Mask

# Every entity has the type of its kind, which lets a client ask for all of one kind.
KIND_TYPES = {
    "class": {"id": OWL + "Class", "name": "Class"},
    "property": {"id": RDF + "Property", "name": "Property"},
    "instance": {"id": OWL + "NamedIndividual", "name": "Instance"},
}
# Enough to tell namesakes apart in a list.
DESCRIPTION_LENGTH = 200
_PREFIXED = r"[/#]([A-Za-z][A-Za-z0-9]*)_([A-Za-z]*\d+)$"


class Catalogue:
    """The entities of one input. `offered` tells by id which of them can be an answer."""

    def __init__(self, index: Index, kinds: Sequence[str]) -> None:
        self.graph = graph = index.graph
        offered = pl.col("kind").is_in(kinds) if kinds else pl.col("detail").ne_missing("column")
        self.offered: Mask = graph.entities.select(offered & pl.col("matchable")).to_series().to_numpy()
        self.cards = _cards(graph).rechunk()
        """By id: its `id` as clients know it, `name`, `description` and `type`."""
        entities = graph.entities.filter(self.offered)
        self.kinds: list[str] = (
            entities["kind"].value_counts().sort(pl.col("count").cast(int).neg(), "kind")["kind"].to_list()
        )
        """Commonest first."""
        prefixed = pl.col("iri").str.extract(_PREFIXED, 1) + ":" + pl.col("iri").str.extract(_PREFIXED, 2)
        spellings = (entities.select(target="id", text=spelling) for spelling in ("iri", prefixed))
        self.ids = Keyed(pl.concat(spellings).drop_nulls(), "text")
        """Each `text` that is the id of a `target`: its IRI, or PREFIX:123 if that ends in PREFIX_123."""
        self._names, self._hierarchy = index.names.frame, index.hierarchy
        self._types = graph.linked("parent", "type").filter(pl.col("group").is_null())["object"].unique()

    def members(self, types: Sequence[str]) -> Mask:
        """Which entities have any of these types: by kind, as an instance, or as a descendant."""
        if not types:
            return self.offered
        entities = self.graph.entities
        kinds = [kind for kind, type_ in KIND_TYPES.items() if type_["id"] in types]
        below = self._hierarchy.below(entities.filter(pl.col("iri").is_in(types))["id"].to_numpy())
        return np.asarray((entities["kind"].is_in(kinds).to_numpy() | below) & self.offered)

    def suggest_entities(self, prefix: str) -> pl.DataFrame:
        """The cards of the entities with this id, or with a name in which a word starts so; best first."""
        cited = self.ids.having(pl.Series([prefix.strip()]))["target"]
        return self.cards[
            pl.concat([cited, _completions(self._offered_names, prefix)]).unique(maintain_order=True)
        ]

    def suggest_types(self, prefix: str) -> pl.DataFrame:
        """The `id` and `name` of the kinds, and of the classes that have something below them."""
        kinds = pl.DataFrame(
            [KIND_TYPES[kind] for kind in self.kinds], schema=self.cards.select("id", "name").schema
        )
        above = self._names.filter(pl.col("entity").is_in(self._types.implode()))
        classes = self.cards.select("id", "name")[_completions(above, prefix)]
        return pl.concat([suggest_among(kinds, prefix), classes])

    @cached_property
    def _offered_names(self) -> pl.DataFrame:
        return self._names.filter(self.offered[self._names["entity"].to_numpy()])


def suggest_among(cards: pl.DataFrame, prefix: str) -> pl.DataFrame:
    """The rows in whose `name` a word starts so; best first."""
    names = pl.DataFrame({"spelling": _spelled(cards["name"])}).with_row_index("entity")
    return cards[_completions(names, prefix)]


def _completions(names: pl.DataFrame, prefix: str) -> pl.Series:
    start, spelling = _spelled(pl.Series([prefix])).item(), pl.col("spelling")
    leads = spelling.str.starts_with(start)
    fits = leads | spelling.str.contains(f" {start}", literal=True)
    # Mere punctuation spells nothing, and is not the empty prefix that asks for all.
    found = names.filter(fits & bool(start or not prefix.strip()))
    return found.sort(~leads, spelling.str.len_bytes(), spelling)["entity"].unique(maintain_order=True)


def _spelled(texts: pl.Series) -> pl.Series:
    return text.spelling(text.fold(text.readable(texts)))


def _cards(graph: Graph) -> pl.DataFrame:
    iris = graph.entities["iri"]
    labels = graph.titles
    foreign = pl.col("language").ne("en").fill_null(False)
    definitions = graph.values.filter(role="definition").sort(foreign, "text").unique("entity", keep="first")
    typings = graph.linked("type").filter(graph.entities["matchable"].gather(graph.linked("type")["object"]))
    kinds = pl.DataFrame([{"kind": kind, **type_} for kind, type_ in KIND_TYPES.items()])
    by_kind = graph.entities.select(entity="id", kind=pl.col("kind").cast(pl.String)).join(kinds, on="kind")
    by_class = typings.select(entity="subject", id=iris[typings["object"]], name=labels[typings["object"]])
    types = (
        pl.concat([by_kind.drop("kind"), by_class.unique().sort("id")])
        .group_by("entity")
        .agg(type=pl.struct("id", "name"))
    )
    return (
        graph.entities.select(entity="id", id="iri", name=labels)
        .join(
            definitions.select("entity", description=pl.col("text").str.head(DESCRIPTION_LENGTH)),
            on="entity",
            how="left",
            maintain_order="left",
        )
        .join(types, on="entity", how="left", maintain_order="left")
        .drop("entity")
    )
