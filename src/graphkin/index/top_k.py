"""The largest entries of each row of a sparse product, alike on every platform."""

from functools import cache, partial
from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from graphkin.execution.threads import THREADS, parallel_map
from graphkin.imports import import_cleanly

Ids = NDArray[np.integer]

# Fewer entries than this are not worth threads.
THREADED_ENTRIES = 10_000
# A budget: the products of this many rows stay near the cache.
BLOCK_ROWS = 1_000
# Products this close, as a share, are equal but for rounding.
TIE = 1e-5


def top_entries(left: csr_matrix, right: csr_matrix, count: int, floor: float) -> tuple[Ids, Ids]:
    """The rows and columns, in order, of up to `count` entries above `floor` in each row of `left @ right`.

    Entries that tie with the first one left out go with it, or their order would decide among them.

    >>> top_entries(csr_matrix([[1.0]]), csr_matrix([[0.2, 0.9, 0.2]]), 2, 0.1)[1].tolist()
    [1]
    """
    floor, threaded = max(floor, 1e-6), left.nnz > THREADED_ENTRIES
    if library := _compiled():
        threads = THREADS if threaded else None
        top = library.sp_matmul_topn(left, right, count + 1, threshold=floor, sort=True, n_threads=threads)
        return _above_cut(top, count, np.zeros(left.shape[0], top.dtype))
    starts = range(0, max(left.shape[0], 1), BLOCK_ROWS)
    blocks = (partial(_by_scipy, left, right, count, floor, start) for start in starts)
    rows, columns = zip(*parallel_map(blocks, threaded), strict=True)
    return np.concatenate(rows), np.concatenate(columns)


@cache
def _compiled() -> ModuleType | None:
    """sparse-dot-topn, which is installed on x86-64 only. It never holds the entries that lose."""
    try:
        return import_cleanly("sparse_dot_topn")
    except ImportError:
        return None


def _by_scipy(left: csr_matrix, right: csr_matrix, count: int, floor: float, start: int) -> tuple[Ids, Ids]:
    product = left[start : start + BLOCK_ROWS] @ right
    sizes, cut = np.diff(product.indptr), np.zeros(product.shape[0], product.dtype)
    if len(long := np.flatnonzero(sizes > count)):
        # Cut into `count` + 1 pieces, a row has that many entries as large as the least of their maxima.
        edges = product.indptr[long, None] + sizes[long, None] * np.arange(count + 2) // (count + 1)
        maxima = np.maximum.reduceat(np.append(product.data, cut[:1]), edges.ravel()).reshape(edges.shape)
        cut[long] = maxima[:, :-1].min(axis=1)
        cut[cut <= floor] = 0
    entries = np.flatnonzero(product.data > np.repeat(np.maximum(cut, floor), sizes))
    ends = np.searchsorted(entries, product.indptr)
    entries = entries[np.lexsort((-product.data[entries], np.repeat(np.arange(len(sizes)), np.diff(ends))))]
    top = csr_matrix((product.data[entries], product.indices[entries], ends), shape=product.shape)
    rows, columns = _above_cut(top, count, cut)
    return rows + start, columns


def _above_cut(top: csr_matrix, count: int, cut: NDArray[np.float32]) -> tuple[Ids, Ids]:
    """From rows in falling order. `cut` is the first entry left out, for those that do not hold it."""
    found = np.diff(top.indptr)
    cut[found > count] = top.data[top.indptr[:-1][found > count] + count]
    top.sort_indices()
    rows = np.repeat(np.arange(len(found), dtype=np.int32), found)
    keep = top.data > cut[rows] * (1 + TIE)
    return rows[keep], top.indices[keep]
