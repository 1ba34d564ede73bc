"""Names that a graph keeps somewhere other than in a label."""

import random

import polars as pl
import pytest

from graphkin import read
from tests.matching import turtle

TITLES = ["Harbour lights", "Night ferry", "Salt road", "Paper moon", "Iron gate", "Glass river"]


@pytest.fixture
def names(tmp_path):
    """The names of the individuals in a graph of one statement for each title, by their numbers."""

    def names(template, titles=TITLES, seed=0):
        lines = [template.format(n=n, title=title) + " .\n" for n, title in enumerate(titles, 100)]
        random.Random(seed).shuffle(lines)
        graph = read(turtle(tmp_path, "s", "".join(lines)))
        found = graph.names.with_columns(
            graph.entities["iri"].gather(graph.names["entity"]).str.extract("/w(.*)")
        )
        return dict(found.drop_nulls("iri").group_by("iri").agg(pl.col("text").sort()).rows())

    return names


@pytest.mark.parametrize(
    "template",
    [
        ':w{n} a :Work ; :P102_has_title "{title}" ; :kind "item"',
        ':w{n} a :Work ; :p1 "{title}" ; :p2 "item" ; :p3 "{n}-A"',
        ':w{n} a :Work ; :heading [ :text "{title}" ]',
        ':w{n} a :Work ; :heading [ rdfs:label "{title}" ]',
        ':w{n} a :Work ; :hasTitle :t{n} . :t{n} :text "{title}"',
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_name_is_found_in_a_property_or_on_a_node_of_its_own(names, template, seed):
    assert names(template, seed=seed) == {str(n): [title] for n, title in enumerate(TITLES, 100)}


def test_a_comment_names_what_has_a_code_for_its_label(names):
    found = names(':w{n} a :Code ; rdfs:label "X{n}" ; rdfs:comment "{title}"')
    assert found == {str(n): [title, f"X{n}"] for n, title in enumerate(TITLES, 100)}


def test_a_label_in_words_is_left_as_the_only_name(names):
    found = names(':w{n} a :Work ; rdfs:label "Opus {n}" ; :title "{title}"')
    assert found == {str(n): [f"Opus {n}"] for n in range(100, 106)}


@pytest.mark.parametrize(
    "template",
    [
        ':w{n} a :Work ; :p1 "in print"',
        ':w{n} a :Work ; :p1 "{title} is a work that nobody reads."',
        ':w{n} a :Work ; :p1 "{title}" ; :p2 "Old {title}"',
    ],
)
def test_a_shared_value_a_sentence_or_one_of_two_candidates_is_no_name(names, template):
    assert names(template) == {}
