"""The generated inputs and their references."""

import numpy as np
import polars as pl
import pytest
from rapidfuzz.distance import Levenshtein

from benchmarks import generate
from benchmarks.generate import words
from benchmarks.interfaces.syntaxes import graph_formats, ontology_formats, table_formats
from benchmarks.scale.main import WORKLOADS
from graphkin import read

SIZE = 400
each_generator = pytest.mark.parametrize("generator", [each.generator for each in WORKLOADS.values()])


@each_generator
def test_the_seed_alone_decides_the_files(generator, tmp_path):
    first, again, other = (
        generator(tmp_path / name, SIZE, seed) for name, seed in zip("abc", (1, 1, 2), strict=True)
    )
    for file in ("source", "target", "reference"):
        assert getattr(first, file).read_bytes() == getattr(again, file).read_bytes()
        assert getattr(first, file).read_bytes() != getattr(other, file).read_bytes()


@each_generator
def test_the_reference_pairs_entities_of_the_inputs_one_to_one(generator, tmp_path):
    case = generator(tmp_path, SIZE)
    pairs = case.expected().frame
    assert SIZE * 0.6 <= len(pairs) < SIZE
    for side in ("source", "target"):
        assert pairs[side].is_unique().all()
        assert read(getattr(case, side)).ids(pairs[side]).null_count() == 0


@each_generator
def test_ids_and_so_the_order_of_the_files_tell_nothing(generator, tmp_path):
    pairs = generator(tmp_path, 3_000).expected().frame.filter(~pl.col("source").str.contains("/P|BFO"))
    numbers = pairs.select(pl.col("source", "target").str.tail(7).cast(pl.Int64))
    assert abs(numbers.select(pl.corr("source", "target")).item()) < 0.07
    assert abs(numbers["source"].mean() - 1_500) < 60


@each_generator
def test_equal_labels_miss_many_pairs_and_matching_finds_most(generator, tmp_path):
    case = generator(tmp_path, SIZE)
    pairs = case.expected().frame
    source, target = (
        graph.labels.gather(graph.ids(pairs[side])).str.to_lowercase()
        for side, graph in (("source", read(case.source)), ("target", read(case.target)))
    )
    assert (source == target).mean() < 0.8
    assert case.score(case.match(model="none")).f1 > 0.8


def test_a_graph_has_five_links_for_each_entity(tmp_path):
    assert len(read(generate.graphs(tmp_path, SIZE).source).links) == 5 * SIZE


def test_a_network_has_a_reference_for_each_pair_and_they_agree(tmp_path):
    ab, ac, bc = (
        dict(case.expected().frame.select("source", "target").rows())
        for case in generate.ontology_network(tmp_path, SIZE, 3)
    )
    through_b = {a: bc[b] for a, b in ab.items() if b in bc}
    assert len(through_b) > SIZE / 3
    assert through_b.items() <= ac.items()


def test_a_typo_is_one_edit():
    texts = pl.Series(["coping saw"] * 200)
    distances = [
        Levenshtein.distance("coping saw", text)
        for text in words.mistyped(np.random.default_rng(0), texts, 0.5)
    ]
    assert max(distances) == 1
    assert 70 < sum(distances) < 130


@pytest.mark.parametrize(
    ("generator", "formats"),
    [
        (generate.tables, table_formats),
        (generate.ontologies, ontology_formats),
        (generate.graphs, graph_formats),
    ],
)
def test_every_format_holds_the_same_names(generator, formats, tmp_path):
    source = generator(tmp_path, 100).source
    names = {name: sorted(read(path).names["text"]) for name, path in formats(source, tmp_path)}
    assert len(names) > 1
    assert names == dict.fromkeys(names, sorted(read(source).names["text"]))
