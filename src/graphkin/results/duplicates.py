"""The duplicates in some inputs, as the tables that a user wants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from graphkin.alignment import Alignment
from graphkin.execution.threads import once
from graphkin.formats.frames.cluster_tables import added_column
from graphkin.formats.frames.records import Records
from graphkin.formats.frames.table import Column, Table, stacked
from graphkin.formats.tables.sheet import Sheet
from graphkin.formats.tables.typed import from_frame
from graphkin.results.cluster_ids import earlier_clusters, kept_ids
from graphkin.results.clustering import Clustering
from graphkin.results.golden import golden
from graphkin.results.joined import renamed
from graphkin.results.summary import counted


@dataclass(frozen=True, eq=False)
class Inputs:
    """The inputs by name, and how they lie in the one graph that is matched."""

    records: Mapping[str, Records]
    entities: pl.Series
    """The entity in that graph of each row, input after input."""
    headers: Sequence[Mapping[str, str]]
    """For each input, the columns that hold what an earlier one has under another header."""

    def table(self) -> Table:
        """All rows as they were; of several inputs, each with its `input`."""
        table = stacked([each.table for each in self.records.values()])
        return table.beside(self.origins)

    @property
    def origins(self) -> dict[str, pl.Series]:
        places = np.repeat(np.arange(len(self.records)), [len(each) for each in self.records.values()])
        return {"input": pl.Series(list(self.records)).gather(places)} if len(self.records) > 1 else {}

    def earlier_clusters(self, previous: Sheet) -> pl.Series:
        """Each row's cluster in an earlier result, or null."""
        frame = self.table().to_polars()
        sheet = from_frame(frame, "data frame")
        headers = {each.id_header and each.id_header.strip() for each in self.records.values()}
        found = earlier_clusters(previous, sheet.cells, headers.pop() if len(headers) == 1 else None)
        return pl.repeat(None, len(frame), dtype=pl.String, eager=True).scatter(sheet.places - 1, found)


@dataclass(frozen=True, eq=False)
class Duplicates:
    """What `find_duplicates` found. Its tables are frames of the first input's kind, or else of Polars."""

    inputs: Inputs
    clustering: Clustering
    earlier: tuple[pl.Series, Sheet] | None = None
    """Each row's cluster in an earlier result, and that result."""

    def rows(self) -> Any:
        """Every row as it was, with its `cluster` and a `confidence`."""
        return self.row_table.to_frame()

    def golden(self) -> Any:
        """One row for each cluster: the best-supported values, its `cluster`, `size` and `members`."""
        return self.golden_table.to_frame()

    def pairs(self) -> Alignment:
        """The pairs that hold the clusters together, with their evidence."""
        return replace(self.clustering.alignment(), notes=self.notes)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the summary."""
        task, sizes = self.clustering.task, self.places.unique_counts()
        rows, groups = len(self.places), sizes.filter(sizes > 1)
        unit = "rows" if task.of_tables else "entities"
        found = f"Found no duplicates among {rows:,} {unit}."
        if len(groups):
            found = (
                f"Found {counted(rows - len(sizes), 'duplicate')} among {rows:,} {unit}, "
                f"in {counted(len(groups), 'group')} of up to {groups.to_numpy().max():,}."
            )
        aligned = sorted(
            {f"{own} = {common}" for each in self.inputs.headers for own, common in each.items()}
        )
        return (
            *task.source.graph.notes,
            *task.notes,
            *[f"Columns aligned: {', '.join(aligned)}."] * bool(aligned),
            *self.clustering.notes,
            found,
            *self._clean_inputs(),
            *self._ids[1],
            *renamed(self._added, self.row_table),
        )

    def _clean_inputs(self) -> list[str]:
        if not self.inputs.origins:
            return []
        rows = pl.DataFrame({"place": self.places, **self.inputs.origins})
        dirty = set(rows.filter(rows.is_duplicated())["input"].unique())
        clean = [name for name in self.inputs.records if name not in dirty]
        return [f"Inputs without duplicates of their own: {', '.join(clean)}."] * bool(clean)

    @once
    def places(self) -> pl.Series:
        """Each row's cluster, numbered from 0 in the order of the ids. An empty row is alone."""
        firsts = np.full(len(self._order), len(self._order))
        np.minimum.at(firsts, self.clustering.clusters, self._order.to_numpy())
        clusters = pl.Series(firsts[self.clustering.clusters]).gather(self.inputs.entities)
        alone = clusters.is_null().cum_sum().cast(pl.Int64) + len(firsts)
        return clusters.fill_null(alone).rank("dense") - 1

    @once
    def _order(self) -> pl.Series:
        """Each entity's place when short ids come first, so that 9 is before 10."""
        iris = self.clustering.task.source.graph.entities["iri"]
        return (
            iris.to_frame()
            .select(pl.struct(pl.col("iri").str.len_bytes().alias("length"), "iri").rank("ordinal") - 1)
            .to_series()
        )

    @once
    def _ids(self) -> tuple[pl.Series, list[str]]:
        if self.earlier is None:
            return pl.int_range(1, self.places.n_unique() + 1, eager=True), []
        earlier, previous = self.earlier
        used = previous.cells[added_column("cluster", previous.cells.columns) or ""].str.strip_chars()
        ids, note = kept_ids(self.places, earlier, used.replace("", None).drop_nulls().str.strip_suffix(".0"))
        return ids, [note]

    @property
    def cluster_ids(self) -> pl.Series:
        """The id of each row's cluster."""
        return self._ids[0].gather(self.places)

    @once
    def confidences(self) -> pl.Series:
        return self.clustering.confidences().gather(self.inputs.entities).fill_null(1.0)

    @property
    def _added(self) -> dict[str, Column | pl.Series]:
        return {"cluster": self.cluster_ids, "confidence": self.confidences, **self.inputs.origins}

    @once
    def row_table(self) -> Table:
        return stacked([each.table for each in self.inputs.records.values()]).beside(self._added)

    @once
    def golden_table(self) -> Table:
        tables = [
            replace(
                each.table,
                columns={own.get(name.strip(), name): column for name, column in each.table.columns.items()},
            )
            for each, own in zip(self.inputs.records.values(), self.inputs.headers, strict=True)
        ]
        ids = self.clustering.task.source.graph.entities["iri"].gather(self.inputs.entities)
        members = pl.DataFrame(
            {"place": self.places, "order": self._order.gather(self.inputs.entities), "id": ids}
        ).sort("order")
        members = (
            members.group_by("place")
            .agg(pl.col("id").unique(maintain_order=True).str.join("|"), size=pl.len())
            .sort("place")
        )
        added = {"cluster": self._ids[0], "size": members["size"].cast(pl.Int64), "members": members["id"]}
        return golden(stacked(tables), self.places).beside(added)

    def __repr__(self) -> str:
        return "\n".join(self.notes)
