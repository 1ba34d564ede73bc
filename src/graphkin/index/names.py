"""The names of one input, normalised and weighed by their role."""

from collections.abc import Callable

import numpy as np
import polars as pl

from graphkin import text
from graphkin.execution.threads import once
from graphkin.graph import Graph
from graphkin.index.runs import Spans
from graphkin.index.trigrams import trigram_bag
from graphkin.index.vectors import Bag, Ids, Keys, Mask
from graphkin.text.edits import amended
from graphkin.text.quantities import spell_quantities, spell_ratios

# An equal name of this weight or less cannot make a match alone.
LOOSE = 0.7
# How surely a name in this role means its entity.
ROLE_WEIGHTS = {
    "label": 1.0,
    "exact": 0.96,
    "synonym": 0.94,
    "local": 0.9,
    "hidden": 0.85,
    "related": 0.66,
    "narrow": 0.6,
    "broad": 0.6,
    "abbreviation": 0.55,
}
# Pairs of entities cost the product of their numbers of names; more than this adds only noise.
MOST_NAMES = 40
# "hasEmail" and "email" name the same property.
_AUXILIARY = r"^(?:(?:has|have|had|is|are|was|been|an?|the) )+(\S)"
_ACRONYM = r"^(?:[A-Z][.&]? ?){2,8}$"
_FRENCH_ORDINAL = r"([IVX0-9])(?:e|ème|er|ère) ([a-z])"
_GOVERNOR = r"^(?:[A-Za-z]+ )?([A-Za-z]+) [Oo]f "
_DIRECTIONS = ["to", "from", "into", "than", "without", "not", "non"]
# Beside a label, a shorter end of an IRI is an id.
SHORTEST_LOCAL_NAME = 4
MANY_SYNONYMS = 50


