"""Small mapping sets written inline, and what other tools read in them."""

import csv
import io
import warnings
from textwrap import dedent

import yaml

HEADER = """\
curie_map:
  orcid: https://orcid.org/
  s: http://s.example/
  t: http://t.example/
mapping_set_id: https://sets.example/tools
license: https://l.example/1
"""


def mapping_set(table, header=""):
    """From lines of cells between semicolons, and more lines for the header."""
    lines = (HEADER + dedent(header).lstrip("\n")).splitlines()
    rows = ("\t".join(cell.strip() for cell in line.split(";")) for line in table.strip().splitlines())
    quoted = (row.replace('a "b"', '"a ""b"""') for row in rows)
    return "".join(f"# {line}\n" for line in lines) + "".join(f"{row}\n" for row in quoted)


def content(path):
    """The header, and the filled cells of each row."""
    lines = io.StringIO(path.read_bytes().decode(), newline="").readlines()
    top = next(at for at, line in enumerate(lines) if not line.startswith("#"))
    rows = csv.DictReader(lines[top:], delimiter="\t")
    header = yaml.safe_load("".join(line[1:] for line in lines[:top]))
    return header, [{name: cell for name, cell in row.items() if cell} for row in rows]


def validate(path):
    """What `sssom validate` does, which raises an error for a faulty set."""
    from sssom.io import validate_file

    with warnings.catch_warnings(action="ignore"):
        validate_file(str(path))
