"""Files and data frames as Graphs."""

import os
from pathlib import Path
from typing import Any

from graphkin.graph import Graph


def read(source: Any, *, id_column: str | None = None, encoding: str | None = None) -> Graph:
    """Read a file, a folder or a Polars or pandas frame; a Graph is returned as it is.

    `id_column` is for tables. `encoding` is for text that is not UTF-8 and does not declare what it is.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "organs.obo")
    ...     _ = path.write_text("[Term]\\nid: ORGAN:1\\nname: heart\\n")
    ...     read(path).names["text"].to_list()
    ['heart']
    """
    if isinstance(source, Graph):
        return source
    from graphkin.formats import tables

    if isinstance(source, str | os.PathLike):
        source = Path(source)
        if not tables.is_table(source) or (source.is_dir() and not tables.is_parquet(source)):
            from graphkin.formats.graphs import read_graph

            return read_graph(source, encoding)
    return tables.read_table(source, id_column=id_column, encoding=encoding)
