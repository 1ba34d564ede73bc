"""Fields: the columns or properties of two inputs that hold one thing, and how far their values agree."""

from graphkin.compare.fields.aligning import task_fields
from graphkin.compare.fields.comparing import field_blocks, field_density, field_keys, field_levels
from graphkin.compare.fields.field import Field
from graphkin.compare.values import CLOSE, DIFFERENT, EQUAL, FAINT, MISSING, PARTIAL, VARIANT

__all__ = [
    "CLOSE",
    "DIFFERENT",
    "EQUAL",
    "FAINT",
    "MISSING",
    "PARTIAL",
    "VARIANT",
    "Field",
    "field_blocks",
    "field_density",
    "field_keys",
    "field_levels",
    "task_fields",
]
