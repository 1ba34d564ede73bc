"""What an added word, a head and an abbreviation say about two names."""

import pytest

from graphkin.api.matching import prepare
from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from tests.matching import classes, labels, term, turtle

FORGE = ["Anvil", "Bellows", "Crucible", "Tongs"]


@pytest.fixture
def modifier(tmp_path):
    """The signal of the first source and the first target."""

    def modifier(sources, targets, more=""):
        inputs = turtle(tmp_path, "s", classes(*sources) + more), turtle(tmp_path, "t", classes(*targets))
        task = prepare(*inputs, model="none")
        found = measure(task, propose(task))
        return found.filter(task.source.graph.labels.gather(found["source"]) == sources[0])["modifier"].item()

    return modifier


def test_a_modifier_that_parts_two_classes_counts_against_the_bare_name(modifier):
    alone = modifier(["tempering oven", "annealing bench"], ["oven"])
    assert alone > modifier(["tempering oven", "annealing oven"], ["oven"])


def test_a_subclass_is_no_rival_for_the_bare_name(modifier):
    below = modifier(["tempering oven"], ["oven"], term("x", "annealing oven", "rdfs:subClassOf :c0"))
    assert below > modifier(["tempering oven"], ["oven"], term("x", "annealing oven"))


def test_an_added_head_counts_for_less_than_an_added_modifier(modifier):
    assert modifier(["brick oven"], ["oven"]) > modifier(["oven brick"], ["oven"])
    # "Of" leaves no doubt which is the head, so that pair is in conflict.
    assert modifier(["oven of brick"], ["oven"]) > 0
    assert modifier(["brick of oven"], ["oven"]) is None


def test_the_order_of_words_decides_between_two_names_that_have_the_same(match):
    found = match(classes("milk chocolate", "chocolate milk"), classes("Chocolate milks"))
    assert labels(found) == {("chocolate milk", "Chocolate milks")}


def test_initials_stand_for_their_words(match):
    found = match(classes("quality control manager", *FORGE), classes("QC manager", *FORGE))
    assert ("quality control manager", "QC manager") in labels(found)
