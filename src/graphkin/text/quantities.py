"""Quantities with units, in one spelling: 0.5 kg, 500G and 500 grams are all "500 g"."""

import re
from functools import cache
from math import floor, log10

import polars as pl

from graphkin.text.edits import amended

# A Greek mu reaches this module spelled out. Folding has made milli and mega one letter, so each unit lists
# the prefixes that it is used with.
_POWERS = {"n": -9, "u": -6, "m": -3, "c": -2, "d": -1, "": 0, "k": 3, "M": 6, "g": 9, "t": 12}
_PREFIX_NAMES = {
    "n": "nano",
    "u": "mc|mu |micro",
    "m": "milli",
    "c": "centi",
    "d": "deci",
    "": "",
    "k": "kilo",
    "M": "mega",
    "g": "giga",
    "t": "tera",
}
_METRIC = {
    "g": ("num k", "gram|gramme|gm|gr"),
    "l": ("umcd ", "litre|liter|ltr"),
    "m": ("numc k", "metre|meter"),
    "w": (" k", "watt"),
    "v": ("m k", "volt"),
    "hz": (" kMg", "hertz"),
    "b": ("kMgt", "byte"),
    "ah": ("m ", "amp hour"),
}
# Each with its metric unit, and the name of its size in `scipy.constants`.
_CUSTOMARY = {
    "lb": ("lbs?|pounds?", "kg", "pound"),
    "oz": ("oz|ounces?", "kg", "ounce"),
    "inch": ('inch(?:es)?|in|"', "m", "inch"),
    "ft": ("ft|foot|feet", "m", "foot"),
    "yd": ("yds?|yards?", "m", "yard"),
    "mi": ("mi|miles?", "m", "mile"),
    "floz": ("fl ?oz", "kl", "fluid_ounce"),
    "gal": ("gal|gallons?", "kl", "gallon"),
    "m2": (r"m2|sq\.? ?m", "m2", None),
    "ha": ("ha|hectares?", "m2", "hectare"),
    "acre": ("acres?", "m2", "acre"),
    "s": ("s|secs?|seconds?", "s", None),
    "min": ("mins?|minutes?", "s", "minute"),
    "h": ("h|hrs?|hours?", "s", "hour"),
}
_TIMES = {"hour": "h", "hr": "h", "minute": "min", "sec": "s"}


def _metric_units() -> dict[str, tuple[str, int]]:
    """Each spelling of a metric unit, with its base unit and power of ten."""
    units = {"kilo": ("g", 3), "kilos": ("g", 3), "kgs": ("g", 3), "tonne": ("g", 6), "tonnes": ("g", 6)}
    for base, (prefixes, names) in _METRIC.items():
        for prefix in (letter.strip() for letter in prefixes):
            starts = [prefix.lower(), *_PREFIX_NAMES[prefix].split("|")]
            ends = [base, *(name + plural for name in names.split("|") for plural in ("", "s"))]
            units |= {start + end: (base, _POWERS[prefix]) for start in starts for end in ends}
    return units


_UNITS = _metric_units()
_ONE_FORM = {unit: f"{base}{power}" for unit, (base, power) in _UNITS.items()} | _TIMES
_METRIC_UNIT = "|".join(sorted(_UNITS, key=lambda unit: (-len(unit), unit)))
UNIT = "|".join([_METRIC_UNIT, *(spellings for spellings, *_ in _CUSTOMARY.values())])
# The units as `spell_quantities` writes them.
SYMBOLS = [prefix.strip().lower() + base for base, (prefixes, _) in _METRIC.items() for prefix in prefixes]
_QUANTITY = rf"(?-u:\b)[0-9]+(?:[.,][0-9]+)*[ -]{{0,2}}(?:{_METRIC_UNIT})(?-u:\b)"
_NAMED = "(?:kilo|mega|milli)?(?:joule|calorie|kelvin|newton|pascal|ampere|coulomb|radian|degree|bit)s?"
_MEASURE = rf"(?:{UNIT}|{_NAMED}|(?:[mnu]|milli|micro|nano)?mol(?:es?)?|days?|years?)"
_RATE = rf"(?-u:\b)({_MEASURE}[23]?) ?/ ?((?:square |cubic )?{_MEASURE}[23]?)(?-u:\b)"
_RECIPROCAL = rf"^reciprocal ((?:square |cubic )?{_MEASURE})$"
_PARTS = re.compile(r"([0-9.,]+)[ -]*(.+)")


