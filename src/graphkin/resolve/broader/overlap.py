"""The pairs of codes that may overlap, and what speaks for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array

from graphkin import text
from graphkin.alignment import PAIR
from graphkin.execution.threads import once
from graphkin.index import Task
from graphkin.index.dense import dense_nearest, dense_products
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import (
    Bag,
    Ids,
    Scores,
    Space,
    distinct_pairs,
    id_pairs,
    row_products,
    row_sums,
    sides,
    unit,
)
from graphkin.resolve.broader.groups import Groups, membership

Vectors = Sequence[Scores] | Sequence[csr_array]
"""For the source and the target, a row of unit length for each entity."""

# Budgets: the nearest codes that each of two searches proposes, and the like words that a word may have.
NEAREST, LIKE_WORDS = 12, 20
# A budget: no search by meaning takes more products than this.
MOST_PRODUCTS = 2_000_000_000
# Unrelated words reach this cosine.
LEAST_LIKENESS = 0.3
# A share below this is as good as none, which keeps its logarithm finite.
TRACE = 0.02
# So many letters of a word stand for its stem, as "plumb" does for "plumber" and "plumbing".
STEM = 5
# How classifications say what a code leaves out, and that it holds whatever its siblings do not.
EXCLUSION = r"(?i)\b(?:except|excluding|other than|not|without)\b[^;,)]*"
REMAINDER = r"(?i)\bother\b|\bn\.?e\.?[cs]\b|elsewhere|miscellaneous|unspecified"


@dataclass(frozen=True, eq=False)
class Overlaps:
    """The evidence on two classifications. A clue named for a side is about that side's code."""

    task: Task

    @once
    def codes(self) -> list[Ids]:
        """On each side, the ids of the rows and classes."""
        is_code = pl.col("matchable") & ((pl.col("kind") == "class") | pl.col("detail").eq_missing("row"))
        return [index.graph.entities.filter(is_code)["id"].to_numpy() for index in self.task.indexes]

    @once
    def groups(self) -> list[Groups]:
        return [Groups(index, each) for index, each in zip(self.task.indexes, self._meanings, strict=True)]

    def pairs(self, given: pl.DataFrame) -> pl.DataFrame:
        """The `given` pairs and the nearest codes of each code, with the clues that their texts give."""
        sources, targets = self.codes
        found = [given.select(PAIR), self._documents.nearest(sources, targets, NEAREST)]
        these, those = self._subjects
        if isinstance(these, np.ndarray) and isinstance(those, np.ndarray) and _affordable(sources, targets):
            forward = dense_nearest(these[sources], those[targets], NEAREST)
            backward = dense_nearest(those[targets], these[sources], NEAREST)
            found += [id_pairs(sources[ours], targets[theirs]) for ours, theirs in (forward, backward[::-1])]
        pairs = distinct_pairs(*found)
        return pairs.with_columns(**self._clues(*sides(pairs)))

    def _clues(self, sources: Ids, targets: Ids) -> dict[str, Scores]:
        def cosines(vectors: Vectors) -> Scores:
            these, those = vectors
            if isinstance(these, np.ndarray) and isinstance(those, np.ndarray):
                return dense_products(these, sources, those, targets)
            return row_products(csr_array(these), sources, csr_array(those), targets)

        def stems(*texts: pl.Series) -> Scores:
            bags = (
                Bag.of(w["row"], w["word"].str.head(STEM), len(each))
                for each in texts
                for w in [_split(each)]
            )
            return Space.of(*bags).tfidf().products(sources, targets)

        labels, cores = self._labels, self._cores
        excluded = [label.str.extract_all(EXCLUSION).list.join(" ") for label in labels]
        remainders = [label.str.contains(REMAINDER).to_numpy() for label in labels]
        clues = {
            "stems": stems(*cores),
            "meaning": cosines(self._meanings),
            "opening": cosines(self._encoded([label.str.replace(r"[;,(].*", "") for label in labels])),
            "subject": cosines(self._subjects),
            "words": self._documents.products(sources, targets),
            "excluded": stems(excluded[0], cores[1]) + stems(cores[0], excluded[1]),
            "exclusions": stems(*excluded),
            "remainders": (remainders[0][sources] & remainders[1][targets]).astype(np.float32),
        }
        names, ends = (self._names.source, self._names.target), (sources, targets)
        for own, side in enumerate(PAIR):
            weights, other = csr_array(names[own].power(2)), 1 - own
            for clue, space in (("covered", self._documents), ("in_heading", self._headings)):
                near = (((space.source, space.target)[other] > 0) @ self._like_words).minimum(1)
                clues[f"{side}_{clue}"] = row_products(weights, ends[own], csr_array(near), ends[other])
            clues[f"{side}_length"] = np.log(row_sums(csr_array(weights > 0)).clip(1))[ends[own]]
        return clues

    def votes(self, pairs: pl.DataFrame, links: pl.DataFrame) -> dict[str, Scores]:
        """At each level, the share of `links` from the rest of a code's group that go to its partner's."""
        ends, shape = sides(pairs), tuple(len(index.graph) for index in self.task.indexes)
        chances = csr_array((links["chance"].cast(pl.Float32).to_numpy(), sides(links)), shape=shape)
        votes = {name: np.zeros(len(pairs), np.float32) for name in ("siblings", "cousins", "branch")}
        for own, linked in enumerate((chances, csr_array(chances.T))):
            shares = csr_array(linked.multiply(1 / row_sums(linked).clip(1)[:, None]))
            levels = zip(votes, self.groups[own].levels, self.groups[1 - own].levels, strict=True)
            for name, ours, theirs in levels:
                cast = shares @ membership(theirs)
                tally, voters = membership(ours).T @ cast, membership(ours).T @ row_sums(cast)
                code, group = ends[own], theirs[ends[1 - own]]
                others = _at(tally, ours[code], group) - _at(cast, code, group)
                share = others.clip(0) / (voters[ours[code]] - row_sums(cast)[code] + 1)
                votes[name] += np.log1p(share / TRACE) / 2
        return votes

    @once
    def _labels(self) -> list[pl.Series]:
        return [text.readable(index.graph.labels) for index in self.task.indexes]

    @once
    def _cores(self) -> list[pl.Series]:
        return [label.str.replace_all(EXCLUSION, " ") for label in self._labels]

    @property
    def _model(self) -> str:
        return self.task.translator.model if self.task.translator else self.task.model

    def _encoded(self, texts: Sequence[pl.Series]) -> Vectors:
        """By their meaning, or by their spelling where there is no model."""
        if self._model == "none":
            letters = Space.of(*(trigram_bag(text.spelling(text.fold(each))) for each in texts)).tfidf()
            return letters.source, letters.target
        tables = (
            index.embed(each, self._model) for index, each in zip(self.task.indexes, texts, strict=True)
        )
        return self._centred([table[rows] for table, rows in tables])

    def _centred(self, vectors: Sequence[Scores]) -> Vectors:
        """Less what all codes of a side have in common. Of a few codes, the mean says little."""
        both = zip(map(unit, vectors), self.codes, strict=True)
        return [unit(each - each[codes].sum(axis=0) / (len(codes) + NEAREST)) for each, codes in both]

    @once
    def _meanings(self) -> Vectors:
        return self._encoded(self._cores)

    @once
    def _subjects(self) -> Vectors:
        """The meaning of all that is said of a code, in which rare words count most."""
        if self._model != "auto":  # Any other model would take longer over the words than over the names.
            both = zip(self._labels, self.groups, strict=True)
            return self._encoded([label + "; " + groups.headings for label, groups in both])
        columns, vectors = self._word_vectors
        return self._centred(
            [each[:, columns] @ vectors for each in (self._documents.source, self._documents.target)]
        )

    @once
    def _words(self) -> list[list[pl.DataFrame]]:
        """On each side, the `entity` and `word` of its names, of its heading, and of its other texts."""
        found = []
        for index, groups in zip(self.task.indexes, self.groups, strict=True):
            is_said = pl.col("role").is_in(["definition", "attribute"])
            cells = index.graph.values.filter(is_said, pl.col("text").str.contains(r"\p{L}{3}"))
            names, headings, others = index.names.words, _split(groups.headings), _split(cells["text"])
            owners = (
                index.names.frame["entity"].gather(names["name"]),
                headings["row"],
                cells["entity"].gather(others["row"]),
            )
            parts = zip((names, headings, others), owners, strict=True)
            found.append([words.select("word", entity=entities) for words, entities in parts])
        return found

    def _space(self, *weights: float) -> Space:
        """TF-IDF over one vocabulary, in which the names, the heading and the rest count so much."""
        bags = []
        for parts, index in zip(self._words, self.task.indexes, strict=True):
            words = pl.concat(
                part.with_columns(amount=each) for part, each in zip(parts, weights, strict=True)
            )
            bags.append(Bag.of(words["entity"], words["word"], len(index.graph), words["amount"], np.maximum))
        return Space.of(*bags).tfidf()

    @once
    def _names(self) -> Space:
        return self._space(1.0, 0.0, 0.0)

    @once
    def _headings(self) -> Space:
        return self._space(0.0, 1.0, 0.0)

    @once
    def _documents(self) -> Space:
        """Each step away from the name halves a word."""
        return self._space(1.0, 0.5, 0.25)

    @once
    def _word_vectors(self) -> tuple[Ids, Scores]:
        """The columns that words have in the spaces, and their vectors. Numbers have no meaning."""
        words = pl.concat(part for parts in self._words for part in parts)["word"].unique().sort()
        words = words.filter(~words.str.contains(r"\d"))
        table, rows = self.task.source.embed(words, self._model)
        return np.searchsorted(self._names.features, words.hash().to_numpy()), table[rows]

    @once
    def _like_words(self) -> csr_array:
        """By the columns of the spaces, how alike two words are in meaning."""
        features = self._names.features
        same = csr_array(eye_array(len(features), dtype=np.float32))
        if self._model != "auto" or not _affordable(features, features):
            return same
        columns, vectors = self._word_vectors
        left, right = dense_nearest(vectors, vectors, LIKE_WORDS)
        likeness = (dense_products(vectors, left, vectors, right) - LEAST_LIKENESS).clip(0) / (
            1 - LEAST_LIKENESS
        )
        alike = csr_array((likeness, (columns[left], columns[right])), same.shape)
        return csr_array(alike.maximum(alike.T).maximum(same))


def _affordable(these: Ids, those: Ids) -> bool:
    return len(these) * len(those) <= MOST_PRODUCTS


def _split(texts: pl.Series) -> pl.DataFrame:
    return text.words(text.fold(texts))


def _at(matrix: csr_array, rows: Ids, columns: Ids) -> Scores:
    return np.asarray(csr_array(matrix).sorted_indices()[rows, columns] if len(rows) else [], np.float32)
