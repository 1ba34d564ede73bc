"""What is to be matched: two inputs, the settings, what the user knows, and who may match whom."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from graphkin.alignment import Alignment
from graphkin.execution.threads import once
from graphkin.index.languages import language_gap
from graphkin.index.pairs import one_way
from graphkin.index.pools import assign_pools
from graphkin.index.prepared import MANY_ROWS, Index
from graphkin.index.statistics import Frequencies, Statistics
from graphkin.index.translator import Translator
from graphkin.index.vectors import Ids, Space, filled_rows
from graphkin.settings import KINDS, Settings

VERDICTS = pl.Schema({"source": pl.UInt32, "target": pl.UInt32, "known": pl.Boolean})
SUBSUMPTIONS = pl.Schema({"source": pl.UInt32, "target": pl.UInt32, "relation": pl.String})


# Keys need rows with this many words, on average, that the other table has too.
SHARED_WORDS = 2.5

# With fewer entities than this, threads would mostly wait for each other.
FEW_ENTITIES = 2_000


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
    """For the summary: what became of the known pairs, and how the task is run."""
    subsumptions: pl.DataFrame = field(default_factory=SUBSUMPTIONS.to_frame)
    """Pairs that the user knows as `<` or `>`. As equivalences, they are among the refused."""
    stated: Alignment = field(default_factory=Alignment.of)
    """The known pairs as their files have them."""
    translator: Translator | None = None
    whole: Frequencies = field(default_factory=Frequencies)
    """Where the inputs are parts of larger ones, the frequencies in those."""
    cluster: str | None = None
    """The address of a Dask scheduler to run it on."""
    save_to: Path | None = None
    """Where to write the settings, with what the run fits."""

    @property
    def indexes(self) -> tuple[Index, Index]:
        return self.source, self.target

    @property
    def within_one(self) -> bool:
        """Whether it seeks the duplicates in one graph. Each pair then comes once, the lower id first."""
        return self.source is self.target

    @once
    def statistics(self) -> Statistics:
        return Statistics(
            self.source, self.target, self.background, self.model, self.of_records or self.keyed, self.whole
        )

    @property
    def is_small(self) -> bool:
        return sum(len(index.graph) for index in self.indexes) <= FEW_ENTITIES

    @property
    def of_tables(self) -> bool:
        return all(index.is_table for index in self.indexes)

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
        for side, counts in zip((space.source, space.target), space.frequencies, strict=True):
            # Samples miss rare words, so those that both have are set against those that recur in one.
            in_common = shared[side.indices].sum() / max(counts[counts > 1].sum(), 1)
            if min(in_common, 1) * side.nnz < SHARED_WORDS * filled_rows(side):
                return False
        return not self.has_links and (settings.model == "none" or not language_gap(*self.samples))

    @property
    def searched(self) -> float:
        """The share of the sources whose neighbours are sought. Beside keys, it fades with size."""
        rows = min((sample.whole_rows or 0 for sample in self.samples), default=0)
        return max(2 - rows / MANY_ROWS, 0) if self.keyed else 1

    @once
    def of_records(self) -> bool:
        """Whether both are tables whose rows are told by their values, and not lists of names."""
        if self.settings.fitted:
            return self.of_tables and self.settings.fitted.records
        return self.of_tables and all((index.sample or index).has_records for index in self.indexes)

    @property
    def model(self) -> str:
        """The names of records are mostly proper names, whose meaning would cost much and tell little."""
        return "none" if self.settings.model == "auto" and self.of_records else self.settings.model

    @property
    def has_links(self) -> bool:
        return not any(index.graph.links.is_empty() for index in self.indexes)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds to report. Of two tables a user wants the rows, not the columns."""
        return self.settings.kinds or (("instance",) if self.of_tables else KINDS)

    @once
    def shared(self) -> pl.DataFrame:
        """The `source` and `target` ids of each IRI that both sides have, and whether it is `matchable`."""
        source, target = (
            index.graph.entities.filter(
                pl.col("detail").ne_missing("blank") & (not index.graph.local_ids) & (not self.within_one)
            )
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
        """For each side, by id, the pool of entities within which one is matched; null if it is not."""

        def of_free(index: Index, side: str, pools: pl.Series) -> pl.Series:
            taken = pl.concat([self.shared[side], self.partnerless(side)])
            free = pl.col("matchable") & ~pl.col("id").is_in(taken.implode())
            return index.graph.entities.select(pool=pl.when(free).then(pools)).to_series()

        source, target = assign_pools(self.statistics)
        return of_free(self.source, "source", source), of_free(self.target, "target", target)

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

    @property
    def curated(self) -> tuple[bool, bool]:
        """Whether each input is a vocabulary or a graph, which seldom lists one thing twice."""
        return not self.source.is_table, not self.target.is_table

    @property
    def described_sizes(self) -> tuple[int, int]:
        """The numbers of sources and targets that are no properties, and so are compared by their fields."""
        sizes = [self.sizes(pool) for pool in self.shared_pools if pool != "property"]
        return sum(size[0] for size in sizes), sum(size[1] for size in sizes)

    @property
    def batch_shares(self) -> list[float]:
        """How large each input is, from 0 to 1, beside the one that saved settings were fitted to."""
        fitted = self.settings.fitted
        return np.divide(self.described_sizes, fitted.sizes).clip(max=1).tolist() if fitted else [1.0, 1.0]

    def encodes(self, pool: str) -> bool:
        """Whether a pool's names are compared by meaning. A graph's instances mostly have proper names."""
        proper = pool == "instance" and self.model == "auto" and not self.of_tables
        return self.model != "none" and not proper and not self.translator

    def in_pools(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs whose entities may match each other, with their `pool`."""
        pairs = one_way(pairs) if self.within_one else pairs
        source, target = self.pools[0].gather(pairs["source"]), self.pools[1].gather(pairs["target"])
        return pairs.with_columns(pool=source).filter(source == target)