def spell_quantities(folded: pl.Series) -> pl.Series:
    """With each metric quantity under the prefix that puts its number between 1 and 1000.

    >>> spell_quantities(pl.Series(["flour 0.5kg", "1,000 mcg tablet", "b12"])).to_list()
    ['flour 500 g', '1 mg tablet', 'b12']
    """

    def respelled(texts: pl.Series) -> pl.Series:
        marked = texts.str.replace_all(_QUANTITY, "\x02$0\x03")
        found = marked.str.extract_all("\x02[^\x03]*\x03").explode().drop_nulls().unique().to_list()
        return marked.str.replace_many(found, [_respelled(each[1:-1]) for each in found]) if found else texts

    return amended(folded, "[0-9][ -]{0,2}[a-z]", lambda some: amended(some, _QUANTITY, respelled))


def spell_ratios(folded: pl.Series) -> pl.Series:
    """With a word for each stroke or colon that divides, so that the order of its two sides counts.

    >>> spell_ratios(pl.Series(["mg/l", "waist:hip ratio", "and/or"])).to_list()
    ['mg per l', 'waist to hip ratio', 'and/or']
    """

    def spelled(texts: pl.Series) -> pl.Series:
        texts = amended(texts, "[a-z][23]? ?/ ?[a-z]", lambda some: some.str.replace_all(_RATE, "$1 per $2"))
        texts = amended(texts, "^reciprocal ", lambda some: some.str.replace(_RECIPROCAL, "per $1"))
        return amended(
            texts, r"\bratio\b", lambda some: some.str.replace("([a-z0-9]) ?[/:] ?([a-z])", "$1 to $2")
        )

    return amended(folded, "[/:]|^reciprocal ", spelled)


def as_units(words: pl.Series) -> pl.Series:
    """With one form for a unit's name and its symbol.

    >>> as_units(pl.Series(["milligram", "mg", "hour", "h"])).to_list()
    ['g-3', 'g-3', 'h', 'h']
    """
    return words.replace(_ONE_FORM)


def _respelled(quantity: str) -> str:
    parts = _PARTS.fullmatch(quantity)
    if parts is None or parts[2] not in _UNITS:
        return quantity
    digits = re.sub(r"(?<!^0),(?=\d{3}\b)", "", parts[1]).replace(",", ".")
    if digits.count(".") > 1 or not 0 < float(digits) < 1e15:
        return quantity
    base, power = _UNITS[parts[2]]
    steps = [prefix.strip() for prefix in _METRIC[base][0] if _POWERS[prefix.strip()] % 3 == 0]
    size = floor(log10(float(digits))) + power
    prefix = max((step for step in steps if _POWERS[step] <= size), key=_POWERS.__getitem__, default=steps[0])
    return f"{float(digits) * 10.0 ** (power - _POWERS[prefix]):.12g} {prefix.lower()}{base}"


@cache
def unit_size(unit: str) -> tuple[str, float]:
    """The base unit of a unit, and how many of that it is. An unknown unit is its own base.

    >>> unit_size("kg"), unit_size("minutes")
    (('g', 1000.0), ('s', 60.0))
    """
    if unit in _UNITS:
        return _UNITS[unit][0], 10.0 ** _UNITS[unit][1]
    for spellings, metric, name in _CUSTOMARY.values():
        if re.fullmatch(spellings, unit):
            from scipy import constants

            size = getattr(constants, name) if name else 1.0
            return metric.removeprefix("k"), size * (1000 if metric.startswith("k") else 1)
    return unit, 1.0
