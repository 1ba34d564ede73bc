"""Decides whether a multilingual encoder is worth its time, and on which entities."""

from importlib.util import find_spec

import numpy as np
import polars as pl

from graphkin.candidates import SETTLED
from graphkin.errors import EXTRA_INSTALL
from graphkin.index import Task
from graphkin.index.encoders import MULTILINGUAL
from graphkin.index.languages import language_gap
from graphkin.index.task import Translator

# Encoding takes minutes for large graphs, so it is left out once this share of the smaller side is settled.
ENOUGH_SETTLED = 0.6


def plan_translation(task: Task, candidates: pl.DataFrame) -> tuple[Translator | None, tuple[str, ...]]:
    """The translator for what spelling and structure have left undecided, and what to tell the user."""
    settled = candidates.filter(pl.col("confidence") > SETTLED)
    smaller = sum(min(task.sizes(pool)) for pool in task.shared_pools)
    model = task.settings.model
    if (
        model == "none"
        or len(settled) >= ENOUGH_SETTLED * smaller
        or not (gap := language_gap(*task.indexes))
    ):
        return None, ()
    differ = f"The names are in different languages ({gap[0]}, {gap[1]})"
    if model == "auto" and find_spec("sentence_transformers") is None:
        install = EXTRA_INSTALL.format(extra="neural")
        return None, (
            f"{differ}, and were matched by spelling and structure. To match them by meaning, run {install}.",
        )
    sources, targets = (
        np.setdiff1d(index.names.first["entity"], settled[side])
        for index, side in zip(task.indexes, ("source", "target"), strict=True)
    )
    translator = Translator(MULTILINGUAL if model == "auto" else model, sources, targets)
    return translator, (
        f"{differ}; {len(sources) + len(targets):,} were compared through {translator.model}.",
    )
