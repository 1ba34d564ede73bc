"""The levels of each type but dates, on the cases that tell one level from the next."""

import pytest

from graphkin.compare.fields import CLOSE, DIFFERENT, EQUAL, FAINT, MISSING, PARTIAL, VARIANT
from tests.compare.columns import graded, levels

CASES = {
    "price": [
        ("$1,299.00", "1299", EQUAL),
        ("(12.50)", "-12.5", EQUAL),
        ("USD 40", "40.00 €", EQUAL),
        ("$1.2M", "1200000", EQUAL),
        ("3 million", "3000k", EQUAL),
        ("999.99", "1000", VARIANT),
        ("100", "105", PARTIAL),
        ("100", "200", DIFFERENT),
        ("100", "on request", MISSING),
    ],
    "fee": [
        ("$40", "USD 40.00", EQUAL),
        ("€40", "40 EUR", EQUAL),
        ("£9", "GBP 9", EQUAL),
        ("$40", "€40", DIFFERENT),
    ],
    "strength": [
        ("50 mcg", "50 mg", DIFFERENT),
        ("50 µg", "0.05mg", EQUAL),
        ("0.5 kg", "500 grams", EQUAL),
        ("75cl", "750 ml", EQUAL),
        ("1 lb", "454 g", VARIANT),
        ("5 g", "5 ml", DIFFERENT),
        ("3:45", "225 s", EQUAL),
        ("1h 30m", "90 minutes", EQUAL),
        ("5'11\"", "180 cm", VARIANT),
        ("2 ha", "20000 m²", EQUAL),
    ],
    "room": [
        ("101", "101.0", EQUAL),
        ("1201", "1202", PARTIAL),
        ("3", "7", DIFFERENT),
    ],
    "phone": [
        ("(212) 555-0100", "+12125550100", EQUAL),
        ("1-212-555-0100 ext. 4", "212.555.0100", EQUAL),
        ("020 7946 0018", "+44 (0)20 7946 0018", EQUAL),
        ("030/901820", "0049 30 901820", EQUAL),
        ("01 23 45 67 89", "+33 1 23 45 67 89", EQUAL),
        ("8 (916) 123-45-67", "+7 916 1234567", EQUAL),
        ("06 1234 5678", "+39 06 1234 5678", EQUAL),
        ("011 234 5678", "+27 11 234 5678", EQUAL),
        ("0412 345 678", "61412345678", VARIANT),
        ("020 7946 0999", "020 7946 0123; 020 7946 0999", EQUAL),
        ("555-0100", "212 555 0100", CLOSE),
        ("212 555 0100", "212 555 0101", PARTIAL),
        ("212 555 0100", "646 555 0177", DIFFERENT),
    ],
    "email": [
        ("Ann@Example.org", "mailto:ann@example.org", EQUAL),
        ("ann.lee@example.org", "annlee+shop@example.org", VARIANT),
        ("ann.lee@example.org", "ann.lee@example.com", CLOSE),
        ("ann1@example.org", "ann2@example.org", PARTIAL),
        ("info@example.org", "info@shop.example", DIFFERENT),
    ],
    "postcode": [
        ("06420", "6420.0", EQUAL),
        ("ZX1 8BW", "zx18bw", EQUAL),
        ("02139", "02139-4307", EQUAL),
        ("D-10115", "10115", EQUAL),
        ("ZX1 8BW", "ZX1 8BX", PARTIAL),
        ("06420", "81500", DIFFERENT),
    ],
    "isbn": [("0-306-40615-2", "978-0-306-40615-7", EQUAL), ("0306406152", "0140449132", DIFFERENT)],
    "doi": [
        ("10.5555/gb.1204", "https://doi.org/10.5555/GB.1204", EQUAL),
        ("10.5555/gb.1204", "10.5555/oq.71008", DIFFERENT),
    ],
    "location": [
        ("51.50000, -0.12000", "51.5, -0.12", EQUAL),
        ("51.5000, -0.1200", "51.5002, -0.1202", VARIANT),
        ("0.0001, 179.9999", "0.0001, -179.9999", VARIANT),
        ("51.5000, -0.1200", "51°30'0\"N 0°7'12\"W", EQUAL),
        ("51.5000, -0.1200", "51.5060, -0.1200", PARTIAL),
        ("51.5000, -0.1200", "53.4000, -0.1200", DIFFERENT),
        ("51.5000, -0.1200", "0.0, 0.0", MISSING),
    ],
    "address": [
        ("Flat 2, 70 Minster Ln.", "70 MINSTER LANE APT 2", EQUAL),
        ("12 N Main St #4", "12 North Main Street, Unit 4", EQUAL),
        ("Hauptstr. 5 a", "Hauptstraße 5A", EQUAL),
        ("3, rue de la Paix", "3 Rue de la Paix", EQUAL),
        ("14 Larkfield Grove", "14 Larkfeild Grove", VARIANT),
        ("14 Larkfield Grove", "14 Larkfield Grove, Ormsby ZX4 1SN", VARIANT),
        ("Flat 2, 70 Minster Lane", "70 Minster Lane", PARTIAL),
        ("14 Larkfield Grove", "14A Larkfield Grove", DIFFERENT),
        ("Flat 2, 70 Minster Lane", "Flat 5, 70 Minster Lane", DIFFERENT),
        ("70 Minster Lane, 2nd floor", "70 Minster Lane, 3rd floor", DIFFERENT),
        ("12 Fifth Ave", "12 5th Avenue", EQUAL),
        ("12 W 42nd St", "12 W 43rd St", DIFFERENT),
        ("12 N Main St", "12 S Main St", DIFFERENT),
        ("C/ Mayor 5, 3º B", "Calle Mayor, 5, 3º B", EQUAL),
        ("Calle Mayor 5, 3º A", "Calle Mayor 5, 3º B", DIFFERENT),
        ("Via Roma, 12/A", "via Roma 12A", EQUAL),
        ("Unit 4/12 George St", "12 George Street #4", EQUAL),
        ("Level 3, 20 Pitt St", "20 Pitt Street, 3rd floor", VARIANT),
        ("ul. Długa 7", "Ulica Dluga 7", EQUAL),
        ("Kerkstraat 12 bus 3", "Kerkstraat 12 bus 4", DIFFERENT),
        ("12 Mill Street", "12 Ivy Street", FAINT),
    ],
    "company": [
        ("Caldwick Paper Co", "The Caldwick Paper Company, L.L.C.", EQUAL),
        ("Müller & Söhne GmbH & Co. KG", "Muller and Sohne", EQUAL),
        ("ООО Ромашка", "Romashka LLC", EQUAL),
        ("Wexo Sp. z o.o.", "WEXO S.p.A.", EQUAL),
        ("ORLEKA LIMITED LIABILITY COMP", "Orleka LLC", EQUAL),
        ("Nordlys Aktiengesellschaft", "Nordlys AG", EQUAL),
        ("Halvorn Comm Grp", "Halvorn Communications Group", VARIANT),
        ("Oskerry Holdings", "Oskerry International Ltd", CLOSE),
        ("IBM", "International Business Machines Corp.", CLOSE),
        ("N.A.S.A.", "National Aeronautics and Space Administration", CLOSE),
        ("OECD", "Organisation for Economic Co-operation and Development (OECD)", CLOSE),
        ("Oskerry", "Oskerry Shipping", PARTIAL),
        ("First National Bank of Harlow", "First National Bank of Tenby", FAINT),
        ("Brenlow Capital Management LLC", "Tarvick Capital Management LLC", DIFFERENT),
    ],
    "full_name": [
        ("Dr. Ann O'Neil", "ONEIL, ANN", (EQUAL, EQUAL)),
        ("Jan van der Berg", "van der Berg, Jan", (EQUAL, EQUAL)),
        ("Edgar Voss Jr.", "Voss, Edgar, Junior", (EQUAL, EQUAL)),
        ("Bill Ashcombe", "William Ashcombe", (VARIANT, EQUAL)),
        ("Hana Reeve", "Hana M. Reeve", (VARIANT, EQUAL)),
        ("Hana Reeve", "Reeve Hana", (VARIANT, VARIANT)),
        ("Hana Reeve", "H. Reeves", (CLOSE, VARIANT)),
        ("Hana Reeve", "Hana Lund-Reeve", (EQUAL, CLOSE)),
        ("García López, Juan", "Juan García López", (VARIANT, VARIANT)),
        ("Juan García", "Juan García López", (VARIANT, CLOSE)),
        ("Liz Tull", "Betsy Tull", (PARTIAL, EQUAL)),
        ("Erkan Oğuz", "Erkan O?uz", (EQUAL, VARIANT)),
        ("John A. Smith", "John B. Smith", (FAINT, EQUAL)),
        ("Edgar Voss Jr.", "Edgar Voss Sr.", (DIFFERENT, EQUAL)),
        ("Amos Tilden II", "Amos Tilden III", (DIFFERENT, EQUAL)),
        ("Mark Lund", "Mary Lund", (PARTIAL, EQUAL)),
        ("Sara Lund", "Sarah Lund", (VARIANT, EQUAL)),
        ("Mei Tanaka", "Ken Tanaka", (DIFFERENT, EQUAL)),
    ],
    "title": [
        ("Flour, 0.5kg", "FLOUR 500 G", EQUAL),
        ("Valmont XIX", "Valmont 19", EQUAL),
        ("Note book", "Notebook", VARIANT),
        ("Garden hose", "Garden hoze", VARIANT),
        ("Pasta, whole wheat", "Whole wheat pasta", CLOSE),
        ("Vitamin A tablets", "Vitamin B tablets", PARTIAL),
        ("Lumadrine 50mcg tablet", "Lumadrine 50 mg tablet", PARTIAL),
        ("Doxarel 0.5 ml", "Doxarel 5 ml", PARTIAL),
        ("Tolvex 2.5mg tablet", "Tolvex 25 mg tablet", PARTIAL),
        ("Coping saw", "Spirit level", DIFFERENT),
    ],
    "state": [("TX", "Texas", CLOSE), ("NY", "New York", CLOSE), ("OH", "Illinois", DIFFERENT)],
    "gender": [("M", "male", EQUAL), ("Female", "F", EQUAL), ("male", "female", DIFFERENT)],
}


