"""Dates, with or without a time, and bare years. The canonical form is ISO 8601, as far as it is known."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from graphkin.compare.values.base import (
    CLOSE,
    DIFFERENT,
    EDITS,
    FAINT,
    LEFT,
    PARTIAL,
    RIGHT,
    SHORTER,
    TEXT,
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
    once_each,
    share,
    with_edits,
)
from graphkin.compare.values.number import MEASURES, span
from graphkin.text.edits import amended

# As in spreadsheets, two digits are a year from 1930 to 2029, and day 25569 is 1 January 1970.
FIRST_SHORT_YEAR, SERIAL_OF_1970 = 1930, 25569
YEAR, MONTH, DAY, MINUTE = 4, 7, 10, 16  # The lengths of a canonical date up to each.

BIRTH = (
    "born|birth[a-z]*|dob|d o b|yob|bday|geb|geboren|geburt[a-z]*|geboorte[a-z]*|naissance|na[sc]+i[a-z]+"
    "|fodsel[a-z]*|fodelse[a-z]*|urodzenia|rozhdeniya"
)
_YEARS = "years?|yr|yob|[a-z]*jahr|annee|ano|anno|jaar"
_HEADERS = (
    f"{BIRTH}|{_YEARS}|[a-z]*dates?|[a-z]*datum|fecha|data|dt|day|dod|died|death|when|since|timestamp"
    "|created|updated|modified|published|released|founded|joined|opened|closed|issued|hired|expir[a-z]+|due"
)
# How the months start in the Germanic and Romance languages, in Polish, and in Russian once it is folded.
_MONTHS = [
    "[jy]an|ene|gen|sty",
    "fe[bv]|lut",
    "ma[ae]?r|mrz|mrt",
    "a[pvb]r|kwi",
    "ma[yigj]|mei",
    "jui?n|giu|cze|iyun",
    "jui?l|lug|lip|iyul",
    "a[uv]g|aou|ago|sie",
    "se[pt]|sent|wrz",
    "o[cktu]t|paz",
    "no[vy]|lis",
    "de[czks]|dic|gru",
]
_ROMAN_MONTHS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_NAME = f"(?:{'|'.join(_MONTHS)})[a-z]{{0,7}}"
_GAP = "(?:[-/., ]+(?:(?:of|de|del) )?)"
_DAY, _MONTH = "(?:[0-2]?[0-9]|3[01])(?:st|nd|rd|th|er|o)?", "(?:0?[1-9]|1[0-2])"
_LONG_YEAR, _ANY_YEAR = "[12][0-9]{3}", "(?:[12][0-9]{3}|'?[0-9]{2})"
_WEEKDAY = (
    "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[a-z]+(?:[dt]ag|di)|mittwoch|dimanche"
    "|lunes|martes|miercoles|jueves|viernes|sab[a-z]*|dom[a-z]*)[., ]+"
)
_TIME = r"(?:t|[, ]+(?:at )?)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?[.0-9]* ?([ap]m)?.*$"
_ZONE = "(?:z|[+-][0-9]{2}:[0-9]{2})$"
_SPELLED = "|".join(
    [
        f"[0-9]{{4}}(?:[-/.年]|nyeon) ?[0-9]{{1,2}}(?:[-/.月]|wol) ?[0-9]{{1,2}}(?:[日.]|il)?(?:{_ZONE})?",
        f"{_DAY}[-/. ]+(?:{'|'.join(_ROMAN_MONTHS)})[-/. ]+{_LONG_YEAR}",
        f"{_DAY}[-/. ]+{_DAY}[-/. ]+{_LONG_YEAR}",
        "[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}",
        f"(?:{_DAY}{_GAP}?{_NAME}|{_NAME}{_GAP}?{_DAY}[-/., ]){_GAP}?{_ANY_YEAR}",
        f"{_LONG_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        f"{_NAME}{_GAP}{_LONG_YEAR}",
    ]
)
# What is a date whatever its column is called.
DATED = f"(?:{_WEEKDAY})?(?:{_SPELLED})(?: ?[gr]\\.)?(?:{_TIME})?"
_TWO = "(?:0[1-9]|[12][0-9]|3[01])"
_YEAR_FIRST = f"(?:1[6-9]|20)[0-9]{{2}}(?:0[1-9]|1[0-2]){_TWO}(?:\\.0)?"
_YEAR_LAST = f"(?:[1-9]|{_TWO}){_TWO}(?:1[6-9]|20)[0-9]{{2}}(?:\\.0)?"
_SHORT = f"{_TWO}[-.]{_TWO}[-.][0-9]{{2}}"
_MONTHLY = f"{_LONG_YEAR}[-/]{_MONTH}|{_MONTH}[-/.]{_LONG_YEAR}|{_NAME}{_GAP}{_ANY_YEAR}"
_BARE_YEAR = r"[^0-9]{0,3}[12][0-9]{3}(?:\.0|[^0-9]{0,3})"
SERIAL = r"[1-6][0-9]{4}(?:\.[0-9]+)?"
_EPOCH = "1[0-9]{9}(?:[0-9]{3})?"
# The first or last date of a range, which databases and spreadsheets write for none at all.
_NO_DATE = "^(?:000|9999|1753-01-01|1899-12-3[01]|1900-01-01)"
_ISO = "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"
_ZONED = f"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}[t ][0-9:.]{{8,}}{_ZONE}"
_MIDNIGHT = "(?:[t ]00:00.*)?"


def _detected(sample: pl.DataFrame) -> pl.Series:
    possible = [DATED, _MONTHLY, _BARE_YEAR, SERIAL, _EPOCH, "[0-9]{6,8}(?:\\.0)?", "[0-9]+(?:[-.][0-9]+){2}"]
    plain = [DATED, _YEAR_FIRST, _YEAR_LAST, _SHORT, f"{_LONG_YEAR}-(?:0[1-9]|1[0-2])"]
    other = headed(f"{MEASURES}|id|no|nr|number|code|zip|postcode") & ~headed(f"date|{BIRTH}|{_YEARS}")
    years = nearly_all(r"(?:1[89][0-9]|20[0-3])[0-9](?:\.0)?")
    return having(
        sample,
        most(DATED)
        | (headed(_HEADERS) & most("|".join(possible)) | nearly_all("|".join(plain)) | years) & ~other,
    )


def _flags() -> list[pl.Expr]:
    year_last = share(_YEAR_LAST) > share(_YEAR_FIRST)
    compact = TEXT.str.strip_suffix(".0").str.zfill(8).str.replace("^([0-9]{2})([0-9]{2})[0-9]{4}$", "$1/$2/")
    spelled = pl.when(year_last).then(compact).otherwise(TEXT)
    spelled = spelled.str.replace("^([0-9]{2})([0-9]{2})([0-9]{2})$", "$1/$2/$3")
    first, second = (
        spelled.str.extract("^([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]", place).cast(pl.Int8) for place in (1, 2)
    )
    days_first, days_second = (first > 12).sum(), (second > 12).sum()
    short = f"(?:[0-9]{{1,2}}|{_NAME})[-/., ]*[0-9a-z]*[-/., a-z']+[0-9]{{2}}(?:{_TIME})?|[0-9]{{6}}"
    return [
        flag("year last", year_last),
        flag("year first", (first > 31).mean() > 0.1),
        flag("month first", days_second > days_first),
        flag("undecided", (days_first + days_second == 0) & (first.count() > 0)),
        flag("short years", share(short) > 0),
        flag("serials", most(SERIAL)),
        # Programs that need a whole date write the first day of a year or a month.
        flag("years", most(_BARE_YEAR) | nearly_all(f"[0-9]{{4}}-01-01{_MIDNIGHT}")),
        flag("part=year", most(_BARE_YEAR)),
        flag("months", most(_MONTHLY) | nearly_all(f"[0-9]{{4}}-[0-9]{{2}}-01{_MIDNIGHT}")),
        flag("times", most(f".*{_TIME}|{_EPOCH}") & ~most(".*[t ]00:00.*")),
        flag("zones", nearly_all(_ZONED)),
        flag("birth", headed(BIRTH)),
    ]


def _reconciled(ours: Format, theirs: Format) -> list[tuple[Format, Format]]:
    """Both are read no more finely than the coarser, and 01/02 either way if its column leaves that open."""
    coarse = {f"to {each}" for each in ("years", "months", "short years") if each in ours | theirs}
    coarse |= set() if "times" in ours & theirs else {"to days"}
    coarse |= {"in utc"} if {"zones", "times"} <= ours & theirs else set()

    def readings(one: Format, other: Format) -> list[Format]:
        swapped = [one | coarse | {"month first"}]
        if "undecided" not in one - other:
            return [one | coarse]
        return [*swapped, one | coarse] if "month first" in other else [one | coarse, *swapped]

    return [(one, other) for one in readings(ours, theirs) for other in readings(theirs, ours)]


def _canonical(texts: pl.Series, format_: Format) -> pl.Series:
    """
    >>> _canonical(pl.Series(["7th feb 74", "19740207", "07.02.1974", "1974.0"]), frozenset()).to_list()
    ['1974-02-07', '1974-02-07', '1974-02-07', '1974']
    """
    dates = amended(texts, ~texts.str.contains(_ISO), lambda some: _read(some, format_))
    # Databases write zeros for an unknown part.
    dates = amended(dates, f"-00|{_NO_DATE}", _without_unknown)
    if "to short years" in format_:
        year = _full_year(dates.str.head(YEAR).cast(pl.Int32) % 100)
        dates = year.cast(pl.String) + dates.str.slice(YEAR)
    lengths = {"to years": YEAR, "to months": MONTH, "to days": DAY}
    return dates.str.head(min((length for name, length in lengths.items() if name in format_), default=99))


def _without_unknown(dates: pl.Series) -> pl.Series:
    return dates.str.replace("-00.*", "").set(dates.str.contains(_NO_DATE), None)


def _full_year(short: pl.Series) -> pl.Series:
    return (short - FIRST_SHORT_YEAR) % 100 + FIRST_SHORT_YEAR


def _read(texts: pl.Series, format_: Format) -> pl.Series:
    texts = _counts_as_dates(texts, "serials" in format_)
    if "in utc" in format_:
        texts = amended(texts, f"^{_ZONED}", _in_utc)
    times = texts.clear(len(texts))
    timed = texts.str.contains(":", literal=True).arg_true()
    times.scatter(timed, _times(texts.gather(timed)))
    days = amended(texts, ":|z$", lambda some: some.str.replace(_TIME, "").str.replace(_ZONE, ""))
    days = amended(days, ~days.str.contains(_ISO), partial(once_each, read=partial(_days, format_=format_)))
    return days + times.fill_null("")


def _counts_as_dates(texts: pl.Series, serials: bool) -> pl.Series:
    """The serial days of spreadsheets, and seconds or milliseconds since 1970."""

    def spelled(seconds: pl.Series) -> pl.Series:
        return (seconds.round() * 1000).cast(pl.Int64).cast(pl.Datetime("ms")).dt.strftime("%F %T")

    if serials:
        texts = amended(
            texts,
            r"^[0-9]{1,5}(?:\.[0-9]+)?$",
            lambda days: spelled((days.cast(pl.Float64) - SERIAL_OF_1970) * 86400),
        )
    return amended(texts, f"^{_EPOCH}$", lambda counts: spelled(counts.str.head(10).cast(pl.Float64)))


def _in_utc(texts: pl.Series) -> pl.Series:
    iso = texts.str.to_uppercase().str.replace(" ", "T", literal=True)
    return iso.str.to_datetime("%FT%T%.f%#z", strict=False).dt.strftime("%F %T")


def _times(texts: pl.Series) -> pl.Series:
    """With a space before each. Midnight is no time, since programs add it to bare dates."""
    hour, minute, second, half = texts.str.extract_groups(_TIME).struct.unnest()
    hour = hour.cast(pl.Int8)
    hour = (hour % 12 + 12 * (half == "pm").cast(pl.Int8)).fill_null(hour)
    times = " " + hour.cast(pl.String).str.zfill(2) + ":" + minute + ":" + second.fill_null("00")
    return times.replace(" 00:00:00", None)


def _days(texts: pl.Series, format_: Format) -> pl.Series:
    """A day or month that does not exist is kept, so that a mistyped date stays close to the right one."""
    compact = (
        "([0-9]{1,2})([0-9]{2})([0-9]{4})" if "year last" in format_ else "([0-9]{4})([0-9]{2})([0-9]{2})"
    )
    spelled = TEXT.str.replace(_WEEKDAY, "").str.replace(r"^([0-9]+)\.0$", "$1")
    for pattern in compact, "([0-9]{2})([0-9]{2})([0-9]{2})":
        spelled = spelled.str.replace(f"^{pattern}$", "$1/$2/$3")
    named = pl.coalesce(
        pl.when(TEXT.str.contains(f"(?:^|[^a-z])(?:{start})|[0-9][-/. ]+{roman}[-/. ]+[0-9]")).then(month)
        for month, (start, roman) in enumerate(zip(_MONTHS, _ROMAN_MONTHS, strict=True), 1)
    )
    frame = texts.to_frame("text").select(spelled)
    frame = frame.select(
        named=named, numbers=TEXT.str.extract_all("[0-9]+"), short=TEXT.str.count_matches("[a-z]{2,}") <= 4
    )
    numbers, named = pl.col("numbers"), pl.col("named")
    one, two, three = (numbers.list.get(at, null_on_oob=True) for at in range(3))
    a, b = (each.cast(pl.Int32, strict=False) for each in (one, two))
    count, long_first = numbers.list.len(), one.str.len_bytes() == YEAR
    month_first = (b > 12) & (a <= 12) | (a <= 12) & ("month first" in format_)
    name, nothing = named.cast(pl.String), pl.lit(None, pl.String)
    layouts = [
        (named.is_not_null() & (count == 2) & long_first, one, name, two),
        (named.is_not_null() & (count == 2), two, name, one),
        (named.is_not_null() & (count == 1), one, name, nothing),
        (
            (count == 3) & (long_first | (three.str.len_bytes() < YEAR) & ("year first" in format_)),
            one,
            two,
            three,
        ),
        ((count == 3) & month_first, three, one, two),
        (count == 3, three, two, one),
        ((count == 2) & long_first & (b <= 12), one, two, nothing),
        ((count == 2) & (two.str.len_bytes() == YEAR) & (a <= 12), two, one, nothing),
        ((count == 1) & long_first, one, nothing, nothing),
    ]
    read = pl.coalesce(
        pl.when(fits & pl.col("short")).then(
            pl.concat_str(year, month.str.zfill(2), day.str.zfill(2), separator="-", ignore_nulls=True)
        )
        for fits, year, month, day in layouts
    )
    dates = amended(
        frame.lazy().select(read).collect().to_series(),
        "^[0-9]{2}-",
        lambda some: _full_year(some.str.head(2).cast(pl.Int32)).cast(pl.String) + some.str.slice(2),
    )
    return dates.str.extract("^[0-9]{4}(?:-[0-9]{2}){0,2}$", 0)


def _composed(parts: Mapping[str, pl.Expr]) -> pl.Expr:
    return pl.concat_str((parts[each] for each in ("year", "month", "day")), separator="-", ignore_nulls=True)


def _day_numbers(dates: pl.Series) -> pl.Series:
    return dates.str.head(DAY).str.to_date("%F", strict=False).cast(pl.Int32)


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    ours, theirs = left.str.head(DAY), right.str.head(DAY)
    pairs = with_edits(
        *(side.str.replace_all("-", "", literal=True) for side in (ours, theirs))
    ).with_columns(
        left=ours,
        right=theirs,
        days=(_day_numbers(left) - _day_numbers(right)).abs(),
        years=(left.str.head(YEAR).cast(pl.Int32) - right.str.head(YEAR).cast(pl.Int32)).abs(),
        same_minute=left.str.head(MINUTE) == right.str.head(MINUTE),
        timed=(left.str.len_bytes() > DAY) & (right.str.len_bytes() > DAY),
    )
    days, years, whole = pl.col("days"), pl.col("years"), SHORTER == DAY
    swapped = (LEFT.str.slice(5, 2) == RIGHT.str.slice(8, 2)) & (
        LEFT.str.slice(8, 2) == RIGHT.str.slice(5, 2)
    )
    # The first of January often stands for a day of that year that nobody knows.
    vague = either_way(lambda one, other: one.str.ends_with("-01-01"))
    return graded(
        pairs,
        (pl.col("same_minute"), VARIANT),
        (pl.col("timed") & (days <= 1), PARTIAL),
        # A clock's stamp is not mistyped.
        (pl.col("timed") & ~swapped, pl.when(days <= 31).then(FAINT).otherwise(DIFFERENT)),
        ((LEFT == RIGHT) | whole & swapped & (years == 0), VARIANT),
        (either_way(lambda one, other: one.str.starts_with(other)) | (days == 1), CLOSE),
        # A slip that adds decades may as well be another generation.
        (whole & (EDITS == 1) & ~vague & (years < 10), CLOSE),
        (whole & (EDITS == 1) | (years == 0) & vague | (days <= 7), PARTIAL),
        ((years == 0) | (years == 1) & (~whole | vague) | (days <= 31), FAINT),
    )


def _blocks(dates: pl.Series, _: Format) -> list[pl.Series]:
    """The same for a day and month in either order."""
    month, day = (dates.str.slice(at, 2).fill_null("") for at in (YEAR + 1, MONTH + 1))
    return [dates.str.head(YEAR) + (month + day).zip_with(month < day, day + month)]


def _domain(dates: pl.Series) -> float:
    if (dates.str.len_bytes() > DAY).any():
        return 86400 * span(_day_numbers(dates))
    if (dates.str.len_bytes() == DAY).any():
        return span(_day_numbers(dates))
    return span(dates.str.head(YEAR).cast(pl.Int32)) * (12 if (dates.str.len_bytes() == MONTH).any() else 1)


DATE = ValueType("date", _detected, _canonical, _levels, _flags, _reconciled, _blocks, _domain, _composed)