class Names:
    """One row of `frame` for each distinct name of each matchable entity, sorted by entity.

    Its columns are entity, text, language, weight, spelling, and `key`, which is equal for names that
    differ only in case, accents, plurals, punctuation or the order of their words. `joined` is equal for
    those that differ only in spaces, as "placeofworship" and "Place of Worship" do. `folded` is the hash of
    the text that its `words` were taken from.
    """

    def __init__(self, frame: pl.DataFrame, words: pl.DataFrame) -> None:
        self.frame, self.words = frame, words

    @classmethod
    def from_graph(cls, graph: Graph) -> "Names":
        names = _weighed(graph)
        readable = text.readable(names["text"])
        folded = _folded(readable)
        of_property = graph.entities["kind"].gather(names["entity"]) == "property"
        folded = amended(folded, of_property, lambda some: some.str.replace(_AUXILIARY, "$1"))
        words = text.words(folded)
        key, order = _keys(words, len(names))
        # "Has part" and "is part of" have the same words, but are inverses.
        backward = (of_property & folded.str.ends_with(" of")).to_numpy()
        names = names.with_columns(
            readable,
            folded=folded.hash(),
            spelling=text.spelling(folded),
            joined=text.joined(folded).hash(),
            key=key,
            order=order + backward,
        )
        # A borrowed term leaves its name to the input's own term for the same thing.
        borrowed = pl.col("borrowed")
        names = names.with_row_index("row").filter(key > 0)
        if names["borrowed"].any():
            names = names.filter(~(borrowed & pl.col("key").is_in(pl.col("key").filter(~borrowed).implode())))
        frame = _distinct(names.drop("borrowed")).with_row_index("name")
        numbers = pl.repeat(None, len(key), dtype=pl.UInt32, eager=True)
        numbers = numbers.scatter(frame["row"], frame["name"]).gather(words["row"])
        return cls(frame, words.select("word", name=numbers).drop_nulls("name"))

    def __len__(self) -> int:
        return self.frame.height

    @once
    def word_bag(self) -> Bag:
        return Bag.of(self.words["name"], self.words["word"], len(self))

    @once
    def vocabulary(self) -> pl.Series:
        """The distinct words."""
        return self.words["word"].filter(self.words["word"].hash().is_first_distinct())

    @once
    def stopped(self) -> Bag:
        """The words of each name that end in a full stop."""
        return self._found(
            self.frame["text"].str.contains(".", literal=True),
            lambda texts: text.stopped_words(text.fold(texts)),
        )

    @once
    def capitals(self) -> Bag:
        """The words of each name that are written like acronyms."""
        return self._found(self.frame["text"].str.contains("[A-Z]{2}"), text.capital_words)

    @once
    def asides(self) -> Bag:
        """The words that each name has only in brackets or in clauses that qualify it."""

        def find(texts: pl.Series) -> pl.DataFrame:
            folded = _folded(pl.concat([texts, text.without_asides(texts)]))
            return _beyond(folded.head(len(texts)), folded.tail(len(texts)))

        return self._found(text.has_aside(self.frame["text"]), find)

    @once
    def governors(self) -> Bag:
        """The word before the first "of" of each name that has it near its start."""

        def find(texts: pl.Series) -> pl.DataFrame:
            return text.words(text.fold(texts.str.extract(_GOVERNOR)))

        return self._found(self.frame["text"].str.contains(_GOVERNOR), find)

    @once
    def epithets(self) -> Bag:
        """The word that says which species of its genus each Latin name is."""
        return self._found(text.may_be_binomial(self.frame["text"]), text.epithets)

    @once
    def denied(self) -> Bag:
        """The words that each name only denies, as "without milk" does."""
        return self._found(self._denies, _denied)

    @once
    def unaffirmed(self) -> Bag:
        """The words that each name only denies or leaves open."""
        return self._found(
            self._denies, lambda texts: _beyond(folded := _folded(texts), text.affirmed(folded))
        )

    @once
    def _denies(self) -> pl.Series:
        return text.has_denial(self.frame["text"])

    @once
    def divisors(self) -> Bag:
        """The words of each name from "per" on."""
        words = _divisors(self.words.rename({"name": "row"}))
        return Bag.of(words["row"], words["word"], len(self))

    @once
    def glosses(self) -> Bag:
        """The keys of the items that each name lists."""
        return self._found(text.has_glosses(self.frame["text"]), _gloss_keys)

    def _found(self, among: pl.Series, find: Callable[[pl.Series], pl.DataFrame]) -> Bag:
        """Each `word` that is found in a `row` of the texts of some names."""
        rows = among.arg_true()
        if rows.is_empty():
            return Bag.of(rows, rows.cast(pl.UInt64), len(self))
        found = find(self.frame["text"].gather(rows))
        return Bag.of(rows.gather(found["row"]), found["word"], len(self))

    @once
    def initials(self) -> Bag:
        """The initials of each name of several words, hashed as `joined` is."""
        names = self.frame.filter(pl.col("spelling").str.contains(" ", literal=True))
        forms = text.initials(text.without_asides(names["text"]))
        return Bag.of(pl.concat([names["name"]] * len(forms)), text.joined(pl.concat(forms)), len(self))

    @once
    def acronyms(self) -> Mask:
        """Whether each name is an acronym and the main name of its entity, which has no better."""
        is_main = self.frame["entity"].is_first_distinct()
        return (is_main & self.frame["text"].str.contains(_ACRONYM)).to_numpy()

    @property
    def trigram_bag(self) -> Bag:
        return trigram_bag(self.frame["spelling"])

    def spans(self, entities: Ids) -> tuple[Ids, Ids]:
        """Where the names of each entity start, and how many it has."""
        return self._spans.of(entities)

    def main_keys(self, entities: Ids) -> Keys:
        """The key of each entity's main name, or 0 if it has none."""
        starts, counts = self.spans(entities)
        return np.append(self.frame["key"].to_numpy(), np.uint64(0))[np.where(counts > 0, starts, -1)]

    @once
    def _spans(self) -> Spans:
        return Spans(self.frame["entity"].to_numpy())

    def of(self, entities: Ids) -> pl.DataFrame:
        """The names of these entities."""
        return self.frame.filter(pl.col("entity").is_in(pl.Series(entities, dtype=pl.UInt32).implode()))

    @once
    def first(self) -> pl.DataFrame:
        """The main name of each entity."""
        return self.frame.filter(pl.col("entity").is_first_distinct())


