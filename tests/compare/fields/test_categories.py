import random

import pytest

from graphkin.compare.fields import DIFFERENT, EQUAL, VARIANT
from tests.compare.columns import aligned, levels

COUNTRIES = {"DE": "Germany", "ES": "Spain", "CH": "Switzerland", "HR": "Croatia"}


def table(header: str, values: list[str]) -> dict[str, list[str]]:
    return {
        "name": [f"{first}{second} works" for first in "abcdefgh" for second in "aeiouy"][: len(values)],
        header: values,
    }


def test_two_usual_values_are_no_slips_for_each_other():
    usual = ["Eastmark", "Westmark"] * 2
    ours, theirs = [*usual, "Eastmark", "Eastmark"], [*usual, "Westmark", "Eastmrak"]
    _, found = levels(table("region", ours), table("region", theirs))
    assert found == [*[EQUAL] * 4, DIFFERENT, VARIANT]


@pytest.mark.parametrize("seed", range(5))
def test_the_anchors_show_which_words_stand_for_which_codes(seed):
    codes = random.Random(seed).sample(list(COUNTRIES) * 10, 40)
    names = [COUNTRIES[code] for code in codes]
    found, _ = levels(table("country", [*codes, "DE"]), table("country", [*names, "Spain"]), anchored=True)
    assert found == [*[VARIANT] * 40, DIFFERENT]


@pytest.mark.parametrize("seed", range(10))
def test_wrong_anchors_show_nothing(seed):
    draw = random.Random(seed)
    ours, theirs = (draw.choices(list(values), k=40) for values in (COUNTRIES, COUNTRIES.values()))
    field = aligned(table("country", ours), table("country", theirs), anchored=True)["country=country"]
    assert not field.synonyms and not field.firm
