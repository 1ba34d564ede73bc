import numpy as np
import polars as pl
import pytest

from graphkin import api
from graphkin.blocking.fields import by_fields
from graphkin.compare.fields import task_fields
from graphkin.index import prepared, task

ROWS = 2_400


def proposed(monkeypatch, many_rows):
    """The ids of the pairs that fields propose. The first two rows have no word of their names in common."""
    for module in (prepared, task):
        monkeypatch.setattr(module, "MANY_ROWS", many_rows)
    letters = np.random.default_rng(0).choice(list("bcdfghklmnprtvaeiou"), (ROWS, 4, 7))
    names = [" ".join(map("".join, words)) for words in letters]
    prices = [row + 1.25 for row in range(ROWS)]
    ids = [f"r{row}" for row in range(ROWS)]
    source = pl.DataFrame({"id": ids, "name": names, "price": prices})
    slips = [name.replace(" ", "x ") + "x" for name in names[:2]]
    target = source.with_columns(
        name=pl.Series([*slips, *names[2:]]), price=pl.Series([prices[0], 0.01, *prices[2:]])
    )
    case = api.prepare(source, target)
    pairs = by_fields(case, task_fields(case, case.shared.with_columns(confidence=1.0)))
    these, those = (
        index.graph.entities["iri"].gather(pairs[side])
        for index, side in zip(case.indexes, ("source", "target"), strict=True)
    )
    return set(zip(these, those, strict=True))


@pytest.mark.parametrize(("many_rows", "one_is_enough"), [(ROWS, True), (ROWS // 2, False)])
def test_large_tables_need_a_second_field(monkeypatch, many_rows, one_is_enough):
    pairs = proposed(monkeypatch, many_rows)
    assert {(f"r{row}", f"r{row}") for row in range(2, ROWS)} <= pairs
    assert (("r1", "r1") in pairs) == one_is_enough
