"""Independent queries against one prepared target."""

from graphkin.lookup.search import LIMIT, MOST_HOLDERS, Lookup, Query

__all__ = ["LIMIT", "MOST_HOLDERS", "Lookup", "Query"]
