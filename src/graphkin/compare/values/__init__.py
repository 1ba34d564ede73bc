"""The types of values. Each module detects its type, spells its values one way and grades their agreement."""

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
from graphkin.compare.values.detection import TYPES, canonical, detect_types, learn_formats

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
    "detect_types",
    "learn_formats",
]
