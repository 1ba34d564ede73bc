"""Fields that depend on each other, and cells in the wrong column."""

import numpy as np
import pytest

from benchmarks.generate import people
from graphkin.compare.attributes import agreements
from graphkin.compare.fields import CLOSE, DIFFERENT, EQUAL, MISSING, task_fields
from graphkin.index import Task
from tests.compare.columns import alongside, headers, indexed


def compared(ours, theirs):
    """By its headers, each field's agreement of each row with the row of the same number."""
    task = Task(indexed(ours), indexed(theirs))
    pairs = alongside(*task.indexes)
    found = agreements(task_fields(task, pairs.clear()), task, pairs, pairs)
    return {headers(each.field, *task.indexes): each for each in found}


def test_a_move_is_one_difference():
    before = {"street": ["12 Mill Lane", "7 Ash Road", None], "town": ["Leeds", "Bath", "Truro"]}
    after = {"street": ["90 Quay Street", "31 Fox Avenue", "5 Elm Court"], "town": ["York", "Bath", "Derby"]}
    found = compared(before, after)
    assert found["street=street"].levels.tolist() == [DIFFERENT, DIFFERENT, MISSING]
    assert found["town=town"].levels.tolist() == [MISSING, EQUAL, DIFFERENT]


def test_a_town_adds_nothing_to_its_postcode_but_a_place_of_birth_does():
    numbers = np.random.default_rng(0).integers(0, [[40], [10]], (2, 400))
    towns = np.array(["Leeds", "Bath", "Truro", "York", "Derby", "Ripon", "Ely", "Wells", "Hull", "Deal"])
    table = {
        "zip": [str(20_107 + 37 * number) for number in numbers[0]],
        "town": towns[numbers[0] % 10].tolist(),
        "birth place": towns[numbers[1]].tolist(),
    }
    found = compared(table, table)
    assert found["town=town"].chances.min() > 0.9
    assert found["birth place=birth place"].chances.max() < 0.2


def test_cells_that_changed_places_are_close_and_one_that_slipped_is_missing():
    ours = {
        "title": ["Silent Harbour", "Iron Orchard", "Paper Moons"],
        "band": ["Lynx", "Bluebell", "Kestrel"],
    }
    theirs = {"title": ["Lynx", "Bluebell", "Paper Moons"], "band": ["Silent Harbour", None, "Kestrel"]}
    assert [each.levels.tolist() for each in compared(ours, theirs).values()] == [[CLOSE, MISSING, EQUAL]] * 2


def test_home_and_away_do_not_change_places():
    ours = {"home": ["Leeds", "Truro", "Bath"], "away": ["Truro", "Bath", "Leeds"]}
    found = compared(ours, {"home": ours["away"], "away": ours["home"]})
    assert all((each.levels == DIFFERENT).all() for each in found.values())


@pytest.mark.parametrize("seed", range(2))
def test_people_who_moved_are_found_and_their_relatives_are_not(tmp_path, seed):
    case = people(tmp_path, 2_000, seed)
    assert case.score(case.match()).f1 > 0.97


def test_pairs_that_a_field_pairs_off_are_no_strangers_even_without_anchors():
    heights = [1210, 1766, 2450, 3429, 4392, 890]
    ours, theirs = ({"height": [f"{each + more} m" for each in heights]} for more in (0, 1))
    task = Task(indexed(ours), indexed(theirs))
    pairs = alongside(*task.indexes)
    (found,) = agreements(task_fields(task, pairs.clear()), task, pairs, pairs.clear())
    assert found.levels.min() >= CLOSE
    assert found.strangers[CLOSE:].sum() == 0 < found.strangers.sum()
