"""Sparse bags of features, and the TF-IDF space in which two of them are compared."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix, hstack
from sparse_dot_topn import sp_matmul_topn

Ids = NDArray[np.integer]
Scores = NDArray[np.float32]

THREADS = os.cpu_count() or 1
# Rows are multiplied in blocks of about this many entries, which bounds memory and stays near the cache.
BLOCK_ENTRIES = 1_000_000
# A search looks through this many postings for each row, rarest features first, so its time is linear.
POSTINGS_PER_ROW = 1_000

_ALPHABET = b" 0123456789abcdefghijklmnopqrstuvwxyz"
_LETTER_CODES = np.array([max(_ALPHABET.find(byte), 0) for byte in range(256)], np.int32)


@dataclass(frozen=True)
class Bag:
    """How much of each feature each row has. Features are hashes, so two bags need no common setup."""

    amounts: csr_array
    features: NDArray[np.uint64]

    @classmethod
    def of(cls, rows: pl.Series, features: pl.Series, height: int, amounts: pl.Series | None = None) -> Self:
        """Collect (row, feature) entries. Without `amounts`, a repeat counts once."""
        hashes = features.hash() if features.dtype != pl.UInt64 else features
        vocabulary = hashes.unique().sort()
        columns = hashes.replace_strict(vocabulary, np.arange(len(vocabulary)), return_dtype=pl.Int32)
        data = np.ones(len(rows), np.float32) if amounts is None else amounts.cast(pl.Float32).to_numpy()
        where = (rows.cast(pl.Int32).to_numpy(), columns.to_numpy().astype(np.int32, copy=False))
        matrix = csr_array((data, where), shape=(height, len(vocabulary)))
        if amounts is None:
            matrix.data[:] = 1
        return cls(matrix, vocabulary.to_numpy())

    @classmethod
    def of_trigrams(cls, spellings: pl.Series) -> Self:
        """The runs of three characters in each ASCII text, with a space at both ends."""
        padded = " " + spellings + " "
        lengths = padded.str.len_bytes().to_numpy()
        ascii_bytes = np.frombuffer(padded.str.join("").item().encode(), np.uint8)
        letters, base = _LETTER_CODES[ascii_bytes], len(_ALPHABET)
        codes = (letters[:-2] * base + letters[1:-1]) * base + letters[2:]
        rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        inside = rows[:-2] == rows[2:]
        entries = (np.ones(inside.sum(), np.float32), (rows[:-2][inside], codes[inside]))
        matrix = csr_array(entries, shape=(len(lengths), base**3))
        matrix.data[:] = 1
        return cls(matrix, np.arange(base**3, dtype=np.uint64)).compact()

    def compact(self) -> Self:
        """Without the features that no row has."""
        used = self.frequencies > 0
        columns = (np.cumsum(used, dtype=np.int32) - 1)[self.amounts.indices]
        shape = (self.amounts.shape[0], used.sum())
        return type(self)(
            csr_array((self.amounts.data, columns, self.amounts.indptr), shape), self.features[used]
        )

    def has(self, rows: Ids, features: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Whether each row has its feature."""
        if not len(rows) or not len(self.features):
            return np.zeros(len(rows), bool)
        columns = np.searchsorted(self.features, features).clip(max=len(self.features) - 1)
        return np.asarray((self.features[columns] == features) & (self.amounts[rows, columns] > 0))

    @cached_property
    def frequencies(self) -> Ids:
        """In how many rows each feature occurs."""
        return np.bincount(self.amounts.indices, minlength=len(self.features))


@dataclass(frozen=True)
class Space:
    """Source and target rows over the same columns."""

    source: csr_array
    target: csr_array
    features: NDArray[np.uint64]

    @classmethod
    def of(cls, source: Bag, target: Bag) -> Self:
        """Both bags over their joint vocabulary, with the amounts as they are."""
        features = pl.Series(np.concatenate([source.features, target.features])).unique().sort().to_numpy()

        def widened(bag: Bag) -> csr_array:
            columns = np.searchsorted(features, bag.features).astype(np.int32)[bag.amounts.indices]
            shape = (bag.amounts.shape[0], len(features))
            return csr_array((bag.amounts.data, columns, bag.amounts.indptr), shape=shape)

        return cls(widened(source), widened(target), features)

    @cached_property
    def frequencies(self) -> tuple[Ids, Ids]:
        """In how many source rows, and how many target rows, each feature occurs."""
        width = len(self.features)
        return np.bincount(self.source.indices, minlength=width), np.bincount(
            self.target.indices, minlength=width
        )

    @cached_property
    def idf(self) -> Scores:
        """How telling each feature is."""
        rows = sum(np.count_nonzero(np.diff(side.indptr)) for side in (self.source, self.target))
        return np.log1p(rows / np.maximum(np.add(*self.frequencies), 1)).astype(np.float32)

    def scaled(self, weights: Scores) -> Self:
        """With each column multiplied by its weight."""
        source, target = (_with_data(m, m.data * weights[m.indices]) for m in (self.source, self.target))
        return type(self)(source, target, self.features)

    def tfidf(self, slack: float = 0.0) -> Self:
        """Weighted by IDF and of unit length, so that products are cosines."""
        weighted = self.scaled(self.idf)
        return type(self)(unit_rows(weighted.source, slack), unit_rows(weighted.target, slack), self.features)

    def beside(self, other: Self) -> Self:
        """The columns of two spaces over the same rows, so that a product is the mean of theirs."""
        source, target = (
            hstack(both, format="csr") * np.float32(0.5**0.5)
            for both in ((self.source, other.source), (self.target, other.target))
        )
        return type(self)(source, target, np.r_[self.features, other.features])

    def products(self, sources: Ids, targets: Ids) -> Scores:
        """The dot product of each pair of rows."""
        return row_products(self.source, sources, self.target, targets)

    def cosines(self, sources: Ids, targets: Ids) -> Scores:
        """`products`, but NaN where a row is empty and so says nothing."""
        filled = (np.diff(self.source.indptr)[sources] > 0) & (np.diff(self.target.indptr)[targets] > 0)
        cosines = np.full(len(sources), np.nan, np.float32)
        cosines[filled] = self.products(sources[filled], targets[filled])
        return cosines

    def nearest(
        self, sources: Ids, targets: Ids, count: int, floor: float = 0.0, part: slice = slice(None)
    ) -> pl.DataFrame:
        """For a `part` of these sources their closest of these targets, and the reverse."""
        if not self.source.nnz or not self.target.nnz:
            return id_pairs(sources[:0], targets[:0])
        rows, columns = top_products(self.source[sources[part]], self.target[targets], count, floor)
        back_columns, back_rows = top_products(self.target[targets[part]], self.source[sources], count, floor)
        ours, theirs = (
            np.append(sources[part][rows], sources[back_rows]),
            np.append(targets[columns], targets[part][back_columns]),
        )
        return id_pairs(ours, theirs).unique().sort("source", "target")


