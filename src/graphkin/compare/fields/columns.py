"""One input's properties as the values that they hold: split ones put together, repeated ones left out."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import polars as pl

from graphkin.compare.fields.field import part_of, read, sampled_cells
from graphkin.compare.values import Format, learn_formats
from graphkin.index.cells import Cells

# A budget: of a graph's properties, only the most used are aligned.
MOST_COLUMNS = 200
# The parts that make up a value of each type, and those that it may also have.
_SPLIT = {
    "coordinates": (["latitude", "longitude"], []),
    "person": (["given", "family"], ["middle", "suffix"]),
    "date": (["year", "month", "day"], []),
}
_AMOUNTS = "amount|quantity|qty|value|size|weight|volume|strength|dos|content|menge"


@dataclass(frozen=True)
class Column:
    """One or several properties that hold one value."""

    properties: tuple[int, ...]
    type: str
    format: Format
    header: str
    holds_names: bool
    words: float
    """How many words its values have on average."""
    digits: float
    """The share of its values that have a digit."""
    distinct: int
    count: int


def columns_of(cells: Cells) -> list[Column]:
    """In the order of their headers."""
    return cells.cached("columns", lambda: _columns(cells))


def column_of(cells: Cells, property_: int) -> Column | None:
    """A property on its own, unless it is one axis of a place or lacks its unit. None if it has no values."""
    wholes = (each for each in columns_of(cells) if each.type in ("coordinates", "number"))
    singles = _singles(cells, cells.sample.filter(property=property_))
    return next((each for each in (*wholes, *singles) if property_ in each.properties), None)


def format_as(cells: Cells, column: Column, type_: str) -> Format | None:
    """The format of a column if it is read as a type, or None if most of its values cannot be."""
    if type_ == column.type:
        return column.format
    if len(column.properties) > 1:
        return None
    (property_,) = column.properties
    format_ = learn_formats(cells.sample.filter(property=property_), type_)[property_]
    readable = len(read(cells, column.properties, type_, format_, sampled=True))
    return format_ if 2 * readable > column.count else None


def repeats(cells: Cells, column: Column, other: Column) -> bool:
    """Whether nearly all that a column says, another says as well, as a date of birth does the year."""
    sample = sampled_cells(cells)
    ours, theirs = (sample.filter(pl.col("property").is_in(each.properties)) for each in (column, other))
    both = ours.join(theirs, on="entity")
    one, another = pl.col("text"), pl.col("text_right")
    if column.type == "person" and len(other.properties) > 1:
        return len(column.properties) == 1 and _share(both, one.str.contains(another, literal=True)) > 0.5
    inside = another.str.starts_with(one) if column.type == "date" else one == another
    # Two columns of a few values are equal in a few rows by chance.
    return column.distinct > 2 and both["entity"].n_unique() > column.count / 2 and _share(both, inside) > 0.9


def _share(both: pl.DataFrame, holds: pl.Expr) -> float:
    return float(both.group_by("entity").agg(holds.any().alias("holds"))["holds"].to_numpy().sum()) / max(
        both["entity"].n_unique(), 1
    )


def whole_address(column: Column, spare: list[Column]) -> Column:
    """A street with the columns of its house, letter, flat and further lines, if those have no partner."""
    line = re.sub(r" ?(?:line )?\d+$", "", column.header)
    extra = {}
    for each in spare:
        bare_number = (
            each.header in ("no", "nr", "num", "number", "numero") and "numbered" not in column.format
        )
        part = (
            "house"
            if bare_number
            else next((name for name in ("house", "letter", "flat") if f"part={name}" in each.format), "")
        )
        if part or (each.type == "address" and re.fullmatch(rf"{line} (?:line )?\d+", each.header)):
            extra[part or each.header] = each
    members = sorted([column, *extra.values()], key=lambda each: each.header)
    return replace(column, properties=tuple(each.properties[0] for each in members))


def _singles(cells: Cells, sample: pl.DataFrame) -> list[Column]:
    value = pl.col("text")
    facts = sample.group_by("property").agg(
        pl.col("header", "is_name").first(),
        words=(value.str.count_matches(r"[ ,;]+") + 1).mean(),
        digits=value.str.contains("[0-9]").mean(),
        distinct=value.n_unique(),
        count=pl.len(),
    )
    facts = facts.sort(-pl.col("count").cast(pl.Int64), "header", "property").head(MOST_COLUMNS)
    return [
        Column((property_,), cells.types[property_], cells.formats[property_], *rest)
        for property_, *rest in facts.sort("header", "property").rows()
    ]


def _columns(cells: Cells) -> list[Column]:
    columns, parts = _singles(cells, cells.sample), defaultdict(list)
    for column in columns:
        parts[part_of(cells, column.properties[0])].append(column)
    for type_, (needed, optional) in _SPLIT.items():
        count = len(parts[needed[0]])
        if all(len(parts[name]) == count for name in needed):
            names = needed + [name for name in optional if len(parts[name]) == count]
            for members in zip(*(parts[name] for name in names), strict=True):
                columns = [each for each in columns if each not in members] + [_joined(members, type_)]
    for unit in parts["unit"]:
        if amount := _amount_of(unit, columns):
            columns = [each for each in columns if each not in (amount, unit)] + [_with_unit(amount, unit)]
    split = [each for each in columns if each.type == "person" and len(each.properties) > 1]
    return sorted(_without_full_names(cells, columns, split), key=lambda each: each.header)


def _amount_of(unit: Column, columns: list[Column]) -> Column | None:
    """The one column of numbers whose header shares a word with the units', or else names an amount."""
    numbers = [each for each in columns if each.type == "number" and "units" not in each.format]
    named = [each for each in numbers if set(each.header.split()) & set(unit.header.split())]
    found = named or [each for each in numbers if re.search(_AMOUNTS, each.header)]
    return found[0] if len(found) == 1 else None


def _with_unit(amount: Column, unit: Column) -> Column:
    return replace(amount, properties=amount.properties + unit.properties, format=frozenset(["units"]))


def _without_full_names(cells: Cells, columns: list[Column], split: list[Column]) -> list[Column]:
    """Beside given and family names, a full name says nothing new."""
    for parts in split:
        wordy = (each for each in columns if each.type in ("person", "text") and each.words < 2 * parts.words)
        full = [each for each in wordy if repeats(cells, replace(each, type="person"), parts)]
        named = replace(parts, holds_names=any(each.holds_names for each in (parts, *full)))
        columns = [named if each == parts else each for each in columns if each not in full]
    return columns


def _joined(members: tuple[Column, ...], type_: str) -> Column:
    first, second = members[:2]
    return replace(
        first,
        properties=tuple(each.properties[0] for each in members),
        type=type_,
        format=first.format & {"birth"},
        header=" ".join(word for word in first.header.split() if word in second.header.split()),
        holds_names=first.holds_names and second.holds_names,
        words=first.words + second.words,
    )
