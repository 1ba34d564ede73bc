"""What an added word, a head and an abbreviation say about two names."""

import pytest

from graphkin import Settings
from tests.matching import classes, labels, term

FORGE = ["Anvil", "Bellows", "Crucible", "Tongs"]


@pytest.fixture
def trust(match):
    """The confidence in the first source and the first target, beside some sure pairs."""

    def trust(sources, targets, more=""):
        found = match(classes(*sources, *FORGE) + more, classes(*targets, *FORGE), model="none", top=9)
        return found.frame.filter(source_label=sources[0], target_label=targets[0])["confidence"].item()

    return trust


def test_a_modifier_that_parts_two_classes_counts_against_the_bare_name(trust):
    alone = trust(["tempering oven", "annealing bench"], ["oven"])
    assert alone > 2 * trust(["tempering oven", "annealing oven"], ["oven"])


def test_a_subclass_is_no_rival_for_the_bare_name(trust):
    below = trust(["tempering oven"], ["oven"], term("x", "annealing oven", "rdfs:subClassOf :c0"))
    assert below > 2 * trust(["tempering oven"], ["oven"], term("x", "annealing oven"))


@pytest.mark.parametrize(
    ("kind", "other"), [("brick oven", "oven brick"), ("oven of brick", "brick of oven")]
)
def test_an_added_head_counts_for_less_than_an_added_modifier(trust, kind, other):
    assert trust([kind], ["oven"]) > 1.2 * trust([other], ["oven"])


def test_the_order_of_words_decides_between_two_names_that_have_the_same(match):
    found = match(classes("milk chocolate", "chocolate milk"), classes("Chocolate milks"))
    assert labels(found) == {("chocolate milk", "Chocolate milks")}


def test_initials_stand_for_their_words(match):
    found = match(classes("quality control manager", *FORGE), classes("QC manager", *FORGE))
    assert ("quality control manager", "QC manager") in labels(found)


def test_a_swap_of_several_words_is_trusted_where_it_recurs(match):
    def gain(*parts):
        source, target = (
            term("top", "Vessel")
            + "".join(term(n, f"{part} {words}", "rdfs:subClassOf :top") for n, part in enumerate(parts))
            for words in ("plating", "steel skin")
        )
        heard, ignored = (
            match(source, target, top=1, settings=Settings(model="none", weights={"analogy": factor}))
            .frame.filter(source_label="aft hull plating")["confidence"]
            .item()
            for factor in (1, 0)
        )
        return heard - ignored

    assert gain("aft hull") == 0
    assert gain("aft hull", "fore deck", "main funnel", "spare rudder") > 0.2
