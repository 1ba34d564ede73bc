"""One review: an alignment, the run behind it, and the decisions so far."""

import hashlib
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from graphkin import api
from graphkin.alignment import CORRESPONDENCES, PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.index import Task
from graphkin.index.known import verdicts
from graphkin.results.cards import aligned_fields
from graphkin.results.run import Run
from graphkin.results.stated import as_reviewed, is_signed
from graphkin.web.review import pairs
from graphkin.web.review.changes import Change, ConflictError, named
from graphkin.web.review.decisions import MANUAL, DecisionFile
from graphkin.web.review.doubts import Doubts


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The review at one moment and one threshold."""

    run: Run
    pairs: pl.DataFrame
    """As `pairs.judge` gives them, with their `doubt`."""
    decisions: pl.DataFrame
    threshold: float | None
    first_run: Run
    """The run that was told of no decision, and so has a view of its own on every pair."""


class Review:
    """An alignment under review. `origin` is its file, for messages."""

    def __init__(self, task: Task, alignment: Alignment, decisions: DecisionFile, origin: str) -> None:
        # A broader partner in the alignment is a matcher's guess, and refuses nothing.
        equivalences = Alignment(alignment.frame.filter(~pl.col("relation").is_in(["<", ">"])))
        stated = verdicts(equivalences, task.source.graph, task.target.graph, origin)
        known = pl.concat([task.known, stated.filter(~pl.col("known"))]).unique(PAIR, keep="last")
        self.task = replace(task, known=known.sort(PAIR), settings=replace(task.settings, top=None))
        self.file, self.origin, self._alignment = decisions, origin, alignment
        # The file's other columns stay behind, where their names cannot clash with the working ones.
        frame = alignment.frame.select(name for name in (*CORRESPONDENCES, "rank") if name in alignment.frame)
        self._first_run = run = api.run(self.task)
        self.fields = aligned_fields(run)
        self._round = _round(run, pairs.gather(run, Alignment(frame)))
        self._matching, self._deciding = threading.Lock(), threading.Lock()
        self._last: Snapshot | None = None
        self._last_tabs: dict[tuple[str | None, str | None], str | None] = {}
        files = str(decisions.real_path), origin, *(index.graph.origin for index in task.indexes)
        self.project = hashlib.sha256(ascii([os.path.realpath(each) for each in files]).encode()).hexdigest()
        """Tells this review from another that was served at the same address."""

    def snapshot(self, threshold: float | None = None) -> Snapshot:
        (run, table, doubts), decisions = self._round, self.file.read()
        # The page asks several times between two decisions.
        last = self._last
        if not (
            last and last.run is run and last.threshold == threshold and last.decisions.equals(decisions)
        ):
            judged = pairs.judge(self.task, table, decisions, threshold)
            judged = judged.with_columns(doubts.of(judged))
            self._last = last = Snapshot(run, judged, decisions, threshold, self._first_run)
        return last

    def decide(
        self, changes: Sequence[Change], tab: str | None = None, undoing: bool = False
    ) -> list[Change]:
        """Save these changes, all or none, and give those that undo them.

        A `tab` cannot undo a decision that another has made too, or made again.
        """
        ends = [(change.source, change.target) for change in changes]
        described = pairs.describe(
            self.task, pl.DataFrame(ends, dict.fromkeys(PAIR, pl.String), orient="row")
        )
        if len(set(ends)) < len(ends):
            raise GraphkinError("One action cannot decide a pair twice.")
        with self._deciding:
            for pair, row in zip(ends, described.to_dicts(), strict=True):
                if undoing and self._last_tabs.get(pair, tab) != tab:
                    raise ConflictError(f"Not undone: another tab has decided {named(row)} since.")
            undo = self.file.apply(changes, described, pairs.single_sides(self.task, self._round[1]))
            self._last_tabs |= dict.fromkeys(ends, tab)
        return undo

    def rematch(self) -> None:
        """Match again with the decisions so far."""
        with self._matching:
            before = self.snapshot()
            run = api.run(replace(self.task, known=self._known(before.decisions)))
            decided = before.pairs.drop_nulls("verdict")
            found = Alignment(run.alignment().frame.select(CORRESPONDENCES.names()))
            self._round = _round(run, pairs.carry_over(self._round[1], pairs.gather(run, found), decided))

    def alignment(self, threshold: float | None = None) -> Alignment:
        """The alignment as reviewed: accepted pairs, and undecided ones that reach the threshold."""
        judged = self.snapshot(threshold).pairs
        rows = judged.filter("included")
        decided = rows["decision"].is_not_null()
        rows = rows.with_columns(
            relation=pl.coalesce("decision", "relation"),
            confidence=pl.when(decided).then(1.0).otherwise("confidence"),
            evidence=pl.coalesce("comment", "evidence"),
            justification=pl.when(decided).then(pl.lit(MANUAL)),
        ).select(*CORRESPONDENCES, "justification")
        return as_reviewed(self.task, self._alignment, rows, judged.drop_nulls("verdict"))

    def _known(self, decisions: pl.DataFrame) -> pl.DataFrame:
        """The task's known pairs, overruled by the decisions on entities that the inputs still have."""
        decisions = pairs.present(self.task, decisions)
        decided = pairs.ids(self.task, decisions).with_columns(known=decisions["decision"] == "=")
        # What a person has signed in the file is not the matcher's to drop.
        frame = self._alignment.frame
        signed = pairs.ids(self.task, frame.filter(is_signed(frame), relation="=")).drop_nulls()
        known = [signed.with_columns(known=True), self.task.known, decided]
        return pl.concat(known).unique(PAIR, keep="last").sort(PAIR)


def _round(run: Run, table: pl.DataFrame) -> tuple[Run, pl.DataFrame, Doubts]:
    return run, table, Doubts(run, table)
