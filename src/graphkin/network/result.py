"""The alignment of a network, with its shared entities, its clusters and the overlap of its inputs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from graphkin.alignment import KNOWN, PAIR, SAME_IRI, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.terms import INPUTS
from graphkin.index.vectors import sides
from graphkin.network.inputs import Network, Pair
from graphkin.network.pairwise import Outcome
from graphkin.network.picture import overlap_picture
from graphkin.resolve.clusters import components
from graphkin.results.summary import counted, reading_notes
from graphkin.settings import KINDS

# Hundreds of pairs may each have something to say.
MOST_NOTES = 5


@dataclass(frozen=True, eq=False, repr=False)
class NetworkAlignment(Alignment):
    """Correspondences between many inputs. Each row names its `source_input` and `target_input`."""

    network: Network = field(kw_only=True)
    comparisons: int = field(kw_only=True)
    """How many pairs of entities of one kind the matcher was asked to choose among."""

    @cached_property
    def shared(self) -> Alignment:
        """The entities that two inputs share by IRI, or that are in an input of both networks."""
        held = self._shared_entities
        pairs = self._facing.join(held, left_on="source_input", right_on="input")
        pairs = pairs.join(held.select("node", target_input="input"), on=["node", "target_input"])
        rows = pairs.select(
            *INPUTS,
            "kind",
            source="iri",
            target="iri",
            source_label="label",
            target_label="label",
            evidence=pl.lit(SAME_IRI),
        )
        return Alignment.of(rows.sort(*INPUTS, "source"))

    def clusters(self) -> pl.DataFrame:
        """The `input`, `id`, `label` and `kind` of the members of each `cluster` of equivalent entities.

        The largest comes first. Known pairs and shared IRIs count; an entity that is alone is left out.
        """
        network, size = self.network, len(self.network.nodes)
        links = pl.concat([network.located(self._equivalences), network.verdicts.filter("known")[PAIR]])
        source, target = sides(links)
        group = components(np.r_[np.arange(size), source], np.r_[network.nodes, target], size)
        members = network.entities.with_columns(pl.col("input", "kind").cast(pl.String), group=group)
        members = members.filter(self._is_wanted, pl.len().over("group") > 1)
        first = pl.concat_str("input", "iri", separator="\0").min().over("group")
        members = members.sort(-pl.len().over("group").cast(pl.Int64), first, "input", "iri")
        return members.select(
            (pl.col("group").rle_id() + 1).alias("cluster"),
            "input",
            pl.col("iri").alias("id"),
            "label",
            "kind",
        )

    def overlap(self) -> pl.DataFrame:
        """For two inputs, the entities `matched` and `shared`, and their `share` of the smaller."""
        matched = self._equivalences.group_by(INPUTS).agg(matched=pl.min_horizontal(pl.col(PAIR).n_unique()))
        sizes = dict(self._wanted.group_by("input").len().rows())
        smaller = pl.min_horizontal(pl.col(INPUTS).replace_strict(sizes, default=0)).clip(1)
        return (
            self._facing.join(matched, on=INPUTS, how="left", maintain_order="left")
            .join(
                self.shared.frame.group_by(INPUTS).len("shared"), on=INPUTS, how="left", maintain_order="left"
            )
            .fill_null(0)
            .with_columns(share=((pl.col("matched") + pl.col("shared")) / smaller).clip(0, 1))
        )

    def picture(self) -> str:
        """The overlap as an SVG image."""
        return overlap_picture(self.overlap())

    @property
    def _equivalences(self) -> pl.DataFrame:
        best = pl.col("rank") == 1 if "rank" in self.frame else pl.lit(True)
        return self.frame.filter(best, relation="=")

    @property
    def _facing(self) -> pl.DataFrame:
        """The pairs of inputs, and each input of both networks with itself."""
        network = self.network
        pairs = [*network.pairs, *((name, name) for name in network.first if name in network.second)]
        return pl.DataFrame(pairs, schema=dict.fromkeys(INPUTS, pl.String), orient="row")

    @property
    def _is_wanted(self) -> pl.Expr:
        kinds = self.network.settings.kinds
        return pl.col("matchable") & (pl.col("kind").is_in(kinds) if kinds else True)

    @property
    def _wanted(self) -> pl.DataFrame:
        return self.network.entities.filter(self._is_wanted).cast({"input": pl.String, "kind": pl.String})

    @property
    def _shared_entities(self) -> pl.DataFrame:
        node, name, network = pl.col("node"), pl.col("input"), self.network
        if not network.second:
            return self._wanted.filter(node.is_duplicated())
        return self._wanted.filter(
            (name.is_in(network.first).any() & name.is_in(network.second).any()).over(node)
        )


def gathered(network: Network, rows: Mapping[Pair, pl.DataFrame]) -> pl.DataFrame:
    """The correspondences of all pairs with the names of their inputs, but none of a shared entity."""
    return without_shared(network, _named(rows))


def _named(frames: Mapping[Pair, pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(
        (
            frame.with_columns(source_input=pl.lit(source), target_input=pl.lit(target))
            for (source, target), frame in frames.items()
        ),
        how="diagonal_relaxed",
    )


def without_shared(network: Network, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that join two different entities."""
    located = network.located(rows)
    for side, name in zip(PAIR, INPUTS, strict=True):
        if located[side].has_nulls():
            row = rows.filter(located[side].is_null()).row(0, named=True)
            raise GraphkinError(f'the matcher gave the {side} "{row[side]}", which is not in {row[name]}.')
    source, target = sides(located)
    return rows.filter(network.nodes[source] != network.nodes[target])


