"""How similar the labels, domains and ranges of all pairs of properties are."""

from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from graphkin.index import Task
from graphkin.index.encoders import load_encoder
from graphkin.index.vectors import Bag, Mask, Scores, Space
from graphkin.methods.propmatch.parameters import Parameters
from graphkin.methods.propmatch.properties import Properties

# The authors' value, for all-MiniLM-L6-v2.
SENTENCE_THRESHOLD = 0.8
# A mean of word vectors gives more for the domain and range alone, which agree wherever the gate is open.
STATIC_SENTENCE_THRESHOLD = 0.85


class Similarities:
    """Matrices with a row for each source property and a column for each target property."""

    def __init__(self, task: Task, source: Properties, target: Properties, parameters: Parameters) -> None:
        self._frames = source.frame, target.frame
        self._documents = Space.of(_bag(source.documents), _bag(target.documents))
        self._model, self._parameters = task.settings.model, parameters

    @cached_property
    def comparable(self) -> Mask:
        """False where one is an object property and the other a datatype property."""
        sorts = pl.col("detail").replace_strict(
            {"object": 1, "datatype": -1}, default=0, return_dtype=pl.Int8
        )
        return np.asarray(np.multiply.outer(*self._columns(sorts)) >= 0)

    @cached_property
    def label(self) -> Scores:
        """One for equal trimmed labels, else the Soft TF-IDF of their core words."""
        source, target = self._frames
        cores = _weighted(self._space("core"), self._space("label"))
        vocabulary = pl.concat([source["core"], target["core"]]).explode().drop_nulls().unique()
        words = vocabulary.gather(vocabulary.hash().arg_sort()).to_list()  # in the order of the columns
        least = self._parameters.word_threshold
        similar = cdist(words, words, scorer=JaroWinkler.similarity, score_cutoff=least, dtype=np.float32)
        close = _entries(csr_array(similar), "word", "other", "closeness")
        soft = (_soft(cores.source, cores.target, close) + _soft(cores.target, cores.source, close).T) / 2

        texts = pl.concat([source["trimmed"], target["trimmed"]]).list.join(" ").rank("dense").to_numpy()
        equal = np.equal.outer(texts[: len(source)], texts[len(source) :])
        named = np.logical_and.outer(*self._columns(pl.col("label").list.len() > 0))
        return np.where(equal & named, np.float32(1), soft.clip(max=1))

    @cached_property
    def domain(self) -> Scores:
        """The TF-IDF cosine, or that of word vectors for two one-word domains that differ."""
        cosines = self._cosines("domain")
        if not self._parameters.word_vectors or self._model == "none":
            return cosines
        single = np.logical_and.outer(*self._columns(pl.col("domain").list.len() == 1))
        floor = self._parameters.word_floor
        meanings = floor + (1 - floor) * self._meanings(pl.col("domain"), self._model)
        return np.where(single & (cosines == 0), meanings.clip(0), cosines)

    @cached_property
    def range(self) -> Scores:
        return self._cosines("range")

    def reworded(self, domain: Scores, range_: Scores) -> Mask:
        """The pairs whose classes agree and whose labels do not, but that say the same as sentences."""
        given = self._parameters
        gate = (np.minimum(domain, range_) > given.gate) & (self.label < given.label_gate) & self.comparable
        if given.longest_core is not None:
            gate &= np.logical_and.outer(*self._columns(pl.col("core").list.len() <= given.longest_core))
        if not given.sentences or self._model == "none" or not gate.any():
            return np.zeros_like(gate)
        usual = STATIC_SENTENCE_THRESHOLD if self._model == "auto" else SENTENCE_THRESHOLD
        least = usual if given.sentence_threshold is None else given.sentence_threshold
        return np.asarray(gate & (self.sentence >= least))

    @cached_property
    def sentence(self) -> Scores:
        return self._meanings(pl.concat_list("domain", "label", "range"), self._model)

    def _columns(self, expression: pl.Expr) -> tuple[np.ndarray, np.ndarray]:
        source, target = (frame.select(expression).to_series().to_numpy() for frame in self._frames)
        return source, target

    def _space(self, column: str) -> Space:
        return Space.of(*(_bag(frame[column]) for frame in self._frames))

    def _cosines(self, end: str) -> Scores:
        space = _weighted(self._space(end), self._documents)
        return np.asarray((space.source @ space.target.T).toarray())

    def _meanings(self, words: pl.Expr, model: str) -> Scores:
        source, target = (load_encoder(model).encode(list(t)) for t in self._columns(words.list.join(" ")))
        return np.asarray(source @ target.T)


def _bag(lists: pl.Series) -> Bag:
    words = lists.to_frame("word").with_row_index("row").explode("word").drop_nulls()
    return Bag.of(words["row"], words["word"], len(lists), pl.ones(len(words), eager=True))


def _weighted(space: Space, corpus: Space) -> Space:
    """Rows of unit length, with the IDF that their words have in the corpus."""
    return space.scaled(corpus.idf[np.searchsorted(corpus.features, space.features)]).unit()


def _soft(these: csr_array, those: csr_array, close: pl.DataFrame) -> Scores:
    """The sum, over each word of one label, of its weight times the weight and closeness of its nearest."""
    nearest = (
        close.join(_entries(those, "label", "other", "weight"), on="other")
        .sort("closeness", "weight", descending=True)
        .unique(["word", "label"], keep="first")
    )
    where = nearest["word"].to_numpy(), nearest["label"].to_numpy()
    credit = csr_array(((nearest["closeness"] * nearest["weight"]).to_numpy(), where), those.shape[::-1])
    return np.asarray((these @ credit).toarray())


def _entries(matrix: csr_array, row: str, column: str, value: str) -> pl.DataFrame:
    entries = matrix.tocoo()
    return pl.DataFrame(
        {row: entries.row.astype(np.int32), column: entries.col.astype(np.int32), value: entries.data}
    )
