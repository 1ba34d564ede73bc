"""A run whose doubtful pairs are put to a judge."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from graphkin import pipeline
from graphkin.alignment import PAIR
from graphkin.index import Task
from graphkin.judge.hearing import MOST_TESTS, SURE_ENOUGH, Hearing
from graphkin.judge.judges import Judge, opened
from graphkin.model.answers import FAINT, further_partners, log_odds
from graphkin.model.competition import CERTAIN, Floats
from graphkin.model.kinds import described
from graphkin.progress import count, stage
from graphkin.results.run import Run


def consult(task: Task, match: Callable[[Task], Run]) -> Run:
    """The run of a task whose settings name a judge. `match` runs a task without one."""
    settings = task.settings
    with opened(settings) as judge:
        run = match(replace(task, settings=replace(settings, judge=None, repair=False, broader=False)))
        run = replace(run, task=replace(run.task, settings=settings))
        with stage("judge"):
            hearing = _heard(run, judge)
    assert run.fit, "only the default method takes a judge"
    notes = (*run.notes, judge.account(), *_notes(hearing))
    return _with_verdicts_told(pipeline.conclude(run.task, _revised(run, hearing), run.fit, notes))


def _heard(run: Run, judge: Judge) -> Hearing:
    task, questions, answered = run.task, run.task.settings.questions, 0
    pairs = described(task, _open_pairs(run), run.fit.columns if run.fit else None)

    def ask(pairs: pl.DataFrame) -> Floats:
        nonlocal answered
        verdicts = np.full(len(pairs), np.nan)
        count(answered, questions)
        for row, verdict in judge.ask(run, pairs.select(run.candidates.columns)):
            verdicts[row], answered = verdict, answered + 1
            count(answered, questions)
        return verdicts

    hearing = Hearing(pairs, further_partners(task, run.kept), task.settings.threshold)
    hearing.hold(ask, questions)
    return hearing


def _open_pairs(run: Run) -> pl.DataFrame:
    """The candidates that a verdict could turn, and the most alike of the others, to test the judge."""
    task = run.task
    kinds = (
        index.graph.entities["kind"].gather(run.candidates[side])
        for side, index in zip(PAIR, task.indexes, strict=True)
    )
    wanted = pl.col("known").is_null() & pl.any_horizontal(kind.is_in(task.kinds) for kind in kinds)
    faint = pl.col("confidence") <= FAINT
    # A pair that only its rivals speak against may be a further partner, and so is no test.
    unlike = pl.when(faint, pl.col("odds") < log_odds(np.array(FAINT)).item()).then("odds")
    closest = unlike.rank("min", descending=True) <= task.settings.questions
    pairs = run.candidates.filter(wanted).filter(~faint | closest)
    return pl.concat([pairs, _crossed(run, pairs)], how="diagonal_relaxed")


def _crossed(run: Run, pairs: pl.DataFrame) -> pl.DataFrame:
    """Sure matches with their partners exchanged: tests for inputs in which few candidates are wrong."""
    sure = described(run.task, pairs.filter(pl.col("confidence") > SURE_ENOUGH).select(*PAIR, "pool"), None)
    sure = sure.sort("source_label", "target_label").group_by("pool", maintain_order=True).head(MOST_TESTS)
    crossed = sure.select("source", pl.col("target").shift().over("pool"), "pool").drop_nulls()
    if run.task.within_one:
        ends = {"source": pl.min_horizontal(PAIR), "target": pl.max_horizontal(PAIR)}
        crossed = crossed.with_columns(**ends).filter(pl.col("source") != pl.col("target"))
    crossed = crossed.join(run.candidates, on=PAIR, how="anti", maintain_order="left")
    return crossed.unique(PAIR, maintain_order=True).with_columns(confidence=0.0, odds=-CERTAIN)


def _revised(run: Run, hearing: Hearing) -> pl.DataFrame:
    """The run's candidates, with their new confidence and the `judge`'s verdict."""
    pairs = hearing.pairs.select(
        *PAIR, revised=hearing.chances, judge=pl.Series(hearing.verdicts, nan_to_null=True)
    )
    candidates = run.candidates.join(pairs, on=PAIR, how="left", maintain_order="left")
    confidence = pl.coalesce("revised", "confidence").cast(pl.Float32)
    return candidates.with_columns(confidence=confidence).drop("revised", "lost")


def _with_verdicts_told(run: Run) -> Run:
    """With a clause on its verdict in the evidence of each pair that the judge decided."""
    judged = run.explained(run.candidates.filter(pl.col("judge") != 0.5))
    said = pl.when(pl.col("judge") > 0.5).then(pl.lit("same")).otherwise(pl.lit("different"))
    told = judged.select(*PAIR, evidence=pl.col("evidence") + "; the judge says " + said)
    return replace(
        run, candidates=pl.concat([run.candidates, told.clear()], how="diagonal").update(told, on=PAIR)
    )


def _notes(hearing: Hearing) -> list[str]:
    verdicts, trust, (agreed, tests) = hearing.verdicts[hearing.asked], hearing.reliability, hearing.passed()
    same, different, notes = (verdicts > 0.5).sum(), (verdicts < 0.5).sum(), []
    if len(verdicts):
        left = len(verdicts) - same - different
        notes.append(
            f"It took {same:,} for the same and {different:,} for different, and left {left:,} open."
        )
    if same + different:
        tested = f"agreed on {agreed:,} of {tests:,} sure pairs, and " * bool(tests)
        right = f"is taken to be right {(trust.sensitivity + trust.specificity) / 2:.0%} of the time."
        guesses = "seems to guess, so its verdicts count for nothing. Try a larger model."
        notes.append(f"It {tested}{guesses if hearing.dismissed else right}")
    return notes
