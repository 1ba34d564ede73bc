"""Tables, from files and frames, as Graphs."""

from graphkin.formats.tables.kinds import is_parquet, is_table
from graphkin.formats.tables.reading import read_table, sheet_graph, table_graph

__all__ = ["is_parquet", "is_table", "read_table", "sheet_graph", "table_graph"]
