"""What is counted over two inputs together: the spaces in which they are compared, and what ties them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from graphkin.execution.threads import once
from graphkin.index.heads import turned
from graphkin.index.identifiers import shared_identifiers, ties
from graphkin.index.lexicon import Lexicon, joint_swaps
from graphkin.index.prepared import Index
from graphkin.index.vectors import Counts, Ids, Keys, Space


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The counts of a whole source and a whole target, for comparing parts of them alike.

    What is left out is counted in the parts themselves.
    """

    words: Sequence[Counts] = ()
    letters: Sequence[Counts] = ()
    values: Sequence[Counts] = ()
    swaps: pl.DataFrame | None = None
    """How often one word stands for another, as `joint_swaps` gives it."""


@dataclass(frozen=True, eq=False)
class Statistics:
    """The joint statistics of two inputs. Each is computed when first asked for."""

    source: Index
    target: Index
    background: Sequence[Index] = ()
    model: str = "none"
    """The encoder by which words are alike in meaning."""
    sampled: bool = False
    """Whether the use of words is learnt from the samples of two large tables."""
    whole: Frequencies = field(default_factory=Frequencies)

    @once
    def words(self) -> Space:
        """The words of each name, unweighted."""
        return Space.of(self.source.names.word_bag, self.target.names.word_bag, whole=self.whole.words)

    @once
    def word_cosines(self) -> Space:
        return self.words.tfidf()

    @once
    def letters(self) -> Space:
        """The character trigrams of each name."""
        bags = self.source.names.trigram_bag, self.target.names.trigram_bag
        return Space.of(*bags, whole=self.whole.letters).tfidf()

    @once
    def definitions(self) -> Space:
        return Space.of(self.source.definitions, self.target.definitions).tfidf()

    @once
    def values(self) -> Space:
        bags = self.source.attribute_words, self.target.attribute_words
        return Space.of(*bags, whole=self.whole.values).tfidf()

    def holders(self, words: Keys) -> Ids:
        """How many entities of both inputs have each of these words in their values."""
        if self.whole.values:
            return np.asarray(sum(counts.at(words) for counts in self.whole.values))
        columns = np.searchsorted(self.values.features, words)
        return np.asarray(sum(counts[columns] for counts in self.values.frequencies))

    @once
    def instance_words(self) -> Space:
        return Space.of(self.source.instance_words, self.target.instance_words).tfidf()

    @once
    def lexicon(self) -> Lexicon:
        indexes, swaps = (self.source, self.target), self.whole.swaps
        if swaps is None:
            source, target = (index.sample if self.sampled and index.sample else index for index in indexes)
            swaps = joint_swaps(source, target, self.background)
        return Lexicon(indexes, self.model, swaps)

    @once
    def turned(self) -> pl.DataFrame:
        return turned(self.source.names, self.target.names, whole=not self.whole.words)

    @once
    def identifiers(self) -> pl.DataFrame:
        return shared_identifiers(self.source, self.target)

    @once
    def ties(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        return ties(self.source, self.background), ties(self.target, self.background)

    @once
    def bridges(self) -> pl.DataFrame:
        """The pairs that one entity of the background is tied to on both sides, and how surely."""
        both = self.ties[0].join(self.ties[1], on="middle").group_by(source="entity", target="entity_right")
        return both.agg(background=(pl.col("tie") * pl.col("tie_right")).max())
