"""Finds the columns that identify and that name the rows of a table."""

from dataclasses import dataclass

import polars as pl

from graphkin.formats.tables.sheet import NAME_WORDS, Sheet, header_words, is_filled, is_name_header

# Longer cells are descriptions rather than names.
MAX_NAME_LENGTH = 120
# Without a header to say so, a column names the rows only if this share of them has a value of its own.
MIN_DISTINCT = 0.7
# Fewer numbers than this may count up from one by chance.
MIN_RUN = 5
# Shorter codes, such as "B2", are equal by chance.
MIN_CODE_LENGTH = 5
# With fewer different values, a column that repeats them holds categories.
MIN_REPEATED_NAMES = 25

ID_WORDS = {"id", "identifier", "key", "ref", "code", "uuid", "guid", "uid", "sku", "iri", "uri", "url"}
# Words that leave a header meaning "the name of this row", unlike "file" or "brand" before "name".
PLAIN_WORDS = {*NAME_WORDS, "pref", "preferred", "full", "display", "primary", "main", "rdfs", "skos"}
PUBLIC_CODES = {"isbn", "issn", "ean", "upc", "gtin", "barcode", "doi", "orcid"}
SYNONYM_WORDS = {"synonym", "synonyms", "alias", "aliases", "aka"}
OTHER_WORDS = {"alt", "alternate", "alternative", "other"}
GIVEN_NAMES = {"firstname", "givenname", "forename", "given", "first"}
FAMILY_NAMES = {"lastname", "familyname", "surname", "family", "last"}
PLACES = {"town", "city", "place", "village", "location", "locality", "address", "street"}
# A word on its own, or a cell without digits. Addresses and paths are neither.
WORDS = r"(?:^|\s)\p{L}{3,}[,.:]?\s|\s\p{L}{3,}$|^[^\d/]*\p{L}[^\d/]*$|[\p{Han}\p{Hiragana}\p{Katakana}]"


@dataclass(frozen=True, eq=False)
class Ids:
    """The ids of a sheet's `rows`, which are in an order that is not the file's."""

    values: pl.Series
    rows: pl.Series
    header: str | None
    """The column that gave the ids, if one did; else the `fault` of the first."""
    fault: str | None = None


@dataclass(frozen=True)
class Layout:
    """The headers of the columns that are evidence, and of those among them with a special part."""

    columns: list[str]
    labels: list[str]
    synonyms: list[str]
    bookkeeping: list[str]

    def note(self, id_header: str | None, fault: str | None = None) -> str:
        """What the user should know of it, and of the ids."""
        ids = f'ids from column "{id_header}"' if id_header else f"ids are row numbers, since {fault}"
        names = f"names from {_quoted(self.labels)}" if self.labels else "no column of names"
        return f"{ids}; {names}" + (f"; synonyms from {_quoted(self.synonyms)}" if self.synonyms else "")


def find_ids(sheet: Sheet, wanted: str | None) -> Ids:
    """Take the column asked for, else the one called id, else the first if unique, else row numbers."""
    cells = sheet.cells
    named = named_id_column(cells.columns, wanted)
    if named is None and wanted is not None:
        raise sheet.error(f'there is no column "{wanted}". The columns are: {", ".join(cells.columns)}.')
    header = named or cells.columns[0]
    fault = _id_fault(sheet, cells[header])
    if fault and named:
        raise sheet.error(
            f"{fault}.\nMend it, or name a column with unique values with --source-id or --target-id."
        )
    if fault:
        content = pl.DataFrame({str(at): column for at, column in enumerate(cells)})
        order = content.with_row_index().sort(content.columns, maintain_order=True)["index"]
        return Ids((order + 1).cast(pl.String), order, None, fault)
    order = cells[header].arg_sort()
    return Ids(cells[header].gather(order), order, header)


def named_id_column(headers: list[str], wanted: str | None) -> str | None:
    """The header that is `wanted`, or else "id", in any letter case."""
    wanted = "id" if wanted is None else wanted
    if wanted in headers:
        return wanted
    return next((name for name in headers if name.lower() == wanted.strip().lower()), None)


def find_layout(sample: pl.DataFrame, id_header: str | None, rows: int) -> Layout:
    """Tell from a sample of a table's `rows` what its columns are for."""
    columns = sample.get_columns()
    if (
        id_header
        and sample.width > 1
        and not any(test(sample[id_header]) for test in (_are_names, _are_codes))
    ):
        columns = [column for column in columns if column.name != id_header]
    synonyms = [column.name for column in columns if _is_synonym_header(column.name)]
    texts = [
        each for each in columns if each.dtype == pl.String and each.name not in synonyms and each.count()
    ]
    return Layout(
        columns=[column.name for column in columns],
        labels=[column.name for column in _label_columns(texts, only=len(columns) == 1)],
        synonyms=synonyms,
        bookkeeping=[column.name for column in columns if _is_bookkeeping(column, rows)],
    )