def _folded(texts: pl.Series) -> pl.Series:
    # "Peyer s patch" has lost an apostrophe, and "protein S level" has not.
    texts = amended(texts, " s ", lambda some: some.str.replace_all(" s ", "'s ", literal=True))
    texts = amended(texts, _FRENCH_ORDINAL, lambda some: some.str.replace_all(_FRENCH_ORDINAL, "$1 $2"))
    folded = text.upright(text.spell_symbols(text.fold(texts)))
    return text.spell_signs(spell_ratios(spell_quantities(text.spell_formulas(folded))))


def _beyond(whole: pl.Series, part: pl.Series) -> pl.DataFrame:
    """The words that each folded text has and its part lacks."""
    words, count = text.words(pl.concat([whole, part])), len(whole)
    in_part = words.filter(pl.col("row") >= count).with_columns(pl.col("row") - count)
    return words.filter(pl.col("row") < count).join(in_part, on=["row", "word"], how="anti")


def _denied(texts: pl.Series) -> pl.DataFrame:
    folded = _folded(texts)
    words = _beyond(text.denied(folded), text.affirmed(folded))
    return words.filter(~pl.col("word").is_in([*text.DENIALS, "or", "other", "than"]))


def _gloss_keys(texts: pl.Series) -> pl.DataFrame:
    items = text.glosses(texts)
    keys, _ = _keys(text.words(_folded(items["text"].str.strip_prefix("to "))), len(items))
    return items.select("row", word=keys)


def _distinct(names: pl.DataFrame) -> pl.DataFrame:
    """Sorted by entity, each entity's names once and the heaviest first."""
    entities = names["entity"].to_numpy()
    several = np.bincount(entities)[entities] > 1
    same, language = ["entity", "key", "order"], pl.col("language")
    chosen = (
        names.filter(several)
        .sort("entity", pl.col("weight").neg(), language.ne("en").fill_null(False), "text")
        .with_columns(same=pl.struct(same).hash())
        # A name that several languages share belongs to none of them.
        .with_columns(pl.when((language.hash().min() == language.hash().max()).over("same")).then(language))
        .filter(pl.col("same").is_first_distinct())
        .filter(pl.col("entity").ne_missing(pl.col("entity").shift(MOST_NAMES)))
    )
    return pl.concat([names.filter(~several), chosen.drop("same")]).sort("entity", maintain_order=True)


def _keys(words: pl.DataFrame, height: int) -> tuple[Keys, Keys]:
    """For each row, the key of its words in any order, and a key of their order where that matters.

    It does for numbers, for Han characters, for what follows a word such as "to", and for a ratio.
    """
    word, row = pl.col("word"), pl.col("row")
    directed = (word.is_in(_DIRECTIONS).shift() & (row == row.shift())).fill_null(False)
    ordered = words.filter((word < "a") | (word > "~") | directed)
    place = pl.int_range(pl.len(), dtype=pl.UInt64).over("row")
    keys = np.zeros(height, np.uint64), np.zeros(height, np.uint64)
    for sums, some, part in zip(keys, (words, ordered), (word, word.hash() ^ place), strict=True):
        np.add.at(sums, some["row"].to_numpy(), some.select(word_key(part)).to_series().to_numpy())
    divisors = _divisors(words)
    np.add.at(keys[1], divisors["row"].to_numpy(), divisors.select(word_key(word)).to_series().to_numpy())
    return keys


