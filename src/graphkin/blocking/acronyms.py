"""Proposes the pairs in which one name is an acronym that the initials of the other spell."""

import polars as pl

from graphkin.alignment import PAIR
from graphkin.index import Task
from graphkin.index.names import Names

# A budget: initials that more names than this have single out none of them.
MOST_EXPANSIONS = 3


def by_initials(task: Task) -> pl.DataFrame:
    """Pairs such as "UKIP" and "UK Independence Party" share no word, so no other search finds them."""
    source, target = task.source.names, task.target.names
    forward = _expansions(source, target).select(source="short", target="long")
    return pl.concat([forward, _expansions(target, source).select(source="long", target="short")]).select(
        PAIR
    )


def _expansions(short: Names, long: Names) -> pl.DataFrame:
    acronyms = short.frame.filter(short.acronyms).select("joined", short="entity")
    if acronyms.is_empty():
        return acronyms.with_columns(long="short")
    entries = long.initials.amounts.tocoo()
    spelled = pl.DataFrame(
        {"joined": long.initials.features[entries.col], "long": long.frame["entity"].gather(entries.row)}
    )
    return acronyms.join(spelled.unique().filter(pl.len().over("joined") <= MOST_EXPANSIONS), on="joined")
