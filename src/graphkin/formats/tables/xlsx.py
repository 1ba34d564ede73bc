"""Two things that the workbook reader overlooks in an .xlsx file: leading zeros and far-flung cells."""

import io
import re
import zipfile

import polars as pl

from graphkin.formats.tables.sheet import check_size

# A cell with content, up to its address. An empty cell closes its own tag.
FILLED_CELL = r'<(?:\w+:)?c [^>]*?\br="[A-Z]+\d+"(?:[^>]*[^/>])?>'
# A whole number with a style, as spreadsheets write it.
STYLED_NUMBER = re.compile(rb'<c r="(\w+)" s="(\d+)"(?: t="n")?><v>(\d+)</v>')


def prepare(data: bytes, origin: str) -> bytes:
    """Refuse a sheet too large to lay out, and turn numbers that are shown as 007 into that text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheets = [name for name in parts if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    for name in sheets:
        check_size(*_extent(parts[name]), origin)
    widths = _padded_styles(parts.get("xl/styles.xml", b""))
    if not widths:
        return data

    def as_shown(cell: re.Match[bytes]) -> bytes:
        width = widths.get(int(cell[2]))
        return b'<c r="%s" t="str"><v>%s</v>' % (cell[1], cell[3].zfill(width)) if width else cell[0]

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, STYLED_NUMBER.sub(as_shown, part) if name in sheets else part)
    return buffer.getvalue()


def _extent(sheet: bytes) -> tuple[int, int]:
    """The last row and column in use. The reader allocates the whole rectangle, however empty."""
    cells = pl.Series([sheet.decode(errors="replace")]).str.extract_all(FILLED_CELL)[0]
    address = cells.str.extract_groups(r'\br="(?<column>[A-Z]+)(?<row>\d+)"').struct.unnest()
    last = max(address["column"].unique(), key=lambda letters: (len(letters), letters), default="")
    width = sum(26**place * (ord(letter) - ord("A") + 1) for place, letter in enumerate(reversed(last[:8])))
    return address.select(pl.col("row").cast(pl.Int64, strict=False).max()).item() or 0, width


def _padded_styles(styles: bytes) -> dict[int, int]:
    """The number of digits of each style whose number format is all zeros."""
    formats = {
        number[1]: len(zeros[1])
        for tag in re.findall(rb"<numFmt [^>]*>", styles)
        if (number := re.search(rb'numFmtId="(\d+)"', tag))
        and (zeros := re.search(rb'formatCode="(0{2,30})"', tag))
    }
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0].split(b"<xf")[1:]
    used = (re.search(rb'numFmtId="(\d+)"', style) for style in cell_styles)
    return {at: formats[number[1]] for at, number in enumerate(used) if number and number[1] in formats}
