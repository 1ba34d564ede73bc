"""No row of data is taken for the header."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin.errors import GraphkinError
from graphkin.formats.tables.sources import read_sheet


def cells(folder, text, name="export.csv"):
    (folder / name).write_text(text)
    frame = read_sheet(folder / name).cells
    return frame.columns, len(frame)


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("Customer\nSmith, John\nDoe, Jane\n", ["Customer"], 2),
        ("Customer\n\nSmith, John\nDoe, Jane\nAcme\n", ["Customer"], 3),
        ("Zákazník\nNovák, Jan\nDvořák, Eva\nČerný, Ota\n", ["Zákazník"], 3),
        ("Supplier name\nAcme Ltd\nBolt Inc\n", ["Supplier name"], 2),
        ("Companies\nAcme\nBolt\n", ["Companies"], 2),
        ("fruit\nApple\nPear\nPlum\n", ["fruit"], 3),
        ("Kennung\nA-12\nB-7\n", ["Kennung"], 2),
        ("en,de\ndog,Hund\ncat,Katze\n", ["en", "de"], 2),
        ("Staat,2019,2020\nPeru,31,32\nChile,18,19\n", ["Staat", "2019", "2020"], 2),
        ("0,1\nPot,3\nPan,4\n", ["0", "1"], 2),
        ("Lager\nWare,Gewicht\nTopf,3\nPfanne,4\n", ["Ware", "Gewicht"], 2),
        ("Stock\nid, name\n1, Pot\n2, Pan\n", ["id", "name"], 2),
    ],
)
def test_an_evident_header_is_taken(tmp_path, text, header, rows):
    assert cells(tmp_path, text) == (header, rows)


def test_the_name_of_the_file_vouches_for_its_header(tmp_path):
    assert cells(tmp_path, "Tree\nRowan\nAlder\n", "native trees.csv") == (["Tree"], 2)


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("Rowan\nAlder\nScots pine\n", 'row 1, "Rowan"'),
        ("Smith, John\nDoe, Jane\nRoe, Ann\n", 'row 1, "Smith, John"'),
        ("Customer\nSupplier\nProduct\nInvoice\n", 'row 1, "Customer"'),
        ("Customer\nSmith,John\nDoe,Jane\n", 'row 2, "Smith, John"'),
        ("Customer,,\nSmith,John,Leeds\nDoe,Jane,York\n", 'row 2, "Smith, John, Leeds"'),
        ("Customer,,\nSmith, John,\nDoe, Jane,\nAcme,,\n", 'row 2, "Smith, John"'),
        ("1,Pot,3.50\n2,Pan,4.00\n", 'row 1, "1, Pot, 3.50"'),
        ("Ann Ash,Leeds\nBo Elm,York\nCy Oak,Hull\n", 'row 1, "Ann Ash, Leeds"'),
        ("Pot,steel\nPan,iron\nLid,steel\n", 'row 1, "Pot, steel"'),
    ],
)
def test_a_header_in_doubt_stops_the_run(tmp_path, text, doubted):
    with pytest.raises(
        GraphkinError, match=f"export.csv: cannot tell whether {doubted}, is a header or data"
    ):
        cells(tmp_path, text)


NAME = st.from_regex(r"Q[a-z]{3,6}((, | )Q[a-z]{3,6})?", fullmatch=True)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(NAME, min_size=2, max_size=8, unique=True), st.sampled_from(["Customer\n", "Customer,,\n"]))
def test_every_name_below_a_header_is_read_or_the_run_stops(tmp_path_factory, names, header):
    try:
        assert cells(tmp_path_factory.getbasetemp(), header + "\n".join(names))[1] == len(names)
    except GraphkinError as error:
        assert "export.csv" in str(error)
