"""Makes sure that the row taken for a table's header is no row of data, which would be lost."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from pathlib import PurePath

from graphkin.errors import GraphkinError
from graphkin.formats.tables.sheet import NAME_WORDS, Row, find_header, header_words

# A header that ends in one of these says what its cells are, whatever comes before: "Supplier name".
LAST_WORDS = {*NAME_WORDS, "id", "identifier", "description", "synonym", "text", "string", "uri", "iri"}
# What columns are usually called in English, German, French, Spanish, Portuguese, Italian and Dutch.
USUAL_WORDS = LAST_WORDS.union(
    """
    account address age alias amount answer article artist author brand business category city class client
    code col column comment company concept condition contact country county customer data date definition
    department diagnosis disease drug email employee entity entry field first food full gender gene given
    group ingredient input institution item job key keyword last location mail manufacturer material
    medication member mention model no note number occupation organisation organization part patient person
    phone phrase place postcode price product quantity query question raw record ref region school sku source
    species state status store street subject supplier surname tag target taxon topic town type unit url user
    value vendor word year zip
    adres adresse anschrift apellido artikel begriff beschreibung bezeichnung cidade città ciudad cliente
    codice cognome código datum descripción descrizione dirección empresa endereço entreprise fecha firma
    indirizzo klant kunde land libellé naam nachname namen nom nombre nome nr nummer numéro omschrijving ort
    pays país plaats precio preis prix prodotto producto produit produkt produto prénom social sociale société
    stadt terme titel titre término título ville vorname wert
    """.split()  # noqa: SIM905
)
# A column has a format if all but its gaps and slips, such as "n/a", follow it.
MOST = 0.9
# Fewer cells than this are alike by chance.
MIN_CELLS = 3
# A budget: so many columns tell a header as well as thousands do.
JUDGED_COLUMNS = 50
# Headers have words. Numbers, dates, codes and addresses have one of these.
MARKED = re.compile(r"[\d@]|://")
PROPER_NAME = re.compile(r"^[A-Z]\S*[a-z]\S* [A-Z]")
YEARS = range(1800, 2200)


class DoubtfulHeader(GraphkinError):
    """The row where the header should be may hold data."""


def sure_header(rows: Sequence[Row], origin: str) -> int:
    """The position of the header, unless it could as well be the first row of data.

    The first line of several columns is the header unless it looks like the lines below. Below a title, or
    at the top of a list, the header has to look like one.
    """
    at = find_header(rows)
    row, below = rows[at], rows[at + 1 :]
    cells = [cell for cell in row if cell.strip()]
    if not cells or is_header(row, below, origin):
        return at
    titles = [cell for above in rows[:at] for cell in above if cell.strip()]
    # "Smith, John" is as likely one cell as two.
    spaced = all(cell.startswith(" ") for cell in row[1:])
    is_list = not any(cell.strip() for other in (row, *below) for cell in other[1:])
    if not (titles or spaced or is_list) and (sum(_votes(row, below)) >= 0 or _has_usual_word(row, below)):
        return at
    shown = ", ".join(cell.strip() for cell in cells)[:60]
    if is_list:
        remedy = 'If it is the header, change it to "name". If not, put a line "name" above it.'
    elif titles:
        remedy = "If it is the header, remove what is above it. If not, name every column in the line above."
    else:
        remedy = 'If it is the header, call a column "id" or "name". If not, put a header above it.'
    raise DoubtfulHeader(
        f'{origin}: cannot tell whether row {at + 1}, "{shown}", is a header or data. {remedy}'
    )


def is_header(row: Row, below: Sequence[Row], origin: str = "") -> bool:
    """Whether more speaks for a row being the header than against it.

    >>> is_header(["Customer"], [["Ann Ash"]]), is_header(["Bo Elm"], [["Ann Ash"]])
    (True, False)
    >>> is_header(["Tree"], [["Rowan"]], "trees.csv"), is_header(["Baum", "Höhe"], [["Eibe", "12"]])
    (True, True)
    """
    cells = [_words(cell) for cell in row if cell.strip()]
    names_file = len(cells) == 1 and bool(cells[0]) and set(cells[0]) <= set(_words(PurePath(origin).stem))
    return names_file or sum(_votes(row, below)) > 0


def _columns(row: Row, below: Sequence[Row]) -> list[tuple[str, list[str]]]:
    """Each filled cell of a row, with the filled cells below it."""
    others = (other[:JUDGED_COLUMNS] for other in below if other != row)
    columns = zip_longest(row[:JUDGED_COLUMNS], *others, fillvalue="")
    return [
        (head.strip(), [cell.strip() for cell in cells if cell.strip()])
        for head, *cells in columns
        if head.strip()
    ]


def _has_usual_word(row: Row, below: Sequence[Row]) -> bool:
    return any(_is_usual(head) and head not in cells for head, cells in _columns(row, below))


def _votes(row: Row, below: Sequence[Row]) -> list[int]:
    """For each column, 1 if its first cell is unlike the others as a header is, -1 if it is like them."""
    numbers = [int(cell) for cell in row if re.fullmatch(r"[0-9]{1,4}", cell)]
    # Columns may be years, or numbered from 0 by pandas.
    counted = len(numbers) > 1 and all(first < second for first, second in pairwise(numbers))
    counted = counted and (set(numbers) <= set(YEARS) or numbers == list(range(len(numbers))))
    return [1 if counted and head.isdigit() else _vote(head, cells) for head, cells in _columns(row, below)]


def _vote(head: str, cells: list[str]) -> int:
    def most(pattern: str | re.Pattern[str]) -> bool:
        return bool(cells) and sum(bool(re.search(pattern, cell)) for cell in cells) >= MOST * len(cells)

    if head.lower() in ("id", *NAME_WORDS):
        return 1
    if head in cells:
        return -1
    if most(MARKED):
        if not MARKED.search(head):
            return 1
        if _shape(head) in map(_shape, cells):
            return -1
    if _is_usual(head):
        # A glossary of a business has "Customer" above "Supplier" and "Product".
        return int(3 * sum(map(_is_usual, cells)) <= len(cells))
    is_identifier = re.fullmatch(r"[^\W\d]+", head) and (head.islower() or "_" in head)
    if is_identifier and len(cells) >= MIN_CELLS and most(r"^[^_]*[A-Z][^_]*$"):
        return 1
    if "," not in head and len(cells) >= MIN_CELLS and most(", "):
        return 1
    is_proper = PROPER_NAME.search(head) and not USUAL_WORDS.intersection(_words(head))
    return -1 if is_proper and most(PROPER_NAME) else 0


def _is_usual(cell: str) -> bool:
    words = [word for word in _words(re.sub(r"\d+$", "", cell)) if word]
    return bool(words) and (words[-1] in LAST_WORDS or USUAL_WORDS.issuperset(words))


def _words(text: str) -> list[str]:
    """In the singular, as far as an ending shows it."""
    return [
        word if word in USUAL_WORDS else re.sub(r"ies$", "y", word).removesuffix("s")
        for word in header_words(text)
    ]


def _shape(cell: str) -> str:
    """A cell with each run of letters as "a", and of digits as "9"."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))
