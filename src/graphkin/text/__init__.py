"""Turns text as people write it into comparable words."""

from graphkin.text.dictionary import english_counts
from graphkin.text.negation import DENIALS, affirmed, denied, has_denial
from graphkin.text.normalise import (
    FUNCTION_WORDS,
    as_numbers,
    fold,
    is_placeholder,
    joined,
    normal_form,
    readable,
    sounds,
    spell_formulas,
    spell_signs,
    spell_symbols,
    spelling,
    unescape,
    words,
)
from graphkin.text.opposites import alternatives, less_prefix
from graphkin.text.phrases import (
    epithets,
    glosses,
    has_aside,
    has_glosses,
    head_phrases,
    heads,
    may_be_binomial,
    upright,
    without_asides,
)
from graphkin.text.shortenings import capital_words, initials, stopped_words

__all__ = [
    "DENIALS",
    "FUNCTION_WORDS",
    "affirmed",
    "alternatives",
    "as_numbers",
    "capital_words",
    "denied",
    "english_counts",
    "epithets",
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
    "less_prefix",
    "may_be_binomial",
    "normal_form",
    "readable",
    "sounds",
    "spell_formulas",
    "spell_signs",
    "spell_symbols",
    "spelling",
    "stopped_words",
    "unescape",
    "upright",
    "without_asides",
    "words",
]
