"""How alike two candidates are, and so how much an answer on one says about the other."""

import numpy as np
import polars as pl
from scipy import sparse

from graphkin import text
from graphkin.alignment import PAIR
from graphkin.compare.fields import PARTIAL, field_levels
from graphkin.index import Task
from graphkin.index.vectors import Ids
from graphkin.model.competition import Floats
from graphkin.model.fellegi_sunter import ColumnFit
from graphkin.model.signals import SIGNALS

# The prior variance of a correction to the log odds that pairs share: by their pool, by having like signals,
# in proportion to their signals, and by differing in the same words or fields. `benchmarks answers` measures
# a choice.
BY_POOL, BY_LIKENESS, BY_SLOPE, BY_WORDS, BY_FIELDS = 0.2, 1.0, 0.4, 1.2, 0.4
# A signal that varies by less than this among the pairs tells no kinds apart.
LEAST_SPREAD = 0.01
# In standard deviations. A rare signal would otherwise carry a slope far beyond the answers.
FARTHEST = 3


def described(task: Task, pairs: pl.DataFrame, columns: ColumnFit | None) -> pl.DataFrame:
    """The pairs with their labels, and with a bit of `differs` for each field in which they differ."""
    differs = np.zeros(len(pairs), np.uint64)
    for bit, field in enumerate(columns.fields[:64] if columns else ()):
        levels = field_levels(field, *task.indexes, pairs)
        differs |= ((levels >= 0) & (levels <= PARTIAL)).astype(np.uint64) << np.uint64(bit)
    labels = {
        f"{side}_label": index.graph.labels.gather(pairs[side])
        for side, index in zip(PAIR, task.indexes, strict=True)
    }
    return pairs.with_columns(**labels, differs=differs)


class Kinds:
    """Pairs are of a kind if their signals are alike, or they differ in the same words or fields.

    `pairs` are candidates as `described` gives them.
    """

    def __init__(self, pairs: pl.DataFrame) -> None:
        signals = pairs.select(name for name in ("odds", *SIGNALS) if name in pairs).fill_null(0)
        values = np.arcsinh(signals.to_numpy().astype(np.float32)).reshape(len(pairs), signals.width)
        values -= values.sum(axis=0) / max(len(pairs), 1)
        spread = np.sqrt((values**2).sum(axis=0) / max(len(pairs), 1))
        varied = spread > LEAST_SPREAD
        scores = (values[:, varied] / spread[varied]).clip(-FARTHEST, FARTHEST)
        # Two pairs are then about 1 apart, however many signals there are.
        self._signals = scores / np.float32(np.sqrt(2 * max(varied.sum(), 1)))
        # The candidates of a published method need have no pool.
        pools = pairs.get_column("pool", default=pl.repeat("", len(pairs), eager=True))
        self._pools = pools.cast(pl.String).fill_null("").rank("dense").to_numpy()
        self._words = _word_vectors(pairs["source_label"], pairs["target_label"])
        self._differs = pairs["differs"].to_numpy()

    def covariance(self, these: Ids, those: Ids) -> Floats:
        """Of the corrections to the pairs in two lists of rows."""
        ours, theirs = self._signals[these].astype(np.float64), self._signals[those].astype(np.float64)
        products = ours @ theirs.T
        distances = np.sqrt(((ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * products).clip(0))
        alike = BY_POOL + BY_LIKENESS * np.exp(-distances) + BY_SLOPE * products
        alike += BY_WORDS * (self._words[these] @ self._words[those].T).toarray()
        differs = self._differs[these, None]
        alike += BY_FIELDS * ((differs == self._differs[those]) & (differs > 0))
        return np.asarray(alike * (self._pools[these, None] == self._pools[those]))


def differing_words(these: pl.Series, those: pl.Series) -> pl.DataFrame:
    """Each `word` that only one of the two labels in a `row` has."""
    labels = (text.fold(text.readable(side.fill_null(""))) for side in (these, those))
    found = pl.concat(text.words(side).unique() for side in labels)
    return found.filter(found.is_unique())


def _word_vectors(these: pl.Series, those: pl.Series) -> sparse.csr_array:
    """The differing words of each pair, as a vector of length 1."""
    found = differing_words(these, those)
    rows, columns = found["row"].to_numpy(), found["word"].rank("dense").to_numpy()
    weights = np.bincount(rows)[rows] ** -0.5
    return sparse.csr_array((weights, (rows, columns)), shape=(len(these), columns.max(initial=0) + 1))
