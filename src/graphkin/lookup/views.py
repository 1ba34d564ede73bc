"""What a batch of queries is compared with: the frequencies of the whole target, and its candidates' names.

The engine weighs a word by how both inputs use it. Here every such statistic comes from the whole target
alone, and the target is narrowed to the batch's candidates, so that a batch costs what its size does.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.index import Index
from graphkin.index.names import Names
from graphkin.index.runs import located
from graphkin.index.statistics import Frequencies
from graphkin.index.usage import NOTHING
from graphkin.index.vectors import Bag, Counts, Ids, Keys, Scores, inverse_frequencies, unit_rows
from graphkin.lookup.keyed import Keyed


@dataclass(frozen=True)
class Vocabulary:
    """The features of the target's names, and their IDF."""

    counts: Counts
    idf: Scores
    """One longer than the features. Its last item is that of any other feature, which counts as rarest."""

    @classmethod
    def of(cls, bag: Bag) -> Self:
        counts = Counts.of(bag.amounts, bag.features)
        return cls(counts, inverse_frequencies(np.append(counts.rows, 0), counts.total))

    def columns(self, features: Keys) -> Ids:
        """The place of each feature, or the one after the last."""
        columns = np.full(len(features), len(self.counts.features))
        seen, places = located(features, self.counts.features)
        columns[seen] = places
        return columns

    def directions(self, bag: Bag) -> csr_array:
        """The TF-IDF vectors of a bag's rows, over the target's features and a last column for all others."""
        columns = self.columns(bag.features).astype(np.int32)[bag.amounts.indices]
        shape = (bag.amounts.shape[0], len(self.idf))
        return unit_rows(csr_array((self.idf[columns], columns, bag.amounts.indptr), shape=shape))


class Prepared:
    """All that is computed from the whole target, once."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.words = Vocabulary.of(index.names.word_bag)
        self.letters = Vocabulary.of(index.names.trigram_bag)
        self.swaps = Keyed(index.word_swaps, "word")
        self.names, self.name_words = Keyed(index.names.frame, "entity"), Keyed(index.names.words, "name")

    def narrowed(self, entities: Ids) -> Index:
        """The target with only the names of these entities, and its own store of embeddings."""
        frame = self.names.having(pl.Series(entities))
        words = self.name_words.having(frame["name"])
        numbers = np.searchsorted(frame["name"].to_numpy(), words["name"].to_numpy()).astype(np.uint32)
        names = Names(frame.drop("name").with_row_index("name"), words.with_columns(name=numbers))
        return self.index.with_parts(names=names)

    def frequencies(self, queries: Index, target: Index) -> Frequencies:
        """Those of the whole target, with nothing from the queries. Only swaps of their words are kept."""
        none = Counts(self.words.counts.features[:0], self.words.counts.rows[:0], 0)
        used = [index.names.word_bag.features for index in (queries, target)]
        words = pl.Series(np.append(np.concatenate(used), np.uint64(NOTHING)))
        swaps = self.swaps.having(words).filter(pl.col("other").is_in(words.implode()))
        return Frequencies(words=(none, self.words.counts), letters=(none, self.letters.counts), swaps=swaps)
