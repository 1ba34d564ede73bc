"""Triples as arrays of numbers, with the questions that the readers of meaning ask of them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.formats.graphs.triples import Term, distinct_terms
from graphkin.formats.vocabulary import BUILTIN, RDF, SUBPROPERTY, TYPE

Ids = NDArray[np.int32]
Mask = NDArray[np.bool_]


class Statements:
    """Terms are numbered in the order of their IRIs, with the blank nodes after them.

    The last number, `nothing`, is the object of every literal and the number of every absent IRI.
    """

    def __init__(self, triples: pl.DataFrame, always: tuple[str, ...]) -> None:
        ends = [triples[name] for name in ("subject", "predicate", "object")]
        terms = distinct_terms(pl.Series(always, dtype=Term), *ends)
        table = pl.DataFrame({"code": terms.to_physical(), "iri": terms.cast(pl.String)})
        blank = table["iri"].str.starts_with("_:")
        # For two keys Polars copies them side by side, which sorts long IRIs three times as fast.
        named = table.filter(~blank).sort("iri", "code")
        table = pl.concat([named, table.filter(blank)])
        codes = table["code"].to_numpy()
        number = np.full(codes.max() + 2, len(codes), np.int32)
        number[codes] = np.arange(len(codes))

        self.iris = table["iri"].extend_constant("", 1).rechunk()
        self.named = named.height
        self.nothing = table.height
        self.subject, self.predicate, self.object = (
            number[column.to_physical().fill_null(len(number) - 1).to_numpy()] for column in ends
        )
        self.literals = triples.select("text", "language", "datatype").rechunk()
        self.is_literal: Mask = self.object == self.nothing
        self.uses = np.bincount(self.predicate, minlength=self.nothing + 1)
        """For each term, how many triples have it as their predicate."""
        self.predicates = self._numbers(self.uses > 0)
        # Sorting once makes the rows of a predicate a slice. numpy sorts the smallest types in linear time.
        rank = (self.uses > 0).cumsum().astype(np.min_scalar_type(len(self.predicates)))
        self._order = rank[self.predicate].argsort(kind="stable").astype(np.int32)
        self._starts = np.append(0, self.uses.cumsum())
        self._types = self.rows(TYPE)
        self._vocabulary = self.predicates | self._numbers(self.mask(self.object[self._types]))
        self._vocabulary |= self._numbers(self.within(*BUILTIN) | self.objects(SUBPROPERTY))

    def _numbers(self, terms: Mask) -> dict[str, int]:
        ids = np.flatnonzero(terms)
        return dict(zip(self.iris.gather(ids), ids.tolist(), strict=True))

    def id(self, iri: str) -> int:
        """The number of a predicate, a type or a built-in term."""
        return self._vocabulary.get(iri, self.nothing)

    def mask(self, *ids: Ids | list[int]) -> Mask:
        """Which terms are among these."""
        found = np.zeros(self.nothing + 1, bool)
        for some in ids:
            found[some] = True
        found[self.nothing] = False
        return found

    def terms(self, iris: Iterable[str]) -> Mask:
        """Which terms are among these predicates, types or built-in terms."""
        return self.mask([self.id(iri) for iri in iris])

    def within(self, *namespaces: str) -> Mask:
        """Which terms are in one of these namespaces."""
        found = self.mask()
        bounds = pl.Series([bound for start in namespaces for bound in (start, start + "\U0010ffff")])
        for start, end in self.iris[: self.named].search_sorted(bounds).to_numpy().reshape(-1, 2):
            found[start:end] = True
        return found

    @cached_property
    def blank(self) -> Mask:
        """Which terms are blank nodes."""
        return self.mask(np.arange(self.named, self.nothing, dtype=np.int32))

    def rows(self, *predicates: str) -> Ids:
        """The triples that have one of these predicates."""
        ids = [self.predicates[iri] for iri in predicates if iri in self.predicates]
        return np.concatenate(
            [self._order[:0], *(self._order[self._starts[i] : self._starts[i + 1]] for i in ids)]
        )

    def arcs(self, *predicates: str) -> Ids:
        """The triples that have one of these predicates and no literal."""
        rows = self.rows(*predicates)
        return rows[~self.is_literal[rows]]

    def subjects(self, *predicates: str) -> Mask:
        """Which terms are the subject of one of these predicates."""
        return self.mask(self.subject[self.rows(*predicates)])

    def objects(self, *predicates: str) -> Mask:
        """Which terms are the object of one of these predicates."""
        return self.mask(self.object[self.rows(*predicates)])

    def members(self, types: Mask) -> Mask:
        """Which terms are stated to have one of these types."""
        return self.mask(self.subject[self._types[types[self.object[self._types]]]])

    def typed(self, *types: str) -> Mask:
        """Which terms are stated to have one of the types with these IRIs."""
        return self.members(self.terms(types))

    def below(self, tops: Mask, predicate: str) -> Mask:
        """These terms, and those that reach one of them along a predicate."""
        rows = self.arcs(predicate)
        child, parent = self.subject[rows], self.object[rows]
        found = tops.copy()
        while (new := child[found[parent] & ~found[child]]).size:
            found[new] = True
        return found

    def texts(self, rows: Ids) -> pl.Series:
        """The literal of each of these triples."""
        return self.literals["text"].gather(rows)

    def saying(self, pattern: str, *predicates: str) -> Mask:
        """Which terms have a literal that matches the pattern under one of these predicates."""
        rows = self.rows(*predicates)
        return self.mask(
            self.subject[rows[self.texts(rows).str.contains(pattern).fill_null(False).to_numpy()]]
        )

    @cached_property
    def item_rows(self) -> Ids:
        """The triples that put an item into a list or a container."""
        return self.rows(RDF + "first", *(iri for iri in self.predicates if iri.startswith(RDF + "_")))

    def items(self, heads: Ids) -> tuple[Ids, Ids]:
        """For each item of these lists or containers: its head's position, and the triple that holds it."""
        position, cell = np.arange(len(heads), dtype=np.int32), heads
        rest = self.arcs(RDF + "rest")
        jump = np.full(self.nothing + 1, self.nothing, np.int32)
        jump[self.subject[rest]] = self.object[rest]
        # The stride doubles, so a long list takes few rounds and a circular one ends.
        for _ in range(len(rest).bit_length()):
            goes_on = jump[cell] != self.nothing
            if not goes_on.any():
                break
            position, cell = np.append(position, position[goes_on]), np.append(cell, jump[cell[goes_on]])
            jump = jump[jump]
        at, item = matches(cell, self.subject[self.item_rows])
        return position[at], self.item_rows[item]


def matches(left: Ids, right: Ids) -> tuple[Ids, Ids]:
    """Every pair of positions at which the two arrays hold the same number."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    start = np.searchsorted(ordered, left)
    count = np.searchsorted(ordered, left, side="right") - start
    at = np.repeat(np.arange(len(left), dtype=np.int32), count)
    return at, order[np.arange(len(at)) + np.repeat(start - (count.cumsum() - count), count)].astype(np.int32)
