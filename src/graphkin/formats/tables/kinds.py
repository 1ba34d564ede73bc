"""Tells the kinds of table apart, and a table from a graph: by the name of a file, or else by its content."""

import re
from pathlib import Path

from graphkin.errors import GraphkinError
from graphkin.formats.files import ZIP, format_suffix, head_and_tail, peek_bytes
from graphkin.formats.pipes import is_pipe

WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
KINDS = {
    **dict.fromkeys((f".{suffix}" for suffix in WORKBOOKS), "workbook"),
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".parquet": "parquet",
    ".jsonl": "json lines",
    ".ndjson": "json lines",
}
# Graphs are saved under these suffixes too.
SHARED_SUFFIXES = (".txt", ".json")
SHEET_NAME = re.compile(rf"(.+?\.(?:{'|'.join(WORKBOOKS)}))#(.+)", re.IGNORECASE)
MAGIC = {b"PAR1": "parquet", ZIP: "workbook", b"\xd0\xcf\x11\xe0": "workbook"}
JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\]{]|"[^\n]*"\s*[,\]]))')
JSON_GRAPH = re.compile(r'"@(?:context|graph|id)"\s*:|"graphs"\s*:\s*\[')
# Only what no list of names starts with, since the readers of graphs take nearly anything for Turtle or OBO.
TEXT_GRAPH = re.compile(
    r"""(?:\s|[#!][^\n\r]*+)*+(?:
        <[?!] | <[\w:.-]+\s+[\w:.-]+\s*=                     # XML
        | @(?:prefix|base|version)\s | (?i:prefix\s+[\w.-]*:\s*<|base\s+<)
        | (?:<[^\s>]*>|_:\S+)\s+(?:<[^\s>]*>|a)\s*[<"_\[(]    # a triple
        | (?:(?i:graph)\s+)?<[^\s>]*>\s*\{                   # a named graph
        | (?:Prefix|Ontology)\s*\( | Prefix:\s*[\w.-]*:\s*< | Ontology:\s*<
        | format-version: | (?:[\w-]+:[^\n\r]*+\s+)*+\[(?:Term|Typedef|Instance)\]
    )""",
    re.VERBOSE,
)


def is_table(path: str | Path) -> bool:
    """Whether a file is a table. Its name says so, unless it is a pipe or ends in .txt or .json.

    >>> is_table("stock.csv.gz"), is_table("stock.xlsx#Spring"), is_table("stock.ttl")
    (True, True, False)
    """
    path = split_sheet_name(Path(path))[0]
    if format_suffix(path) in KINDS:
        return True
    if path.is_dir() or not is_undecided(path):
        return False
    try:
        return kind_of_content(peek_bytes(path)) is not None
    except GraphkinError:  # An archive of modules, or a fault that the reader of graphs reports as well.
        return False


def is_undecided(path: Path) -> bool:
    """Whether only the content can tell what a file is."""
    suffix = format_suffix(path)
    return suffix in SHARED_SUFFIXES or (not suffix and is_pipe(path))


def kind_of(path: Path, data: bytes) -> str:
    """The kind of table to read a file as. One with an unknown suffix is taken for delimited text."""
    by_content = kind_of_content(data) if is_undecided(path) else None
    return KINDS.get(format_suffix(path)) or by_content or "csv"


def kind_of_content(data: bytes) -> str | None:
    """The kind of table, or None for a graph.

    >>> kind_of_content(b'[{"name": "Pot"}]'), kind_of_content(b'[{"@id": "urn:pot"}]')
    ('json', None)
    """
    for magic, kind in MAGIC.items():
        if data.startswith(magic):
            return kind
    head, tail = head_and_tail(data)
    if JSON.match(head):
        return None if JSON_GRAPH.search(head + tail) else "json"
    return None if TEXT_GRAPH.match(head) else "text"


def is_parquet(path: Path) -> bool:
    """Whether a path names a Parquet file that is not compressed once more, or a folder of them."""
    return path.suffix.lower() == ".parquet"


def is_delimited(path: Path) -> bool:
    """Whether a file's name leaves it to be delimited text, rather than a workbook, Parquet or JSON."""
    suffix = format_suffix(split_sheet_name(path)[0])
    return suffix != ".json" and KINDS.get(suffix, "csv") in ("csv", "tsv")


def split_sheet_name(path: Path) -> tuple[Path, str | None]:
    """Split "book.xlsx#Sheet" into the file and the sheet."""
    found = SHEET_NAME.fullmatch(path.name)
    return (path.with_name(found[1]), found[2]) if found and not path.exists() else (path, None)
