import datetime
import random

import pytest

from graphkin.compare.fields import CLOSE, DIFFERENT, EQUAL, FAINT, MISSING, PARTIAL, VARIANT
from tests.compare.columns import graded, indexed, levels

LAYOUTS = [
    *("%m/%d/%y", "%d/%m/%y", "%d/%m/%Y", "%m-%d-%Y", "%d.%m.%Y", "%d.%m.%y", "%Y/%m/%d", "%y-%m-%d"),
    *("%d-%b-%y", "%d %B %Y", "%B %d, %Y", "%b %d %Y", "%d%b%Y", "%A, %d %B %Y", "%Y年%m月%d日"),
    *("%Y%m%d", "%d%m%Y", "%m%d%Y", "%y%m%d", "%Y-%m-%dT00:00:00Z", "%m/%d/%Y 12:00:00 AM", "serial"),
]


def spelled(day: datetime.date, layout: str) -> str:
    return str((day - datetime.date(1899, 12, 30)).days) if layout == "serial" else day.strftime(layout)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("rows", [4, 60])
def test_a_date_equals_itself_in_any_usual_spelling(layout, rows):
    draw = random.Random(f"{layout} {rows}")
    days = [datetime.date(1925, 1, 1) + datetime.timedelta(draw.randrange(30_000)) for _ in range(rows)]
    found = levels({"born": list(map(str, days))}, {"dob": [spelled(day, layout) for day in days]})
    assert found == [[EQUAL] * rows]


@pytest.mark.parametrize("spelling", [["03/04/1980", "01/02/1975"], ["04/03/1980", "02/01/1975"]])
def test_the_other_input_settles_whether_the_day_comes_first(spelling):
    assert levels({"born": ["1980-04-03", "1975-02-01"]}, {"born": spelling}) == [[EQUAL, EQUAL]]


def test_dates_agree_by_the_calendar_and_by_likely_slips():
    cases = [
        ("1999-12-31", "2000-01-01", CLOSE),
        ("1980-03-04", "1980-04-03", VARIANT),
        ("1980-03-14", "1986-03-14", CLOSE),
        ("1980-03-14", "1980", CLOSE),
        ("1980-03-14", "1980-01-01", PARTIAL),
        ("1980-03-14", "1980-11-25", FAINT),
        ("1948-03-14", "1977-06-02", DIFFERENT),
        ("1948-03-14", "3. März 1948", FAINT),
        ("1948-03-14", "not recorded", MISSING),
        ("1948-03-14", "0000-00-00", MISSING),
        ("1948-03-14", "9999-12-31", MISSING),
        ("1948-03-14", "1948-00-00", CLOSE),
        ("1949-07-16", "19409716", CLOSE),
        ("1999-12-31", "1949-12-31", PARTIAL),
    ]
    assert graded("born", cases) == cases


def test_the_months_of_other_countries_are_read():
    spellings = {
        "1948-03-14": ["Sonntag, 14. März 1948", "14 марта 1948 г.", "14.III.1948", "1948년 3월 14일"],
        "1977-08-01": ["1er août 1977", "1º de agosto de 1977", "1 sierpnia 1977", "lunes, 1 ago. 1977"],
        "2001-12-05": ["5 dicembre 2001", "5 desember 2001", "2001. 12. 05.", "5 Dez 01"],
    }
    cases = [(day, each, EQUAL) for day, some in spellings.items() for each in some]
    assert graded("when", cases) == cases


def test_a_column_of_first_days_holds_only_years():
    found = levels({"born": ["1948-01-01", "1977-01-01"]}, {"born": ["1948-03-14", "1979-06-30"]})
    assert found == [[EQUAL, DIFFERENT]]


def test_a_year_is_compared_with_the_year_of_a_date():
    found = levels({"birth_year": ["1948", "1977.0", "1948"]}, {"dob": ["2/3/1948", "30/6/1977", "2/3/1978"]})
    assert found == [[EQUAL, EQUAL, DIFFERENT]]


def test_times_count_only_where_both_have_them():
    times = {"paid": ["2024-03-01 14:05:00", "2024-03-02 09:30:00"]}
    assert levels(times, {"paid": ["3/1/2024 2:05 PM", "3/2/2024 9:30 PM"]}) == [[EQUAL, PARTIAL]]
    assert levels(times, {"paid": ["1 March 2024", "2 March 2024"]}) == [[EQUAL, EQUAL]]


def test_a_date_split_over_columns_equals_a_whole_one():
    split = {"birth_day": ["7", "31"], "birth_month": ["2", "12"], "birth_year": ["1974", "2001"]}
    assert levels(split, {"dob": ["1974-02-07", "2001-12-31"]}) == [[EQUAL, EQUAL]]


def test_dates_amounts_and_places_are_never_identifiers():
    measures = {"born": ["19740207", "20011231"], "salary": ["123456", "987654"], "lat": ["51.50721", "5.3"]}
    assert indexed({**measures, "order": ["700123", "700124"]}).identifiers["code"].sort().to_list() == [
        "700123",
        "700124",
    ]
