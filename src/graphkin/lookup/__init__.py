"""Independent queries against one prepared target."""

from graphkin.lookup.facts import MOST_HOLDERS
from graphkin.lookup.queries import LIMIT, Query
from graphkin.lookup.search import Lookup

__all__ = ["LIMIT", "MOST_HOLDERS", "Lookup", "Query"]
