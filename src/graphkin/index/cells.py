"""The attribute values of one input, each property with its type and each value in one spelling."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin import text
from graphkin.compare.values import TYPES, Format, canonical, detect_types, learn_formats
from graphkin.compare.values.date import DATED
from graphkin.compare.values.number import AMOUNT
from graphkin.execution.threads import computed_once, once
from graphkin.graph import Graph, iri_ends
from graphkin.index.attributes import attribute_values
from graphkin.index.runs import distinct
from graphkin.text.edits import amended
from graphkin.text.quantities import spell_quantities

Result = TypeVar("Result")

# The start of a long text says what it is about; the rest is compared by its words only.
SPELLED_LENGTH = 120
# A budget: so many values of a property tell its type and format.
SAMPLED_VALUES = 1000
# A sample spans all but this share of a run of numbers.
SAMPLED_SPAN = 0.01
# A value whose datatype is this and the name of a type has that type, whatever it looks like. With or
# without a name, it is evidence.
STATED_TYPE = "graphkin:"
_IS_STATED = pl.col("datatype").str.starts_with(STATED_TYPE).fill_null(False)
_COUNTING = "^(?:line|row|record|index|idx|seq|sequence|position|pos|counter)(?: (?:no|nr|num|number|id))?$"

Type = pl.Enum(list(TYPES))


class Cells:
    """One row of `frame` for each value: cell, entity, property, type, is_name, the value `folded`, and its
    `text`, which is canonical where the type is not compared word by word.

    Each property's type and format are learnt from the `sample` of its values, and a large table takes them
    from the cells of its own sample. `spacing` is how many rows each row of such a sample stands for.
    """

    def __init__(self, graph: Graph, sample: "Cells | None" = None, spacing: int = 1) -> None:
        self._computed: dict[Hashable, object] = {}
        values = attribute_values(graph)
        self._names: pl.Series = sample._names if sample else _name_properties(values, graph)
        self._counters: pl.Series = sample._counters if sample else _counters(values, graph, spacing)
        folded = _folded(values.filter(~pl.col("property").is_in(self._counters.implode())), graph)
        folded = folded.with_columns(is_name=pl.col("property").is_in(self._names.implode()))
        self.sample: pl.DataFrame = sample.sample if sample else _sampled(folded, graph, spacing)
        self.headers: dict[int, str] = dict(self.sample.select("property", "header").unique().rows())
        self.types: dict[int, str] = sample.types if sample else _types(self.sample, values)
        self.formats: dict[int, Format] = sample.formats if sample else self._formats()
        self.folded = folded
        """The `entity`, `property` and folded `text` of each value."""
        self._of_sample = sample

    @once
    def frame(self) -> pl.DataFrame:
        return self.spelled(self.folded).with_row_index("cell")

    @property
    def distinctness(self) -> NDArray[np.float64]:
        """For each cell, the share of its property's values that differ."""
        shares = (self._of_sample or self)._distinct
        return self.frame["property"].replace_strict(*shares, default=1.0).to_numpy()

    @once
    def _distinct(self) -> pl.DataFrame:
        return self.frame.group_by("property").agg(distinct=pl.col("text").n_unique() / pl.len())

    def holds_names(self, property_: int) -> bool:
        """Whether the values of a property are the names of their entities, or the ends of them."""
        return property_ in self._names

    def unreadable(self, property_: int) -> str | None:
        """One of a property's values, if none in the sample can be read as its type."""
        texts = self.sample.filter(property=property_)["text"].sort()
        if texts.is_empty() or canonical(texts, self.types[property_], self.formats[property_]).count():
            return None
        return str(texts[0])

    def cached(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Something that follows from these cells alone, computed once."""
        return computed_once(self._computed, key, compute)

    def spelled(self, values: pl.DataFrame) -> pl.DataFrame:
        """Folded values of these properties with their `type` and canonical `text`."""
        types = values["property"].replace_strict(self.types, default="text", return_dtype=Type)
        alike = defaultdict(list)
        for property_, type_ in self.types.items():
            if not TYPES[type_].wordy:
                alike[type_, self.formats[property_]].append(property_)
        folded = texts = values["text"]
        for (type_, format_), properties in alike.items():
            rows = values["property"].is_in(properties).arg_true()
            rows = rows.filter(~folded.gather(rows).str.contains("://", literal=True))
            read = canonical(folded.gather(rows), type_, format_)
            texts = texts.clone().scatter(rows, read.fill_null(folded.gather(rows)))
        rows = ((types == "text") & folded.str.contains("[0-9]")).arg_true()
        if len(rows):
            loose_types, loose_texts = _one_by_one(folded.gather(rows))
            types, texts = types.scatter(rows, loose_types), texts.clone().scatter(rows, loose_texts)
        return values.with_columns(folded=folded, text=texts, type=types)

    def _formats(self) -> dict[int, Format]:
        formats: dict[int, Format] = {}
        for type_ in set(self.types.values()):
            properties = [property_ for property_, its in self.types.items() if its == type_]
            formats |= learn_formats(self.sample.filter(pl.col("property").is_in(properties)), type_)
        return formats


def _name_properties(values: pl.DataFrame, graph: Graph) -> pl.Series:
    cell, label = pl.col("text").str.strip_chars(), pl.lit(graph.labels).gather(pl.col("entity"))
    inside = values.lazy().with_columns(inside=label.str.starts_with(cell) | label.str.ends_with(cell))
    shares = inside.group_by("property").agg(pl.col("inside").mean())
    return shares.filter(pl.col("inside") > 0.95).collect()["property"]


def _counters(values: pl.DataFrame, graph: Graph, spacing: int) -> pl.Series:
    """The properties that only number the rows: from 0 or 1, as the ids do, or as their header says.

    Any other unbroken run may be shared, as order numbers are.
    """
    number, rows, values = pl.col("number"), pl.len() * spacing, values.filter(~_IS_STATED)
    is_id = pl.col("text") == pl.lit(graph.entities["iri"]).gather(pl.col("entity"))
    properties, as_ids = values.select("property", is_id).group_by("property").agg(pl.col("text").all())
    headers = header_words(graph.titles.gather(properties))
    local = values["property"].is_in(properties.filter(as_ids | headers.str.contains(_COUNTING)).implode())
    digits = amended(values["text"], local, lambda some: some.str.replace("^[^0-9]+", ""))
    numbers = values.select("property", local=local, number=digits.cast(pl.Float64, strict=False))
    slack = (rows * SAMPLED_SPAN + spacing) * (spacing > 1)
    unbroken = (number.max() - number.min() + 1 - rows).abs() <= slack
    own = number.min().is_between(0, 1 + slack) | pl.col("local").first()
    counts = unbroken & own & (pl.len() > 2)
    all_differ = (number.drop_nulls().n_unique() == pl.len()) & (number % 1 == 0).all()
    return numbers.group_by("property").agg(counts=counts & all_differ).filter("counts")["property"]


def _folded(values: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    values = values.select("entity", "property", text.normal_form(text.unescape(values["text"])))
    values = _with_lists_joined(values.filter(~text.is_placeholder(values["text"])), graph)
    return values.with_columns(text.fold(values["text"]).str.strip_chars()).filter(pl.col("text") != "")


def _with_lists_joined(values: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    """A list in a table's cell is one value, whether it was typed as a list or as text."""
    if not (graph.entities["detail"] == "row").any():
        return values
    places = values["property"].cast(pl.UInt64) * 2**32 + values["entity"]
    if len(distinct(places.to_numpy())) == len(values):
        return values
    listed = places.is_duplicated()
    lists = values.filter(listed).group_by("entity", "property", maintain_order=True)
    return pl.concat([values.filter(~listed), lists.agg(pl.col("text").sort().str.join(", "))])


def _sampled(values: pl.DataFrame, graph: Graph, spacing: int) -> pl.DataFrame:
    """Some values of each property, with what types are detected from. Full columns give the same rows."""
    lot = pl.col("entity").hash() / 2**64
    sample = values if spacing > 1 else values.filter(lot * pl.len().over("property") < SAMPLED_VALUES)
    properties = sample["property"].unique().sort()
    headers = header_words(graph.titles.gather(properties) if len(properties) else values["text"])
    in_table = (graph.entities["detail"] == "column").any()
    return sample.with_columns(
        header=sample["property"].replace_strict(properties, headers, return_dtype=pl.String),
        beside=pl.lit(headers.str.join("\n").item() if in_table else ""),
    )


def header_words(headers: pl.Series) -> pl.Series:
    """The words and numbers in each header or property.

    >>> header_words(pl.Series(["dateOfBirth", "http://example.org/ns#zip_code", "Q1 (kg)"])).to_list()
    ['date of birth', 'zip code', 'q 1 kg']
    """
    ends = iri_ends(headers).str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2")
    return text.fold(ends).str.extract_all(r"[a-z]+|[0-9]+|\p{Han}+").list.join(" ")


def _types(sample: pl.DataFrame, values: pl.DataFrame) -> dict[int, str]:
    stated = dict(values.filter(_IS_STATED).select("property", "datatype").unique().rows())
    found = detect_types(sample)
    return {each: stated.get(each, "").removeprefix(STATED_TYPE) or type_ for each, type_ in found.items()}


def _one_by_one(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The type and the spelling of texts with digits. Some are dates or numbers in a mixed column."""
    types = pl.repeat("text", len(texts), dtype=Type, eager=True)
    short = (texts.str.len_bytes() <= len("wednesday, 30 september 2000 at 10:00:00")).arg_true()
    spelled = amended(texts, "[a-z]", spell_quantities).clone()
    for type_, pattern in ("number", AMOUNT), ("date", DATED):
        rows = short.filter(texts.gather(short).str.contains(f"^(?:{pattern})$"))
        if len(rows):
            spelled.scatter(rows, canonical(texts.gather(rows), type_, frozenset()).fill_null(texts[rows]))
            types.scatter(rows, type_)
    return types, spelled
