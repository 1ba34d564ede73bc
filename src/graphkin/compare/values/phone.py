"""Telephone numbers, compared without the prefixes that depend on where the call is made from."""

from functools import cache

import polars as pl

from graphkin.compare.values.base import (
    CLOSE,
    EDITS,
    PARTIAL,
    SHORTER,
    VARIANT,
    Format,
    Levels,
    ValueType,
    either_way,
    flag,
    graded,
    having,
    headed,
    most,
    nearly_all,
    optionally,
    with_edits,
)
from graphkin.text.edits import amended

# A subscriber's number has at least six digits. National numbers have up to ten in most countries, so the
# last ten also leave out a trunk prefix such as 1 or 8.
SHORTEST, LONGEST = 6, 10

HEADERS = (
    "[a-z]*phones?|tel|tele?f[oa]?n?[a-z]*|tlf|ph|mob|mobil[a-z]*|movil|cell|cell?ulare?|handy|fax|msisdn|gsm"
    "|portable|rufnummer"
)
_EXTENSION = r"(?: *(?:x|ext|extension|#)[. ]*[0-9]+|\.0)"
_DIALLED = rf"(?:tel:)? ?[+(]*[0-9](?:[ ()./-]*[0-9]){{{SHORTEST - 1},16}}{_EXTENSION}?"
_PLAINLY = r"(?:tel:|\(?\+)[0-9][0-9 ()./-]{7,}|\([0-9]{2,5}\)[0-9 -]{6,}|(?:[0-9]{3}[ .-]){2}[0-9]{4}"
_WITH_TRUNK = r"0[0-9]{1,4}(?:[ /.-]+[0-9]{2,8}){1,4}"


def _detected(sample: pl.DataFrame) -> pl.Series:
    trunk = nearly_all(_WITH_TRUNK) & nearly_all("(?:[^0-9]*[0-9]){10,11}")
    return having(
        sample, headed(HEADERS) & most(f"{_DIALLED}(?: ?(?:[,;|]|or ).*)?") | most(_PLAINLY) | trunk
    )


@cache
def _international_prefix() -> str:
    from phonenumbers import supported_calling_codes

    return rf"^(?:\+|00|\+?011)(?:{'|'.join(map(str, sorted(supported_calling_codes())))})"


def _canonical(texts: pl.Series, format_: Format) -> pl.Series:
    """
    >>> _canonical(pl.Series(["+44 (0)20 7946 0018", "020 7946 0018", "ask"]), frozenset()).to_list()
    ['2079460018', '2079460018', None]
    """
    texts = amended(
        texts, r"[a-z#,;]|\.0$", lambda some: some.str.extract(_DIALLED, 0).str.replace(_EXTENSION + "$", "")
    )
    digits = texts.str.replace_many(list(" ()./-"), [""])
    if "international" in format_:
        digits = amended(digits, "^[1-9]", lambda some: "+" + some)
    # 011 leads abroad from North America, but starts shorter numbers at home elsewhere.
    digits = amended(
        digits, r"^(?:\+|00|011[0-9]{10})", lambda some: some.str.replace(_international_prefix(), "")
    )
    digits = digits.str.tail(LONGEST).str.strip_chars_start("0")
    return digits.set(~digits.str.contains(f"^[0-9]{{{SHORTEST},}}$").fill_null(False), None)


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    unprefixed = either_way(lambda one, other: one.str.ends_with(other))
    return graded(
        with_edits(left, right),
        (unprefixed & (SHORTER > SHORTEST + 1), VARIANT),
        (unprefixed, CLOSE),
        # The next number is another subscriber's as often as it is a slip.
        (EDITS == 1, PARTIAL),
    )


PHONE = ValueType(
    "phone",
    _detected,
    _canonical,
    _levels,
    # A spreadsheet drops the plus before a country's code.
    lambda: [flag("no prefix", most("[1-9].*"))],
    optionally("no prefix", "international"),
    blocks=lambda digits, _: [digits.str.tail(SHORTEST + 2)],
    separator="[,;|]| or ",
)
