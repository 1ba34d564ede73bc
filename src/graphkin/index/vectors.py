"""Sparse bags of features, and the TF-IDF space in which two of them are compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix, get_index_dtype, hstack

from graphkin.execution.threads import once, parallel_map
from graphkin.index.runs import distinct, firsts, located, ordered, run_starts
from graphkin.index.top_k import THREADED_ENTRIES, top_entries

Ids = NDArray[np.integer]
Scores = NDArray[np.float32]
Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]

# Rows are multiplied in blocks of about this many entries, which bounds memory and stays near the cache.
BLOCK_ENTRIES = 1_000_000
# A search looks through about so many postings for each row, rarest features first, so its time is linear.
# By the size of the corpus: a large one has rarer features to go by, and each posting misses the cache.
POSTINGS_PER_ROW = (20_000, 100_000, 300_000, 1_000_000), (700, 300, 300, 200)
# Features are ranked in bands by their postings, as shares of that budget. Commoner ones are never searched.
BANDS = 2 ** np.arange(-4, 2.5, 0.5)
QUERY_BLOCK = 100_000


@dataclass(frozen=True)
class Bag:
    """How much of each feature each row has. Features are hashes, so two bags need no common setup."""

    amounts: csr_array
    features: Keys

    def __post_init__(self) -> None:
        # Matrices made from this one share its columns, so none of them may need sorting later.
        self.amounts.sort_indices()

    @classmethod
    def of(
        cls,
        rows: pl.Series,
        features: pl.Series,
        height: int,
        amounts: pl.Series | None = None,
        repeats: np.ufunc = np.add,
    ) -> Self:
        """Collect (row, feature) entries. Without `amounts`, a repeat counts once."""
        hashes = (features.hash() if features.dtype != pl.UInt64 else features).to_numpy()
        data = np.ones(len(rows), np.float32) if amounts is None else amounts.cast(pl.Float32).to_numpy()
        by_feature, hashes = grouped(hashes, rows.cast(pl.Int32).to_numpy(), data, height)
        # Turning columns into rows sorts them in linear time, which puts repeats side by side.
        return cls(merged(by_feature.T.tocsr(), np.maximum if amounts is None else repeats), hashes)

    @classmethod
    def empty(cls, height: int) -> Self:
        return cls(csr_array((height, 0), dtype=np.float32), np.empty(0, np.uint64))

    def has(self, rows: Ids, features: Keys) -> NDArray[np.bool_]:
        """Whether each row has its feature."""
        has, columns = located(features, self.features)
        if len(columns):
            has[has] = self.amounts[rows[has], columns] > 0
        return has


@dataclass(frozen=True)
class Counts:
    """In how many `rows` each feature occurs, of a `total` that have any. Those of parts add up."""

    features: Keys
    rows: Ids
    total: int

    @classmethod
    def of(cls, amounts: csr_array, features: Keys) -> Self:
        return cls(features, column_counts(amounts), filled_rows(amounts))

    @classmethod
    def sum(cls, parts: Sequence[Self]) -> Self:
        features = distinct(np.concatenate([part.features for part in parts]))
        rows = np.zeros(len(features), np.uint32)
        for part in parts:
            rows[np.searchsorted(features, part.features)] += part.rows.astype(np.uint32)
        return cls(features, rows, sum(part.total for part in parts))

    def at(self, features: Keys) -> Ids:
        """In how many rows each of these features occurs."""
        rows, (seen, places) = np.zeros(len(features), np.int64), located(features, self.features)
        rows[seen] = self.rows[places]
        return rows


@dataclass(frozen=True)
class Space:
    """Source and target rows over the same columns."""

    source: csr_array
    target: csr_array
    features: Keys
    whole: Sequence[Counts] = ()
    """Where the rows are parts of larger inputs, the counts of these, which take the place of their own."""

    @classmethod
    def of(cls, source: Bag, target: Bag, *, whole: Sequence[Counts] = ()) -> Self:
        """Both bags over their joint vocabulary, with the amounts as they are."""
        if source is target:
            return cls(source.amounts, source.amounts, source.features, whole)
        features = distinct(np.concatenate([source.features, target.features]))

        def widened(bag: Bag) -> csr_array:
            columns = np.searchsorted(features, bag.features).astype(np.int32)[bag.amounts.indices]
            shape = (bag.amounts.shape[0], len(features))
            return csr_array((bag.amounts.data, columns, bag.amounts.indptr), shape=shape)

        these, those = parallel_map(
            (partial(widened, bag) for bag in (source, target)), source.amounts.nnz > BLOCK_ENTRIES // 4
        )
        return cls(these, those, features, whole)

    @once
    def frequencies(self) -> tuple[Ids, Ids]:
        """In how many source rows, and how many target rows, each feature occurs."""
        if self.whole:
            return self.whole[0].at(self.features), self.whole[1].at(self.features)
        counts = column_counts(self.source)
        return counts, counts if self.source is self.target else column_counts(self.target)

    @once
    def idf(self) -> Scores:
        """The inverse document frequency of each feature."""
        rows = sum([side.total for side in self.whole] or map(filled_rows, (self.source, self.target)))
        return inverse_frequencies(np.add(*self.frequencies), rows)

    def scaled(self, weights: Scores) -> Self:
        """With each column multiplied by its weight."""
        return self._changed(lambda side: _with_data(side, side.data * weights.take(side.indices)))

    def unit(self) -> Self:
        """With rows of unit length, so that products are cosines."""
        return self._changed(unit_rows)

    def tfidf(self) -> Self:
        """Weighted by IDF and of unit length."""
        return self.scaled(self.idf).unit()

    def _changed(self, change: Callable[[csr_array], csr_array]) -> Self:
        both = parallel_map(
            (partial(change, side) for side in [self.source, self.target][self.source is self.target :]),
            self.source.nnz > BLOCK_ENTRIES // 4,
        )
        changed = replace(self, source=both[0], target=both[-1])
        vars(changed).update(
            {name: vars(self)[name] for name in ("frequencies", "idf") if name in vars(self)}
        )
        return changed

    def beside(self, other: Self) -> Self:
        """The columns of two spaces over the same rows, so that a product is the mean of theirs."""
        source, target = (
            hstack(both, format="csr") * np.float32(0.5**0.5)
            for both in ((self.source, other.source), (self.target, other.target))
        )
        target = source if self.source is self.target else target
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
        self,
        sources: Ids,
        targets: Ids,
        count: int,
        floor: float = 0.0,
        part: slice | Sequence[Mask] = slice(None),
    ) -> pl.DataFrame:
        """For a `part` of these sources their closest of these targets, and the reverse.

        The part is one slice of both, or a mask for each.
        """
        if not self.source.nnz or not self.target.nnz:
            return id_pairs(sources[:0], targets[:0])
        these, those = self.source[sources], self.target[targets]
        ours, theirs = (part, part) if isinstance(part, slice) else part
        if self.source is self.target and np.array_equal(sources, targets):  # The reverse is the same.
            rows, columns = top_products(these[ours], those, count, floor)
            return distinct_pairs(id_pairs(sources[ours][rows], targets[columns]))
        (rows, columns), (back_columns, back_rows) = parallel_map(
            (
                partial(top_products, *both, count, floor)
                for both in ((these[ours], those), (those[theirs], these))
            ),
            these.nnz + those.nnz > THREADED_ENTRIES,
        )
        return distinct_pairs(
            id_pairs(sources[ours][rows], targets[columns]),
            id_pairs(sources[back_rows], targets[theirs][back_columns]),
        )


def inverse_frequencies(rows: Ids, total: int) -> Scores:
    """The IDF of features that occur in so many `rows` of a `total`."""
    return np.asarray(np.log(1 + total / np.maximum(rows, 1), dtype=np.float32))


def grouped(keys: Keys, columns: Ids, amounts: Scores, width: int) -> tuple[csr_array, Keys]:
    """A matrix of these entries with a row for each distinct key, and those keys in order."""
    order, keys = ordered(keys)
    starts = run_starts(keys)
    ends = np.append(starts, len(keys)).astype(get_index_dtype(maxval=len(keys)))
    return csr_array((amounts[order], columns[order], ends), shape=(len(starts), width)), keys[starts]


def merged(matrix: csr_array, merge: np.ufunc) -> csr_array:
    """With the neighbouring entries of a row that have one column as one."""
    first = np.append(firsts(matrix.indices), True)
    first[matrix.indptr] = True
    again = np.flatnonzero(~first)
    if not len(again):
        return matrix
    amounts = matrix.data[first[:-1]]
    places, repeats = np.unique(again - np.arange(1, len(again) + 1), return_inverse=True)
    # In double precision, so that a sum does not depend on the order of its terms.
    exact = amounts[places].astype(np.float64)
    merge.at(exact, repeats, matrix.data[again].astype(np.float64))
    amounts[places] = exact
    ends = matrix.indptr - np.searchsorted(again, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((amounts, matrix.indices[first[:-1]], ends), shape=matrix.shape)


def distinct_pairs(*found: pl.DataFrame) -> pl.DataFrame:
    """The `source` and `target` ids of these frames, in order, each pair once."""
    packed = distinct(np.concatenate([pair_keys(pairs) for pairs in found]))
    return id_pairs(packed >> 32, packed)


def pair_keys(pairs: pl.DataFrame) -> Keys:
    """One number for each pair, in the order of their ids."""
    sources, targets = sides(pairs)
    return np.asarray(sources.astype(np.uint64) << 32 | targets.astype(np.uint64))


def id_pairs(sources: Ids, targets: Ids) -> pl.DataFrame:
    """A frame of `source` and `target` ids."""
    return pl.DataFrame({"source": sources.astype(np.uint32), "target": targets.astype(np.uint32)})


def sides(pairs: pl.DataFrame) -> tuple[Ids, Ids]:
    """The `source` and `target` ids of a frame."""
    return pairs["source"].to_numpy(), pairs["target"].to_numpy()


def unit(vectors: Scores) -> Scores:
    """With each row of length one."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12), np.float32)


