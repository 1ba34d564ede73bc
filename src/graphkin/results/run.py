"""A finished run, and the alignment that it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from graphkin.alignment import Alignment
from graphkin.decision.calibration import Calibration
from graphkin.decision.selection import DECIMALS, rank
from graphkin.index import Task
from graphkin.results.evidence import evidence
from graphkin.results.summary import summary


@dataclass(frozen=True, eq=False)
class Run:
    """Every pair that a method weighed.

    `candidates` has the ids `source` and `target`, a `confidence`, and `lost`, which is null for the
    pairs that are kept and else says why not. It may also have `relation` (else "=") and `evidence`
    (else told from its signals and `calibrations`). Shared IRIs are not candidates; `alignment` adds them.
    """

    task: Task
    candidates: pl.DataFrame
    calibrations: Mapping[str, Calibration] = field(default_factory=dict)
    """By pool, for the default method."""
    notes: tuple[str, ...] = ()

    @property
    def kept(self) -> pl.DataFrame:
        return self.candidates.filter(pl.col("lost").is_null())

    def alignment(self) -> Alignment:
        """The kept pairs, surest first; with the setting `top`, the best candidates of each source."""
        task, top = self.task, self.task.settings.top
        pairs = rank(self.candidates.filter(pl.col("lost").ne_missing("refused")), top) if top else self.kept
        shared = task.shared.filter("matchable").select(
            "source", "target", confidence=1.0, evidence=pl.lit("same IRI"), rank=1
        )
        # A known pair is kept even where its entities are of kinds that would never be compared.
        aside = task.known.filter("known").join(
            pl.concat([self.candidates.select("source", "target"), shared.select("source", "target")]),
            on=["source", "target"],
            how="anti",
        )
        aside = pl.concat([aside, *[task.subsumptions] * (not top)], how="diagonal").drop("known")
        aside = aside.with_columns(confidence=1.0, evidence=pl.lit("known pair"), rank=1)
        rows = pl.concat([self.explained(pairs), shared, aside], how="diagonal_relaxed")
        rows = self.correspondences(rows, *["rank"] * bool(top))
        source, target = (index.graph for index in task.indexes)
        notes = summary(task, rows, self.correspondences(self.kept)) + self.notes
        wanted = rows.filter(pl.col("kind").is_in(task.kinds))
        order = ["source", "rank", "target"] if top else [-pl.col("confidence"), "source", "target"]
        return Alignment.of(
            wanted.sort(order),
            source=source.iri or source.origin,
            target=target.iri or target.origin,
            notes=notes,
        )

    def explained(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """These candidates with their `evidence` in words."""
        stated = pl.col("evidence") if "evidence" in pairs else pl.lit(None, pl.String)
        return pairs.with_columns(
            evidence=pl.coalesce(stated, evidence(self.task, pairs, self.calibrations, self.kept))
        )

    def correspondences(self, pairs: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """These candidates with IRIs, kinds and labels in place of ids, and any further `columns`."""
        source, target = (index.graph for index in self.task.indexes)
        these, those = pairs["source"], pairs["target"]
        kinds = source.entities["kind"].gather(these), target.entities["kind"].gather(those)
        return pairs.select(
            *(name for name in ("relation", "evidence", *columns) if name in pairs),
            source=source.entities["iri"].gather(these),
            target=target.entities["iri"].gather(those),
            confidence=pl.col("confidence").cast(pl.Float64).round(DECIMALS - 1),
            kind=kinds[0].zip_with(kinds[0] <= kinds[1], kinds[1]).cast(pl.String),
            source_label=source.labels.gather(these),
            target_label=target.labels.gather(those),
        )
