"""Tables as files."""

import csv
import datetime

import openpyxl
import polars as pl
import pytest

from graphkin.errors import GraphkinError
from graphkin.formats.frames.records import read_records
from graphkin.formats.frames.writing import write_frame

TEXTS = ["007", " 1,50 ", 'a "b"\nc', "-5", "N/A", "http://example.org", "{=1}"]
FORMULAS = ["=1+1", "@SUM(A1)", "+44 20"]


@pytest.mark.parametrize(("name", "separator"), [("out.csv", ","), ("out.tsv", "\t")])
def test_delimited_text_changes_only_what_a_spreadsheet_would_run(tmp_path, name, separator):
    write_frame(pl.DataFrame({"=cell": TEXTS + FORMULAS}), tmp_path / name)
    with (tmp_path / name).open(newline="") as file:
        cells = [cell for [cell] in csv.reader(file, delimiter=separator)]
    assert cells == ["'=cell", *TEXTS, *(f"'{text}" for text in FORMULAS)]


def test_a_workbook_holds_text_as_text(tmp_path):
    write_frame(pl.DataFrame({"=cell": TEXTS + FORMULAS}), tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (t, "s") for t in ["=cell", *TEXTS, *FORMULAS]
    ]


def test_a_workbook_is_read_back_in_its_own_types(tmp_path):
    frame = pl.DataFrame(
        {
            "id": [3, 1],
            "code": ["12", "13"],
            "price": [0.1234567890123, None],
            "day": [datetime.date(2024, 2, 29), None],
            "sold": [True, False],
        }
    )
    write_frame(frame, tmp_path / "out.xlsx")
    assert read_records(tmp_path / "out.xlsx").table.to_polars().equals(frame)


def test_what_a_workbook_would_round_is_written_as_text(tmp_path):
    write_frame(
        pl.DataFrame({"id": [2**60 + 1], "born": [datetime.date(1815, 12, 10)]}), tmp_path / "out.xlsx"
    )
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[1] == (
        str(2**60 + 1),
        "1815-12-10",
    )


def test_a_cell_too_long_for_a_workbook_is_refused_rather_than_cut(tmp_path):
    with pytest.raises(GraphkinError, match=r"Write \.csv"):
        write_frame(pl.DataFrame({"text": ["x" * 40_000]}), tmp_path / "out.xlsx")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([1.5e-11, "<LOD", 0, 0.1234567890123], ["1.5e-11", "<LOD", "0", "0.1234567890123"]),
        ([3, True], ["3", "true"]),
        ([datetime.time(8, 30), datetime.time(0)], [datetime.time(8, 30), datetime.time(0)]),
        ([datetime.time(8, 30), datetime.date(2020, 1, 2)], ["08:30:00", "2020-01-02"]),
        ([datetime.timedelta(hours=6), "open"], ["06:00:00", "open"]),
    ],
)
def test_a_workbook_column_of_mixed_cells_or_times_keeps_what_they_say(tmp_path, cells, expected):
    book = openpyxl.Workbook()
    for row in [("id", "value"), *enumerate(cells)]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    assert read_records(tmp_path / "in.xlsx").table.to_polars()["value"].to_list() == expected


def test_a_table_that_is_written_again_gains_no_second_apostrophe(tmp_path):
    write_frame(pl.DataFrame({"id": [1, 2, 3], "name": FORMULAS}), tmp_path / "first.csv")
    write_frame(read_records(tmp_path / "first.csv").table.to_polars(), tmp_path / "second.csv")
    assert (tmp_path / "second.csv").read_text() == (tmp_path / "first.csv").read_text()
