"""A finished run, and the alignment that it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from graphkin.alignment import KNOWN, PAIR, SAME_IRI, Alignment
from graphkin.compare.fields.field import Field
from graphkin.compare.names import name_signals
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.model.decision import Fit
from graphkin.resolve.selection import DECIMALS, rank
from graphkin.results.evidence import evidence
from graphkin.results.grounds import compared_attributes
from graphkin.results.kept_columns import with_cells
from graphkin.results.stated import as_stated
from graphkin.results.summary import summary

Explainer = Callable[[Task, pl.DataFrame], pl.DataFrame]


@dataclass(frozen=True, eq=False)
class Run:
    """Every pair that a method weighed.

    `candidates` has the ids `source` and `target`, a `confidence`, and `lost`, which is null for the
    pairs that are kept and else says why not. It may also have `relation` (else "=") and `evidence`
    (else told from its signals and `fit`). Shared IRIs are not candidates; `alignment` adds them.
    """

    task: Task
    candidates: pl.DataFrame
    fit: Fit | None = None
    """For the default method."""
    notes: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    """What repair dropped, and what it could not mend."""

    @property
    def kept(self) -> pl.DataFrame:
        return self.candidates.filter(pl.col("lost").is_null())

    @property
    def fields(self) -> Sequence[Field]:
        """The columns or properties in which pairs were compared."""
        return self.fit.columns.fields if self.fit and self.fit.columns else ()

    def alignment(self, keep: Sequence[str] = (), executor: Executor = LOCAL) -> Alignment:
        """The kept pairs, surest first; with the setting `top`, the best candidates of each source.

        `keep` names columns of the inputs to copy into it.
        """
        task, top, kept = self.task, self.task.settings.top, self.kept
        pairs = rank(self.candidates.filter(pl.col("lost").ne_missing("refused")), top) if top else kept
        if top:  # A candidate that was not chosen states no relation.
            stated = pl.col("relation") if "relation" in pairs else pl.lit("=")
            pairs = pairs.with_columns(
                relation=pl.when(pl.col("lost").is_null()).then(stated).otherwise(pl.lit("?"))
            )
        shared = task.shared.filter("matchable").select(*PAIR, evidence=pl.lit(SAME_IRI))
        # A known pair is kept even where its entities are of kinds that would never be compared.
        aside = task.known.filter("known").join(
            pl.concat([self.candidates.select(PAIR), shared.select(PAIR)]), on=PAIR, how="anti"
        )
        aside = pl.concat([aside, *[task.subsumptions] * (not top)], how="diagonal").drop("known")
        given = pl.concat([shared, aside.with_columns(evidence=pl.lit(KNOWN))], how="diagonal")
        given = given.with_columns(confidence=1.0, **{"rank": 1} if top else {})
        rows = pl.concat(
            [
                executor.on_pairs(task, _rows, pairs, keep, self._explainer(pairs, executor)),
                executor.on_pairs(task, _rows, given, keep, None),
            ],
            how="diagonal_relaxed",
        )
        order = ["source", "rank", "target"] if top else [-pl.col("confidence"), "source", "target"]
        found = Alignment.of(
            rows.filter(pl.col("kind").is_in(task.kinds)).sort(order),
            notes=summary(task, rows, self.fields) + self.notes + self.conflicts,
        )
        return as_stated(task, found)

    def explained(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """These candidates with their `evidence` in words."""
        if self.fit and "words" in pairs and "source_name" not in pairs:  # They were measured in parts.
            pairs = pairs.hstack(name_signals(self.task, pairs).select("source_name", "target_name"))
        return self._explainer(pairs, LOCAL)(self.task, pairs)

    def _explainer(self, pairs: pl.DataFrame, executor: Executor) -> Explainer:
        """With all that it needs to know of the other pairs, so that it can be given any part of these."""
        task = self.task
        accepted = self.kept.select(name for name in (*PAIR, "relation") if name in self.candidates)
        return partial(
            _explained,
            fit=self.fit,
            accepted=accepted if task.has_links else accepted.clear(),
            attributes=compared_attributes(task, pairs, executor),
        )

    def correspondences(self, pairs: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """These candidates with IRIs, kinds and labels in place of ids, and any further `columns`."""
        return _correspondences(self.task, pairs, columns)


def _rows(task: Task, pairs: pl.DataFrame, keep: Sequence[str], explain: Explainer | None) -> pl.DataFrame:
    rows = _correspondences(
        task, explain(task, pairs) if explain else pairs, ["rank"] * bool(task.settings.top)
    )
    return with_cells(rows, pairs, task, keep)


def _explained(task: Task, pairs: pl.DataFrame, **grounds: Any) -> pl.DataFrame:
    stated = pl.col("evidence") if "evidence" in pairs else pl.lit(None, pl.String)
    return pairs.with_columns(evidence=pl.coalesce(stated, evidence(task, pairs, **grounds)))


def _correspondences(task: Task, pairs: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    source, target = (index.graph for index in task.indexes)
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
