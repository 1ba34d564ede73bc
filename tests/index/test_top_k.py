"""The search gives the same rows with and without its compiled library."""

from unittest.mock import patch

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from graphkin.index import top_k


def by_brute_force(products, count, floor):
    above = products > floor
    rivals = ((products[:, None, :] >= products[:, :, None]) & above[:, None, :]).sum(axis=2)
    return np.nonzero(above & (rivals <= count))


@pytest.mark.parametrize("library", [top_k._compiled(), None], ids=["as installed", "scipy"])
def test_the_best_entries_above_the_floor_are_found_without_ties_for_the_last_place(library):
    for seed in range(200):
        random = np.random.default_rng(seed)
        rows, features, columns, count = random.integers(1, [12, 6, 40, 6]).tolist()
        left, right = (
            random.choice(4, shape, p=[0.55, 0.15, 0.15, 0.15]).astype(np.float32)
            for shape in ((rows, features), (features, columns))
        )
        floor = float(random.choice([0, 2, 4.5]))
        with patch.object(top_k, "_compiled", return_value=library), patch.object(top_k, "BLOCK_ROWS", 5):
            found = top_k.top_entries(csr_matrix(left), csr_matrix(right), count, floor)
        assert np.array_equal(found, by_brute_force(left @ right, count, floor)), seed
