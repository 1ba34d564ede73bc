"""The name matcher: the larger of edit similarity and the cosine of word vectors."""

from functools import cache

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from graphkin import text
from graphkin.errors import needs_extra
from graphkin.index import Index, Task
from graphkin.index.dense import dense_nearest, dense_products
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import Ids, Space, id_pairs, sides
from graphkin.methods.word_vectors import word_vectors

with needs_extra("methods", "kgmatcher"):
    from wordsegment import Segmenter

# One-to-one selection has no use for more partners of one name than this.
NEAREST = 10
# Shorter words are seldom two run together, and the dictionary would only cut acronyms apart.
_RUN_TOGETHER = r"^[a-z]{6,60}$"


def plain_words(names: pl.Series) -> pl.Series:
    """The words of each name, in lower case and without punctuation.

    >>> plain_words(pl.Series(["Bay_of_Fundy_(Canada)"])).to_list()
    [['bay', 'of', 'fundy', 'canada']]
    """
    return text.readable(names).str.to_lowercase().str.extract_all(r"[\p{L}\p{M}\p{N}]+")


def phrases(words: pl.Series) -> pl.Series:
    """The words joined without their stopwords, unless they have no other."""
    content = words.list.filter(~pl.element().is_in(text.FUNCTION_WORDS)).list.join(" ")
    return content.zip_with(content != "", words.list.join(" "))


def class_names(index: Index, classes: Ids) -> pl.DataFrame:
    """Each named `class` with its `name` in words, and the `key` that exact names share."""
    words = plain_words(index.graph.labels.gather(classes))
    vocabulary = words.explode().drop_nulls().unique()
    long = vocabulary.filter(vocabulary.str.contains(_RUN_TOGETHER))
    parts = pl.Series([" ".join(_segmenter().segment(word)) for word in long], dtype=pl.String)
    split = words.list.eval(pl.element().replace(long, parts)).list.join(" ").str.split(" ")
    names = {"class": pl.Series(classes, dtype=pl.UInt32), "name": phrases(split), "key": words.list.join("")}
    return pl.DataFrame(names).filter(pl.col("key") != "")


def name_scores(task: Task, source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """Pairs of classes with close names: their `name` score, and whether the names are `exact`."""
    model, count = task.settings.model, max(task.settings.top or 0, NEAREST)
    source, target = source.with_row_index("source"), target.with_row_index("target")
    letters = Space.of(*(trigram_bag(text.spelling(side["name"])) for side in (source, target))).tfidf()
    found = [
        source.join(target, on="key").select("source", "target"),
        letters.nearest(np.arange(len(source)), np.arange(len(target)), count),
    ]
    vectors = [word_vectors(side["name"], model) for side in (source, target) if model != "none"]
    if vectors:
        found.append(id_pairs(*dense_nearest(vectors[0], vectors[1], count)))
        found.append(id_pairs(*dense_nearest(vectors[1], vectors[0], count)[::-1]))
    rows, columns = sides(pl.concat(found).unique())
    these, those = source[rows], target[columns]
    score = cpdist(these["name"].to_list(), those["name"].to_list(), scorer=Levenshtein.normalized_similarity)
    if vectors:
        score = np.maximum(score, dense_products(vectors[0], rows, vectors[1], columns))
    exact = these["key"] == those["key"]
    name = np.where(exact.to_numpy(), 1, score.clip(max=1))
    return pl.DataFrame({"source": these["class"], "target": those["class"], "name": name, "exact": exact})


@cache
def _segmenter() -> Segmenter:
    segmenter = Segmenter()
    segmenter.load()
    return segmenter
