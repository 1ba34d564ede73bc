"""Names of organisations, in which legal forms and generic words count for little."""

from functools import cache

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
    graded,
    having,
    headed,
    most,
    share,
)
from graphkin.compare.values.text import ends, leftovers, phrase_levels, plain_words, same_letters
from graphkin.text import fold, initials
from graphkin.text.edits import amended

# In a list of firms, at least this share of the names has a legal form.
LEGAL_SHARE = 0.15

_HEADERS = (
    "company|companies|organi[sz]ation|org|firm|firma|business|employer|manufacturer|maker|supplier|vendor"
    "|publisher|institution|unternehmen|societe|entreprise|empresa"
)
# The commonest forms tell the type, so that the full list is loaded only for organisations.
_COMMON_FORMS = (
    r"inc|ltda?|limited|l\.?l\.?c|llp|plc|corp|corporation|co|company|gmbh|ag|kg|s\.?a|s\.?a\.?s|[bn]\.?v"
    r"|s\.?a?\.?r\.?l|s\.p\.a|s\.l|ab|oyj?|a/s|aps|o\.o|s\.r\.o|kft|k\.k|bhd"
)
# The list has only the short forms of these, and a column of fixed width cuts them off anywhere.
_SPELLED_FORMS = (
    "(?:public |private )?(?:limited|ltd)(?: liab[a-z]*)?|comp(?:an?)?|corpor[a-z]*|incorp[a-z]*|partnership"
    "|proprietary|aktiengesellschaft|gesellschaft mit beschrankter haftung|societe anonyme|societa per azioni"
    "|sociedad (?:anonima|limitada)|(?:besloten|naamloze) vennootschap|aktiebolag|pt[ey]|pvt"
)
# The forms that stand before the name in their countries.
_LEADING_FORMS = "ooo|oao|zao|pao|llc|[op]?jsc|pt|sarl|eurl|uab|ab|oy"
_ACRONYM = "^[a-z]{2,8}$"
_GENERIC = (
    "and of the group grp holding holdings international intl global worldwide enterprises industries "
    "services svcs solutions systems partners associates company sons bros brothers "
    "et und y gruppe groupe grupo gruppo"
)


def _detected(sample: pl.DataFrame) -> pl.Series:
    legal = share(rf".* (?:{_COMMON_FORMS})\.?|(?:{_LEADING_FORMS}) .*") >= LEGAL_SHARE
    named = headed(f"(?:{_HEADERS})(?: name)?$") & most(".*[a-z]{2}.*")
    return having(sample, (named | legal) & most(".{0,100}"))


@cache
def _legal_forms() -> str:
    from cleanco import countrysources, typesources

    terms = pl.Series([term for _, term in (*typesources(), *countrysources())])
    forms = _closed_up(fold(terms)).unique().sort()
    return "|".join(forms.filter(forms.str.contains("^[a-z ]{2,}$")))


def _closed_up(folded: pl.Series) -> pl.Series:
    """With "l.l.c." as one word."""
    dotted = amended(folded, r"\.[a-z]", lambda some: some.str.replace_all(r"(?-u:\b)([a-z])\.", "$1"))
    return plain_words(dotted)


def _canonical(texts: pl.Series, _: Format) -> pl.Series:
    """
    >>> _canonical(pl.Series(["the acme tool co., l.l.c.", "smith & sons gmbh"]), frozenset()).to_list()
    ['acme tool', 'smith and sons']
    """
    names = _closed_up(texts).str.replace(f"^(?:the|{_LEADING_FORMS}) | the$", "")
    names = names.str.replace(f"(?: (?:and )?(?:{_SPELLED_FORMS}|{_legal_forms()}))+$", "")
    return names.zip_with(names != "", texts)


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    levels, short_forms = phrase_levels(left, right), _acronym_levels(left, right)
    same_start = (left.str.head(3) == right.str.head(3)).to_numpy()
    rows = np.flatnonzero(((levels > DIFFERENT) | same_start) & (left + right).str.contains(" ").to_numpy())
    left, right = left[rows], right[rows]
    rest = leftovers(left, right).with_columns(
        spelled=levels[rows], joined=same_letters(left, right), ours=left, theirs=right
    )
    ours, theirs = (side.list.set_difference(_GENERIC.split()).list.len() > 0 for side in (LEFT, RIGHT))
    # The first word is the distinctive one more often than any other.
    first_lacking = pl.any_horizontal(
        side.list.contains(pl.col(name).str.extract("^[^ ]*", 0))
        for side, name in ((LEFT, "ours"), (RIGHT, "theirs"))
    )
    spelled, nothing_left = pl.col("spelled"), LEFT.list.len() + RIGHT.list.len() == 0
    acronym = (spelled == CLOSE) & ~(pl.col("ours").str.contains(" ") & pl.col("theirs").str.contains(" "))
    levels[rows] = graded(
        rest,
        (pl.col("joined") | nothing_left, VARIANT),
        ((spelled == VARIANT) & ~(ours & theirs), VARIANT),
        (acronym, CLOSE),
        (ours & theirs, pl.when(first_lacking).then(DIFFERENT).otherwise(FAINT)),
        (first_lacking, spelled.clip(DIFFERENT, PARTIAL)),
        (ours | theirs, PARTIAL),
        (spelled >= DIFFERENT, CLOSE),
    )
    return np.maximum(levels, short_forms)


def _acronym_levels(left: pl.Series, right: pl.Series) -> Levels:
    """CLOSE where one name is the initials of the other, or is the acronym that the other ends with."""
    levels = np.full(len(left), DIFFERENT, np.int8)
    for short, long in ((left, right), (right, left)):
        fits = short.str.contains(_ACRONYM) & (short.str.head(1) == long.str.head(1))
        rows = (fits & long.str.contains(" ", literal=True)).arg_true()
        short, long = short.gather(rows), long.gather(rows)
        forms = [*initials(long), long.str.extract("[^ ]*$", 0)]
        levels[rows.to_numpy()[np.any([(form == short).to_numpy() for form in forms], axis=0)]] = CLOSE
    return levels


ORGANISATION = ValueType("organisation", _detected, _canonical, _levels, blocks=ends, wordy=True)
