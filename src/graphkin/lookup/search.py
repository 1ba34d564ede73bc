"""Finds and ranks the entities that queries mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import polars as pl
from scipy.sparse import csc_array

from graphkin.alignment import PAIR
from graphkin.compare.measure import measure
from graphkin.graph import Graph
from graphkin.index import Index, Task
from graphkin.index.identifiers import shared_identifiers
from graphkin.index.keyed import Keyed
from graphkin.index.names import Names
from graphkin.index.runs import run_starts
from graphkin.index.vectors import Bag, Mask, Scores, sides, top_products
from graphkin.lookup.catalogue import Catalogue
from graphkin.lookup.facts import MOST_HOLDERS, Facts, as_values
from graphkin.lookup.queries import LIMIT, Query, indexed
from graphkin.lookup.views import Prepared, Vocabulary
from graphkin.model.competition import CERTAIN
from graphkin.model.decision import Rivals
from graphkin.model.scorer import chance, shipped
from graphkin.settings import Settings

# A client takes a match without looking, so a wrong one costs twice what a missed one does.
SURE = 2 / 3
# A row number is listed as a candidate, but a column of numbers is too often something else.
NUMBER_ODDS = 0.0
# A budget: a client reconciles a column against one type, so few restrictions are in use at a time.
SEARCHES_KEPT = 16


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
        given = settings or Settings()
        self._settings, self._threshold = Settings(model=given.model), given.threshold
        self._scorer = shipped().weighted(given.weights)
        self._index = Index(target)
        self._whole = Prepared(self._index)
        self.catalogue = Catalogue(self._index, given.kinds)
        self.facts = Facts(self._index)
        self._search = lru_cache(SEARCHES_KEPT)(self._new_search)
        self.find([Query(name) for name in self._index.names.frame["text"].head(1)])  # Loads the encoder.

    def find(self, queries: Sequence[Query]) -> pl.DataFrame:
        """The best candidates of each query in turn.

        The columns are the `query`'s position, the entity's `id`, `name`, `description` and `type`, a
        `score` from 0 to 100, and `match`, which says that it is sure and has no rival.
        """
        return self._ranked(queries, self.weigh(queries))

    def weigh(self, queries: Sequence[Query]) -> pl.DataFrame:
        """The candidates of each query, their `source`, with the log `odds` that `match` gives a pair."""
        asked = [self.facts.asked(query) for query in queries]
        # Records are compared otherwise than bare names, so each sort is a source of its own.
        sorts = defaultdict(list)
        for number, (_, given) in enumerate(asked):
            sorts[bool(given)].append(number)
        found = []
        for numbers in sorts.values() or [[]]:
            values = as_values([asked[number][1] for number in numbers])
            pairs = self._weigh([queries[at] for at in numbers], [asked[at][0] for at in numbers], values)
            found.append(pairs.with_columns(source=pl.Series(numbers, dtype=pl.UInt32)[pairs["source"]]))
        return pl.concat(found)

    def _weigh(self, queries: Sequence[Query], texts: Sequence[str], values: pl.DataFrame) -> pl.DataFrame:
        formats = self._index if values.is_empty() else self.facts.index
        batch = indexed(
            texts, values, formats, twice="property" in self.catalogue.kinds, codes=self._whole.has_codes
        )
        properties = values["property"].unique().to_list()
        pairs = pl.concat(self._propose(queries, batch, properties), how="diagonal")
        pairs = pairs.group_by(PAIR).agg(pl.col("crowded").any(), pl.col("cited").max())
        target = self._whole.narrowed(pairs["target"].to_numpy(), batch)
        task = Task(batch, target, self._settings, whole=self._whole.frequencies(batch, target))
        kinds = target.graph.entities["kind"][pairs["target"]]
        twin = (kinds == "property").cast(pl.UInt32) * len(queries)
        candidates = measure(task, pairs.select(pl.col("source") + twin, "target", pool=kinds))
        fields = self.facts.signals(batch, properties, pairs) if properties else []
        odds = self._odds(candidates.with_columns(fields))
        if fields and not self.facts.has_name_field:
            # The scorer expects fields to speak for a pair by themselves. These only add to the names.
            odds += self._odds(candidates) - self._odds(candidates.with_columns(each * 0 for each in fields))
        return pairs.with_columns(odds=odds)

    def _odds(self, candidates: pl.DataFrame) -> Scores:
        odds = np.empty(len(candidates), np.float32)
        for pool in self.catalogue.kinds:
            if (inside := (candidates["pool"] == pool).to_numpy()).any():
                odds[inside] = self._scorer.odds(candidates.filter(inside), pool)
        return odds

    def _propose(
        self, queries: Sequence[Query], batch: Index, properties: Sequence[int]
    ) -> Iterator[pl.DataFrame]:
        texts = pl.DataFrame({"text": [query.text.strip() for query in queries]}, {"text": pl.String})
        cited = pl.when(pl.col("text").str.contains(r"^\d+$")).then(NUMBER_ODDS).otherwise(CERTAIN)
        by_id = texts.with_row_index("source").join(self.catalogue.ids.having(texts["text"]), on="text")
        sought = [by_id.select(*PAIR, cited=cited, crowded=False)]
        if properties:
            sought.append(self.facts.holders(batch, properties))
        if not batch.identifiers.is_empty():
            holders = self._index.with_parts(identifiers=self._whole.codes.having(batch.identifiers["key"]))
            sought.append(shared_identifiers(batch, holders).select(PAIR))
        direct, names = pl.concat(sought, how="diagonal"), batch.names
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

    def _ranked(self, queries: Sequence[Query], pairs: pl.DataFrame) -> pl.DataFrame:
        cards = self.catalogue.cards[pairs["target"]]
        odds = pl.max_horizontal("odds", "cited").cast(pl.Float64).clip(-CERTAIN, CERTAIN).round(3)
        ranked = cards.hstack(pairs.with_columns(odds=odds)).sort("source", -pl.col("odds"), "name", "id")
        sources, limits = ranked["source"].to_numpy(), np.array([query.limit for query in queries], int)
        places = np.arange(len(sources)) - np.searchsorted(sources, sources)
        score = (100 * chance(ranked["odds"].to_numpy())).round(2)
        found = ranked.select(pl.col("source").alias("query"), *cards.columns)
        return found.with_columns(score=score, match=self._matches(ranked)).filter(places < limits[sources])

    def _matches(self, ranked: pl.DataFrame) -> Mask:
        """The candidates that are likely by themselves, outweigh all others, and are sure among them.

        That confidence is the one that `match` gives where the query is the only row of its source.
        """
        (sources, targets), odds = sides(ranked), ranked["odds"].to_numpy()
        cited, crowded = (
            ranked[name].cast(pl.Float32).fill_null(0).to_numpy() > 0 for name in ("cited", "crowded")
        )
        weights, starts = np.exp(odds), run_starts(sources)
        leads = (2 * weights > np.bincount(sources, weights)[sources]) & (odds > 0)
        least = max(SURE if self._threshold is None else self._threshold, 0.5)
        matches, kinds = leads & cited, self._index.graph.entities["kind"]
        for start, end in pairwise([*starts, len(sources)]):
            if leads[start] and not cited[start] and not crowded[start]:
                pool, ranks = kinds[int(targets[start])], np.arange(end - start)
                sizes, nothing = (1, self._index.counts[pool]), np.zeros_like(ranks)
                rivals = Rivals(pool, (nothing, ranks), nothing.astype(float), sizes, "1:1")
                matches[start] = (
                    rivals.confidences(self._scorer, odds[start:end].astype(np.float32))[0][0] >= least
                )
        return np.asarray(matches)
