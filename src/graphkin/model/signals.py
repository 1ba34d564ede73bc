"""The signals that the scorer reads, and what each means."""

from collections.abc import Mapping
from typing import NamedTuple

from graphkin.errors import GraphkinError


class Signal(NamedTuple):
    """More of it speaks for a pair if its `direction` is 1, and against it if that is -1."""

    direction: int
    topic: str
    """The clause of the evidence that it belongs to."""
    meaning: str


SIGNALS = {
    "exact": Signal(1, "names", "Two names are equal but for case, accents, plurals or spacing."),
    "words": Signal(1, "names", "The words of one name have counterparts in the other."),
    "letters": Signal(1, "names", "The names are spelled alike."),
    "edits": Signal(1, "names", "A slip or two of the keyboard turns one name into the other."),
    "core": Signal(1, "names", "The words agree, but for those in brackets or in a qualifying clause."),
    "contained": Signal(1, "names", "One name holds the words of the other."),
    "begins": Signal(1, "names", "One name begins with the other."),
    "part": Signal(1, "names", "One name lists the other, or gives it in brackets."),
    "synonyms": Signal(1, "names", "They have a name in common, or better several."),
    "implied": Signal(1, "names", "A word that one name lacks names something above it."),
    "modifier": Signal(1, "names", "One name has a word more, which tells it from nothing else."),
    "variant": Signal(1, "names", "The names have the same words in other forms."),
    "analogy": Signal(1, "names", "Other pairs whose names differ in the same words fit each other best."),
    "conflict": Signal(-1, "names", "The names differ in a number, a side, a negation or an opposite."),
    "replaced": Signal(-1, "names", "Each name has a rare word of its own."),
    "contrast": Signal(-1, "names", "The words that differ tell other entities of the inputs apart."),
    "established": Signal(-1, "names", "Each name has a word of its own, and the inputs use both elsewhere."),
    "meaning": Signal(1, "meaning", "The names are close in meaning."),
    "translation": Signal(1, "meaning", "The names mean the same in their two languages."),
    "prominence": Signal(1, "meaning", "No other names come as close in meaning across the languages."),
    "description": Signal(1, "description", "The definitions or comments share rare words."),
    "identifier": Signal(1, "identifier", "Both carry one code or cross-reference."),
    "cited": Signal(1, "identifier", "One gives the id of the other."),
    "background": Signal(1, "background", "The background ontology links both to one of its entities."),
    "values": Signal(1, "values", "The values share rare words, whichever column holds them."),
    "attributes": Signal(1, "values", "The columns agree as they do in matches, and not as in strangers."),
    "rarity": Signal(1, "values", "Few other pairs would have these values in common."),
    "contradiction": Signal(-1, "values", "A date, a code or a person's name differs, as it seldom does."),
    "disagreement": Signal(-1, "values", "Another column differs, as it seldom does in a match."),
    "near_miss": Signal(-1, "values", "More pairs differ in just these columns than errors would explain."),
    "instances": Signal(1, "instances", "The two classes have instances with similar names."),
    "neighbours": Signal(1, "neighbours", "Their neighbours are partners."),
    "support": Signal(1, "neighbours", "They have matched neighbours that few other pairs have."),
    "ancestry": Signal(1, "neighbours", "They lie below the same matched classes."),
    "clash": Signal(-1, "neighbours", "They are instances of classes that have other partners."),
    "signature": Signal(1, "signature", "The two properties have corresponding domains and ranges."),
    "mismatch": Signal(-1, "signature", "Their domains or their ranges are classes with other partners."),
    "usage": Signal(1, "usage", "The two properties give partners the same values or neighbours."),
}
# Saved settings may weigh these, which the competition has taken over.
RETIRED = ("lookalikes", "sparseness")


def check_weights(factors: Mapping[str, float]) -> None:
    """Refuse a factor on anything but a signal."""
    if unknown := sorted(set(factors) - {*SIGNALS, *RETIRED}):
        raise GraphkinError(f'no signal is called "{unknown[0]}". Weigh any of: {", ".join(SIGNALS)}.')
