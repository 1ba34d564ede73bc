"""Inputs that are only timed, and so need no reference."""

from pathlib import Path

import numpy as np

from benchmarks.generate import files, words
from benchmarks.generate.files import LABEL, TYPE, iri, literal
from benchmarks.generate.ontology import OWL
from graphkin.alignment import PAIR, Alignment

RDFS = "<http://www.w3.org/2000/01/rdf-schema#{}>".format
TYPOS = 0.2


def alignment(size: int) -> Alignment:
    """Pairs of classes with every column filled."""
    rng = np.random.default_rng(0)
    ids = {side: files.opaque_ids(rng, f"http://example.org/{side}/C", size) for side in PAIR}
    labels = {f"{side}_label": words.spelled(words.phrases(rng, size, 2, 4)) for side in PAIR}
    evidence = 'similar names "' + labels["source_label"] + '"; matched parents'
    columns = {"confidence": rng.random(size).round(3), "kind": ["class"] * size, "evidence": evidence}
    return Alignment.of({**ids, **labels, **columns})


def property_ontologies(size: int, folder: Path) -> list[Path]:
    """Two ontologies of `size` properties between as many classes, which differ by typos."""
    rng = np.random.default_rng(0)
    class_names, names = (words.spelled(words.phrases(rng, size, 1, 3)) for _ in range(2))
    domains, ranges = rng.integers(0, size, (2, size))
    paths = [folder / f"{side}.nt" for side in PAIR]
    for path in paths:
        classes, properties = (
            iri(files.opaque_ids(rng, f"http://example.org/{path.stem}/{letter}", size)) for letter in "CP"
        )
        statements: list[tuple[files.Term, files.Term, files.Term]] = [
            (classes, TYPE, OWL("Class")),
            (classes, LABEL, literal(words.mistyped(rng, class_names, TYPOS))),
            (properties, TYPE, OWL("ObjectProperty")),
            (properties, LABEL, literal(words.mistyped(rng, names, TYPOS))),
            (properties, RDFS("domain"), classes.gather(domains)),
            (properties, RDFS("range"), classes.gather(ranges)),
        ]
        files.write_triples(path, statements)
    return paths
