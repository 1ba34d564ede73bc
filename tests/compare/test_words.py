"""What the words of two names say, before any score is given."""

import polars as pl
import pytest

from graphkin.api.matching import prepare
from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from tests.matching import classes, turtle


@pytest.fixture
def signals(tmp_path):
    """The signals of each pair of names, all measured in one task: as classes, or as the rows of two lists."""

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
        ("susceptibility to malaria", "malaria"),
    ]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 1 and s["exact"] == 0)


def test_other_orders_of_words_are_one_name(signals):
    pairs = [("cod dried", "dried cod"), ("wall of heart", "heart wall"), ("Wheat, durum", "durum wheat")]
    assert not lacking(signals(pairs), lambda s: s["conflict"] == 0 and s["exact"] == 1)
