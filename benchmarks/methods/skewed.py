"""Two graphs of classes with very uneven sizes, in which only instances tell half of the pairs."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import files, words
from benchmarks.generate.files import LABEL, TYPE, iri, literal
from benchmarks.generate.words import Phrases
from benchmarks.harness import Case

# Of the world's classes, each graph has this many.
WORLD, CLASSES = 110, 100
# The largest class then has 40% of the instances, and the smallest 0.2%.
SKEW = 5
# Each class has words of its own, and this share of its instances has one of them in its name.
TOPIC_WORDS, ON_TOPIC = 12, 0.5
RENAMED = 0.5


def skewed_graphs(work: Path, size: int, seed: int = 0) -> Case:
    """Two N-Triples files of `size` instances each. A class large in one is seldom so in the other."""
    case = files.case_in(work, f"skewed-{size}", seed, ".nt")
    if case.reference.exists():
        return case
    rng = np.random.default_rng(seed)
    topics = rng.integers(5_000, 50_000, (WORLD, TOPIC_WORDS))
    names, others = (words.spelled(words.phrases(rng, WORLD, 2, 2)) for _ in range(2))
    source = _write_view(rng, names, topics, size, case.source)
    target = _write_view(rng, words.mixed(rng, names, others, RENAMED), topics, size, case.target)
    files.write_reference(case.reference, source, target)
    return case


def _write_view(rng: Generator, names: pl.Series, topics: Phrases, size: int, path: Path) -> pl.DataFrame:
    things = rng.permutation(WORLD)[:CLASSES]
    classes = files.opaque_ids(rng, f"http://example.org/{path.stem}/C", CLASSES)
    instances = iri(files.opaque_ids(rng, f"http://example.org/{path.stem}/I", size))
    kinds = words.skewed(rng, CLASSES, size, SKEW)
    phrases, on_topic = words.phrases(rng, size, 2, 3), words.some(rng, size, ON_TOPIC)
    phrases[on_topic, 1] = topics[things[kinds[on_topic]], rng.integers(0, TOPIC_WORDS, len(on_topic))]
    statements = [
        (iri(classes), LABEL, literal(names.gather(things))),
        (instances, TYPE, iri(classes).gather(kinds)),
        (instances, LABEL, literal(words.spelled(phrases))),
    ]
    files.write_triples(path, statements)
    return files.identities(things, classes)
