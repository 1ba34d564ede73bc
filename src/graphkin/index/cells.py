"""The attribute values of one input, with numbers and dates in one spelling."""

import polars as pl

from graphkin.graph import Graph
from graphkin.index import text
from graphkin.index.vectors import Bag, Ids

# The start of a long text says what it is about; the rest is compared by its words only.
SPELLED_LENGTH = 120
# Fewer distinct whole numbers than this may well be ages or years; more, without a gap, count the rows.
SHORTEST_RUN = 200

_AMOUNT = r"^(?:[$€£¥]|[a-z]{3} )? ?(-?\d[\d.,' ]*?) ?(?:[$€£¥%]| [a-z]{3})?$"
# A telephone number or code: six digits or more, set apart by anything but a decimal sign.
_DIGIT_CODE = r"^[+(]*[0-9](?:[ ()/-]*[0-9]){5,}$"
_DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y"]
_SLASHED = r"^(\d\d?)[/-](\d\d?)[/-](\d{4})$"


class Cells:
    """One row of `frame` for each value: entity, property, folded text, number, is_date and is_name."""

    def __init__(self, graph: Graph) -> None:
        values = graph.values.filter(pl.col("role") == "attribute").select("entity", "property", "text")
        cell, label = values["text"].str.strip_chars(), graph.labels.gather(values["entity"])
        in_name = pl.lit(label).str.starts_with(pl.lit(cell)) | pl.lit(label).str.ends_with(pl.lit(cell))
        values = values.with_columns(text.unescape(values["text"]), is_name=in_name)
        values = values.with_columns(pl.col("is_name").mean().over("property") > 0.95)
        values = _with_lists_joined(values.filter(~text.is_placeholder(values["text"])), graph)
        values = _with_numbers(
            _with_dates(values.with_columns(pl.col("text").str.strip_chars().str.to_lowercase()))
        )
        values = values.with_columns(text.fold(values["text"]))
        self.frame = values.join(_counters(values), on="property", how="anti", maintain_order="left")
        self.frame = self.frame.with_row_index("cell")

    @property
    def words(self) -> pl.DataFrame:
        """The entity, property and word of each word in a cell."""
        words = text.words(self.frame["text"])
        return self.frame.select("entity", "property")[words["row"]].hstack(words)

    def trigrams(self, cells: Ids) -> Bag:
        """The character trigrams of these cells."""
        return Bag.of_trigrams(text.spelling(self.frame["text"].gather(cells).str.head(SPELLED_LENGTH)))


def _with_lists_joined(values: pl.DataFrame, graph: Graph) -> pl.DataFrame:
    """A list in a table's cell is one value, whether it was typed as a list or as text."""
    if not (graph.entities["detail"] == "row").any():
        return values
    listed = values.select(pl.struct("entity", "property").is_duplicated()).to_series()
    lists = values.filter(listed).group_by("entity", "property", maintain_order=True)
    return pl.concat(
        [
            values.filter(~listed),
            lists.agg(pl.col("text").sort().str.join(", "), is_name=pl.col("is_name").first()),
        ]
    )


def _with_numbers(values: pl.DataFrame) -> pl.DataFrame:
    digits = pl.col("digits")
    # "1,234" is ambiguous alone, so the column decides by its other values.
    comma_decimal = digits.str.contains(r",(\d\d?|\d{4,})$").any().over("property")
    plain = pl.when(comma_decimal).then(digits.str.replace_all(r"[.' ]", "").str.replace(",", "."))
    number = plain.otherwise(digits.str.replace_all(r"[,' ]", "")).cast(pl.Float64, strict=False)
    spelled = pl.col("number").cast(pl.String).str.strip_suffix(".0")
    cell = pl.col("text")
    dialled = cell.str.contains(_DIGIT_CODE) & ~pl.col("is_date") & ~cell.str.contains(_SLASHED)
    return (
        values.with_columns(pl.when(dialled).then(cell.str.replace_all("[^0-9]", "")).otherwise(cell))
        .with_columns(digits=cell.str.extract(_AMOUNT))
        .with_columns(number=number)
        .with_columns(text=pl.when(pl.col("number").abs() < 1e15).then(spelled).otherwise("text"))
        .drop("digits")
    )


def _with_dates(values: pl.DataFrame) -> pl.DataFrame:
    cell = pl.col("text")
    maybe = values.filter(cell.str.len_bytes().is_between(8, 30), cell.str.contains(r"\d{4}\D|\D\d{4}$"))
    day = cell.str.replace(r"[t ]00:00(:00)?(\.0+)?z?$", "").str.replace(r"(\d)(?:st|nd|rd|th)", "$1")
    # 01/02/2024 is read as the other dates of its column must be, and else left as it is.
    first, second = (day.str.extract(_SLASHED, n).cast(pl.Int8).max().over("property") for n in (1, 2))
    day = (
        pl.when(first > 12)
        .then(day.str.replace(_SLASHED, "$3-$2-$1"))
        .when(second > 12)
        .then(day.str.replace(_SLASHED, "$3-$1-$2"))
        .otherwise(day)
    )
    dates = (
        maybe.select("property", "text", day=day)
        .filter(~pl.col("day").str.contains(_SLASHED))
        .unique()
        .select(
            "property", "text", date=pl.coalesce(pl.col("day").str.to_date(f, strict=False) for f in _DATES)
        )
        .drop_nulls()
    )
    dated = values.join(dates, on=["property", "text"], how="left", maintain_order="left")
    return dated.with_columns(
        text=pl.coalesce(pl.col("date").cast(pl.String), cell), is_date=pl.col("date").is_not_null()
    ).drop("date")


def _counters(values: pl.DataFrame) -> pl.DataFrame:
    """The properties that only number the rows."""
    number = pl.col("number")
    unbroken = number.max() - number.min() + 1 == pl.len()
    long_enough = (number.min() <= 1) & (pl.len() > 2) | (pl.len() >= SHORTEST_RUN)
    counts = values.group_by("property").agg(
        counts=unbroken & long_enough & (number.drop_nulls().n_unique() == pl.len())
    )
    return counts.filter("counts")