def id_pairs(sources: Ids, targets: Ids) -> pl.DataFrame:
    """A frame of `source` and `target` ids."""
    return pl.DataFrame({"source": sources.astype(np.uint32), "target": targets.astype(np.uint32)})


def sides(pairs: pl.DataFrame) -> tuple[Ids, Ids]:
    """The `source` and `target` ids of a frame."""
    return pairs["source"].to_numpy(), pairs["target"].to_numpy()


def unit_rows(matrix: csr_array, slack: float = 0.0) -> csr_array:
    """With each row of length one."""
    lengths = np.sqrt(row_sums(_with_data(matrix, matrix.data**2)) + slack**2)
    return _with_data(matrix, matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr)))


def row_sums(matrix: csr_array) -> Scores:
    """The sum of each row."""
    return np.asarray(matrix @ np.ones(matrix.shape[1], np.float32))


def row_products(left: csr_array, left_rows: Ids, right: csr_array, right_rows: Ids) -> Scores:
    """The dot product of `left[left_rows[n]]` and `right[right_rows[n]]` for each n."""
    left.sort_indices()
    right.sort_indices()
    work = np.cumsum(np.diff(left.indptr)[left_rows] + np.diff(right.indptr)[right_rows], dtype=np.int64)
    cuts = np.searchsorted(work, np.arange(BLOCK_ENTRIES, work[-1] if len(work) else 0, BLOCK_ENTRIES))

    def block(these: Ids, those: Ids) -> Scores:
        return row_sums(left[these].multiply(right[those]))

    if not len(cuts):
        return block(left_rows, right_rows)
    with ThreadPoolExecutor(THREADS) as pool:
        return np.concatenate(list(pool.map(block, np.split(left_rows, cuts), np.split(right_rows, cuts))))


def top_products(queries: csr_array, corpus: csr_array, count: int, floor: float = 0.0) -> tuple[Ids, Ids]:
    """Up to `count` corpus rows for each query, judged on the query's rarest features."""
    if not queries.nnz or not corpus.nnz:
        return np.empty(0, np.int32), np.empty(0, np.int32)
    postings = corpus.T.tocsr()
    rare = _rarest(queries, np.diff(postings.indptr))
    threads = THREADS if rare.nnz > 10_000 else None
    top = sp_matmul_topn(
        csr_matrix(rare),
        csr_matrix(postings),
        count + 1,
        threshold=max(floor, 1e-6),
        sort=True,
        n_threads=threads,
    )
    found = np.diff(top.indptr)
    rows = np.repeat(np.arange(len(found)), found)
    # Rows that tie with the first one left out go with it, or their order would decide among them.
    cut = np.zeros(len(found), np.float32)
    cut[found > count] = top.data[top.indptr[1:][found > count] - 1]
    keep = top.data > cut[rows] * (1 + 1e-5)
    return rows[keep], top.indices[keep]


def _rarest(queries: csr_array, postings: Ids) -> csr_array:
    """Each row cut down to the rarest features whose postings fit its budget."""
    order = np.argsort(postings, kind="stable").astype(np.int32)
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    ranked = csr_array(
        (queries.data.copy(), rank[queries.indices], queries.indptr.copy()), shape=queries.shape
    )
    ranked.sort_indices()
    costs = postings[order][ranked.indices]
    spent = np.r_[0, np.cumsum(costs, dtype=np.int64)]
    before = spent[:-1] - np.repeat(spent[ranked.indptr[:-1]], np.diff(ranked.indptr))
    ranked.data[(costs == 0) | (before > POSTINGS_PER_ROW) | (costs > 4 * POSTINGS_PER_ROW)] = 0
    ranked.eliminate_zeros()
    return csr_array((ranked.data, order[ranked.indices], ranked.indptr), shape=queries.shape)


def _with_data(matrix: csr_array, data: Scores) -> csr_array:
    return csr_array((data, matrix.indices.copy(), matrix.indptr), shape=matrix.shape)
