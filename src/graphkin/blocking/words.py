"""The words that two large tables have in common, and how likely those of two rows make them a match.

Words are taken as Fellegi and Sunter take fields: a shared one counts for a pair by how rare it is, and each
one that the shorter row does not share counts against it. That is far cheaper than measuring the pair.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from graphkin.index.runs import located
from graphkin.index.vectors import Bag, Counts, Ids, Keys, Scores, row_products, sides

# How two rows met: only by keys that crowds have, by a rarer one, or as the only two with a code or name.
IN_A_CROWD, BY_KEY, ALONE = range(3)
# A budget: pairs whose words give them lower log odds than this are not measured.
LEAST_ODDS = -4.0
# Matches differ in how much they share. So the share is taken as at most this, and only so many words count
# against a pair.
MOST_SHARED, MOST_LACKING = 0.8, 8
# A budget: slips are looked for in words of these lengths.
SLIP_LENGTHS = 3, 14


@dataclass(frozen=True, eq=False)
class RowWords:
    """Some rows: the `amounts` of the words of a `Vocabulary`, and their `lengths` in words of any kind."""

    amounts: csr_array
    lengths: Ids

    def __getitem__(self, rows: Ids) -> Self:
        return type(self)(self.amounts[rows], self.lengths[rows])

    @classmethod
    def concat(cls, pieces: Sequence[Self]) -> Self:
        amounts = vstack([piece.amounts for piece in pieces], format="csr")
        return cls(amounts, np.concatenate([piece.lengths for piece in pieces]))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words that both tables have, or in one table those that several rows have. Each is a column."""

    hashes: Keys
    holders: Scores
    """The geometric mean of the numbers of rows with each word, as `size` is that of all rows."""
    size: float
    spellings: Keys
    """In order, the hashes of the words and of the slips for them."""
    columns: Ids
    """The word that each of those stands for."""

    @classmethod
    def of(cls, counts: Sequence[Counts], words: pl.Series) -> Self:
        """From the counts of one table or two. Those `words` that are not shared may be slips for others."""
        ours = counts[0].rows.astype(np.int64) - (len(counts) == 1)
        pairs = ours * (counts[1].at(counts[0].features) if len(counts) > 1 else ours)
        hashes, pairs = counts[0].features[pairs > 0], pairs[pairs > 0]
        slips, meant = _slips(words, hashes, pairs)
        spellings, columns = np.append(hashes, slips), np.append(np.arange(len(hashes)), meant)
        order, size = spellings.argsort(kind="stable"), max(sqrt(counts[0].total * counts[-1].total), 1)
        return cls(hashes, np.sqrt(pairs, dtype=np.float32), size, spellings[order], columns[order])

    @property
    def rarities(self) -> Scores:
        """Minus the log of the share of the rows that have each word."""
        return np.asarray(np.log(np.float32(self.size) / self.holders))

    def words_of(self, bag: Bag) -> RowWords:
        known, places = located(bag.features, self.spellings)
        starts = np.append(0, known.cumsum()).astype(np.int32)
        respelling = csr_array(
            (np.ones(len(places), np.float32), self.columns[places].astype(np.int32), starts),
            shape=(len(known), len(self.hashes)),
        )
        amounts = bag.amounts @ respelling
        amounts.sort_indices()
        return RowWords(amounts, np.diff(bag.amounts.indptr))

    def overlaps(self, ours: RowWords, theirs: RowWords, pairs: pl.DataFrame) -> pl.DataFrame:
        """The `odds` of each pair by its `shared` words alone, and the `words` of its shorter row."""
        these, those = sides(pairs)
        weights = np.column_stack([self.rarities, np.ones(len(self.hashes), np.float32)])
        left, right = (each.amounts.astype(bool) for each in (ours, theirs))
        rarity, shared = row_products(left, these, right, those, weights).T
        words = np.minimum(ours.lengths[these], theirs.lengths[those]).astype(np.float32)
        return pl.DataFrame({"odds": rarity - np.float32(log(self.size)), "shared": shared, "words": words})


def shares_of_sure(met: pl.DataFrame) -> Ids:
    """By percent, how many of the pairs that met `ALONE` share so much of their words."""
    sure = met.filter(pl.col("met") == ALONE, pl.col("words") > 0)
    return np.bincount((100 * sure["shared"] // sure["words"]).cast(pl.Int32), minlength=101)


def promising(met: pl.DataFrame, shares: Sequence[Ids]) -> pl.DataFrame:
    """Those of some pairs with `overlaps` that are worth measuring, given the `shares_of_sure` of all pairs.

    No pair is dropped for having a better rival, since the losses among strangers calibrate the decision.
    """
    counts = np.sum(shares, axis=0).cumsum()
    usual = float(np.clip(np.searchsorted(counts, counts[-1] / 2) / 100, 1 - MOST_SHARED, MOST_SHARED))
    shared, words = pl.col("shared"), pl.col("words")
    odds = pl.col("odds") + shared * log(usual) + (words - shared).clip(0, MOST_LACKING) * log(1 - usual)
    # A crowd's words come together, as a town and its postcode do, and so are not as rare as they seem.
    credible = (pl.col("met") != IN_A_CROWD) | (2 * shared >= usual * words)
    return met.filter((pl.col("met") == ALONE) | (odds > LEAST_ODDS) & credible).select("source", "target")


def _slips(words: pl.Series, shared: Keys, pairs: Ids) -> tuple[Keys, Ids]:
    """The hashes of the words that are a slip from a `shared` one, and the place of the commonest such."""
    words = words.filter(words.str.contains("^[a-z]{{{},{}}}$".format(*SLIP_LENGTHS)))
    is_shared, places = located(words.hash().to_numpy(), shared)
    meant, slips = _shortenings(words.filter(is_shared)), words.filter(~is_shared)
    meant = meant.select("form", rank=pl.Series(pairs[places] << 28 | places).gather(meant["row"]))
    found = _shortenings(slips).join(meant, on="form").group_by("row").agg(pl.col("rank").max())
    return slips.gather(found["row"]).hash().to_numpy(), found["rank"].to_numpy() % 2**28


def _shortenings(words: pl.Series) -> pl.DataFrame:
    """The hashed `form`s of each `row`: whole, and less any one letter. Words a slip apart share one."""
    rows, word = words.to_frame("word").with_row_index("row").lazy(), pl.col("word")
    shorter = (
        rows.filter(word.str.len_bytes() > max(at, SLIP_LENGTHS[0])).select(
            "row", form=(word.str.head(at) + word.str.slice(at + 1)).hash()
        )
        for at in range(SLIP_LENGTHS[1])
    )
    return pl.concat([rows.select("row", form=word.hash()), *shorter]).collect()
