"""A ranked candidate that was not chosen is no mapping, in any format."""

import pytest
import rdflib
from rdflib.namespace import SKOS

import graphkin
from graphkin.formats.alignments import SUFFIXES, alignment_bytes, read_alignment, write_alignment
from tests.matching import classes, ids, known, match

SOURCE = classes("Rope ladder", "Anvil", "Trout")
TARGET = classes("rope ladders", "Rope ladder hook", "anvil", "Anvil stand")


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    return match(tmp_path_factory.mktemp("ranked"), SOURCE, TARGET, top=3)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_the_chosen_pairs_read_back_as_mappings(ranked, tmp_path, suffix):
    write_alignment(ranked, tmp_path / f"a{suffix}")
    stated = read_alignment(tmp_path / f"a{suffix}").frame.filter(relation="=")
    assert len(ranked) > len(stated)
    assert ids(graphkin.Alignment(stated)) == ids(match(tmp_path, SOURCE, TARGET))


def test_no_property_of_skos_is_said_of_a_candidate(ranked):
    graph = rdflib.Graph().parse(data=alignment_bytes(ranked, ".ttl"), format="turtle")
    assert len([each for each in graph.predicates() if each in SKOS]) == 2
    assert len([each for each in graph.objects() if each in SKOS]) == 2
    assert alignment_bytes(ranked, ".sssom.tsv").count(b"skos:") == 2


def test_a_candidate_counts_as_a_hit(ranked):
    assert graphkin.evaluate(ranked, known("c0 = c1")).hits == {1: 0, 5: 1, 10: 1}
