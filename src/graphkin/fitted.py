"""What a run fitted to its inputs, as plain data: headers and statistics, and never a value."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, get_args, get_origin

from graphkin.errors import GraphkinError

REMEDY = "Write the file again with --save-settings, or delete its tables [fitted]."


@dataclass(frozen=True)
class FittedField:
    """Columns that hold the same thing, how they are read, and what agreement in them is worth."""

    source: Sequence[str]
    target: Sequence[str]
    type: str
    firm: bool
    holds_names: bool
    m: Sequence[float]
    """The chance of each level of agreement among matches, from different to equal."""
    u: Sequence[float]
    """The same among strangers."""
    aspect: str = ""
    container: str = ""
    """The side whose texts only contain the values of the other, if any."""
    categories: bool = False
    """Whether its values repeat."""
    source_format: Sequence[str] = ()
    target_format: Sequence[str] = ()


@dataclass(frozen=True)
class NearMiss:
    """How far more pairs differ in just these fields, counted from 1, than errors explain."""

    fields: Sequence[int]
    excess: float


@dataclass(frozen=True)
class Fitted:
    """With this among the settings, a run decides as the one that it comes from did."""

    duplicates: bool
    """Whether it was a run of `dedupe`."""
    records: bool
    """Whether the inputs were tables of records, and not lists of names or graphs."""
    sizes: Sequence[int]
    """The numbers of sources and targets."""
    source_names: Sequence[str] = ()
    """The columns that held the names."""
    target_names: Sequence[str] = ()
    prior: float = 0.0
    thresholds: Mapping[str, float] = field(default_factory=dict)
    groups: Mapping[str, Sequence[float]] = field(default_factory=dict)
    pools: Mapping[str, Mapping[str, Sequence[float]]] = field(default_factory=dict)
    fields: Sequence[FittedField] = ()
    near_misses: Sequence[NearMiss] = ()

    @classmethod
    def of(cls, table: Any) -> Self:
        """From the table of a settings file.

        >>> Fitted.of({"duplicates": False, "records": True, "sizes": [5, 9]}).sizes
        [5, 9]
        """
        found: Self = _checked(cls, table, "fitted")
        return found

    def table(self) -> dict[str, Any]:
        """The reverse of `of`, without the entries that are empty."""
        return asdict(self, dict_factory=lambda items: {k: v for k, v in items if v not in ((), [], {}, "")})


def damaged(place: str) -> GraphkinError:
    return GraphkinError(f"{place} is not as this version of graphkin writes it. {REMEDY}")


def _checked(wanted: Any, given: Any, place: str) -> Any:
    """`given` as the type `wanted`."""
    origin = get_origin(wanted)
    if origin is Sequence and isinstance(given, list | tuple):
        return [_checked(get_args(wanted)[0], each, place) for each in given]
    if origin is Mapping and isinstance(given, Mapping):
        return {name: _checked(get_args(wanted)[1], each, f"{place}.{name}") for name, each in given.items()}
    if wanted in (Fitted, FittedField, NearMiss) and isinstance(given, Mapping):
        types = {each.name: each.type for each in fields(wanted)}
        entries = {name: _checked(types.get(name), each, f"{place}.{name}") for name, each in given.items()}
        try:
            return wanted(**entries)
        except TypeError as missing:
            raise damaged(place) from missing
    if wanted is float and type(given) in (int, float) and math.isfinite(given):
        return float(given)
    if wanted in (bool, int, str) and type(given) is wanted:
        return given
    raise damaged(place)
