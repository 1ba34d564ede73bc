"""Decides whether a multilingual encoder is worth its time, and on which entities."""

from dataclasses import replace

import polars as pl

from graphkin import text
from graphkin.blocking.search import SETTLED
from graphkin.compare.translation import false_friends
from graphkin.index import Index, Task
from graphkin.index.encoders import MULTILINGUAL, multilingual_remedy
from graphkin.index.languages import language_gap
from graphkin.index.translator import Translator
from graphkin.text.articles import with_articles
from graphkin.text.compounds import split_compounds

# Encoding takes minutes for large graphs, so it is left out once this share of the smaller side is settled.
ENOUGH_SETTLED = 0.6
# A budget: so many names take seconds, so all are encoded, also those that their spelling seems to settle.
FEW_NAMES = 5_000


def plan_translation(task: Task, candidates: pl.DataFrame) -> tuple[Translator | None, tuple[str, ...]]:
    """The translator for what spelling and structure have left undecided, and what to tell the user."""
    if task.keyed:  # Their samples have shown one language.
        return None, ()
    settled = candidates.filter(pl.col("confidence") > SETTLED)
    smaller = sum(min(task.sizes(pool)) for pool in task.shared_pools)
    model = task.settings.model
    few = sum(sum(task.sizes(pool)) for pool in task.shared_pools) <= FEW_NAMES
    enough = smaller if few else ENOUGH_SETTLED * smaller
    if model == "none" or len(settled) >= enough or not (gap := language_gap(*task.indexes)):
        return None, ()
    differ = f"The names are in different languages ({gap[0]}, {gap[1]})"
    if model == "auto" and (remedy := multilingual_remedy()):
        return None, (f"{differ}, and were matched by spelling and structure. {remedy}",)
    settled = settled.clear() if few else settled
    ours, theirs = (
        _texts(task.source, settled["source"], gap[0]),
        _texts(task.target, settled["target"], gap[1]),
    )
    texts = ours[0], theirs[0]
    translator = Translator(MULTILINGUAL if model == "auto" else model, texts, (ours[1], theirs[1]))
    if few:
        translator = replace(translator, false_friends=false_friends(task, translator))
    return translator, (
        f"{differ}; {texts[0].count() + texts[1].count():,} were compared through {translator.model}.",
    )


def _texts(index: Index, settled: pl.Series, language: str) -> tuple[pl.Series, pl.DataFrame]:
    """By id, the main name of each unsettled entity; and the `text` of each gloss that an `entity` lists.

    Only a proper name keeps its capitals and compounds, and only one in a graph its brackets and commas.
    """
    names, entities = index.names.first, index.graph.entities
    proper = entities["kind"].gather(names["entity"]) == "instance"
    is_title = proper & entities["detail"].gather(names["entity"]).ne_missing("row")
    # An aside such as "(vb.)" misleads the encoder, and is kept only where it tells two entities apart.
    bare = text.without_asides(names["text"])
    names = names.with_columns(
        text=bare.zip_with(bare.is_unique() & ~is_title, names["text"]), bare=bare, title=is_title
    )
    terms = names.filter(~proper).with_columns(pl.col("text", "bare").str.to_lowercase())
    if language != "en" and not terms.is_empty():
        terms = terms.with_columns(split_compounds(terms["text"]))
    if language == "de":
        # Its nouns have capitals, and without them the encoder knows few of them.
        terms = terms.with_columns(pl.col("text", "bare").str.to_titlecase())
    terms = terms.with_columns(with_articles(terms["text"], language))
    names = pl.concat([terms, names.filter(proper)]).filter(~pl.col("entity").is_in(settled.implode()))
    listed = names.filter(~pl.col("title")).sort("entity")
    glosses = text.glosses(listed["bare"])
    texts = pl.repeat(None, len(index.graph), dtype=pl.String, eager=True).scatter(
        names["entity"], names["text"]
    )
    return texts, glosses.select("text", entity=listed["entity"].gather(glosses["row"]))