def unit_rows(matrix: csr_array) -> csr_array:
    """With each row of length one."""
    lengths = np.sqrt(row_sums(_with_data(matrix, matrix.data**2)))
    return _with_data(matrix, matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr)))


def column_counts(matrix: csr_array) -> Ids:
    """How many entries each column has."""
    blocks = np.array_split(matrix.indices, matrix.nnz // (8 * BLOCK_ENTRIES) + 1)
    return np.asarray(sum(np.bincount(block, minlength=matrix.shape[1]) for block in blocks))


def filled_rows(matrix: csr_array) -> int:
    """How many rows have an entry."""
    return int(np.count_nonzero(np.diff(matrix.indptr)))


def row_sums(matrix: csr_array) -> Scores:
    """The sum of each row."""
    return np.asarray(matrix @ np.ones(matrix.shape[1], np.float32))


def row_products(
    left: csr_array, left_rows: Ids, right: csr_array, right_rows: Ids, weights: Scores | None = None
) -> Scores:
    """The dot product of `left[left_rows[n]]` and `right[right_rows[n]]` for each n.

    With several `weights` for each column, there is one product for each.
    """
    weights = np.ones(left.shape[1], np.float32) if weights is None else weights
    left.sort_indices()
    right.sort_indices()
    work = np.cumsum(np.diff(left.indptr)[left_rows] + np.diff(right.indptr)[right_rows], dtype=np.int64)
    cuts = np.searchsorted(work, np.arange(BLOCK_ENTRIES, work[-1] if len(work) else 0, BLOCK_ENTRIES))

    def block(these: Ids, those: Ids) -> Scores:
        return np.asarray(left[these].multiply(right[those]) @ weights)

    both = zip(np.split(left_rows, cuts), np.split(right_rows, cuts), strict=True)
    return np.concatenate(parallel_map(partial(block, *rows) for rows in both))


def top_products(queries: csr_array, corpus: csr_array, count: int, floor: float = 0.0) -> tuple[Ids, Ids]:
    """Up to `count` corpus rows for each query, judged on the query's rarest features."""
    rows: list[Ids] = [np.empty(0, np.int32)]
    columns = rows.copy()
    if queries.nnz and corpus.nnz:
        postings = csr_matrix(corpus.T.tocsr())
        budget = np.interp(corpus.shape[0], *POSTINGS_PER_ROW)
        counts = np.diff(postings.indptr)
        for start in range(0, queries.shape[0], QUERY_BLOCK):
            rare = _rarest(queries[start : start + QUERY_BLOCK], counts, budget)
            row, column = top_entries(rare, postings, count, floor)
            rows.append(row + start)
            columns.append(column)
    return np.concatenate(rows), np.concatenate(columns)


def _rarest(queries: csr_array, postings: Ids, budget: float) -> csr_matrix:
    """Each row cut down to its rarest features, taken in bands until their postings pass the budget."""
    height, width = queries.shape[0], len(BANDS) + 1
    # By its number of postings the band of a feature. Those of the last band are never searched.
    bands = np.searchsorted(budget * BANDS, np.arange(int(budget * BANDS[-1]) + 2))
    bands[0] = len(BANDS)
    postings = postings.take(queries.indices)
    cells = np.repeat(np.arange(height) * width, np.diff(queries.indptr)) + bands.take(postings, mode="clip")
    costs = np.bincount(cells, postings, height * width).reshape(-1, width)
    totals = costs.cumsum(axis=1)
    affordable = (totals == costs) | (totals <= 2 * budget)
    affordable[:, -1] = False
    entries = np.flatnonzero(affordable.take(cells))
    starts = np.searchsorted(entries, queries.indptr)
    return csr_matrix((queries.data[entries], queries.indices[entries], starts), shape=queries.shape)


def _with_data(matrix: csr_array, data: Scores) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
