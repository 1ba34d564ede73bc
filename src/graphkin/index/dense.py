"""Products and nearest neighbours of dense vectors, in blocks."""

import numpy as np

from graphkin.index.vectors import Ids, Scores

# A block of this many products takes 16 MB.
BLOCK = 4_000_000


def dense_products(left: Scores, left_rows: Ids, right: Scores, right_rows: Ids) -> Scores:
    """The dot product of `left[left_rows[n]]` and `right[right_rows[n]]` for each n."""
    products = np.empty(len(left_rows), np.float32)
    for start in range(0, len(products), 1024):
        block = slice(start, start + 1024)
        products[block] = np.einsum("ij,ij->i", left[left_rows[block]], right[right_rows[block]])
    return products


def dense_nearest(queries: Scores, corpus: Scores, count: int) -> tuple[Ids, Ids]:
    """The `count` closest corpus rows of each query; rows that tie for the last place are left out."""
    rows, columns = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    step = max(BLOCK // max(len(corpus), 1), 1)
    for start in range(0, len(queries), step):
        products = queries[start : start + step] @ corpus.T
        cut = np.partition(products, -count - 1)[:, -count - 1, None] + 1e-5 if len(corpus) > count else -2
        row, column = np.divmod(np.flatnonzero(products > cut), max(len(corpus), 1))
        rows.append(row + start)
        columns.append(column)
    return np.concatenate(rows), np.concatenate(columns)
