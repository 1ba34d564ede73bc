"""Codes: postcodes, article and order numbers, DOIs, web addresses. One character makes another code."""

import numpy as np
import polars as pl

from graphkin.compare.values import number
from graphkin.compare.values.base import (
    CLOSE,
    EDITS,
    FAINT,
    LEFT,
    LONGER,
    PARTIAL,
    RIGHT,
    SHORTER,
    TEXT,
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
    share,
    with_edits,
)
from graphkin.text.edits import amended

# Shorter codes are one edit apart by chance.
SHORTEST = 4

POSTCODES = "post ?codes?|postal|zip|zipcode|plz|postleitzahl|cp|cep|cap|pin ?code|eircode"
# Codes that mean the same in any table, unlike a firm's own article numbers.
PUBLIC = f"{POSTCODES}|doi|isbn|issn|ean|upc|gtin|barcode|orcid|pmid|ssn|iban|vat|vin|cas|lei|npi|nhs|isrc"
HOUSES = "(?:house|street|building|door|civic|st) ?(?:no|nr|num|number)|hausn(?:r|ummer)|huisnummer|^house$"
FLATS = "flat|apt|apartment|suite|^unit(?: no| number)?$"
_OWN = "ids?|identifier|[a-z]*code|key|ref|reference|sku|mpn|serial|[a-z]*nummer|numero|no$|nr$|number$|num$"
_URL = r"(?:https?://|www\.)\S+"
_DOI = r"(?:doi: ?)?10\.[0-9]{4,}/\S+"
_LONG_POSTCODE = "^(?:[a-z]{1,2}-([0-9]{4,5})|([0-9]{5})-[0-9]{4})$"
_PREFIX = r"^(https?://\S*/|[a-z]+[-:_/#. ]+|[a-z]{2,})[a-z]?[0-9]"
_MIXED = r"[a-z0-9_./:#-]*[0-9][a-z0-9_./:#-]*|[a-z0-9]*[0-9][a-z0-9]* [0-9][a-z0-9]{2}"


def _detected(sample: pl.DataFrame) -> pl.Series:
    lengths = TEXT.str.strip_suffix(".0").str.len_bytes()
    one_width = (lengths == lengths.median()).mean() >= 0.8
    round_numbers = share("[0-9]*00(?:\\.0)?") > 0.5
    digits = nearly_all(rf"[0-9]{{{SHORTEST},}}(?:\.0)?") & (one_width | (share("0[0-9]+") > 0))
    named = headed(f"{PUBLIC}|{HOUSES}|{FLATS}") | headed(_OWN) & most(f".{{{SHORTEST},}}")
    mixed = nearly_all(_MIXED) & ~most(number.AMOUNT) & ~pl.col("is_name").first()
    return having(
        sample,
        named & most(r"(?:\S+ ){0,3}\S*[0-9]\S*(?: \S{1,4}){0,3}") & ~headed("of")
        | digits & ~round_numbers & ~headed(number.MEASURES)
        | mixed
        | most(f"{_URL}|{_DOI}"),
    )


def _flags() -> list[pl.Expr]:
    prefix = TEXT.str.extract(_PREFIX)
    return [
        flag("prefixed", prefix.eq_missing(prefix.drop_nulls().mode().min().fill_null("")).mean() >= 0.8),
        flag("postcode", headed(POSTCODES)),
        flag("web", most(_URL)),
        flag("isbn", headed("isbn")),
        flag("dotted", share(r"[0-9]+\.[0-9]*[1-9][0-9]*") > 0),
        flag("public", headed(f"{PUBLIC}|{HOUSES}|{FLATS}") | most(_DOI)),
        flag("part=house", headed(HOUSES)),
        flag("part=flat", headed(FLATS) & ~headed(HOUSES)),
    ]


def _canonical(texts: pl.Series, format_: Format) -> pl.Series:
    """
    >>> codes = pl.Series(["06420", "6420.0", "zx1 8bw", "https://doi.org/10.5555/ab"])
    >>> _canonical(codes, frozenset()).to_list()
    ['6420', '6420', 'zx18bw', '105555ab']
    """

    def closed_up(some: pl.Series) -> pl.Series:
        some = some if "dotted" in format_ else some.str.strip_suffix(".0")
        some = amended(some, "doi", lambda dois: dois.str.replace(r"^(?:\S*doi\.org/|doi:)", ""))
        some = amended(some, f"^{_URL}$", lambda urls: urls.str.replace(r"^(?:https?://)?(?:www\.)?", ""))
        some = amended(some, r"^[1-9][.,][0-9]+e\+[01]?[0-9]$", _written_out)
        some = some.set(some.str.contains(r"[a-z]{3} [a-z]{3,} |(?: \S+){6}"), None)
        return some.str.replace_all(r"[^a-z0-9+\p{Han}]+", "")

    if "without prefix" in format_:
        texts = texts.str.strip_prefix(texts.str.extract(_PREFIX).fill_null(""))
    if "postcode" in format_:
        # Without the country of "D-10115", and the block of "02139-4307".
        texts = amended(texts, "-", lambda some: some.str.replace(_LONG_POSTCODE, "$1$2"))
    codes = amended(texts, "[^a-z0-9]", closed_up)
    if "isbn" in format_:
        # An ISBN-13 is the ISBN-10 after 978, with another check digit.
        codes = codes.str.replace("^(?:isbn)?(?:978)?([0-9]{9})[0-9x]$", "$1")
    codes = amended(codes, "^0[0-9]", lambda some: some.str.replace("^0+([0-9])", "$1"))
    return codes.replace("", None)


def _written_out(codes: pl.Series) -> pl.Series:
    """A spreadsheet shows a long code as 4.00638E+12. If that has lost digits, there is no code."""
    digits, exponent = codes.str.replace("[.,]", "").str.split_exact("e+", 1).struct.unnest()
    return digits.set(digits.str.len_bytes() != exponent.cast(pl.UInt32) + 1, None)


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    extended = either_way(lambda one, other: one.str.starts_with(other) | one.str.ends_with(other))
    half = (LONGER + 1) // 2
    return graded(
        with_edits(left, right),
        (LONGER < SHORTEST, 0),
        (extended & (SHORTER > SHORTEST) & (EDITS > 1), CLOSE),
        # The next code is another thing's as often as it is a slip.
        (EDITS == 1, PARTIAL),
        ((LEFT.str.head(half) == RIGHT.str.head(half)) & (half < 2 * SHORTEST), FAINT),
    )


def _domain(codes: pl.Series) -> float:
    """The span of the numbers, where the codes are one series."""
    if codes.str.replace("[0-9]+$", "").n_unique() > 1:
        return np.inf
    return number.span(codes.str.extract("[0-9]+$", 0).cast(pl.Float64))


CODE = ValueType(
    "code", _detected, _canonical, _levels, _flags, optionally("prefixed", "without prefix"), domain=_domain
)
