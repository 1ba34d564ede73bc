"""The types of values. Each module tells its type, spells its values one way and grades their agreement."""

from graphkin.compare.values.base import (
    CLOSE,
    DIFFERENT,
    EQUAL,
    FAINT,
    LOOSE,
    MISSING,
    PARTIAL,
    VARIANT,
    Format,
    Levels,
    ValueType,
)
from graphkin.compare.values.telling import TYPES, canonical, learn_formats, tell_types

__all__ = [
    "CLOSE",
    "DIFFERENT",
    "EQUAL",
    "FAINT",
    "LOOSE",
    "MISSING",
    "PARTIAL",
    "TYPES",
    "VARIANT",
    "Format",
    "Levels",
    "ValueType",
    "canonical",
    "learn_formats",
    "tell_types",
]
