"""Ontologies that each describe a part of one universe of classes, in their own words."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

from benchmarks.generate import files, words
from benchmarks.generate.files import LABEL, TYPE, iri, literal
from benchmarks.generate.words import GAP, Ids, Phrases
from benchmarks.harness import Case

OWL = "<http://www.w3.org/2002/07/owl#{}>".format
SUBCLASS = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
SYNONYM = "<http://www.geneontology.org/formats/oboInOwl#hasExactSynonym>"
PART_OF = "<http://purl.obolibrary.org/obo/BFO_0000050>"

ROOTS, BRANCHING, LONGEST_NAME = 8, 4, 4
# Most classes are named by a word before their parent's name, as "valve" gives "mitral valve".
COMPOSED = 0.7
# Shares of the universe's classes.
PARTS, DISJOINT = 0.2, 0.1
# Shares of one ontology's classes: labelled by their other name, listing the unused name, and so on.
RENAMED, SYNONYMS, INVERTED, TYPOS = 0.15, 0.5, 0.15, 0.05
# An ontology states only this share of the part-of links and disjointness that hold.
STATED = 0.7


@dataclass(frozen=True)
class Universe:
    """A tree of classes. Only siblings are disjoint, so the reference leaves every class satisfiable."""

    parents: Ids
    names: Phrases
    other_names: Phrases
    wholes: Ids
    disjoint: Ids


def ontologies(work: Path, size: int, seed: int = 0) -> Case:
    """Two N-Triples files of `size` classes, of which about 70% have a partner."""
    return ontology_network(work, size, 2, seed)[0]


def ontology_network(work: Path, size: int, count: int, seed: int = 0, overlap: float = 0.7) -> list[Case]:
    """A case for each pair of `count` ontologies. Each holds the share `overlap` of the universe."""
    name = f"ontologies-{count}x{size}-{overlap}"
    folder = files.folder_for(work, name, seed)
    paths = [folder / f"ontology{number}.nt" for number in range(count)]
    pairs = list(combinations(range(count), 2))
    cases = [Case(f"{name}/{a}-{b}", paths[a], paths[b], folder / f"reference{a}-{b}.tsv") for a, b in pairs]
    if not cases[-1].reference.exists():
        rng = np.random.default_rng(seed)
        universe = _universe(rng, round(size / overlap))
        sides = [_write_view(rng, universe, size, path) for path in paths]
        for case, (a, b) in zip(cases, pairs, strict=True):
            files.write_reference(case.reference, sides[a], sides[b])
    return cases


def _universe(rng: Generator, count: int) -> Universe:
    parents, names = np.full(count, GAP), np.full((count, LONGEST_NAME), GAP)
    names[:, 0], names[:, -1] = words.draw(rng, 2, count)
    start, end = 0, ROOTS
    while end < count:
        level = np.arange(end, min(end + (end - start) * BRANCHING, count))
        parents[level] = start + np.sort(words.skewed(rng, end - start, len(level), 1.5))
        composed = level[words.some(rng, len(level), COMPOSED)]
        inherited = names[parents[composed]]
        gaps_first = np.take_along_axis(inherited, np.argsort(inherited != GAP, kind="stable"), axis=1)
        names[composed, 1:] = gaps_first[:, 1:]
        start, end = end, level[-1] + 1
    other_names = names.copy()
    other_names[:, 0] = words.draw(rng, count)
    reworded = words.some(rng, count, 1 - COMPOSED)
    other_names[reworded, 1:-1], other_names[reworded, -1] = GAP, words.draw(rng, len(reworded))
    things = np.arange(count)
    wholes = np.where(
        (rng.random(count) < PARTS) & (things > 0), (things * rng.random(count)).astype(int), GAP
    )
    follows_sibling = (parents == np.roll(parents, 1)) & (things > 0)
    disjoint = np.where(
        follows_sibling & ((rng.random(count) < DISJOINT) | (things < ROOTS)), things - 1, GAP
    )
    return Universe(parents, names, other_names, wholes, disjoint)


def _write_view(rng: Generator, universe: Universe, size: int, path: Path) -> pl.DataFrame:
    things = rng.choice(len(universe.parents), size, replace=False)
    places = files.positions(things, len(universe.parents))
    ids = files.opaque_ids(rng, f"http://example.org/{path.stem}/C", size)
    classes = iri(ids)

    def named(others: Ids) -> pl.Series:
        return classes.gather(pl.Series(np.where(others == GAP, GAP, places[others])).replace(GAP, None))

    parents = universe.parents[things]
    while (absent := (parents != GAP) & (places[parents] == GAP)).any():
        parents[absent] = universe.parents[parents[absent]]
    renamed = rng.random((size, 1)) < RENAMED
    usual, other = universe.names[things], universe.other_names[things]
    label, synonym = (
        words.spelled(np.where(renamed, other, usual)),
        words.spelled(np.where(renamed, usual, other)),
    )
    label = words.mixed(rng, label, label.str.replace(r"^(\w+) (.+)$", "$2 of $1"), INVERTED)
    wholes, disjoint = (
        words.mixed(rng, named(others[things]), None, 1 - STATED)
        for others in (universe.wholes, universe.disjoint)
    )
    blanks = pl.select(pl.when(wholes.is_not_null()).then("_:r" + ids.str.tail(7))).to_series()
    statements: list[tuple[files.Term, files.Term, files.Term]] = [
        (f"<http://example.org/{path.stem}>", TYPE, OWL("Ontology")),
        (PART_OF, TYPE, OWL("ObjectProperty")),
        (classes, TYPE, OWL("Class")),
        (classes, LABEL, literal(words.mistyped(rng, label, TYPOS))),
        (classes, SYNONYM, literal(words.mixed(rng, synonym, None, 1 - SYNONYMS))),
        (classes, SUBCLASS, named(parents)),
        (classes, OWL("disjointWith"), disjoint),
        (classes, SUBCLASS, blanks),
        (blanks, TYPE, OWL("Restriction")),
        (blanks, OWL("onProperty"), PART_OF),
        (blanks, OWL("someValuesFrom"), wholes),
    ]
    files.write_triples(path, statements)
    # Every ontology borrows the same property, which therefore matches itself.
    return files.identities(np.r_[things, GAP], ids.append(pl.Series([PART_OF.strip("<>")])))
