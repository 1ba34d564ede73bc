"""Turns text as people write it into comparable words."""

from graphkin.text.normalise import (
    fold,
    is_placeholder,
    joined,
    normal_form,
    readable,
    spell_signs,
    spelling,
    unescape,
    words,
)

__all__ = [
    "fold",
    "is_placeholder",
    "joined",
    "normal_form",
    "readable",
    "spell_signs",
    "spelling",
    "unescape",
    "words",
]
