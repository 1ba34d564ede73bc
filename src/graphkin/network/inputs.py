"""The inputs of a network, the pairs of them to match, and one numbering of all their entities."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.formats.alignments.terms import INPUTS
from graphkin.index import Index, Task
from graphkin.index.task import SUBSUMPTIONS, VERDICTS
from graphkin.index.vectors import Ids
from graphkin.settings import Settings

Pair = tuple[str, str]
"""The names of a source input and a target input."""


@dataclass(frozen=True, eq=False)
class Network:
    """Inputs by name. With no `second` network, those of the `first` are matched with each other."""

    indexes: Mapping[str, Index]
    first: tuple[str, ...]
    second: tuple[str, ...] = ()
    settings: Settings = field(default_factory=Settings)
    background: tuple[Index, ...] = ()
    known: Mapping[Pair, pl.DataFrame] = field(default_factory=dict)
    """The user's verdicts, as a `Task` takes them, under both orders of each pair of inputs."""
    subsumptions: Mapping[Pair, pl.DataFrame] = field(default_factory=dict)
    """Likewise, the pairs that the user knows as `<` or `>`."""

    @cached_property
    def pairs(self) -> list[Pair]:
        """Each pair of different inputs once, even if both are in both networks."""
        listed = product(self.first, self.second) if self.second else combinations(self.first, 2)
        distinct: dict[frozenset[str], Pair] = {}
        for source, target in listed:
            if source != target:
                distinct.setdefault(frozenset((source, target)), (source, target))
        return list(distinct.values())

    @property
    def is_complete(self) -> bool:
        """Whether it is all against all, so that every pair of inputs lies in a triangle."""
        return not self.second and len(self.first) > 2

    def task(self, pair: Pair) -> Task:
        source, target = (self.indexes[name] for name in pair)
        known = self.known.get(pair, VERDICTS.to_frame())
        subsumptions = self.subsumptions.get(pair, SUBSUMPTIONS.to_frame())
        return Task(source, target, self.settings, self.background, known, subsumptions=subsumptions)

    @cached_property
    def entities(self) -> pl.DataFrame:
        """Every entity's `input`, `iri`, `label`, `kind`, `matchable` and `node`. Its row is its number.

        The entities that share an IRI have one node. An id that is local to its input is never shared.
        """
        frames = [
            index.graph.entities.select(
                "iri",
                "kind",
                "matchable",
                input=pl.lit(name, pl.Enum(list(self.indexes))),
                label=index.graph.labels,
                is_global=pl.col("matchable") & (not index.graph.local_ids),
            )
            for name, index in self.indexes.items()
        ]
        number = pl.int_range(pl.len(), dtype=pl.UInt32)
        entities = pl.concat(frames).with_columns(node=number)
        node = pl.when("is_global").then(pl.col("node").min().over("iri", "is_global")).otherwise("node")
        return entities.with_columns(node=node).drop("is_global")

    @cached_property
    def addresses(self) -> pl.DataFrame:
        """The `entity` and `node` that an `input` and an `iri` stand for. A row wins over a column."""
        entities = self.entities.with_row_index("entity").sort("kind", descending=True)
        return entities.unique(["input", "iri"], keep="first").select("input", "iri", "entity", "node")

    def located(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The numbers of the `source` and `target` of each correspondence; null where there is none."""
        inputs = self.addresses["input"].dtype
        return pl.DataFrame(
            {
                side: rows.select(input=pl.col(name).cast(inputs), iri=side).join(
                    self.addresses, on=["input", "iri"], how="left", maintain_order="left"
                )["entity"]
                for side, name in zip(PAIR, INPUTS, strict=True)
            }
        )

    @cached_property
    def offsets(self) -> dict[str, int]:
        """The number of each input's first entity."""
        sizes = [len(index.graph) for index in self.indexes.values()]
        return dict(zip(self.indexes, np.cumsum([0, *sizes]).tolist(), strict=False))

    @cached_property
    def nodes(self) -> Ids:
        """The node of each entity."""
        return self.entities["node"].to_numpy()

    def nodes_of(self, name: str) -> Ids:
        """The node of each entity of one input, by its id."""
        return self.nodes[self.offsets[name] :][: len(self.indexes[name].graph)]

    @cached_property
    def owners(self) -> Ids:
        """The position of each entity's input."""
        return self.entities["input"].to_physical().cast(pl.UInt32).to_numpy()

    def numbered(self, pair: Pair, frame: pl.DataFrame) -> pl.DataFrame:
        """The frame with the network's numbers in place of the `source` and `target` ids of one pair."""
        return frame.with_columns(
            pl.col(side) + self.offsets[name] for side, name in zip(PAIR, pair, strict=True)
        )

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        """The pairs of `known`, by the network's numbers, in both directions."""
        frames = (self.numbered(pair, frame) for pair, frame in self.known.items())
        return pl.concat([VERDICTS.to_frame(), *frames]).drop_nulls()
