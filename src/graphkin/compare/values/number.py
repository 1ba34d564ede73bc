"""Numbers, sums of money, durations and quantities with units."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from graphkin.compare.values.base import (
    CLOSE,
    DIFFERENT,
    FAINT,
    LOOSE,
    PARTIAL,
    TEXT,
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
    setting,
    share,
)
from graphkin.text.edits import amended
from graphkin.text.quantities import UNIT, unit_size

# The greatest relative difference at each level, in steps of about four.
DIFFERENCES = {VARIANT: 0.005, CLOSE: 0.02, PARTIAL: 0.08, FAINT: 0.3}

MONEY = (
    "prices?|costs?|amount|amt|total|sum|fee|value|salary|income|revenue|balance|debit|credit|rrp|msrp"
    "|preis|betrag|prix|precio"
)
MEASURES = (
    f"{MONEY}|weight|mass|height|length|width|depth|area|distance|duration|runtime|population|pop|count|age"
    "|elevation|altitude|score|rating|stock|quantity|qty|employees|votes|views|sales|budget|mileage|of"
    "|gewicht|poids|peso"
)
# Folding has spelled out the signs of most currencies.
_CURRENCY = r"(?:[a-z]{0,2}\$|eur|euros?|gbp|usd|chf|jpy|cny|cad|aud|inr|sek|nok|dkk|pln|brl|kr|rs|zl|y)"
_SIGNS = {
    "dollar": r".*\$|usd|cad|aud|brl",
    "eur": "euros?",
    "y": "jpy|cny",
    "kr": "sek|nok|dkk",
    "rs": "inr",
    "zl": "pln",
}
_CLOCK = "(?:([0-9]+):)?([0-9]+):([0-5][0-9])"
# Such as 5'11", 2 lb 3 oz and 1h 30m.
_TWO_UNITS = r"(?:pt)?([0-9]+) ?('|ft|lbs?|h|hrs?|m|min)\.? ?([0-9]+) ?(?:\"|''|in|oz|m|mins?|s|sec)\.?"
# For each first unit, the second and how many of it make the first.
_SMALLER = {"'|ft": ("in", 12), "lbs?": ("oz", 16), "h|hrs?": ("min", 60), "m|min": ("s", 60)}
_OTHER_UNITS = {"ms": ("s", 1e-3), "%": ("%", 1e-2)}
_SCALES = {"k|thousand|tsd": 1e3, "million|mio|mn": 1e6, "billion|mrd|bn": 1e9}
AMOUNT = (
    rf"[-+(]?(?:{_CURRENCY}\.? ?)?-?[.,]?[0-9](?:[0-9]*|[0-9]{{0,2}}(?:[.,' ][0-9]{{2,3}})*[.,' ][0-9]{{3}})"
    rf"(?:[.,][0-9]+|,-)?(?:e[+-]?[0-9]+)?(?: ?(?:{'|'.join(_SCALES)})\.?)?"
    rf" {{0,2}}(?:{_CURRENCY}|%|{UNIT})?[.)]?|{_CLOCK}|{_TWO_UNITS}"
)
_DIGITS = r"(?:(?-u:\B)[.,])?[0-9](?:[0-9.,' ]*[0-9])?(?:e[+-]?[0-9]+)?"
_PLAIN = r"^-?[0-9]+(?:\.[0-9]+)?$"


def _detected(sample: pl.DataFrame) -> pl.Series:
    return having(sample, nearly_all(AMOUNT) | headed(MEASURES) & most(AMOUNT))


def _flags() -> list[pl.Expr]:
    # "1,234" is ambiguous alone, so the column decides by its other values.
    comma = TEXT.str.contains(r",(?:[0-9]{1,2}|[0-9]{4,}|-)(?:[^0-9,.]|$)|\.[0-9]{3}[.,]|^0,").mean()
    point = TEXT.str.contains(r"\.(?:[0-9]{1,2}|[0-9]{4,})(?:[^0-9,.]|$)|,[0-9]{3}[.,]|^0\.").mean()
    unit = pl.col("header").first().str.extract(f" ({UNIT}|ms)$")
    has_units = share(f".*[0-9] *(?:{UNIT}|%)\\.?|{_CLOCK}") > 0
    # Under "amount" or "value", 5 m may be millions, but 5 ml is no money.
    money = headed(MONEY) & (~most(f".*[0-9] *(?:{UNIT})\\.?") | most(".*[0-9] *m\\.?"))
    measured = (has_units & (share(f"{_CURRENCY}.*") == 0) | unit.is_not_null()) & ~money
    whole = TEXT.str.contains(r"^[0-9]{1,4}(?:\.0)?$").all()
    return [
        flag("decimal comma", comma > point),
        flag("undecided", (comma + point == 0) & TEXT.str.contains("[0-9][.,][0-9]").any()),
        flag("unit=" + unit, unit.is_not_null() & measured),
        flag("units", measured),
        flag("currencies", most(f"[-+(]?{_CURRENCY}.*|.*[0-9 ]{_CURRENCY}") & ~measured),
        flag(
            LOOSE, ~measured & (headed(MEASURES) | ~whole) | headed("duration|runtime") | (share(_CLOCK) > 0)
        ),
        flag("negative", most("[^0-9]*[-(].*")),
        flag("part=day", headed("day|dd|tag|jour|dia") & whole),
        flag("part=month", headed("month|mm|monat|mois|mes") & whole),
    ]


def _reconciled(ours: Format, theirs: Format) -> list[tuple[Format, Format]]:
    """Against bare numbers, units are left out or converted, whichever fits. So is the sign of debits."""

    def readings(one: Format, other: Format) -> list[Format]:
        found = [one | {"bare"}, one | {"bare", "in base"}] if "units" in one - other else [one]
        found += [each | {"decimal comma"} for each in found if "undecided" in one - other]
        return found + [each | {"negated"} for each in found if "negative" in one - other]

    both = {"in currency"} if "currencies" in ours & theirs else set()
    return [(one | both, other | both) for one in readings(ours, theirs) for other in readings(theirs, ours)]


def _canonical(texts: pl.Series, format_: Format) -> pl.Series:
    """
    >>> _canonical(pl.Series(["$1,299.00", "0.5 kg", "3:45", "many"]), frozenset()).to_list()
    ['1299', '500 g', '225 s', None]
    """
    simple = texts.str.contains("^-?[0-9]+$" if "decimal comma" in format_ else _PLAIN)
    numbers = texts.cast(pl.Float64, strict=False).set(~simple, None)
    units = pl.repeat(setting(format_, "unit"), len(texts), eager=True)
    rows = (~simple).arg_true()
    rows = rows.filter(texts.gather(rows).str.contains(f"^(?:{AMOUNT})$")) if len(rows) else rows
    if len(rows):
        amounts = _amounts(texts.gather(rows), "decimal comma" in format_)
        numbers.scatter(rows, amounts["number"])
        units.scatter(rows, amounts["unit"].fill_null(setting(format_, "unit")))
    sizes = {unit: _OTHER_UNITS.get(unit) or unit_size(unit) for unit in units.unique()}
    if any(sizes) and ("bare" not in format_ or "in base" in format_):
        factors = units.replace_strict({unit: size for unit, (_, size) in sizes.items()})
        numbers = (numbers * factors).round_sig_figs(12)
    numbers = 0 - numbers if "negated" in format_ else numbers
    spelled = numbers.cast(pl.String).str.strip_suffix(".0")
    # A float would round the longest whole numbers.
    spelled = texts.zip_with(simple & (numbers.abs() >= 1e15), spelled)
    if "in currency" in format_:
        return spelled + once_each(texts.str.replace(_DIGITS, " "), _currencies)
    if not any(sizes) or "bare" in format_:
        return spelled
    return spelled + units.replace_strict({unit: f" {base}".rstrip() for unit, (base, _) in sizes.items()})


def _currencies(texts: pl.Series) -> pl.Series:
    """With a space before each. A sign stands for all the currencies that use it."""
    found = texts.str.extract(rf"(?:^|[^a-z])({_CURRENCY})(?:[^a-z]|$)")
    for sign, names in _SIGNS.items():
        found = found.str.replace(f"^(?:{names})$", sign)
    return (" " + found).fill_null("")


def _amounts(texts: pl.Series, decimal_comma: bool) -> pl.DataFrame:
    """The `number` and `unit` of texts that are amounts."""
    texts = amended(texts, ":", lambda clocks: _seconds(clocks).cast(pl.String) + " s")
    texts = amended(texts, f"^{_TWO_UNITS}$", _in_one_unit)
    # After a currency, "m" is no metre.
    texts = amended(texts, "m$", lambda some: some.str.replace(f"^({_CURRENCY}.*[0-9]) ?m$", "$1 million"))
    digits = texts.str.extract_all(_DIGITS).list.first()
    marks = {".": "", ",": ".", "'": "", " ": ""} if decimal_comma else dict.fromkeys(",' ", "")
    # Before one or two digits, either sign is decimal, whatever the rest of the column has.
    unusual, usual = (".", ",") if decimal_comma else (",", ".")
    digits = amended(
        digits,
        f"^[0-9]+[{unusual}][0-9]{{1,2}}$",
        lambda some: some.str.replace(unusual, usual, literal=True),
    )
    numbers = digits.str.replace_many(marks).cast(pl.Float64, strict=False)
    # What stands around the digits is the same in most values, and is read once.
    around = texts.str.replace(_DIGITS, "0")
    distinct = around.unique()
    scales = (
        pl.when(TEXT.str.contains(rf"0 ?(?:{words})(?-u:\b)")).then(by) for words, by in _SCALES.items()
    )
    factors, units = distinct.to_frame("text").select(
        factor=pl.coalesce(*scales, 1.0) * pl.when(TEXT.str.contains("^[^0]*[-(]")).then(-1).otherwise(1),
        unit=TEXT.str.extract(rf"0 *({UNIT}|%)\.?$"),
    )
    numbers = numbers * around.replace_strict(distinct, factors, return_dtype=pl.Float64)
    return pl.DataFrame(
        {
            "number": numbers.round_sig_figs(15),
            "unit": around.replace_strict(distinct, units, return_dtype=pl.String),
        }
    )


def _in_one_unit(texts: pl.Series) -> pl.Series:
    large, unit, small = texts.str.extract_groups(_TWO_UNITS).struct.unnest()
    for pattern, (smaller, parts) in _SMALLER.items():
        total = large.cast(pl.Float64) * parts + small.cast(pl.Float64)
        texts = (total.cast(pl.String) + f" {smaller}").zip_with(unit.str.contains(f"^(?:{pattern})$"), texts)
    return texts


def _seconds(clocks: pl.Series) -> pl.Series:
    hours, minutes, seconds = clocks.str.extract_groups(_CLOCK).struct.unnest().cast(pl.Int64, strict=False)
    return hours.fill_null(0) * 3600 + minutes * 60 + seconds


def amounts_of(canonical: pl.Series) -> pl.DataFrame:
    """The `number` and `unit` of canonical values."""
    parts = canonical.str.split_exact(" ", 1).struct.rename_fields(["number", "unit"]).struct.unnest()
    return parts.with_columns(pl.col("number").cast(pl.Float64, strict=False))


def _levels(left: pl.Series, right: pl.Series, format_: Format) -> Levels:
    (ours, our_unit), (theirs, their_unit) = amounts_of(left), amounts_of(right)
    pairs = pl.DataFrame({"ours": ours, "theirs": theirs, "other_unit": our_unit != their_unit})
    one, other = pl.col("ours"), pl.col("theirs")
    apart = (one - other).abs() / pl.max_horizontal(one.abs(), other.abs())
    # Small whole numbers number things, and the next one is another episode or room.
    best = VARIANT if format_ & {LOOSE, "units"} else PARTIAL
    rules = ((apart <= most_apart, min(level, best)) for level, most_apart in DIFFERENCES.items())
    return graded(pairs, (pl.col("other_unit"), DIFFERENT), (one == other, VARIANT), *rules)


def _blocks(canonical: pl.Series, _: Format) -> list[pl.Series]:
    """Two grids of logarithms, one shifted by half a step."""
    steps = amounts_of(canonical)["number"].abs().log() / (2 * DIFFERENCES[VARIANT])
    return [(steps + shift).floor().cast(pl.String) for shift in (0, 0.5)]


def span(numbers: pl.Series) -> float:
    """How many whole numbers lie from the least to the greatest of these."""
    found = numbers.drop_nulls().to_numpy()
    whole = len(found) and np.isfinite(found).all() and (found % 1 == 0).all()
    return float(np.ptp(found) + 1) if whole else np.inf


def _domain(canonical: pl.Series) -> float:
    numbers = amounts_of(canonical)["number"]
    return min(span(numbers), span((numbers * 100).round(6)))


def _composed(parts: Mapping[str, pl.Expr]) -> pl.Expr:
    """An amount with its unit."""
    return pl.concat_str(parts.values(), separator=" ", ignore_nulls=True)


NUMBER = ValueType("number", _detected, _canonical, _levels, _flags, _reconciled, _blocks, _domain, _composed)
