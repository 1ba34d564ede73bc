"""The result depends on what the inputs say, and on nothing else."""

import os
import random
import subprocess
import sys
from itertools import product

import polars as pl
import pytest

from tests.matching import ids, term, turtle

PARTS = [
    ["oak", "steel", "brass", "pine"],
    ["deck", "hull", "mast", "keel"],
    ["bolt", "plate", "beam", "ring"],
]


def catalogue(seed):
    """Rows of id, name and shelf: most of the parts, some misspelt and some twice."""
    rng = random.Random(seed)
    parts = [(" ".join(words), f"{words[1]} shelf") for words in product(*PARTS)]
    chosen = rng.sample(parts, 50) + rng.sample(parts, 3)
    return [(n, name[: -1 if rng.random() < 0.2 else None], shelf) for n, (name, shelf) in enumerate(chosen)]


def ontology(rows):
    return "".join(term(n, name, f"rdfs:subClassOf :{shelf.replace(' ', '_')}") for n, name, shelf in rows)


def frame(rows):
    return pl.DataFrame(rows, ["id", "name", "shelf"], orient="row")


def test_shuffled_files_and_another_hash_seed_give_the_same_bytes(tmp_path):
    def output(seed):
        rows = [random.Random(seed).sample(catalogue(side), 53) for side in (1, 2)]
        paths = [turtle(tmp_path, side, ontology(each)) for side, each in zip("st", rows, strict=True)]
        command = [sys.executable, "-m", "graphkin", "match", *paths]
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    first = output(1)
    assert first.count(b"\n") > 30
    assert output(2) == first


@pytest.mark.parametrize("written", [ontology, frame])
def test_swapping_the_sides_swaps_the_pairs(match, written):
    one, other = written(catalogue(1)), written(catalogue(2))
    found = ids(match(one, other))
    assert len(found) > 30
    assert {pair[::-1] for pair in ids(match(other, one))} == found


@pytest.mark.parametrize("written", [ontology, frame])
def test_other_ids_in_another_order_give_the_same_result(match, written):
    def result(rows):
        found = match(written(catalogue(1)), written(rows)).frame
        return sorted(found.select("source", "target_label", "confidence").rows())

    assert result(catalogue(2)) == result([(900 - n, *cells) for n, *cells in catalogue(2)[::-1]])
