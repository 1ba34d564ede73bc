"""What the words of two names say, before any score is given."""

import polars as pl
import pytest

from graphkin.api.matching import prepare
from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from tests.matching import classes, turtle


@pytest.fixture
def signals(tmp_path):
    """The signals of each pair of names, measured in one task: as classes, or as the rows of two lists."""

    def signals(pairs, as_rows=False):
        source, target = (
            pl.DataFrame({"name": names}) if as_rows else turtle(tmp_path, side, classes(*names))
            for side, names in zip("st", map(list, zip(*pairs, strict=True)), strict=True)
        )
        task = prepare(source, target, model="none")
        found = measure(task, propose(task))
        labels = (index.graph.labels for index in task.indexes)
        names = (each.gather(found[side]) for each, side in zip(labels, ("source", "target"), strict=True))
        rows = dict(zip(zip(*names, strict=True), found.to_dicts(), strict=True))
        return {pair: rows[pair] for pair in pairs}

    return signals


def lacking(found, holds):
    return [pair for pair, signals in found.items() if not holds(signals)]


@pytest.mark.parametrize("as_rows", [False, True])
def test_a_shortened_word_stands_for_the_whole(signals, as_rows):
    pairs = [
        ("ACME MFG", "Acme Manufacturing"),
        ("Dem. Rep. Congo", "Congo, Democratic Republic of the"),
        ("S. Sudan", "South Sudan"),
        ("St. Kitts", "Saint Kitts"),
        ("Intl Paper", "International Paper"),
        ("UKIP", "UK Independence Party"),
        ("ground nut oil", "groundnut oil"),
    ]
    assert not lacking(signals(pairs, as_rows), lambda s: s["words"] > 0.85 and s["conflict"] == 0)


def test_a_shortened_word_is_not_dropped(signals):
    assert not lacking(signals([("S. Sudan", "Sudan"), ("N. Korea", "Korea")]), lambda s: s["conflict"] > 0)


def test_a_word_that_begins_its_opposite_is_no_shortening(signals):
    pairs = [("tea with milk", "tea without milk"), ("wire mouse", "wireless mouse")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] > 0.5)


def test_a_slip_in_a_short_name_is_closer_than_another_name(signals):
    slips = signals([("Chlie", "Chile"), ("Kenia", "Kenya"), ("siezures", "Seizure"), ("Frnce", "France")])
    others = signals([("Niger", "Nigeria"), ("Slovakia", "Slovenia"), ("Austria", "Australia")])
    assert min(s["edits"] for s in slips.values()) > max(s["edits"] for s in others.values())


def test_what_is_added_in_passing_leaves_the_core_of_a_name(signals):
    pairs = [
        ("Pica pica", "Pica pica (Linnaeus, 1758)"),
        ("Bellis perennis", "Bellis perennis L."),
        ("Lentils", "Lentils, whether or not split"),
        ("Sprain", "Sprain, not elsewhere classified"),
    ]
    assert not lacking(signals(pairs), lambda s: s["core"] > 0.99 and s["contained"] > 0.99)


def test_the_order_of_words_matters_for_a_head_and_a_ratio(signals):
    pairs = [
        ("house boat", "boat house"),
        ("miles per gallon", "gallons per mile"),
        ("history of science", "science of history"),
        ("kg/m", "m/kg"),
        ("waist:hip ratio", "hip to waist ratio"),
        ("susceptibility to malaria", "malaria"),
    ]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 1 and s["exact"] == 0)


def test_other_orders_of_words_are_one_name(signals):
    pairs = [("cod dried", "dried cod"), ("wall of heart", "heart wall"), ("Wheat, durum", "durum wheat")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["exact"] == 1)


def test_nouns_that_one_input_always_turns_round_are_one_name(signals):
    pairs = [(f"repair {part}", f"{part} repair") for part in ("roof", "fence", "gutter")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["exact"] == 1)


def test_of_two_equal_names_the_one_in_the_same_order_is_closer(signals):
    same, turned = signals([("page number", "page numbers"), ("seat number", "number of seats")]).values()
    assert same["exact"] == turned["exact"] == 1
    assert same["letters"] > turned["letters"]


def test_what_one_name_denies_the_other_may_not_affirm(signals):
    pairs = [
        ("Pilots, except helicopter", "Helicopter pilots"),
        ("flat with garden, without lift", "flat with lift, without garden"),
        ("lump (not cancer)", "cancer lump"),
        ("no fever", "fever"),
        ("gluten-free bread", "gluten bread"),
        ("coffee, neither roasted nor ground", "coffee, roasted"),
    ]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["conflict"] > 0.9 and s["exact"] == 0)


def test_two_ways_to_deny_or_to_leave_open_do_not_conflict(signals):
    pairs = [
        ("nuts, except peanuts", "nuts other than peanuts"),
        ("jam, no sugar", "jam without sugar"),
        ("rice, whether or not milled", "rice, milled"),
        ("sugar-free gum", "gum without sugar"),
        ("predisposition to gout", "gout susceptibility"),
        ("Sonata No. 3", "Sonata 3"),
        ("Cereals n.e.c.", "Other cereals"),
    ]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["conflict"] == 0)


def test_an_acronym_within_a_name_stands_for_its_words(signals):
    pairs = [
        ("COPD clinic", "chronic obstructive pulmonary disease clinic"),
        ("NY Transit Museum", "New York Transit Museum Inc"),
    ]
    assert not lacking(signals(pairs), lambda s: s["contained"] > 0.9)


def test_plurals_numerals_and_units_are_one_name_however_they_are_written(signals):
    pairs = [
        ("Potatoes", "potato"),
        ("Viruses", "virus"),
        ("wisdom teeth", "wisdom tooth"),
        ("horseshoes", "horseshoe"),
        ("Bowl XLVII", "Bowl 47"),
        ("Nineteenth century", "19th century"),
        ("litre/hour", "liter per hour"),
    ]
    assert not lacking(signals(pairs), lambda s: s["exact"] == 1)


def test_spellings_of_one_sound_are_counterparts(signals):
    pairs = [("Ethylamphetamine", "Etilamfetamine"), ("Müller", "Mueller"), ("cacti", "cactus")]
    assert not lacking(signals(pairs), lambda s: s["words"] > 0.9)


def test_alternatives_exclude_each_other(signals):
    pairs = [("Parus major", "Parus minor"), ("import duty", "export duty"), ("red wine", "white wine")]
    assert not lacking(signals(pairs, as_rows=True), lambda s: s["conflict"] == 1)


def test_another_unit_conflicts_and_the_same_quantity_does_not(signals):
    other = [("Lumadrine 50MCG tablet", "Lumadrine 50 mg Tablet"), ("Black cable 2 mm", "Black cable 2m")]
    assert not lacking(signals(other, as_rows=True), lambda s: s["conflict"] == 1)
    assert not lacking(signals([("Sugar 0.5 kg", "Sugar 500g")], as_rows=True), lambda s: s["exact"] == 1)


def test_a_capital_s_is_a_letter_and_a_small_one_a_lost_apostrophe(signals):
    other, same = signals(
        [("protein S level", "protein C level"), ("Peyer s patch", "Peyer's patch")]
    ).values()
    assert (other["conflict"], same["exact"]) == (1, 1)


def test_a_name_that_contradicts_another_is_no_form_of_it(signals):
    found = signals([("risk of stroke", "stroke"), ("type 3 valve", "type 4 valve")])
    assert not lacking(found, lambda s: s["contained"] == s["edits"] == s["core"] == 0)
