import pytest

from tests.compare.columns import types


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("x", ["1974-02-07", "2001-12-31", "1999-01-01"], "date"),
        ("x", ["19740207", "20011231", "19990101"], "date"),
        ("x", ["7 Feb 1974", "31 décembre 2001", "March 3rd, 1999"], "date"),
        ("x", ["1948", "1977", "2003"], "date"),
        ("geboren", ["27067", "37256", "36161"], "date"),
        ("order_no", ["100017", "100018", "100019"], "code"),
        ("population", ["27067", "37256", "1990"], "number"),
        ("price", ["1999", "2000", "1850"], "number"),
        ("postcode", ["2000", "2010", "2031"], "code"),
        ("x", ["06420", "81500", "32260"], "code"),
        ("x", ["ZX1 8BW", "W1A 1AA", "M1 1AE"], "code"),
        ("x", ["KX-TG6700", "DDW497WH", "LRE30453"], "code"),
        ("x", ["10.5555/gb.1204", "10.5555/oq.71008", "doi:10.1000/182"], "code"),
        ("x", ["$1,299.00", "$5", "$12.50"], "number"),
        ("x", ["1.299,00 €", "5 €", "12,50 €"], "number"),
        ("x", ["50 mcg", "0.5mg", "1 g"], "number"),
        ("x", ["3:45", "12:01", "0:59"], "number"),
        ("x", ["+44 20 7946 0018", "+1 212 555 0100", "+49 30 901820"], "phone"),
        ("x", ["020 7946 0018", "0161 496 0000", "07700 900123"], "phone"),
        ("Telefon", ["030/901820", "089 12345678", "0221-1234567"], "phone"),
        ("x", ["ann@example.org", "Bo <bo@example.com>", "c.d@example.net"], "email"),
        ("lat", ["51.5", "53.4", "-33.9"], "latitude"),
        ("GPS Longitude", ["-0.12", "151.2", "2°21'E"], "longitude"),
        ("x", ["51.5072, -0.1276", "53.4084, -2.9916", "-33.8688, 151.2093"], "coordinates"),
        ("x", ["12 Mill Lane", "Flat 2, 7 High St", "Hauptstraße 5"], "address"),
        ("x", ["Acme Ltd", "Zenith Tools", "Borealis GmbH"], "organisation"),
        ("x", ["Mary Okoro", "Reeve, Peter", "Dr. John Lund"], "person"),
        ("x", ["David Marsh Jr.", "Peter Reeve Jr.", "John Lund Jr."], "person"),
        ("x", ["N. Ireland", "W. Bengal", "S. Sudan"], "text"),
        ("surname", ["Okoro", "Reeve", "Lund"], "person"),
        ("family", ["Rosaceae", "Felidae", "Canidae"], "text"),
        ("x", ["Coping saw", "Spirit level", "Garden hose"], "text"),
        ("x", ["Mary Rose Museum", "John Soane Museum", "Anne Frank Museum"], "text"),
        ("x", ["Leeds", "York", "Hull"], "text"),
        ("x", ["Newton Hall", "Curie Laboratory", "Main Library"], "text"),
    ],
)
def test_a_type_is_told_from_the_header_and_the_values(header, values, expected):
    assert types({"title": ["Oak", "Elm", "Ash"], header: values})[header] == expected


@pytest.mark.parametrize("rows", [3, 6, 199, 200, 20_001])
def test_only_a_column_that_numbers_the_rows_is_no_evidence_at_any_size(rows):
    starts = {"from_0": 0, "from_1": 1, "row_no": 501, "order": 100_000}
    found = types({header: [str(start + row) for row in range(rows)] for header, start in starts.items()})
    assert found == {"order": "code"}
