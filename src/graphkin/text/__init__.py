"""Turns text as people write it into comparable words."""

from graphkin.text.negation import DENIALS, affirmed, denied, has_denial
from graphkin.text.normalise import (
    FUNCTION_WORDS,
    fold,
    is_placeholder,
    joined,
    normal_form,
    readable,
    sounds,
    spell_formulas,
    spell_signs,
    spelling,
    unescape,
    words,
)
from graphkin.text.opposites import exclusive_sets
from graphkin.text.phrases import glosses, has_aside, has_glosses, head_phrases, heads, without_asides
from graphkin.text.shortenings import capital_words, initials, stopped_words

__all__ = [
    "DENIALS",
    "FUNCTION_WORDS",
    "affirmed",
    "capital_words",
    "denied",
    "exclusive_sets",
    "fold",
    "glosses",
    "has_aside",
    "has_denial",
    "has_glosses",
    "head_phrases",
    "heads",
    "initials",
    "is_placeholder",
    "joined",
    "normal_form",
    "readable",
    "sounds",
    "spell_formulas",
    "spell_signs",
    "spelling",
    "stopped_words",
    "unescape",
    "without_asides",
    "words",
]
