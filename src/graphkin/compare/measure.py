"""The kinds of evidence. Each signal is a column of the candidates, null where it has nothing to say."""

import polars as pl

from graphkin.compare.background import background
from graphkin.compare.meaning import meaning
from graphkin.compare.names import name_signals
from graphkin.compare.phrases import phrase_signals
from graphkin.compare.translation import translation
from graphkin.index import Task
from graphkin.index.pairs import blocks
from graphkin.index.vectors import sides


def measure(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs (source, target, pool) with every signal that does not depend on other pairs."""
    pairs = pl.concat(task.spread(_by_text, [(block,) for block in blocks(pairs)]))
    pairs = pairs.with_columns(meaning(task, pairs), translation(task, pairs), background(task, pairs))
    for listed in (task.identifiers.drop("rarest"), task.known):
        pairs = pairs.join(listed, on=["source", "target"], how="left", maintain_order="left")
    return pairs


def _by_text(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    documents = {"description": task.definitions, "values": task.values, "instances": task.instance_words}
    pairs = pairs.hstack(name_signals(task, pairs))
    return pairs.hstack(phrase_signals(task, pairs)).with_columns(
        pl.Series(name, space.cosines(*sides(pairs)), nan_to_null=True) for name, space in documents.items()
    )
