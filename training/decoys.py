"""Puts near misses in place of some right partners, so that what is left over does not pair off by itself."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.random import Generator
from rapidfuzz import fuzz, process, utils

from graphkin import Graph
from training import graphs
from training.examples import Example

# Ways to name two things of one family.
SIBLINGS = [
    ("{} 2", "{} 3"),
    ("{} type I", "{} type II"),
    ("{} A", "{} B"),
    ("{} 15", "{} 150"),
    ("upper {}", "lower {}"),
    ("{}", "non-{}"),
    ("{} per day", "day per {}"),
    ("{} X", "{} Y"),
    ("{} 5 mg", "{} 5 g"),
]
# The shares of the answers that become decoys.
SHARES = 0.1, 0.15, 0.25, 0.4


def crossed(rng: Generator, example: Example) -> Example:
    """Of two answers that resemble each other, one loses its target and the other its source."""
    pairs = example.expected.unique("source", maintain_order=True).unique("target", maintain_order=True)
    ours, theirs = _labels(example.source, pairs["source"]), _labels(example.target, pairs["target"])
    alike = process.cdist(ours, theirs, scorer=fuzz.token_sort_ratio, processor=utils.default_process)
    alike *= rng.uniform(0.8, 1, alike.shape) * (1 - np.eye(len(pairs)))
    without_target, without_source = [], []
    for _ in range(min(int(rng.choice(SHARES) * len(pairs) / 1.5) + 1, len(pairs) // 3)):
        both = list(np.unravel_index(alike.argmax(), alike.shape))
        without_target.append(both[0])
        without_source.append(both[1])
        alike[both] = alike[:, both] = -1
    return replace(
        example,
        source=graphs.without(example.source, pairs["source"].gather(without_source)),
        target=graphs.without(example.target, pairs["target"].gather(without_target)),
    )


def renamed(rng: Generator, example: Example) -> Example:
    """Some answers become two siblings, whose names differ in a word, a number or the like."""
    pairs = example.expected.filter(pl.col("source").is_unique(), pl.col("target").is_unique())
    pairs = pairs.with_columns(label=_labels(example.source, pairs["source"]))
    pairs = pairs.filter(pl.col("label").str.contains(r"^[ -~]+$"))
    words = pairs["label"].str.extract_all(r"[A-Za-z]{4,}").explode().drop_nulls().to_list()
    pairs = pairs.filter(rng.random(len(pairs)) < rng.choice(SHARES))
    if (
        not words
        or pairs.is_empty()
        or example.source.values.filter(role="attribute")["property"].n_unique() > 1
    ):
        return example
    names = np.array([_siblings(rng, label, words) for label in pairs["label"]])
    return replace(
        example,
        source=graphs.named(example.source, pairs["source"], pl.Series(names[:, 0])),
        target=graphs.named(example.target, pairs["target"], pl.Series(names[:, 1])),
        reference=example.reference.with_columns(
            # The source stays judged, as one whose partner is gone.
            target=pl.when(pl.col("source").is_in(pairs["source"].implode()))
            .then(pl.lit(""))
            .otherwise("target")
        ),
    )


def _siblings(rng: Generator, label: str, words: list[str]) -> list[str]:
    own = label.split()
    if len(own) == 2 and rng.random() < 0.2:
        return [label, " ".join(own[::-1])]
    if len(own) > 1 and rng.random() < 0.4:
        place = rng.integers(len(own))
        other = next(
            (word for word in rng.permutation(words[:200]) if word.lower() not in label.lower()), "other"
        )
        return [label, " ".join([*own[:place], other, *own[place + 1 :]])]
    return [form.format(label) for form in SIBLINGS[rng.integers(len(SIBLINGS))]]


def _labels(graph: Graph, iris: pl.Series) -> pl.Series:
    return graph.labels.gather(graph.ids(iris))
