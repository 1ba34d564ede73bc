"""Detects the type and the format of each property from its header and a sample of its values."""

from functools import partial

import polars as pl

from graphkin.compare.values import (
    address,
    code,
    coordinates,
    date,
    email,
    number,
    organisation,
    person,
    phone,
    text,
)
from graphkin.compare.values.base import Format, ValueType, once_each
from graphkin.execution.threads import parallel_map

# A budget: a thread reads so many values at a time.
BLOCK = 100_000

# A property gets the first type that it fits.
TYPES: dict[str, ValueType] = {
    each.name: each
    for each in (
        email.EMAIL,
        coordinates.COORDINATES,
        coordinates.LATITUDE,
        coordinates.LONGITUDE,
        date.DATE,
        phone.PHONE,
        code.CODE,
        number.NUMBER,
        address.ADDRESS,
        organisation.ORGANISATION,
        person.PERSON,
        text.PLAIN,
    )
}


def detect_types(sample: pl.DataFrame) -> dict[int, str]:
    """The name of each property's type."""
    types: dict[int, str] = {}
    for each in TYPES.values():
        if sample.is_empty():
            break
        found = each.detected(sample)
        types |= dict.fromkeys(found, each.name)
        sample = sample.filter(~pl.col("property").is_in(found.implode())) if len(found) else sample
    return types


def learn_formats(sample: pl.DataFrame, type_: str) -> dict[int, Format]:
    """The format of each property, if its values are read as this type."""
    flags = (flag.alias(str(place)) for place, flag in enumerate(TYPES[type_].flags()))
    rows = sample.group_by("property").agg(flags).rows()
    return {property_: frozenset(filter(None, found)) for property_, *found in rows}


def canonical(texts: pl.Series, type_: str, format_: Format) -> pl.Series:
    """The canonical form of folded texts, or null."""

    def read(some: pl.Series) -> pl.Series:
        blocks = (some.slice(at, BLOCK).alias("text") for at in range(0, max(len(some), 1), BLOCK))
        return pl.concat(parallel_map(partial(TYPES[type_].canonical, block, format_) for block in blocks))

    return once_each(texts, read).alias("text")
