"""What a batch of queries is compared with: the frequencies of the whole target, and its candidates.

The engine weighs a word by how both inputs use it. Here every such statistic comes from the whole target
alone, and the target is narrowed to the batch's candidates, so that a batch costs what its size does.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.index import Index
from graphkin.index.keyed import Keyed
from graphkin.index.names import Names
from graphkin.index.runs import distinct, located
from graphkin.index.statistics import Frequencies
from graphkin.index.usage import NOTHING
from graphkin.index.vectors import Bag, Counts, Ids, Keys, Scores, inverse_frequencies, unit_rows

# The bags of `Names` that take longer to compute for a few names than to cut from those of all.
PHRASE_PARTS = (
    "stopped",
    "asides",
    "divisors",
    "glosses",
    "initials",
    "capitals",
    "denied",
    "unaffirmed",
    "epithets",
    "governors",
)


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
        self.index, names = index, index.names
        self.words, self.letters = Vocabulary.of(names.word_bag), Vocabulary.of(names.trigram_bag)
        self.codes = Keyed(index.identifiers, "key")
        self.has_codes = not index.identifiers["code"].str.contains(":", literal=True).all()
        """Whether a name could hold one of its identifiers, as a model number. References have a prefix."""
        self._values = Counts.of(index.attribute_words.amounts, index.attribute_words.features)
        self._swaps = Keyed(index.word_swaps, "word")
        self._names, self._name_words = Keyed(names.frame, "entity"), Keyed(names.words, "name")
        self._phrases = {part: getattr(names, part) for part in PHRASE_PARTS}
        self._nothing = Bag.empty(len(index.graph))
        # Each narrowed copy shares what has been computed by now.
        _ = index.sample, index.is_table, index.has_records, index.context_words, index.hierarchy.ancestors
        _ = index.fillers

    def narrowed(self, entities: Ids, queries: Index) -> Index:
        """The target with only what these entities have, and its own store of embeddings."""
        frame = self._names.having(pl.Series(entities))
        words, rows = self._name_words.having(frame["name"]), frame["name"].to_numpy()
        numbers = np.searchsorted(rows, words["name"].to_numpy()).astype(np.uint32)
        names = Names(frame.drop("name").with_row_index("name"), words.with_columns(name=numbers))
        vars(names).update(
            {part: Bag(bag.amounts[rows], bag.features) for part, bag in self._phrases.items()}
        )
        return self.index.with_parts(
            names=names,
            identifiers=self.codes.having(queries.identifiers["key"]),
            attribute_words=_only(self.index.attribute_words, distinct(entities)),
            # A query has none of these to compare.
            definitions=self._nothing,
            instance_words=self._nothing,
        )

    def frequencies(self, queries: Index, target: Index) -> Frequencies:
        """Those of the whole target, with nothing from the queries. Only swaps of their words are kept."""
        none = Counts(self.words.counts.features[:0], self.words.counts.rows[:0], 0)
        used = [index.names.word_bag.features for index in (queries, target)]
        words = pl.Series(np.append(np.concatenate(used), np.uint64(NOTHING)))
        swaps = self._swaps.having(words).filter(pl.col("other").is_in(words.implode()))
        return Frequencies(
            (none, self.words.counts), (none, self.letters.counts), (none, self._values), swaps
        )


def _only(bag: Bag, rows: Ids) -> Bag:
    """With all but these rows, which are in order, emptied; and only their features."""
    some, height = bag.amounts[rows], bag.amounts.shape[0]
    used, columns = np.unique(some.indices, return_inverse=True)
    starts = np.repeat(some.indptr, np.diff(np.concatenate([[-1], rows, [height]])).astype(np.intp))
    return Bag(csr_array((some.data, columns, starts), shape=(height, len(used))), bag.features[used])
