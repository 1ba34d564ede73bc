"""Finds and ranks the entities that queries mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from graphkin.alignment import PAIR
from graphkin.compare.meaning import meaning
from graphkin.compare.names import name_signals
from graphkin.graph import ENTITIES, NAMES, Graph
from graphkin.index import Index, Task
from graphkin.index.names import Names
from graphkin.index.vectors import Bag, Mask, sides, top_products
from graphkin.lookup.catalogue import Catalogue
from graphkin.lookup.facts import Facts
from graphkin.lookup.keyed import Keyed
from graphkin.lookup.views import Prepared, Vocabulary
from graphkin.model.competition import CERTAIN
from graphkin.model.scorer import shipped
from graphkin.settings import Settings

# As many as a person compares at a glance. Each search goes at least this deep, to find the rivals.
LIMIT = 5
# A name or value that more entities than this share is never a match, and only this many are weighed.
MOST_HOLDERS = 100
# Equal labels reach this when nothing else comes close; a related synonym or a near spelling seldom does.
SURE = 0.9
# A row number is listed as a candidate, but a column of numbers is too often something else.
NUMBER_ODDS = 0.0
# A client reconciles a column against one type, so few restrictions are in use at a time.
SEARCHES_KEPT = 16


@dataclass(frozen=True)
class Query:
    """A name or id to look for, among the entities that have any of `types`."""

    text: str = ""
    types: tuple[str, ...] = ()
    properties: tuple[tuple[str, str], ...] = ()
    """Pairs of a property, by id or name, and a value."""
    limit: int = LIMIT


@dataclass(frozen=True)
class _Search:
    """The names of some entities. Equal ones are searched as one, or they would crowd each other out."""

    members: Mask
    holders: Keyed
    keys: pl.Series
    corpora: list[csc_array]


class Lookup:
    """Finds the entities of a target that queries mean. An answer never depends on the other queries.

    >>> from graphkin.formats import read
    >>> tools = Lookup(read(pl.DataFrame({"id": ["t1", "t2"], "name": ["Coping saw", "Spirit level"]})))
    >>> tools.find([Query("spirit levels", limit=1)]).select("query", "id", "name", "match").rows()
    [(0, 't2', 'Spirit level', True)]
    """

    def __init__(self, target: Graph, settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self._scorer = shipped().weighted(self._settings.weights)
        self._index = Index(target)
        self._whole = Prepared(self._index)
        self.catalogue = Catalogue(self._index, self._settings.kinds)
        self.facts = Facts(target)
        self._search = lru_cache(SEARCHES_KEPT)(self._new_search)
        self._search(())
        # One query against the whole index computes, before any thread asks, each part that a batch reads.
        first = pl.DataFrame(
            {"source": [0], "target": self._index.names.frame["entity"].head(1).first()},
            dict.fromkeys(PAIR, pl.UInt32),
        )
        self._measure(_indexed([Query("first query")]), self._index, first.fill_null(0))

    def find(self, queries: Sequence[Query]) -> pl.DataFrame:
        """The best candidates of each query in turn.

        The columns are the `query`'s position, the entity's `id`, `name`, `description` and `type`, a
        `score` from 0 to 100, and `match`, which says that it is sure and has no rival.
        """
        batch = _indexed(queries)
        asked = self._asked(queries)
        pairs = pl.concat(self._propose(queries, batch.names, asked), how="diagonal")
        pairs = pairs.group_by(PAIR).agg(pl.col("crowded").any(), pl.col("cited").max())
        candidates = self._measure(batch, self._whole.narrowed(pairs["target"].to_numpy()), pairs)
        if asked is not None:
            candidates = candidates.with_columns(attributes=self.facts.worth(asked, pairs))
        odds = pl.Series(self._scorer.odds(candidates, "class"), dtype=pl.Float64)
        return self._ranked(queries, pairs.with_columns(odds=pl.max_horizontal(odds, "cited")))

    def _asked(self, queries: Sequence[Query]) -> pl.DataFrame | None:
        rows = [(number, *pair) for number, query in enumerate(queries) for pair in query.properties]
        schema = {"source": pl.UInt32, "pid": pl.String, "text": pl.String}
        return self.facts.asked(pl.DataFrame(rows, schema, orient="row")) if rows else None

    def _propose(
        self, queries: Sequence[Query], names: Names, asked: pl.DataFrame | None
    ) -> Iterator[pl.DataFrame]:
        texts = pl.DataFrame({"text": [query.text.strip() for query in queries]}, {"text": pl.String})
        cited = pl.when(pl.col("text").str.contains(r"^\d+$")).then(NUMBER_ODDS).otherwise(CERTAIN)
        direct = (
            texts.with_row_index("source")
            .join(self.catalogue.ids.having(texts["text"]), on="text")
            .select(*PAIR, cited=cited, crowded=False)
        )
        if asked is not None:
            direct = pl.concat([direct, self.facts.holders(asked, MOST_HOLDERS)], how="diagonal")
        yield direct.clear()
        alike = defaultdict(list)
        for number, query in enumerate(queries):
            alike[query.types, max(query.limit, LIMIT)].append(number)
        sources = names.frame["entity"].to_numpy() % max(len(queries), 1)
        directions = [vocabulary.directions(bag) for vocabulary, bag in self._bags(names)]
        for (types, depth), numbers in alike.items():
            search, rows = self._search(types), np.flatnonzero(np.isin(sources, numbers))
            found = [pl.DataFrame({"source": sources[rows], "key": names.frame["key"][rows]})]
            for vectors, corpus in zip(directions, search.corpora, strict=True):
                these, those = top_products(vectors[rows], corpus, depth)
                found.append(pl.DataFrame({"source": sources[rows[these]], "key": search.keys[those]}))
            keys = pl.concat(found)
            yield keys.join(search.holders.having(keys["key"]), on="key").drop("key")
            these, those = sides(direct)
            yield direct.filter(np.isin(these, numbers) & search.members[those])

    def _bags(self, names: Names) -> list[tuple[Vocabulary, Bag]]:
        return [(self._whole.letters, names.trigram_bag), (self._whole.words, names.word_bag)]

    def _new_search(self, types: tuple[str, ...]) -> _Search:
        members, names = self.catalogue.members(types), self._index.names
        frame = names.frame.with_columns(iri=self._index.graph.entities["iri"][names.frame["entity"]])
        frame = frame.filter(members[frame["entity"].to_numpy()]).sort(-pl.col("weight"), "spelling", "iri")
        holders = frame.select("key", target="entity", crowded=pl.len().over("key") > MOST_HOLDERS)
        distinct = frame.filter(pl.col("key").is_first_distinct())
        # Stored by column, a corpus is already the postings that each search wants.
        corpora = [
            vocabulary.directions(bag)[distinct["name"].to_numpy()].tocsc()
            for vocabulary, bag in self._bags(names)
        ]
        return _Search(
            members,
            Keyed(holders.filter(pl.int_range(pl.len()).over("key") < MOST_HOLDERS), "key"),
            distinct["key"].rechunk(),
            corpora,
        )

    def _measure(self, batch: Index, target: Index, pairs: pl.DataFrame) -> pl.DataFrame:
        task = Task(batch, target, self._settings, whole=self._whole.frequencies(batch, target))
        kinds = target.graph.entities["kind"][pairs["target"]]
        twin = (kinds == "property").cast(pl.UInt32) * (len(batch.graph) // 2)
        pairs = pairs.select(pl.col("source") + twin, "target", pool=kinds)
        pairs = pairs.hstack(name_signals(task, pairs))
        return pairs.with_columns(meaning(task, pairs))

    def _ranked(self, queries: Sequence[Query], pairs: pl.DataFrame) -> pl.DataFrame:
        limits = pl.Series([query.limit for query in queries], dtype=pl.UInt32)
        odds = pl.col("odds").round(3).exp()
        # A query means one of its candidates or none, whose odds are one.
        chance = odds / (1 + odds.sum().over("query"))
        least = SURE if self._settings.threshold is None else self._settings.threshold
        unrivalled = (chance > 0.5) & (
            ~pl.col("crowded").fill_null(False) | (pl.col("cited") > 0).fill_null(False)
        )
        cards = self.catalogue.cards[pairs["target"]]
        return (
            cards.hstack(
                pairs.select("crowded", "cited", pl.col("odds").clip(-CERTAIN, CERTAIN), query="source")
            )
            .sort("query", -odds, "name", "id")
            .with_columns(score=(100 * odds / (1 + odds)).round(2), match=(chance >= least) & unrivalled)
            .filter(pl.int_range(pl.len()).over("query") < pl.lit(limits).gather(pl.col("query")))
            .select("query", *cards.columns, "score", "match")
        )


def _indexed(queries: Sequence[Query]) -> Index:
    """Each query twice: as an instance, and then as a property, whose names are normalised further."""
    texts, kinds = [query.text for query in queries] * 2, ["instance", "property"]
    ids, nulls = np.arange(len(texts)), [None] * len(texts)
    entities = [ids, texts, [kind for kind in kinds for _ in queries], nulls, [True] * len(texts)]
    names = [ids, texts, nulls, ["label"] * len(texts)]
    frames = pl.DataFrame(entities, ENTITIES, orient="col"), pl.DataFrame(names, NAMES, orient="col")
    # Nothing is above a query, and finding that out would be a good part of a small batch's time.
    nothing = Bag(csr_array((len(texts), 0), dtype=np.float32), np.empty(0, np.uint64))
    return Index(Graph(*frames, local_ids=True)).with_parts(context_words=nothing)
