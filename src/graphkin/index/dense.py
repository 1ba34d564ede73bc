"""Products and nearest neighbours of dense vectors, in blocks, and on a GPU if torch has one."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.index.vectors import Ids, Scores

# Blocks of this many products take 16 MB and 256 MB.
BLOCK, GPU_BLOCK = 4_000_000, 64_000_000
# So many vectors stay in the cache.
CACHED_ROWS = 1024
# With this many groups of columns for each winner, few others are as good as the last group's best.
GROUPS = 4
# Products this close are equal but for rounding.
TIE = 1e-5
# Neighbours tie if their products are equal to this many decimals.
DECIMALS = 4
# A neighbour this much further than the nearest is no neighbour.
REACH = 0.1
# A budget: with this many near entries for each winner, as namesakes give, the losers are sorted out at once.
CROWD = 16


@dataclass(frozen=True, eq=False)
class Vectors:
    """Rows of 8 bits with a scale for each. They take a quarter of the memory, and move a cosine by 0.001."""

    codes: NDArray[np.int8]
    scales: Scores

    @classmethod
    def of(cls, rows: Scores) -> Self:
        codes, scales = np.empty(rows.shape, np.int8), np.empty(len(rows), np.float32)
        for block in _blocks(len(rows)):
            scales[block] = np.abs(rows[block]).max(axis=1).clip(1e-12) / 127
            codes[block] = np.rint(rows[block] / scales[block, None])
        return cls(codes, scales)

    def __getitem__(self, rows: Ids) -> Scores:
        return self.codes[rows] * self.scales[rows, None]


def dense_products(
    left: Scores | Vectors, left_rows: Ids, right: Scores | Vectors, right_rows: Ids
) -> Scores:
    """The dot product of `left[left_rows[n]]` and `right[right_rows[n]]` for each n."""
    products, tables = np.ones(len(left_rows), np.float32), []
    for table, rows in (left, left_rows), (right, right_rows):
        tables.append(table.codes if isinstance(table, Vectors) else table)
        products *= table.scales[rows] if isinstance(table, Vectors) else 1
    for block in _blocks(len(products)):
        these, those = tables[0].take(left_rows[block], 0), tables[1].take(right_rows[block], 0)
        products[block] *= np.vecdot(these, those, dtype=np.float32)
    return products


def _blocks(height: int) -> list[slice]:
    return [slice(start, start + CACHED_ROWS) for start in range(0, height, CACHED_ROWS)]


def dense_nearest(queries: Scores, corpus: Scores, count: int) -> tuple[Ids, Ids]:
    """The `count` closest corpus rows of each query; rows that tie for the last place are left out."""
    library, device = _arrays()
    width = len(corpus) // (GROUPS * (count + 1))

    def could_win(products: Any) -> Any:
        if not width:
            return products > -np.inf
        # The best of each group is another corpus row, so `count` + 1 of them reach this bound.
        groups = products[:, : len(corpus) // width * width].reshape(len(products), -1, width)
        bound = np.sort(_fetched(library.amax(groups, 2)))[:, -count - 1, None]
        return products > library.asarray(bound + TIE, device=device)

    product = pl.col("product")
    cut = product.sort(descending=True).get(count, null_on_oob=True).over("left")
    pairs = _some_products(queries, corpus, could_win).filter((product > cut + TIE).fill_null(True))
    return pairs["left"].to_numpy(), pairs["right"].to_numpy()


def dense_neighbours(left: Scores, right: Scores, count: int, floor: float) -> tuple[Ids, Ids]:
    """The pairs above `floor` that are among the `count` best of their left or their right row."""
    library, device = _arrays()
    best_of_right = library.asarray(np.full(len(right), -1, np.float32), device=device)
    left_cuts, right_cuts = [np.empty(0, np.float32)], np.full(len(right), floor, np.float32)

    def close(products: Any, best: Any, cuts: Scores) -> Any:
        """What comes near its row's best, which needs no sort to find. A crowded row gets a higher cut."""
        found = products > library.maximum(best - REACH, library.asarray(cuts, device=device))[:, None]
        if library.count_nonzero(found) > CROWD * count * len(products):
            rows = library.argwhere(found.sum(1) > count)[:, 0]
            crowded = _fetched(products[rows])
            cut = np.partition(crowded, -count - 1)[:, -count - 1].round(DECIMALS) + 10**-DECIMALS / 2
            cuts[_fetched(rows)] = cut
            found[rows] = library.asarray(crowded > cut[:, None], device=device)
        return found

    def could_win(products: Any) -> Any:
        library.maximum(best_of_right, library.amax(products, 0), out=best_of_right)
        left_cuts.append(np.full(len(products), floor, np.float32))
        by_row = close(products, library.amax(products, 1), left_cuts[-1])
        return by_row | close(products.T, best_of_right, right_cuts).T

    product, pairs = pl.col("product"), _some_products(left, right, could_win)
    pairs = pairs.filter(
        pl.any_horizontal(
            (product.round(DECIMALS).rank("max", descending=True).over(side) <= count)
            & (product > product.max().over(side) - REACH)
            & (product > pl.Series(cuts).gather(pairs[side]))
            for side, cuts in (("left", np.concatenate(left_cuts)), ("right", right_cuts))
        )
    )
    return pairs["left"].to_numpy(), pairs["right"].to_numpy()


def _some_products(left: Scores, right: Scores, wanted: Callable[[Any], Any]) -> pl.DataFrame:
    """The `left` row, `right` row and `product` of the entries that are `wanted` in each block of rows."""
    library, device = _arrays()
    found = [pl.DataFrame(schema={"left": pl.Int64, "right": pl.Int64, "product": pl.Float32})]
    step = max((BLOCK if device == "cpu" else GPU_BLOCK) // max(len(right), 1), 1)
    corpus = library.asarray(right, device=device).T
    for start in range(0, len(left) if len(right) else 0, step):
        products = library.asarray(left[start : start + step], device=device) @ corpus
        entries = library.argwhere(wanted(products).ravel())[:, 0]
        rows, columns = np.divmod(_fetched(entries), len(right))
        values = _fetched(products.ravel()[entries]).astype(np.float32)
        found.append(pl.DataFrame({"left": rows + start, "right": columns, "product": values}))
    return pl.concat(found)


def _arrays() -> tuple[Any, str]:
    """The library and the device. Only what torch has encoded or trained is large enough to need a GPU."""
    torch = sys.modules.get("torch")
    return (torch, "cuda") if torch and torch.cuda.is_available() else (np, "cpu")


def _fetched(array: Any) -> Any:
    return array if isinstance(array, np.ndarray) else array.cpu().numpy()
