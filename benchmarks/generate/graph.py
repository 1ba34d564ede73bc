"""Two knowledge graphs that each know most of the entities and some of the facts of one world."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import files, words
from benchmarks.generate.files import LABEL, iri, literal
from benchmarks.generate.words import Ids, Phrases
from benchmarks.harness import Case

LINKS_PER_ENTITY, RELATIONS = 5, 60
# Each graph has this share of the world's entities, and about this share of the facts among them.
ENTITIES_KNOWN, FACTS_KNOWN = 0.8, 0.7
# Entities that bear another's name, beyond those that common words give the same one.
NAMESAKES = 0.1
# Shares of one graph's entities or relations.
TYPOS, DROPPED_WORDS, SWAPPED_WORDS, NAMELESS, RENAMED_RELATIONS = 0.1, 0.15, 0.1, 0.05, 0.3


def graphs(work: Path, size: int, seed: int = 0) -> Case:
    """Two N-Triples files of `size` entities and five links for each. About 80% have a partner."""
    case = files.case_in(work, f"graphs-{size}", seed, ".nt")
    if case.reference.exists():
        return case
    rng = np.random.default_rng(seed)
    count = round(size / ENTITIES_KNOWN)
    names = words.phrases(rng, count, 1, 4)
    namesakes = words.some(rng, count, NAMESAKES)
    names[namesakes] = names[rng.integers(0, count, len(namesakes))]
    facts = _facts(rng, count, round(size * LINKS_PER_ENTITY / ENTITIES_KNOWN**2 / FACTS_KNOWN))
    relations = words.phrases(rng, RELATIONS, 1, 2)
    sides = [_write_view(rng, names, relations, facts, size, path) for path in (case.source, case.target)]
    files.write_reference(case.reference, *sides)
    return case


def _facts(rng: Generator, entities: int, count: int) -> Ids:
    """Distinct rows of subject, relation and object. A few objects are hubs, as countries are."""
    subjects = rng.permutation(entities)[words.skewed(rng, entities, count, 1.5)]
    relations, objects = words.skewed(rng, RELATIONS, count, 2), words.skewed(rng, entities, count, 3)
    facts = pl.DataFrame({"subject": subjects, "relation": relations, "object": objects})
    return facts.filter(pl.col("subject") != pl.col("object")).unique(maintain_order=True).to_numpy()


def _write_view(
    rng: Generator, names: Phrases, relation_names: Phrases, facts: Ids, size: int, path: Path
) -> pl.DataFrame:
    things = rng.choice(len(names), size, replace=False)
    places = files.positions(things, len(names))
    subjects, objects = places[facts[:, 0]], places[facts[:, 2]]
    known = rng.permutation(np.flatnonzero((subjects >= 0) & (objects >= 0)))[: size * LINKS_PER_ENTITY]
    ids = files.opaque_ids(rng, f"http://example.org/{path.stem}/Q", size)
    relation_ids = files.opaque_ids(rng, f"http://example.org/{path.stem}/P", RELATIONS)
    entities, relations = iri(ids), iri(relation_ids)
    garbled = words.swapped(rng, words.shortened(rng, names[things], DROPPED_WORDS), SWAPPED_WORDS)
    labels = words.mistyped(rng, words.spelled(garbled), TYPOS).str.to_titlecase()
    own_names = words.spelled(words.phrases(rng, RELATIONS, 1, 2))
    relation_labels = words.mixed(rng, words.spelled(relation_names), own_names, RENAMED_RELATIONS)
    statements: list[tuple[files.Term, files.Term, files.Term]] = [
        (entities, LABEL, literal(words.mixed(rng, labels, None, NAMELESS))),
        (relations, LABEL, literal(relation_labels)),
        (
            entities.gather(subjects[known]),
            relations.gather(facts[known, 1]),
            entities.gather(objects[known]),
        ),
    ]
    files.write_triples(path, statements)
    return files.identities(np.r_[things, len(names) + np.arange(RELATIONS)], ids.append(relation_ids))
