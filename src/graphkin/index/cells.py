"""The attribute values of one input, with numbers and dates in one spelling."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin import text
from graphkin.graph import Graph
from graphkin.index.runs import Spans, distinct
from graphkin.index.vectors import Ids
from graphkin.text.edits import amended

# The start of a long text says what it is about; the rest is compared by its words only.
SPELLED_LENGTH = 120
# Fewer distinct whole numbers than this may well be ages or years; more, without a gap, count the rows.
SHORTEST_RUN = 200
# A sample spans all but this share of such a run.
SAMPLED_SPAN = 0.01

_AMOUNT = r"^(?:[$€£¥]|[a-z]{3} )? ?(-?\d[\d.,' ]*?) ?(?:[$€£¥%]| [a-z]{3})?$"
# A telephone number or code: six digits or more, set apart by anything but a decimal sign.
_DIGIT_CODE = r"^[+(]*[0-9](?:[ ()/-]*[0-9]){5,}$"
_DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y"]
_DATE_LIKE = r"^\d{4}[-/]\d\d?[-/]\d|^(?:\d\d?(?:st|nd|rd|th)?[-/. ]+\w+|[a-z]+ +\d\w*,)[-/. ]*\d{4}"
_SLASHED = r"^(\d\d?)[/-](\d\d?)[/-](\d{4})$"


class Cells:
    """One row of `frame` for each value: entity, property, folded text, number, is_date and is_name.

    How to read a value depends on the habits of its property, such as a comma for the decimal sign. They are
    learnt from the graph, or taken from a `sample` of a table. `spacing` is how many rows each of a sample's
    stands for.
    """

    def __init__(self, graph: Graph, sample: "Cells | None" = None, spacing: int = 1) -> None:
        self._habits: dict[str, pl.Series] = dict(sample._habits) if sample else {}
        self._by_entity: dict[int | None, tuple[Ids, Spans]] = {}
        values = graph.values.filter(pl.col("role") == "attribute").select("entity", "property", "text")
        cell, label = pl.col("text").str.strip_chars(), pl.lit(graph.labels).gather(pl.col("entity"))
        in_name = values.lazy().with_columns(inside=label.str.starts_with(cell) | label.str.ends_with(cell))
        is_name = self._habit("name", in_name, pl.col("inside").mean() > 0.95)
        values = values.with_columns(text.normal_form(text.unescape(values["text"])), is_name=is_name)
        values = _with_lists_joined(values.filter(~text.is_placeholder(values["text"])), graph)
        values = self._with_numbers(self._with_dates(values.with_columns(cell.str.to_lowercase())))
        values = values.with_columns(text.fold(values["text"]))
        self.frame = values.filter(~self._habit("counter", values, _counts_rows(spacing))).with_row_index(
            "cell"
        )
        distinct = pl.col("text").n_unique() / pl.len()
        self._distinct: pl.DataFrame = (
            sample._distinct if sample else self.frame.group_by("property").agg(distinct=distinct)
        )

    @property
    def distinctness(self) -> NDArray[np.float64]:
        """For each cell, the share of its property's values that differ."""
        return self.frame["property"].replace_strict(*self._distinct, default=1.0).to_numpy()

    def spans(self, entities: Ids, property_: int | None = None) -> tuple[Ids, tuple[Ids, Ids]]:
        """The cells of a property, or all, by entity; and where those of each entity start, and how many."""
        if property_ not in self._by_entity:
            cells = self.frame.select("cell", "entity", "property")
            cells = (cells if property_ is None else cells.filter(property=property_)).sort("entity")
            self._by_entity[property_] = cells["cell"].to_numpy(), Spans(cells["entity"].to_numpy())
        order, spans = self._by_entity[property_]
        return order, spans.of(entities)

    def holds_names(self, property_: int) -> bool:
        """Whether the values of a property are the names of their entities, or the ends of them."""
        return property_ in self._habits["name"]

    def _habit(self, name: str, values: pl.DataFrame | pl.LazyFrame, test: pl.Expr) -> pl.Expr:
        """Whether a value's property has a habit: one that `test` finds in its `values`, or the sample's."""
        if name not in self._habits:
            tested = values.lazy().group_by("property").agg(has=test)
            self._habits[name] = tested.filter("has").collect()["property"]
        return pl.col("property").is_in(self._habits[name].implode())

    def _with_dates(self, values: pl.DataFrame) -> pl.DataFrame:
        cell, day = pl.col("text"), pl.col("day")
        rows = values.with_row_index("row").filter(
            cell.str.len_bytes().is_between(8, 30), cell.str.contains(_DATE_LIKE)
        )
        dates = pl.repeat(None, len(values), dtype=pl.String, eager=True)
        days = rows.with_columns(
            day=cell.str.replace(r"[t ]00:00(:00)?(\.0+)?z?$", "").str.replace(r"(\d)(?:st|nd|rd|th)", "$1")
        )
        # 01/02/2024 is read as the other dates of its column must be, and else left as it is.
        day_first, month_first = (
            self._habit(name, days, day.str.extract(_SLASHED, place).cast(pl.Int8).max() > 12)
            for place, name in enumerate(["day first", "month first"], 1)
        )
        if len(days):
            days = days.with_columns(
                day=pl.when(day_first)
                .then(day.str.replace(_SLASHED, "$3-$2-$1"))
                .when(month_first)
                .then(day.str.replace(_SLASHED, "$3-$1-$2"))
                .otherwise(day)
            ).filter(~day.str.contains(_SLASHED))
            read = pl.coalesce(day.str.to_date(layout, strict=False) for layout in _DATES).cast(pl.String)
            dates.scatter(days["row"], days.select(read).to_series())
        return values.with_columns(text=pl.coalesce(dates, cell), is_date=dates.is_not_null())

    def _with_numbers(self, values: pl.DataFrame) -> pl.DataFrame:
        cells, digits = values["text"], pl.col("digits")
        dialled = cells.str.contains(_DIGIT_CODE) & ~values["is_date"] & ~cells.str.contains(_SLASHED)
        cells = amended(cells, dialled, lambda codes: codes.str.replace_all("[^0-9]", ""))
        rows = cells.str.contains(_AMOUNT).arg_true()
        bare = amended(cells.gather(rows), r"[^0-9.\-]", lambda some: some.str.extract(_AMOUNT))
        amounts = pl.DataFrame({"property": values["property"].gather(rows), "digits": bare})
        # "1,234" is ambiguous alone, so the column decides by its other values.
        comma_decimal = self._habit("decimal comma", amounts, digits.str.contains(r",(\d\d?|\d{4,})$").any())
        pointed = digits.str.replace_many([".", "'", " ", ","], ["", "", "", "."])
        plain = pl.when(comma_decimal).then(pointed).otherwise(digits.str.replace_many([",", "'", " "], [""]))
        found = amounts.select(plain.cast(pl.Float64, strict=False)).to_series()
        numbers = pl.repeat(None, len(values), dtype=pl.Float64, eager=True).scatter(rows, found)
        spelled = numbers.cast(pl.String).str.strip_suffix(".0")
        return values.with_columns(
            text=pl.when(numbers.abs() < 1e15).then(spelled).otherwise(cells), number=numbers
        )


def _with_lists_joined(values: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    """A list in a table's cell is one value, whether it was typed as a list or as text."""
    if not (graph.entities["detail"] == "row").any():
        return values
    places = values["property"].cast(pl.UInt64) * 2**32 + values["entity"]
    if len(distinct(places.to_numpy())) == len(values):
        return values
    listed = places.is_duplicated()
    lists = values.filter(listed).group_by("entity", "property", maintain_order=True)
    return pl.concat(
        [
            values.filter(~listed),
            lists.agg(pl.col("text").sort().str.join(", "), is_name=pl.col("is_name").first()),
        ]
    )


def _counts_rows(spacing: int) -> pl.Expr:
    """Whether a property only numbers the rows: its numbers differ, and span as many as there are rows."""
    number, rows = pl.col("number"), pl.len() * spacing
    unbroken = (number.max() - number.min() + 1 - rows).abs() <= rows * SAMPLED_SPAN * (spacing > 1)
    long_enough = (number.min() <= 1) & (pl.len() > 2) | (pl.len() >= SHORTEST_RUN)
    return unbroken & long_enough & (number.drop_nulls().n_unique() == pl.len())
