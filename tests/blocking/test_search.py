import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from benchmarks import generate
from benchmarks.harness import total
from graphkin import api
from graphkin.blocking import names, search
from graphkin.index.vectors import Space


def test_the_budgets_of_a_huge_pool_keep_the_matches_of_a_graph(tmp_path, monkeypatch):
    cases = [generate.graphs(tmp_path, 1000, seed) for seed in range(5)]

    def f1():
        return total(case.score(case.match(model="none")) for case in cases).f1

    full = f1()
    monkeypatch.setattr(search, "POOL_SIZES", (1, 2, 3, 4))
    monkeypatch.setattr(names, "SPARE_PAIRS", 0)
    assert f1() > full - 0.01


@pytest.mark.parametrize(("widely", "expected"), [(False, [(1, 1)]), (True, [(0, 0), (0, 2), (1, 1)])])
def test_settled_entities_look_for_rivals_only_in_a_wide_search(widely, expected):
    table = pl.DataFrame({"name": ["oak", "elm", "ash"]})
    task = api.prepare(table, table, kinds=("instance",))
    rows = task.members("instance")[0]

    def vectors(*columns):
        return csr_array((np.ones(3, np.float32), (rows, columns)), (len(task.source.graph), 3))

    space = Space(vectors(0, 1, 2), vectors(0, 1, 0), np.arange(3, dtype=np.uint64))
    done = np.arange(len(task.source.graph)) == rows[0]
    found = search.by_neighbours(task, space, (done, done), widely)
    assert sorted(found.rows()) == [(rows[source], rows[target]) for source, target in expected]
