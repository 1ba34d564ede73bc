"""Tells a table from a graph, and hands each to its reader."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkin.formats.pipes import keeping_pipes

if TYPE_CHECKING:
    from graphkin.graph import Graph


def read(source: Any, *, id_column: str | None = None, encoding: str | None = None) -> "Graph":
    """Read a file, a folder, a pipe or a data frame; a Graph is returned as it is.

    `id_column` is for tables. `encoding` is for text that is not UTF-8 and does not declare what it is.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "organs.obo")
    ...     _ = path.write_text("[Term]\\nid: ORGAN:1\\nname: heart\\n")
    ...     read(path).names["text"].to_list()
    ['heart']
    """
    from graphkin.formats import tables
    from graphkin.graph import Graph

    if isinstance(source, Graph):
        return source
    with keeping_pipes():
        if isinstance(source, str | os.PathLike):
            source = Path(source)
            if not tables.is_table(source) or (source.is_dir() and not tables.is_parquet(source)):
                from graphkin.formats.graphs import read_graph

                return read_graph(source, encoding)
        return tables.read_table(source, id_column=id_column, encoding=encoding)
