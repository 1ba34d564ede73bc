"""Street addresses. The house, its letter and the flat decide.

The canonical form is "flat|house|the other words".
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from graphkin.compare.values.base import (
    CLOSE,
    DIFFERENT,
    FAINT,
    LEFT,
    PARTIAL,
    RIGHT,
    VARIANT,
    Format,
    Levels,
    ValueType,
    flag,
    graded,
    having,
    headed,
    most,
    nearly_all,
    once_each,
)
from graphkin.compare.values.text import leftovers, phrase_levels
from graphkin.text.edits import amended

HEADERS = (
    "[a-z]*address|addr|street|road|strasse|anschrift|adresse|adres|rue|direccion|calle|indirizzo"
    "|straat|endereco|adress|domicilio|morada|ulica"
)
# The usual short forms. "Saint" shares its own with "street".
_LONG_FORMS = {
    "street": "st|saint",
    "road": "rd",
    "avenue": "ave|av|avenida|avda",
    "lane": "ln",
    "drive": "dr",
    "court": "ct",
    "place": "pl",
    "square": "sq",
    "close": "cl",
    "crescent": "cres",
    "terrace": "ter|terr|tce",
    "gardens": "gdns",
    "boulevard": "blvd|bd",
    "highway": "hwy",
    "parkway": "pkwy",
    "circle": "cir",
    "strasse": "str|straat",
    "plaza": "plz|pza",
    "floor": "fl|flr",
    "building": "bldg",
    "ulica": "ul|ulitsa",
    "north": "n",
    "south": "s",
    "east": "e",
    "west": "w",
    "northeast": "ne",
    "northwest": "nw",
    "southeast": "se",
    "southwest": "sw",
}
_WORDS = {f" {short} ": f" {long} " for long, shorts in _LONG_FORMS.items() for short in shorts.split("|")}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_WORDS |= {f" {word} ": f" {number} " for number, word in enumerate(_ORDINALS.split(), 1)}
_WAYS = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|court|ct|place|square|close|crescent|terrace|way|boulevard"
    "|blvd|[a-z]*(?:strasse|str|weg|gasse|platz|straat|laan|gatan|vej)|rue|calle|avenida|via|rua"
    "|grove|gardens|hill|walk|row|highway|hwy|allee|ring|damm|gracht|plein|vagen|gata|katu|plaza|piazza|ul"
)
_FLAT = (
    r"(?:(?:^| )(?:flat|flt|ap|app|apt|apto|appt|apart?ament[a-z]*|ap+art[e]?ment|unit|suite|ste|room|rm|whg"
    r"|wohnung|top|bus|bte|int|interno|lgh|kv) +(?:no |nr |#)?| #) ?([a-z]?[0-9]+(?:-?[a-z])?|[a-z])(?: |$)"
)
# A lone n, s, e or w after the number is a point of the compass.
_HOUSE = r"(?:^| )(?:no |nr |#)?([0-9]{1,5}(?:[-/][0-9]+)?(?:[-/]?[a-z]| ?bis| ?ter| [a-df-h])?)(?: |$)"
_RESPELLED = {
    "^(?:flat |unit |apt |suite )?([0-9]+[a-z]?) ?/ ?([0-9])": "flat $1 $2",
    "(?:floor|level|fl|etage|piso) ([0-9]+)(,|$)|([0-9]+)(?:st|nd|rd|th|e)? (?:floor|fl|etage)": "$1${3}fl$2",
    r"(^| )([a-z])\.([a-z])": "$1$2$3",
    "^([0-9]+) ?- ?([0-9]+ [a-z])": "$1-$2",
    "^c[/.] ?": "calle ",
    r"^([0-9]+[a-z]?,? )?(?:r\.?|rua) ": "${1}rue ",
}
_GAP = r"[^a-z0-9 #/\p{Han}-]|  "
# What tells one floor, door or numbered street from the next.
_MARK = "(?:^| )(?:[0-9]{1,3}[a-z]{0,2}|[a-z]|north|south|east|west|left|right|ground)(?: |$)"


def _detected(sample: pl.DataFrame) -> pl.Series:
    numbered = nearly_all(".*[0-9].*") & most(f"(?:.* )?(?:{_WAYS})(?:[ .,].*)?") & most(".{0,100}")
    return having(sample, headed(HEADERS) & most(r".*[a-z\p{Han}]{3}.*") & ~headed(_OTHER_PARTS) | numbered)


_OTHER_PARTS = "city|town|state|country|county|region|locality|zip|postcode|type|ip|mac|web"


def _canonical(texts: pl.Series, _: Format) -> pl.Series:
    """
    >>> found = pl.Series(["flat 2, 70 mill ln.", "2/70 mill lane", "hauptstr. 5 a"])
    >>> _canonical(found, frozenset()).to_list()
    ['2|70|mill lane', '2|70|mill lane', '|5a|haupt strasse']
    """
    for pattern, spelled in _RESPELLED.items():
        texts = texts.str.replace(pattern, spelled) if texts.str.contains(pattern).any() else texts
    texts = amended(texts, "[,.']", lambda some: some.str.replace_many({", ": " ", ". ": " ", "'": ""}))
    texts = amended(texts, _GAP, lambda some: some.str.replace_all(f"(?: *(?:{_GAP}) *)+", " "))
    flat, texts = _taken_out(texts, _FLAT)
    house, texts = _taken_out(texts, _HOUSE)
    flat, house = (
        amended(part, "[ /-][a-z]", lambda some: some.str.replace("[ /-]([a-z])", "$1"))
        for part in (flat, house)
    )
    return flat + "|" + house + "|" + once_each(texts, _street)


def _street(texts: pl.Series) -> pl.Series:
    """With short forms spelled out."""
    texts = amended(
        texts, "[a-z]str", lambda some: some.str.replace("([a-z])(str|strasse|straat)( |$)", "$1 $2$3")
    )
    texts = amended(
        texts, "[0-9][a-z]", lambda some: some.str.replace_all("([0-9])(?:st|nd|rd|th)( |$)", "$1$2")
    )
    padded = " " + texts.str.replace_many([" ", "-", "/", "#"], ["  "]) + " "
    words = padded.str.replace_many(_WORDS).str.strip_chars().str.replace_all("  ", " ", literal=True)
    return amended(words, "  ", lambda some: some.str.replace_all(" +", " "))


def _taken_out(texts: pl.Series, pattern: str) -> tuple[pl.Series, pl.Series]:
    """What the group of a pattern finds, or nothing; and the rest."""
    rows = texts.str.contains(pattern).arg_true()
    some = texts.gather(rows)
    # Groups are slow to find, so they are looked for only in the few distinct matches.
    groups = once_each(some.str.extract_all(pattern).list.first(), lambda whole: whole.str.extract(pattern))
    found = pl.repeat("", len(texts), eager=True).scatter(rows, groups)
    return found, texts.clone().scatter(rows, some.str.replace(pattern, " "))


def _composed(parts: Mapping[str, pl.Expr]) -> pl.Expr:
    flat = parts.get("flat", pl.lit(None, pl.String)).str.replace("^([a-z]?[0-9]+[a-z]?|[a-z])$", "flat $1")
    rest = (part for name, part in parts.items() if name not in ("flat", "house", "letter"))
    house = parts.get("house", pl.lit(None, pl.String)) + parts.get("letter", pl.lit("")).fill_null("")
    return pl.concat_str(flat, house, *rest, separator=", ", ignore_nulls=True)


def _parts(addresses: pl.Series) -> list[pl.Series]:
    return addresses.str.split_exact("|", 2).struct.unnest().get_columns()


def _street_levels(left: pl.Series, right: pl.Series) -> Levels:
    levels = phrase_levels(left, right)
    rows = np.flatnonzero((levels > DIFFERENT) & (left != right).to_numpy())
    rest = leftovers(left[rows], right[rows]).with_columns(spelled=levels[rows])
    spelled, ours, theirs = pl.col("spelled"), LEFT.list.len() > 0, RIGHT.list.len() > 0
    marks = (side.list.join(" ").str.contains(_MARK) for side in (LEFT, RIGHT))
    levels[rows] = graded(
        rest,
        (pl.all_horizontal(marks), DIFFERENT),
        # Strangers share words such as "street", so a word of its own on each side costs a level.
        (ours & theirs, (spelled - 1).clip(DIFFERENT, PARTIAL)),
        ((spelled == VARIANT) | ~(ours | theirs), VARIANT),
        (spelled >= PARTIAL, CLOSE),
        (spelled >= FAINT, FAINT),
    )
    return levels


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    (flat, house, street), (other_flat, other_house, other_street) = _parts(left), _parts(right)
    other_door = (house != other_house) & (house != "") & (other_house != "")
    other_door |= (flat != other_flat) & (flat != "") & (other_flat != "")
    levels = np.full(len(left), DIFFERENT, np.int8)
    rows = np.flatnonzero(~other_door)
    found = _street_levels(street[rows], other_street[rows])
    same_door = ((house == other_house) & (flat == other_flat)).to_numpy()[rows]
    # With the same number, words on one side only are its town or postcode.
    longer = (found == CLOSE) & (house != "").to_numpy()[rows]
    levels[rows] = np.where(same_door, found + longer, found.clip(max=PARTIAL))
    return levels


def _blocks(addresses: pl.Series, _: Format) -> list[pl.Series]:
    _flat, house, street = _parts(addresses)
    return [house + street.str.head(3), house + street.str.extract("^[^ ]*", 0).str.tail(3)]


ADDRESS = ValueType(
    "address",
    _detected,
    _canonical,
    _levels,
    lambda: [flag("numbered", most(".*[0-9].*"))],
    blocks=_blocks,
    composed=_composed,
    wordy=True,
)
