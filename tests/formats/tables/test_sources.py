"""Tables in files as people save them, and in frames."""

import csv
import datetime
import gzip
import io

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin.errors import GraphkinError
from graphkin.formats.tables import read_table
from graphkin.formats.tables.delimited import read_delimited
from graphkin.formats.tables.sources import read_sheet

CLEAN = 'id,name,maker,size\n007,"Pot, large",Ash,8\n012,Café pan,,2\n'
HEADER = ["id", "name", "maker", "size"]
ROWS = [("007", "Pot, large", "Ash", "8"), ("012", "Café pan", "", "2")]


@pytest.fixture
def save(tmp_path):
    def write(content, name="stock.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def cells(source, **options):
    frame = read_sheet(source, **options).cells
    return frame.columns, frame.fill_null("").rows()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace(",8", ",8,,"),
        "Stock list\n" + CLEAN,
        "\n\nStock, spring,,\nPrinted:,2024-01-01,by Ann,\n,,,\n" + CLEAN,
        "# exported from the shop\n" + CLEAN,
        CLEAN.replace("012", "id,name,maker,size\n012"),
        "sep=;\nid;name;maker;size\n007;Pot, large;Ash;8\n012;Café pan;;2\n",
        "id\tname\tmaker\tsize\n007\tPot, large\tAsh\t8\n012\tCafé pan\t\t2\n",
        "id|name|maker|size\n007|Pot, large|Ash|8\n012|Café pan||2\n",
        'id, name, maker, size\n007, "Pot, large", Ash, 8\n012, Café pan, , 2\n',
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("Ash", "\x1b[01;31m\x1b[KAsh\x1b[m\x1b[K"),
        CLEAN.replace("size\n", "size\n,,-,(cm)\n"),
        CLEAN.replace("size\n", "size\n--,----,-----,----\n") + "\n(2 rows affected)\n",
        "| id | name | maker | size |\n|-|:-|-|-:|\n|007|Pot, large | Ash |8|\n|012| Café pan| |2|",
        " id | name | maker | size\n-+-+-+-\n 007 | Pot, large | Ash | 8\n 012 | Café pan | | 2\n(2 rows)\n",
        ',id,name,maker,size\n,007,"Pot, large",Ash,8\n,012,Café pan,,2\n',
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(save, text):
    assert cells(save(text)) == (HEADER, ROWS)


def test_the_summary_names_a_row_of_units_that_was_skipped(save):
    graph = read_table(save(workbook(A=[HEADER, [None, None, None, "cm"], *ROWS]), "stock.xlsx"))
    assert graph.entities.filter(detail="row")["iri"].to_list() == ["007", "012"]
    assert "row 2 holds only units" in graph.notes[0]


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ('id,name\n1,5" disk\n2,3" disk\n', ["id", "name"], [("1", '5" disk'), ("2", '3" disk')]),
        ("id,name,size\n1,Pot\n2,Pan,3\n", ["id", "name", "size"], [("1", "Pot", ""), ("2", "Pan", "3")]),
        ("id,name,name\n1,Pot,Topf\n", ["id", "name", "name (3)"], [("1", "Pot", "Topf")]),
        (",name\n0,Pot\n1,Pan\n", ["column 1", "name"], [("0", "Pot"), ("1", "Pan")]),
        ("id;price\n1;1,50\n2;2,50\n", ["id", "price"], [("1", "1,50"), ("2", "2,50")]),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", ["id", "tags"], [("1", "a;b;c"), ("2", "d;e;f")]),
        ("name,size\nPot,big\nPan,3\n", ["name", "size"], [("Pot", "big"), ("Pan", "3")]),
        ("name,maker\n,Ash\nPan,3M\n", ["name", "maker"], [("", "Ash"), ("Pan", "3M")]),
        ("note,id\n,x\n,2\nnew,3\n", ["note", "id"], [("", "x"), ("", "2"), ("new", "3")]),
        ("id,name\nNA,null\n", ["id", "name"], [("NA", "null")]),
        ("term\nSaw, coping\nFile\nAxe\n", ["term"], [("Saw, coping",), ("File",), ("Axe",)]),
        ("name\nAsh, Ann\nElm, Bo\n", ["name"], [("Ash, Ann",), ("Elm, Bo",)]),
        ("My tools\n\nterm\nFile\nAxe\n", ["term"], [("File",), ("Axe",)]),
        (
            "Tools\nterm,synonym\nFile,\nAxe,\nSaw,\n",
            ["term", "synonym"],
            [("File", ""), ("Axe", ""), ("Saw", "")],
        ),
    ],
)
def test_cells_are_read_as_typed(save, text, header, rows):
    assert cells(save(text)) == (header, rows)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'Stock\n\nid,name\n1,"a\nb"\n\n2,c\n1,d\n', 'repeats the value "1" on lines 4 and 8'),
        ("a.csv", "id,name\n1,a\n,b\n", 'column "id" is empty on line 3'),
        ("a.csv", "id,name\n1,a\n2,b,c\n3,d\n", "line 3 has 3 cells, but the header has 2"),
        ("a.csv", 'id,name\n1,a\n2,"cut o', "quotes of the row on line 3"),
        ("a.csv", "id,name\n", "no rows"),
        ("a.csv", ",,\n\n", "empty"),
        ("a.csv", CLEAN.encode("cp1252"), "line 3 is not UTF-8.*--encoding"),
        ("a.csv", CLEAN.encode("utf-16-le"), "--encoding"),
        ("a.csv", "<!DOCTYPE html>\n<html>a, b</html>", "web page"),
        ("a.xlsx", CLEAN, "not a whole, unlocked workbook"),
        ("a.xlsx", workbook(A=[["Stock"], [], ["id", "name"], [1, "a"], [1, "b"]]), "on rows 4 and 5"),
        ("a.jsonl", b'{"a":' * 900 + b"1" + b"}" * 900, "nests deeper"),
        ("a.csv", b"id,name\n1," + b"x" * 10_000_001, "on line 2 is past the limit"),
        ("a.parquet", CLEAN, "not valid Parquet"),
        ("a.jsonl", '{"id": 1}\n\n{"id"', "line 3 is not valid JSON Lines"),
        ("a.jsonl", '{"id": 1}\n[2]\n{"id": 3}', "line 2 is not valid JSON Lines .it holds no object"),
        ("a.jsonl", '{"id": 1}\n{"id": NaN}', "line 2 .*NaN"),
        ("a.json", '[{"id": 1},\n{"id" 2}]', "line 2 is not valid JSON"),
        ("a.json", '[{"id": 1}, 2]', "item 2 is no object"),
        ("a.json", '{"old": [{"id": 1}], "new": [{"id": 2}]}', "several tables .old, new"),
        ("a.json", '{"message": "Not found"}', "no array of objects"),
        ("a.json", b'[{"a":' * 9000, "nests deeper"),
        ("a.txt", "<html>\nGone\n</html>", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named_with_its_file_and_place(save, name, content, cause):
    with pytest.raises(GraphkinError, match=f"{name}: .*{cause}"):
        read_table(save(content, name))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_when_named(save, encoding):
    assert cells(save(CLEAN.encode(encoding)), encoding=encoding) == (HEADER, ROWS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_utf8_file_is_not_garbled_by_the_encoding_of_the_other_input(save, encoding):
    assert cells(save(CLEAN), encoding=encoding) == (HEADER, ROWS)


def test_a_footer_does_not_hide_the_separator(save):
    assert cells(save(f"Stock\n{CLEAN}The end\n")) == (HEADER, [*ROWS, ("The end", "", "", "")])


def test_a_number_shown_with_leading_zeros_keeps_them(save):
    path = save(workbook(Stock=[["id", "size"], [7, 7], [12345, 1]]), "stock.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = book.active["A3"].number_format = "0000"
    book.active["B2"].number_format = "0.00"
    book.save(path)
    assert cells(path)[1] == [("0007", "7"), ("12345", "1")]


def test_a_small_file_that_stands_for_too_many_cells_is_refused(save, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    pl.select(pl.repeat(None, 10**6, dtype=pl.Boolean).alias(str(n)) for n in range(101)).write_parquet(
        tmp_path / "nulls.parquet"
    )
    wide = save("a," * 2000 + "\n" + "1,2\n" * 60_000)
    keys = save("".join(f'{{"key{n}": 1}}\n' for n in range(11_000)), "keys.jsonl")
    for path in (tmp_path / "far.xlsx", tmp_path / "nulls.parquet", wide, keys):
        with pytest.raises(GraphkinError, match=r"past the limit of .* cells"):
            read_table(path)


def test_a_compressed_table_is_read(save):
    assert cells(save(gzip.compress(CLEAN.encode()), "STOCK.CSV.gz")) == (HEADER, ROWS)


def test_a_workbook_is_read_past_its_cover_and_title(save):
    stock = [
        ["Stock"],
        [],
        [None, "id", "sold", "price"],
        [None, "007", datetime.date(2024, 1, 2), 1.5],
        [],
        [None, 12, None, 2],
    ]
    path = save(workbook(Cover=[["Spring"], ["Ask Ann"]], Stock=stock, Empty=[]), "stock.xlsx")
    assert cells(path) == (["id", "sold", "price"], [("007", "2024-01-02", "1.5"), ("12", "", "2")])


def test_one_of_several_sheets_must_be_named(save):
    path = save(workbook(Old=[["id", "name"], [1, "Urn"]], New=[HEADER, *ROWS]), "stock.xlsx")
    with pytest.raises(GraphkinError, match=r"Old, New\. Name one.*stock.xlsx#Old"):
        read_table(path)
    assert cells(f"{path}#New") == (HEADER, ROWS)
    with pytest.raises(GraphkinError, match='no sheet is called "Next"'):
        read_table(path.with_name("stock.xlsx#Next"))


def test_typed_cells_are_spelled_as_a_person_would(tmp_path):
    frame = pl.DataFrame(
        {
            "id": [7.0],
            "sold": [datetime.datetime(2024, 1, 2)],
            "place": [{"city": "Bern", "zip": 3000}],
            "parts": [[{"name": "lid"}, {"name": "base"}]],
            "photo": [b"\xff"],
            "weight": [float("nan")],
        }
    )
    frame.write_parquet(tmp_path / "a.parquet")
    graph = read_table(tmp_path / "a.parquet")
    assert graph.entities["iri"].to_list() == ["sold", "place.city", "place.zip", "parts.name", "weight", "7"]
    assert graph.values["text"].to_list() == ["2024-01-02", "Bern", "3000", "lid", "base"]


def test_json_lines_may_differ_in_their_keys_and_types(save):
    path = save('{"id": 1, "tags": ["a", "b"]}\n\n{"id": "x2", "name": "Pot", "tags": []}\n', "a.jsonl")
    graph = read_table(path)
    assert graph.entities["iri"].to_list() == ["name", "tags", "1", "x2"]
    assert graph.values.select("entity", "text").rows() == [(3, "Pot"), (2, "a"), (2, "b")]


def test_a_pandas_frame_is_read_with_its_named_index():
    frame = pd.DataFrame(
        {"size": [8, None], "mixed": [1, "b"], 3: [pd.Timestamp("2024-01-02"), None]},
        pd.Index(["p", "q"], name="id"),
    )
    assert cells(frame) == (["id", "size", "mixed", "3"], [("p", "8", "1", "2024-01-02"), ("q", "", "b", "")])


CELL = st.text(' ,;|\t"\r\nab1é', max_size=5)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_saves_is_read_back(pairs, separator):
    rows = [(str(number), *pair) for number, pair in enumerate(pairs)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "one", "two"), *rows])
    assert read_delimited(text.getvalue().encode(), "a.csv").cells.fill_null("").rows() == rows


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(["id", "name", "a b", "1", *',;\t"\r\n\n é\0^$*'])).map("".join))
def test_any_text_gives_a_graph_or_a_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        assert len(read_table(path)) >= 2
    except GraphkinError as error:
        assert str(error).startswith(str(path))
