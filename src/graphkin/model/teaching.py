"""What the pairs that a user accepts and refuses say about the others.

That depends on how they were chosen. Answers to doubtful pairs are a fair sample of their kinds. A list of
right pairs, or of mistakes, was chosen by its answers: it says little of pairs that merely look alike.
"""

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.execution.executor import Executor
from graphkin.index import Task
from graphkin.index.vectors import sides
from graphkin.model.answers import FAINT, Learner, further_partners, revised
from graphkin.model.competition import CERTAIN, Floats
from graphkin.model.decision import Fit, decide
from graphkin.model.kinds import described, differing_words

# In a fair sample, at least this share of the answers accept, as many refuse, and as many bear the model out.
LEAST_SHARE = 0.1
# A pair with this confidence is no doubtful one.
UNDOUBTED = 0.95
# A list of mistakes may hold any pair, so none counts as less likely to be wrong than this.
LEAST_DOUBT = 0.1
# A kind is dropped on so many refusals at least, and a Bayes factor that Jeffreys calls strong.
LEAST_REFUSALS, STRONG = 3, 10


def taught(
    task: Task, candidates: pl.DataFrame, fit: Fit, executor: Executor
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The candidates with the confidence that the known pairs give their kinds, and a note on the change."""
    if task.known.drop_nulls()["known"].all():
        return candidates, ()
    pairs = _untold(task, candidates, fit).filter(pl.col("confidence") > FAINT)
    fair = _is_fair_sample(pairs.drop_nulls("answer"))
    if not fair and (~pairs["answer"]).sum() < LEAST_REFUSALS:
        return candidates, ()
    descriptions = executor.on_pairs(task, described, pairs.select(PAIR).sort(PAIR), fit.columns)
    pairs = pairs.join(descriptions, on=PAIR, maintain_order="left")
    pairs = pairs.with_columns(new=_by_kinds(task, pairs) if fair else _without_refused_kinds(pairs))
    pairs = pairs.filter(pl.col("known").is_null(), pl.col("answer").is_null())
    confidence = candidates["confidence"].clone().scatter(pairs["row"], pairs["new"].cast(pl.Float32))
    return candidates.with_columns(confidence), _notes(pairs, fair)


def _untold(task: Task, candidates: pl.DataFrame, fit: Fit) -> pl.DataFrame:
    """The candidates with their `row`, their `answer`, and the confidence that they would have without any.

    That with the answers is kept as `told`. Pairs that break a rule stay refused, and are no answers.
    """
    pairs = candidates.join(
        task.known.rename({"known": "answer"}), on=PAIR, how="left", maintain_order="left"
    )
    pairs = pairs.with_row_index("row").with_columns(known=pl.when(pl.col("answer").is_null()).then("known"))
    untold = decide(task, fit, pairs)[0].select("row", "confidence")
    return pairs.rename({"confidence": "told"}).join(untold, on="row", maintain_order="left")


def _is_fair_sample(answered: pl.DataFrame) -> bool:
    accepted, confidence = answered["answer"].to_numpy(), answered["confidence"].to_numpy()
    sorts = accepted, ~accepted, accepted == (confidence > 0.5)
    mixed = min(each.sum() for each in sorts) >= max(LEAST_SHARE * len(answered), 1)
    return bool(mixed and np.median(confidence) < UNDOUBTED)


def _by_kinds(task: Task, pairs: pl.DataFrame) -> Floats:
    evidence = (pairs["answer"].cast(pl.Float64) * 2 - 1).fill_null(0).to_numpy() * CERTAIN
    shifts = Learner(pairs).learn(evidence).corrections() * (evidence == 0)
    several = further_partners(task, pairs.filter(pl.col("told") > 0.5))
    return revised(sides(pairs), pairs["told"].cast(pl.Float64).to_numpy(), shifts, several)


def _without_refused_kinds(pairs: pl.DataFrame) -> pl.Series:
    """Lowers each kind that holds more of the refusals than its share of the expected mistakes explains.

    The test is a likelihood ratio: all of the kind are wrong, against the model's being right about it.
    """
    words = differing_words(pairs["source_label"], pairs["target_label"])
    words = words.group_by("row").agg(words=pl.col("word").sort().str.join(" "))
    pairs = pairs.drop("row").with_row_index("row").join(words, on="row", how="left", maintain_order="left")
    likely = pl.col("confidence") > 0.5
    pairs = pairs.with_columns(
        pl.col("differs").replace(0, None),
        refused=~pl.col("answer").fill_null(True) & likely,
        doubt=1 - pl.col("confidence") * (1 - LEAST_DOUBT),
        likely=likely,
    )
    refused, doubt, factors = pl.col("refused"), pl.col("doubt"), []
    for key in ("differs", "words"):
        members = pairs.filter(pl.col("likely") | pl.col("answer"))
        kinds = members.group_by("pool", key).agg(
            size=pl.len(),
            refusals=refused.sum(),
            expected=doubt.sum(),
            surprise=-(doubt.log() * refused).sum(),
            accepted=pl.col("answer").any(),
        )
        suspect = pl.col(key).is_not_null() & ~pl.col("accepted") & (pl.col("refusals") >= LEAST_REFUSALS)
        # Each suspect is held against the kinds that are not, so that two wrong kinds cannot hide each other.
        refusals, expected = (pl.col(name).filter(~suspect).sum() for name in ("refusals", "expected"))
        growth = (expected + pl.col("size")) / (expected + pl.col("expected"))
        ratio = pl.col("surprise") - (refusals + pl.col("refusals")) * growth.log()
        # Laplace's rule of succession.
        wrong = kinds.filter(suspect, ratio > np.log(STRONG)).select(
            "pool", key, factor=1 / (pl.col("refusals") + 2)
        )
        factors.append(
            pairs.join(wrong, on=["pool", key], how="left", maintain_order="left")["factor"].alias(key)
        )
    return pairs["told"] * pl.DataFrame(factors).min_horizontal().fill_null(1)


def _notes(pairs: pl.DataFrame, fair: bool) -> tuple[str, ...]:
    before, after = pairs["told"] > 0.5, pairs["new"] > 0.5
    came, went = (after & ~before).sum(), (before & ~after).sum()
    if not came and not went:
        return ()
    if fair:
        return (
            f"The known pairs turned others of their kinds: {came:,} to likely, and {went:,} to unlikely.",
        )
    return (f"Left out {went:,} pairs that differ just as refused ones do. Accept one to keep its kind.",)
