"""Ids that survive a client's way of putting them in an address.

OpenRefine fills `{{id}}` with `encodeURI` or with the id as it is, and neither escapes #, & or +. A browser
never sends what follows #, so that is escaped in the id itself. The others can be read from the raw address.
"""

from dataclasses import replace
from urllib.parse import unquote, unquote_plus

import polars as pl

from graphkin.lookup import Query


def served(ids: pl.Expr) -> pl.Expr:
    """With %23 for #. What would read as such an escape is escaped in turn, so no two ids become one.

    >>> pl.select(served(pl.lit(pl.Series(["urn:a#b", "urn:a%23b", "urn:a%20b"])))).to_series().to_list()
    ['urn:a%23b', 'urn:a%2523b', 'urn:a%20b']
    """
    return ids.str.replace_all("%(2[35])", "%25$1").str.replace_all("#", "%23", literal=True)


class ServedIds:
    """Takes back the ids of one target, as they are served or as they are in its file."""

    def __init__(self, iris: pl.Series) -> None:
        both = iris.to_frame("iri").select(served(pl.col("iri")).alias("served"), "iri")
        self._escaped: dict[str, str] = dict(both.filter(pl.col("served") != pl.col("iri")).iter_rows())

    def original(self, text: str) -> str:
        return self._escaped.get(text, text)

    def in_query(self, query: Query) -> Query:
        """A cell that was reconciled before comes back as its id."""
        return replace(
            query,
            text=self.original(query.text),
            types=tuple(map(self.original, query.types)),
            properties=tuple((self.original(name), self.original(value)) for name, value in query.properties),
        )

    def in_address(self, query_string: str) -> list[str]:
        """What `id=…` may stand for, likeliest first. Only in an encoded form does + mean a space."""
        given = query_string.removeprefix("id=")
        return [self.original(each) for each in (unquote(given), unquote_plus(given))] + [given]