@pytest.mark.parametrize("header", CASES)
def test_values_agree_as_far_as_their_type_says(header):
    assert graded(header, CASES[header]) == CASES[header]


@pytest.mark.parametrize("header", CASES)
def test_levels_are_the_same_both_ways(header):
    turned = [(right, left, level) for left, right, level in CASES[header]]
    assert graded(header, turned) == turned


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"price": ["1.299,50", "12,00"]}, {"price": ["1299.5", "12"]}),
        ({"price": ["1.299", "2.500"]}, {"price": ["1299", "2500"]}),
        ({"weight_kg": ["0.5", "1.25"]}, {"weight (g)": ["500", "1250"]}),
        ({"phone": ["0412 345 678", "0498 765 432"]}, {"phone": ["61412345678", "61498765432"]}),
        ({"invoice": ["INV-100017", "INV-100234"]}, {"invoice": ["100017", "100234"]}),
        (
            {"item": ["https://example.org/entity/Q4201", "https://example.org/entity/Q977"]},
            {"item": ["Q4201", "Q977"]},
        ),
        ({"amount": ["500", "1"], "unit": ["g", "kg"]}, {"weight": ["0.5 kg", "1000 g"]}),
        ({"volume": ["330 ml", "1,5 l"]}, {"size": ["0.33L", "1500ml"]}),
        ({"rate": ["5%", "12.5%"]}, {"rate": ["0.05", "0.125"]}),
        ({"ean": ["4.006381333931E+12", "0012345678905"]}, {"gtin": ["04006381333931", "12345678905"]}),
        (
            {"website": ["http://www.a-b.example/", "https://c.example"]},
            {"url": ["a-b.example", "c.example"]},
        ),
        (
            {"paid": ["2024-03-01T14:05:00+01:00", "2024-03-03T00:30:00+01:00"]},
            {"paid": ["2024-03-01T13:05:00Z", "2024-03-02T23:30:00Z"]},
        ),
        (
            {"coords": ["51,5072; -0,1276", "48,8566; 2,3522"]},
            {"location": ["[-0.1276, 51.5072]", "[2.3522, 48.8566]"]},
        ),
        (
            {"straat": ["Kerkstraat", "Markt"], "huisnummer": ["7", "9"], "toevoeging": ["A", "B"]},
            {"adres": ["Kerkstr. 7A", "Markt 9 b"]},
        ),
        ({"dose": ["20", "500"]}, {"dose": ["20 mg", "500mg"]}),
        ({"length": ["225", "61"]}, {"length": ["3:45", "1:01"]}),
        ({"tel": ["2125550100", "6465550177"]}, {"contact": ["+1 212 555 0100", "+1 646 555 0177"]}),
        (
            {"lat": ["51.5", "-33.9"], "lng": ["-0.12", "151.2"]},
            {"wkt": ["POINT (-0.12 51.5)", "POINT(151.2 -33.9)"]},
        ),
        (
            {"street": ["Mill Ln", "Elm Rd"], "house_no": ["7", "9A"]},
            {"address": ["7 Mill Lane", "9a Elm Road"]},
        ),
        (
            {"Vorname": ["Jürgen", "Ute"], "Name": ["Weiß", "Roth"]},
            {"person": ["Weiss, Jurgen", "Roth, Ute"]},
        ),
        ({"given": ["Kofi", "Ngozi"], "surname": ["Amory", "Eze"]}, {"name": ["AMORY Kofi", "EZE Ngozi"]}),
    ],
)
def test_columns_that_are_written_or_split_otherwise_are_equal(ours, theirs):
    found = levels(ours, theirs)
    assert found and all(field == [EQUAL, EQUAL] for field in found)
