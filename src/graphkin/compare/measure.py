"""The kinds of evidence. Each signal is a column of the candidates, null where it has nothing to say."""

import polars as pl

from graphkin.compare.background import background
from graphkin.compare.fields.required import with_requirements
from graphkin.compare.meaning import meaning
from graphkin.compare.names import name_signals
from graphkin.compare.phrases import phrase_signals
from graphkin.compare.translation import translation
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Task
from graphkin.index.vectors import sides


def measure(task: Task, pairs: pl.DataFrame, executor: Executor = LOCAL) -> pl.DataFrame:
    """The pairs (source, target, pool) with every signal that does not depend on other pairs."""
    pairs = executor.on_pairs(task, _by_text, pairs)
    if not task.keyed:  # Only this process need have the user's own encoder.
        pairs = pairs.with_columns(meaning(task, pairs))
    pairs = pairs.with_columns(translation(task, pairs), background(task, pairs))
    pairs = pairs.join(task.known, on=["source", "target"], how="left", maintain_order="left")
    return with_requirements(task, pairs, executor)


def _by_text(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    statistics = task.statistics
    documents = {
        "description": statistics.definitions,
        "values": statistics.values,
        "instances": statistics.instance_words,
    }
    pairs = pairs.hstack(name_signals(task, pairs))
    pairs = pairs.hstack(phrase_signals(task, pairs)).with_columns(
        pl.Series(name, space.cosines(*sides(pairs)), nan_to_null=True) for name, space in documents.items()
    )
    if task.keyed:
        pairs = pairs.with_columns(meaning(task, pairs))
    identifiers = statistics.identifiers.filter(pl.col("source").is_in(pairs["source"].implode()))
    return pairs.join(identifiers.drop("rarest"), on=["source", "target"], how="left", maintain_order="left")