def _divisors(words: pl.DataFrame) -> pl.DataFrame:
    per, row = pl.col("word") == "per", pl.col("row")
    rates = words.filter(per)
    if rates.is_empty():
        return rates
    return words.filter(row.is_in(rates["row"].implode())).filter(per.cum_sum().over("row") > 0)


def word_key(word: pl.Expr) -> pl.Expr:
    """A word's part of the key of a name, which is their sum."""
    return word.hash() // 4096


def _weighed(graph: Graph) -> pl.DataFrame:
    role, name = pl.col("role"), pl.col("text")
    names = graph.names.filter(graph.entities["matchable"].gather(graph.names["entity"]))
    of_row = (graph.entities["detail"] == "row").fill_null(False).gather(names["entity"])
    names = names.filter(~(of_row & text.is_placeholder(names["text"])))
    others = names.filter(role != "label")["entity"].implode()
    labels = names.filter(role == "label", pl.col("entity").is_in(others))
    labels = labels.group_by("entity").agg(label=name.min())
    names = names.join(labels, on="entity", how="left", maintain_order="left")
    labelled = pl.col("label").is_not_null()
    names = names.filter(~(labelled & (role == "local") & (name.str.len_chars() < SHORTEST_LOCAL_NAME)))
    # An input with many synonyms and none called exact uses "related" as its word for any synonym.
    unscoped = (role == "related") & ((role == "related").sum() >= MANY_SYNONYMS) & ~(role == "exact").any()
    weight = (
        pl.when((role == "label") | (role == "local") & ~labelled)
        .then(1.0)
        .when(_is_acronym(names))
        .then(ROLE_WEIGHTS["abbreviation"])
        .when(unscoped)
        .then(ROLE_WEIGHTS["synonym"])
        .otherwise(role.replace_strict(ROLE_WEIGHTS, return_dtype=pl.Float32))
    )
    return names.select(
        "entity", "text", "language", weight=weight.cast(pl.Float32), borrowed=_is_borrowed(graph, names)
    )


def _is_borrowed(graph: Graph, names: pl.DataFrame) -> pl.Series:
    """Whether each names a term that a labelled ontology only mentions, from a namespace not its own."""
    of_term = (graph.entities["kind"] != "instance").gather(names["entity"])
    terms = names.with_row_index("row").filter(of_term)
    labelled = pl.col("entity").is_in(pl.col("entity").filter(pl.col("role") != "local").implode())
    terms = terms.with_columns(labelled=labelled)
    borrowed = pl.repeat(False, len(names), eager=True)
    if terms["labelled"].all() or 2 * terms["labelled"].sum() < len(terms):
        return borrowed
    namespace = graph.entities["iri"].gather(terms["entity"]).str.replace("[^/#]*$", "")
    own = namespace.filter(terms["labelled"]).unique()
    return borrowed.scatter(terms["row"].filter(~namespace.is_in(own.implode())), True)


def _is_acronym(names: pl.DataFrame) -> pl.Series:
    """Whether each name is one short word with several capitals, or the initials of its entity's label."""
    short = names.with_row_index("row").filter(
        pl.col("role") != "label", pl.col("text").str.len_chars().is_between(2, 8)
    )
    if short.is_empty():
        return pl.repeat(False, len(names), eager=True)
    short = short.filter(~pl.col("text").str.contains(r"[^\w.\-]"))
    initials = pl.col("label").str.to_lowercase().str.replace_all(r"\b(?:of|and|the)\b|(\w)\w*|\W", "$1")
    letters = pl.col("text").str.to_lowercase().str.replace_all(r"[\W\d]", "")
    capitals = pl.col("text").str.count_matches("[A-Z]")
    acronyms = short.filter(
        (capitals >= 2) & (2 * capitals >= letters.str.len_chars()) | (letters == initials)
    )
    return pl.repeat(False, len(names), eager=True).scatter(acronyms["row"], True)