def with_verdicts(network: Network, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows of a matcher that saw no settings, held to the wanted kinds and the user's verdicts."""
    tasks = {pair: network.task(pair) for pair in network.pairs}
    given = _named({pair: network.numbered(pair, task.known) for pair, task in tasks.items()})
    rows = rows.with_columns(network.located(rows)).join(given, on=PAIR, how="anti")
    for side, other in (PAIR, PAIR[::-1]):
        rows = rows.join(given.filter(pl.col(other).is_null()), on=[side, *INPUTS], how="anti")
    placed = (network.numbered(pair, task.subsumptions) for pair, task in tasks.items())
    accepted = pl.concat([given.filter("known").select(PAIR), *placed], how="diagonal")
    rows = pl.concat([rows, accepted.with_columns(evidence=pl.lit(KNOWN))], how="diagonal")
    source, target = (network.entities[rows[side]] for side in PAIR)
    rows = rows.with_columns(
        source=source["iri"],
        target=target["iri"],
        source_input=source["input"].cast(pl.String),
        target_input=target["input"].cast(pl.String),
        source_label=source["label"],
        target_label=target["label"],
        kind=pl.min_horizontal(source["kind"], target["kind"]).cast(pl.String),
    )
    kinds = network.settings.kinds or KINDS
    rows = Alignment.of(rows.filter(pl.col("kind").is_in(kinds))).frame
    return rows.sort(*INPUTS, -pl.col("confidence"), *PAIR)


def finished(
    network: Network, rows: pl.DataFrame, outcomes: Mapping[Pair, Outcome], notes: Iterable[str]
) -> NetworkAlignment:
    """The result, with the sentences of its summary."""
    comparisons = sum(outcome.comparisons for outcome in outcomes.values())
    result = NetworkAlignment(Alignment.of(rows).frame, network=network, comparisons=comparisons)
    summary: list[str] = []
    for name, index in network.indexes.items():
        summary += reading_notes(name, index)
    of_pairs = [
        f"{' and '.join(pair)}: {note}"
        for pair, each in outcomes.items()
        for note in each.notes + each.conflicts
    ]
    summary += of_pairs[:MOST_NOTES]
    if len(of_pairs) > MOST_NOTES:
        summary.append(f"And {counted(len(of_pairs) - MOST_NOTES, 'more note')} on single pairs of inputs.")
    found = counted(len(rows), "candidate" if network.settings.top else "correspondence")
    summary += [*notes, f"Found {found} in {counted(len(network.pairs), 'pair')} of inputs."]
    if shared := result._shared_entities["node"].n_unique():
        summary.append(
            f"Entities shared by IRI: {shared:,}. They were not compared; --shared FILE lists them."
        )
    return replace(result, notes=tuple(summary))
