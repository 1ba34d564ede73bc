"""Decides whether a multilingual encoder is worth its time, and on which entities."""

import polars as pl

from graphkin.blocking.search import SETTLED
from graphkin.index import Index, Task
from graphkin.index.encoders import MULTILINGUAL, multilingual_remedy
from graphkin.index.languages import language_gap
from graphkin.index.translator import Translator
from graphkin.text.compounds import split_compounds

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
    if model == "auto" and (remedy := multilingual_remedy()):
        return None, (f"{differ}, and were matched by spelling and structure. {remedy}",)
    texts = _texts(task.source, settled["source"], gap[0]), _texts(task.target, settled["target"], gap[1])
    translator = Translator(MULTILINGUAL if model == "auto" else model, texts)
    return translator, (
        f"{differ}; {texts[0].count() + texts[1].count():,} were compared through {translator.model}.",
    )


def _texts(index: Index, settled: pl.Series, language: str) -> pl.Series:
    """By id, the main name of each unsettled entity. Only a proper name keeps its capitals and compounds."""
    names = index.names.first
    proper = index.graph.entities["kind"].gather(names["entity"]) == "instance"
    terms = names.filter(~proper).with_columns(pl.col("text").str.to_lowercase())
    if language != "en" and not terms.is_empty():
        terms = terms.with_columns(split_compounds(terms["text"]))
    names = pl.concat([terms, names.filter(proper)]).filter(~pl.col("entity").is_in(settled.implode()))
    return pl.repeat(None, len(index.graph), dtype=pl.String, eager=True).scatter(
        names["entity"], names["text"]
    )
