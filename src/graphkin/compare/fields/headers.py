"""How surely two headers name the same thing."""

import re
from functools import cache

from graphkin.compare.values import address, code, date, number, phone
from graphkin.text.quantities import UNIT

SAME, SYNONYMOUS, NARROWER, HINTED, UNRELATED, OPPOSED = 1.0, 0.9, 0.6, 0.3, 0.0, -0.1

_SYNONYMS = {
    "birth": date.BIRTH,
    "death": "died|dod|deceased",
    "postcode": code.POSTCODES,
    "phone": phone.HEADERS,
    "email": "e ?mail(?: address)?|mail|courriel|correo",
    "house": code.HOUSES,
    "flat": code.FLATS,
    "address": address.HEADERS,
    "price": number.MONEY,
    "town": "city|place|suburb|village|locality|municipality|commune|ville|ort|stadt|ciudad|citta|plaats",
    "origin": "from",
    "destination": "to",
    "region": "state|province|county|canton|bundesland",
    "country": "nation|land|pays|pais",
    "sex": "gender|geschlecht|sexe|sexo",
    "colour": "color|farbe|couleur",
    "maker": "manufacturer|brand|make|mfr",
    "venue": "journal|booktitle",
    "author": "creator|writer",
    "website": "web ?site|url|homepage|web|www",
    "category": "type|kind|class|genre",
    "quantity": "qty|count",
    "weight": "mass|wt|gewicht|poids|peso",
    "duration": "runtime|running time|length",
}
# Words that leave the meaning of a header as it is.
_FILLERS = {"of", "the", "has", "in", "at", "on", "name", "no", "nr", "num", "number", "code", "full", "line"}
_FILLERS |= {"date", "year"}
_MEASURED = rf"\b({number.MEASURES}|size|volume|capacity|dose|strength|net|time) (?:in )?(?:{UNIT}|ms)$"


@cache
def header_likeness(ours: str, theirs: str) -> float:
    """OPPOSED headers share a word and differ in another, as "start date" and "end date" do.

    HINTED ones share only a number, or one is the first letters of the other.

    >>> header_likeness("date of birth", "born"), header_likeness("q 1", "q 2")
    (0.9, -0.1)
    """
    if ours.replace(" ", "") == theirs.replace(" ", ""):
        return SAME if ours else UNRELATED
    one, other = header_meaning(ours), header_meaning(theirs)
    left, right = _lacking(one, other), _lacking(other, one)
    if not left and not right:
        return SYNONYMOUS if one or set(ours.split()) & set(theirs.split()) else UNRELATED
    shared = one - left or other - right or set(ours.split()) & set(theirs.split())
    if not shared:
        short, long = sorted((ours, theirs), key=len)
        return HINTED if short and long.startswith(short) else UNRELATED
    if not left or not right:
        return NARROWER
    return HINTED if all(word.isdigit() for word in shared) else OPPOSED


@cache
def header_meaning(header: str) -> frozenset[str]:
    """Its words but for fillers, with one word for all that are synonyms."""
    header = re.sub(r"\b(birth|death)(?=date|place|year)", r"\1 ", header)
    header = re.sub(_MEASURED, r"\1", header)
    for word, synonyms in _SYNONYMS.items():
        header = re.sub(rf"\b(?:{synonyms})\b", word, header)
    return frozenset(word.lstrip("0") or word for word in header.split()) - _FILLERS


def _lacking(words: frozenset[str], others: frozenset[str]) -> frozenset[str]:
    """The words that are not among the others, even cut short."""

    def cut_short(short: str, long: str) -> bool:
        return len(short) >= 3 and short.isalpha() and long.startswith(short)

    return frozenset(
        word
        for word in words - others
        if not any(cut_short(word, each) or cut_short(each, word) for each in others)
    )