def _is_bookkeeping(column: pl.Series, rows: int) -> bool:
    """Whether a column that does not give the ids is a running number or an opaque id all the same."""
    if column.dtype != pl.String:
        return False
    if column.name.lower() == "id":
        return not _are_names(column)
    if len(column) < MIN_RUN or not column.str.contains(r"^\d+$").fill_null(False).all():
        return False
    numbers = column.cast(pl.Int64, strict=False).fill_null(rows + 1)
    inside = numbers.is_between(0, rows - (0 in numbers))
    return inside.all() and (numbers >= 0.99 * (rows - 1)).any() and numbers.is_unique().all()


def _id_fault(sheet: Sheet, column: pl.Series) -> str | None:
    """Why a column cannot give the ids, if it cannot."""
    if column.dtype != pl.String:
        return f'column "{column.name}" holds lists'
    if not (filled := is_filled(column)).all():
        return f'column "{column.name}" is empty on {sheet.place((~filled).arg_true()[0])}'
    if column.n_unique() == len(column):
        return None
    value = column.filter(~column.is_first_distinct())[0]
    rows = (column == value).arg_true()[:2]
    return f'column "{column.name}" repeats the value "{value}" on {sheet.place(*rows)}'


def _trimmed(column: pl.Series) -> pl.Series:
    return column.str.strip_chars().fill_null("")


def _name_share(column: pl.Series) -> float:
    """The share of rows to which a column gives words of their own. "Item 1" and "Item 2" count once."""
    sample = _trimmed(column)
    is_list = sample.str.contains(r"^\[.*\]$")
    words = sample.filter(sample.str.contains(WORDS) & (sample.str.len_chars() <= MAX_NAME_LENGTH) & ~is_list)
    return words.str.replace_all(r"\d", "").n_unique() / len(sample)


def _are_names(ids: pl.Series) -> bool:
    if is_name_header(ids.name):
        return True
    # Under a header such as "id", letters alone may be a code; several words are not.
    if ID_WORDS.intersection(header_words(ids.name)) and _trimmed(ids).str.contains(" ").sum() == 0:
        return False
    return _name_share(ids) > 0.5


def _are_codes(ids: pl.Series) -> bool:
    """Whether the ids are codes that other tables may share, such as part numbers, and not a series."""
    if {"id", "identifier", "key", "ref", "uid", "uuid", "guid"}.intersection(header_words(ids.name)):
        return False
    sample = _trimmed(ids)
    public = "".join(header_words(ids.name)) in PUBLIC_CODES
    codes = sample.filter((sample.str.len_chars() >= MIN_CODE_LENGTH) & ~sample.str.contains("://"))
    letters = codes.str.replace_all(r"[^\p{L}]", "")
    return public or letters.n_unique() > max(len(sample) / 10, 1)


def _label_columns(texts: list[pl.Series], only: bool) -> list[pl.Series]:
    if only and texts and _trimmed(texts[0]).str.contains(r"\p{L}").any():
        return texts
    shares = {column.name: _name_share(column) for column in texts}

    def best(columns: list[pl.Series]) -> list[pl.Series]:
        # Rounded, so that among columns about as good the leftmost wins.
        return sorted(columns, key=lambda column: -round(shares[column.name], 1))[:1]

    def headed(headers: set[str]) -> list[pl.Series]:
        return [column for column in texts if "".join(header_words(column.name)) in headers][:1]

    named = [column for column in texts if is_name_header(column.name)]
    plain = [column for column in named if PLAIN_WORDS.issuperset(header_words(column.name))]
    person = headed(GIVEN_NAMES) + headed(FAMILY_NAMES)
    if len(person) == 2 and not any("name" in header_words(column.name) for column in plain):
        return person
    # After a column of repeated names, such as the branches of a chain, a place only says which one is meant.
    if any(shares[each.name] and not _is_place_header(each.name) for each in texts[:1]):
        texts = [column for column in texts if not _is_place_header(column.name)]
    distinct = [column for column in texts if shares[column.name] >= MIN_DISTINCT]
    # Names repeat where rows are events, as a customer's does in a table of orders.
    wordy = [column for column in texts if shares[column.name] * len(column) >= MIN_REPEATED_NAMES]
    sole = wordy if len(wordy) == 1 else []
    return (
        best(plain) or best([column for column in named if shares[column.name] > 0.5]) or distinct[:1] or sole
    )


def _is_place_header(header: str) -> bool:
    return "".join(header_words(header)) in PLACES


def _is_synonym_header(header: str) -> bool:
    words = header_words(header)
    return bool(
        SYNONYM_WORDS.intersection(words) or (OTHER_WORDS.intersection(words) and is_name_header(header))
    )


def _quoted(headers: list[str]) -> str:
    return " and ".join(f'"{header}"' for header in headers)
