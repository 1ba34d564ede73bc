"""Frequent itemsets by Apriori, each level in one sparse product."""

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array


def frequent_itemsets(bags: csr_array, support: float, longest: int) -> pl.DataFrame:
    """The sets of up to `longest` `nodes` that at least this share of the bags hold, by falling `support`.

    >>> frequent_itemsets(csr_array([[1, 1, 0], [1, 1, 1], [1, 0, 0], [1, 0, 0]]), 0.5, 2).rows()
    [([0], 1.0), ([0, 1], 0.5), ([1], 0.5)]
    """
    items, total = csc_array(bags, dtype=np.int32), max(bags.shape[0], 1)
    # A column of `holders` marks the bags that hold one itemset, starting from the empty set.
    itemsets, holders = np.empty((1, 0), np.int64), csc_array(np.ones((bags.shape[0], 1), np.int32))
    found = []
    for size in range(1, longest + 1):
        counts = (holders.T @ items).tocoo()
        ascending = counts.col > itemsets.max(axis=1, initial=-1)[counts.row]
        frequent = ascending & (counts.data / total >= support)
        base, added = counts.row[frequent], counts.col[frequent]
        itemsets = np.column_stack([itemsets[base], added])
        if size < longest:
            # Every bag holds the empty set, so a copy of its column for each node would fill the matrix.
            holders = items[:, added] if size == 1 else csc_array(holders[:, base].multiply(items[:, added]))
        nodes = pl.Series(itemsets).cast(pl.List(pl.Int64))
        found.append(pl.DataFrame({"nodes": nodes, "support": counts.data[frequent] / total}))
    return pl.concat(found).sort("support", "nodes", descending=[True, False])
