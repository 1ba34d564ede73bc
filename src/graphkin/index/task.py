"""Two indexes side by side: who may match whom, and the spaces in which they are compared."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, zip_longest
from typing import Any, Protocol, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.execution.threads import once, parallel_map
from graphkin.graph import Kind
from graphkin.index.identifiers import shared_identifiers, ties
from graphkin.index.languages import language_gap
from graphkin.index.lexicon import Lexicon, joint_swaps
from graphkin.index.pairs import blocks
from graphkin.index.prepared import Index
from graphkin.index.vectors import Ids, Keys, Scores, Space, filled_rows
from graphkin.settings import KINDS, Settings

VERDICTS = pl.Schema({"source": pl.UInt32, "target": pl.UInt32, "known": pl.Boolean})
SUBSUMPTIONS = pl.Schema({"source": pl.UInt32, "target": pl.UInt32, "relation": pl.String})


# Keys need rows with this many words, on average, that the sample of the other table has too.
SHARED_WORDS = 2.5

# With fewer entities than this, threads would mostly wait for each other.
FEW_ENTITIES = 2_000

Result = TypeVar("Result")


class Workers(Protocol):
    """Processes that each hold the inputs of a task."""

    @property
    def count(self) -> int: ...

    def run(self, task: "Task", work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        """`work(task, *job)` for each job, in order."""


@dataclass(frozen=True, eq=False)
class Translator:
    """A multilingual model, and for each side by id the text to give it; null where it is not needed."""

    model: str
    texts: tuple[pl.Series, pl.Series]

    def covers(self, side: int, entities: Ids) -> NDArray[np.bool_]:
        return self.texts[side].is_not_null().to_numpy()[entities]


@dataclass(frozen=True, eq=False)
class Task:
    """A matching task."""

    source: Index
    target: Index
    settings: Settings = field(default_factory=Settings)
    background: tuple[Index, ...] = ()
    known: pl.DataFrame = field(default_factory=VERDICTS.to_frame)
    """Pairs that the user accepts (`known` is true) or refuses."""
    notes: tuple[str, ...] = ()
    """What the user should know about the known pairs."""
    translator: Translator | None = None
    workers: "Workers | None" = None
    """Other processes to share the searching and measuring."""
    subsumptions: pl.DataFrame = field(default_factory=SUBSUMPTIONS.to_frame)
    """Pairs that the user knows as `<` or `>`. As equivalences, they are among the refused."""

    @property
    def indexes(self) -> tuple[Index, Index]:
        return self.source, self.target

    @once
    def of_tables(self) -> bool:
        return all((index.graph.entities["detail"] == "row").any() for index in self.indexes)

    @property
    def samples(self) -> list[Index]:
        return [index.sample for index in self.indexes if index.sample]

    @once
    def keyed(self) -> bool:
        """Whether rows find each other by keys: those of two large tables with enough words in common.

        All that is measured of such a pair follows from its two rows, the samples and the frequencies of
        words, so that no process needs to hold a whole table.
        """
        settings = self.settings
        if len(self.samples) < 2 or self.background or settings.top or settings.model not in ("auto", "none"):
            return False
        space = Space.of(*(sample.attribute_words for sample in self.samples))
        shared = np.multiply(*space.frequencies) > 0
        if any(
            shared[side.indices].sum() < SHARED_WORDS * filled_rows(side)
            for side in (space.source, space.target)
        ):
            return False
        return not self.has_links and (settings.model == "none" or not language_gap(*self.samples))

    @property
    def model(self) -> str:
        """Among as many rows as have keys, meaning would cost much and tell little."""
        return "none" if self.keyed else self.settings.model

    @property
    def has_links(self) -> bool:
        return not any(index.graph.links.is_empty() for index in self.indexes)

    @property
    def has_context(self) -> bool:
        """Whether one pair can say anything about another."""
        return self.has_links or not any(index.cells.frame.is_empty() for index in self.indexes)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds to report. Of two tables a user wants the rows, not the columns."""
        return self.settings.kinds or (("instance",) if self.of_tables else KINDS)

    @once
    def shared(self) -> pl.DataFrame:
        """The `source` and `target` ids of each IRI that both sides have, and whether it is `matchable`."""
        source, target = (
            index.graph.entities.filter(pl.col("detail").ne_missing("blank") & (not index.graph.local_ids))
            for index in self.indexes
        )
        both = source.join(target, on="iri", maintain_order="left").select(
            source="id", target="id_right", matchable=pl.col("matchable") & pl.col("matchable_right")
        )
        return both.join(
            self.known.filter(~pl.col("known")), on=["source", "target"], how="anti", maintain_order="left"
        )

    @once
    def pools(self) -> tuple[pl.Series, pl.Series]:
        """For each side, by id, the pool of entities within which one is matched; null if it is not.

        A pool is a kind, but where a side has table rows or SKOS concepts, classes and instances share one.
        """
        flexible = any(
            index.graph.entities["detail"].is_in(["row", "concept"]).any() for index in self.indexes
        )
        has_classes = any(
            (index.graph.entities.filter("matchable")["kind"] == "class").any() for index in self.indexes
        )
        pool = pl.col("kind")
        if flexible and has_classes:
            pool = pl.when(pool == "instance").then(pl.lit("class", Kind)).otherwise(pool)

        def pools(index: Index, side: str) -> pl.Series:
            taken = pl.concat([self.shared[side], self.partnerless(side)])
            free = pl.col("matchable") & ~pl.col("id").is_in(taken.implode())
            return index.graph.entities.select(pool=pl.when(free).then(pool)).to_series()

        return pools(self.source, "source"), pools(self.target, "target")

    def partnerless(self, side: str) -> pl.Series:
        """The ids on one side that the user knows to have no partner."""
        return self.known.filter(pl.any_horizontal(pl.col("source", "target").is_null()))[side].drop_nulls()

    @once
    def shared_pools(self) -> list[str]:
        """The pools that both sides have members of."""
        source, target = (set(pools.drop_nulls().unique()) for pools in self.pools)
        return sorted(source & target)

    def members(self, pool: str) -> tuple[Ids, Ids]:
        """The ids of a pool's sources and targets."""
        return self._members[pool]

    @once
    def _members(self) -> dict[str, tuple[Ids, Ids]]:
        source, target = (
            {kind: (pools == kind).arg_true().to_numpy() for kind in KINDS} for pools in self.pools
        )
        return {kind: (source[kind], target[kind]) for kind in KINDS}

    def sizes(self, pool: str) -> tuple[int, int]:
        sources, targets = self.members(pool)
        return len(sources), len(targets)

    def encodes(self, pool: str) -> bool:
        """Whether the pool's names are compared by meaning. Those of instances are mostly proper names."""
        model = self.model
        return model != "none" and (pool != "instance" or model != "auto") and not self.translator

    @once
    def words(self) -> Space:
        """The words of each name, unweighted."""
        return Space.of(self.source.names.word_bag, self.target.names.word_bag)

    @once
    def word_cosines(self) -> Space:
        return self.words.tfidf()

    @once
    def identifiers(self) -> pl.DataFrame:
        return shared_identifiers(self.source, self.target)

    @once
    def bridges(self) -> pl.DataFrame:
        """The pairs that one entity of the background is tied to on both sides, and how surely."""
        both = self.ties[0].join(self.ties[1], on="middle").group_by(source="entity", target="entity_right")
        return both.agg(background=(pl.col("tie") * pl.col("tie_right")).max())

    @once
    def ties(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        return ties(self.source, self.background), ties(self.target, self.background)

    @once
    def lexicon(self) -> Lexicon:
        users = self.samples if self.keyed else self.indexes
        return Lexicon(self.indexes, self.model, joint_swaps(users[0], users[1], self.background))

    @once
    def letters(self) -> Space:
        """The character trigrams of each name."""
        return Space.of(self.source.names.trigram_bag, self.target.names.trigram_bag).tfidf()

    @once
    def definitions(self) -> Space:
        return Space.of(self.source.definitions, self.target.definitions).tfidf()

    @once
    def values(self) -> Space:
        return Space.of(self.source.attribute_words, self.target.attribute_words).tfidf()

    @once
    def instance_words(self) -> Space:
        return Space.of(self.source.instance_words, self.target.instance_words).tfidf()

    @once
    def likenesses(self) -> dict[tuple[int, int], tuple[Keys, Scores]]:
        """By two properties, the pairs whose values have been compared, and how alike those are."""
        return {}

    def on_pairs(
        self, work: Callable[..., pl.DataFrame], pairs: pl.DataFrame, *arguments: Any
    ) -> pl.DataFrame:
        """`work(task, pairs, *arguments)`, which needs only these pairs' entities, where they are held.

        The rows of the result may come in any order.
        """
        return pl.concat(
            self._here(work, [(block, *arguments) for block in blocks(pairs)]), how="vertical_relaxed"
        )

    def spread(self, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        """`work(task, *job)` for each job, here or on the workers."""
        return self.workers.run(self, work, jobs) if self.workers else self._here(work, jobs)

    def _here(self, work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
        return parallel_map(partial(work, self, *job) for job in jobs)

    def parallel_map(self, calls: Iterable[Callable[[], Result]]) -> list[Result]:
        """The results of some calls, on several threads unless the inputs are small."""
        return parallel_map(
            calls, not self.workers and sum(len(index.graph) for index in self.indexes) > FEW_ENTITIES
        )

    def prepare(self) -> None:
        """Compute what every match needs, on all cores. With workers, the client needs only some of it."""
        if self.workers:
            return
        sides = zip_longest(*(index.parts() for index in self.indexes))
        joint = (partial(getattr, self, part) for part in ("values", "words", "lexicon", "identifiers"))
        self.parallel_map([*filter(None, chain.from_iterable(sides)), *joint])

    def in_parts(self, search: Callable[..., Result], *arguments: Any) -> list[Result]:
        """`search(task, *arguments, part)` for slices that together cover any list, one for each worker."""
        parts = self.workers.count if self.workers else 1
        return self.spread(search, [(*arguments, slice(part, None, parts)) for part in range(parts)])

    def translated(self, side: int, entities: Ids) -> tuple[Scores, Ids]:
        """A table of multilingual vectors, and the row in it of each of these entities."""
        assert self.translator
        return self.indexes[side].embed(self.translator.texts[side].gather(entities), self.translator.model)

    def in_pools(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs whose entities may match each other, with their `pool`."""
        source, target = self.pools[0].gather(pairs["source"]), self.pools[1].gather(pairs["target"])
        return pairs.with_columns(pool=source).filter(source == target)
