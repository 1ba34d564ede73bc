"""The row below a header that is no data: the columns' units, or a rule of dashes."""

import re

import polars as pl

# Nothing, or a dash, as in the rules of Markdown (:---) and psql (---+---).
BLANK = re.compile(r"\s*(?::?-[-+]*:?\s*)?")
# Such as "kg", "(m/s2)", "$" or "yyyy-mm-dd".
UNIT = re.compile(r"\s*[^\d\s]{1,12}(?:[23][)\]]?)?\s*")
# A number, an amount or a date.
NUMBER = r"^\P{L}*\d\P{L}*$"


def starts_with_subheader(rows: pl.DataFrame) -> bool:
    """Whether the first row holds only dashes, or lacks its key and has only units above numbers.

    >>> starts_with_subheader(pl.DataFrame({"name": ["", "Pot"], "weight": ["kg", "1.2"]}))
    True
    >>> starts_with_subheader(pl.DataFrame({"name": ["Pan", "Pot"], "weight": ["light", "1.2"]}))
    False
    """
    if rows.width < 2 or rows.height < 2 or any(dtype != pl.String for dtype in rows.dtypes):
        return False
    filled = [column for column in rows if not BLANK.fullmatch(column[0] or "")]
    lacks_key = rows.to_series().str.contains(r"\w").fill_null(False).not_().arg_true().to_list() == [0]
    return not filled or (lacks_key and all(map(_has_unit, filled)))


def _has_unit(column: pl.Series) -> bool:
    below = column[1:].str.strip_chars().replace("", None).drop_nulls()
    return bool(UNIT.fullmatch(column[0])) and 2 * below.str.contains(NUMBER).sum() > len(below)
