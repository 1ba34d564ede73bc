"""A field, and how one side's values of it are read."""

import dataclasses
from dataclasses import dataclass

import polars as pl

from graphkin.compare.values import TYPES, Format, canonical
from graphkin.compare.values.base import setting
from graphkin.index import Index
from graphkin.index.cells import Cells


@dataclass(frozen=True)
class Field:
    """Properties of the source and of the target that hold the same thing.

    A side has several where one value is split over columns, as a place is into latitude and longitude.
    """

    source: tuple[int, ...]
    target: tuple[int, ...]
    type: str
    firm: bool
    """Whether another value contradicts a match, as another birth date does and another price does not."""
    holds_names: bool
    """Whether it is the entities' label on both sides."""
    formats: tuple[Format, Format] = (frozenset(), frozenset())
    aspect: str = ""
    """The part of each value that is compared, such as a person's "given" names; nothing for all of it."""
    container: int | None = None
    """The side whose longer texts only contain the values of the other, as titles do colours."""
    vocabulary: tuple[int, ...] = dataclasses.field(default=(), repr=False)
    """The keys of the values that repeat as categories do. In a container, others are not looked for."""
    synonyms: tuple[tuple[int, int], ...] = dataclasses.field(default=(), repr=False)
    """The keys of the source's categories with those of the target's words for them."""

    def properties(self, side: int) -> tuple[int, ...]:
        return (self.source, self.target)[side]


def read(
    cells: Cells, properties: tuple[int, ...], type_: str, format_: Format, *, sampled: bool = False
) -> pl.DataFrame:
    """The `entity` and canonical `text` of each value that can be read as a type, by entity."""

    def compute() -> pl.DataFrame:
        values = (cells.sample if sampled else cells.folded).filter(pl.col("property").is_in(properties))
        texts = values.select("entity", "text")
        if len(properties) > 1:
            texts = _composed(cells, cells.spelled(values), properties, type_)
        if separator := TYPES[type_].separator:
            texts = _split(texts, separator)
        found = texts.with_columns(canonical(texts["text"], type_, format_)).drop_nulls()
        return found.sort("entity", maintain_order=True)

    return cells.cached(("read", properties, type_, format_, sampled), compute)


def sampled_cells(cells: Cells) -> pl.DataFrame:
    """The sample, with the columns of the frame of cells."""
    return cells.cached("sample", lambda: cells.spelled(cells.sample))


def part_of(cells: Cells, property_: int) -> str:
    """Which part of a split value a property holds, if any."""
    return setting(cells.formats[property_], "part")


def shown_properties(field: Field, index: Index, side: int) -> tuple[int, ...]:
    """The properties by which a user knows a field: of a split name, only the part that is compared."""
    own = tuple(each for each in field.properties(side) if part_of(index.cells, each) == field.aspect != "")
    return own or field.properties(side)


def _split(texts: pl.DataFrame, separator: str) -> pl.DataFrame:
    listed = texts["text"].str.contains(separator)
    each = pl.col("text").str.replace_all(f" *(?:{separator}) *", "\n").str.split("\n")
    return pl.concat([texts.filter(~listed), texts.filter(listed).with_columns(each).explode("text")])


def _composed(cells: Cells, values: pl.DataFrame, properties: tuple[int, ...], type_: str) -> pl.DataFrame:
    parts = values.select(pl.col("entity").unique())
    names = [_part_name(cells, each, type_) for each in properties]
    for name, property_ in zip(names, properties, strict=True):
        own = values.filter(property=property_).select("entity", pl.col("text").alias(name))
        if own["entity"].n_unique() < len(own):
            own = own.group_by("entity").min()
        parts = parts.join(own, on="entity", how="left")
    compose = TYPES[type_].composed
    assert compose is not None
    return parts.select("entity", text=compose({name: pl.col(name) for name in names})).drop_nulls()


def _part_name(cells: Cells, property_: int, type_: str) -> str:
    bare_number = type_ == "address" and cells.types[property_] in ("number", "code")
    return part_of(cells, property_) or ("house" if bare_number else str(property_))
