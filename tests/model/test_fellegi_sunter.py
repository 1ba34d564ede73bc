import numpy as np

from graphkin.compare.attributes import Agreement
from graphkin.compare.fields import DIFFERENT, EQUAL, Field
from graphkin.model.fellegi_sunter import fit_columns, unfitted

ROWS = 8


def agreeing(type_: str, differing: int) -> Agreement:
    levels = np.array([DIFFERENT] * differing + [EQUAL] * (ROWS - differing), np.int8)
    field = Field((0,), (0,), type_, firm=True, holds_names=False)
    return Agreement(field, levels, np.full(ROWS, 0.01, np.float32), np.array([50, 5, 1, 0, 0, 0]))


def chance_of_another_date(differing: int) -> float:
    """Among the matches, as a multiple of what is expected before the fit."""
    fields = [agreeing("date", differing), agreeing("person", 0), agreeing("address", 0), agreeing("code", 0)]
    fit = fit_columns(fields, (np.arange(ROWS), np.arange(ROWS)), np.zeros(ROWS), (ROWS, ROWS))
    return fit.m[0, DIFFERENT] / unfitted(fields, (ROWS, ROWS)).m[0, DIFFERENT]


def test_one_pair_does_not_excuse_its_own_difference_but_several_do():
    assert chance_of_another_date(1) < 1
    assert chance_of_another_date(3) > 10
