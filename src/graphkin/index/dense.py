"""Products and nearest neighbours of dense vectors, in blocks."""

import numpy as np
import polars as pl

from graphkin.index.vectors import Ids, Scores

# A block of this many products takes 16 MB.
BLOCK = 4_000_000
# A neighbour this much further than the nearest is no neighbour.
REACH = 0.1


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


def dense_neighbours(left: Scores, right: Scores, count: int, floor: float) -> tuple[Ids, Ids]:
    """The pairs above `floor` that are among the `count` best of their left or their right row."""
    found = [pl.DataFrame(schema={"left": pl.Int64, "right": pl.Int64, "product": pl.Float32})]
    step = max(BLOCK // max(len(right), 1), 1)
    best_of_right = np.full(len(right), -1, np.float32)
    for start in range(0, len(left) if len(right) else 0, step):
        products = left[start : start + step] @ right.T
        # Only what comes close to a row's or a column's best can win, and finding that needs no sort.
        np.maximum(best_of_right, products.max(axis=0), out=best_of_right)
        close = products > np.maximum(products.max(axis=1) - REACH, floor)[:, None]
        close |= products > np.maximum(best_of_right - REACH, floor)
        rows, columns = np.divmod(np.flatnonzero(close), len(right))
        found.append(
            pl.DataFrame({"left": rows + start, "right": columns, "product": products[rows, columns]})
        )
    product = pl.col("product")
    pairs = pl.concat(found).filter(
        pl.any_horizontal(
            (product.round(4).rank("max", descending=True).over(side) <= count)
            & (product > product.max().over(side) - REACH)
            for side in ("left", "right")
        )
    )
    return pairs["left"].to_numpy(), pairs["right"].to_numpy()
