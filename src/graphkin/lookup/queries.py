"""A batch of queries as the source of a task: a table with a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from graphkin.graph import ENTITIES, NAMES, VALUES, Graph
from graphkin.index import Index, documents
from graphkin.index.cells import Cells
from graphkin.index.codes import identifiers
from graphkin.index.keyed import Keyed
from graphkin.index.names import Names
from graphkin.index.vectors import Bag

# As many as a person compares at a glance. Each search goes at least this deep, to find the rivals.
LIMIT = 5
# The column that holds the text of a query. No property of a target has this id.
NAME = 2**32 - 1

_NO_FILLERS = Keyed(pl.DataFrame(schema={"entity": pl.UInt32, "slot": pl.UInt64, "word": pl.UInt64}), "slot")


@dataclass(frozen=True)
class Query:
    """A name or id to look for, among the entities that have any of `types`."""

    text: str = ""
    types: tuple[str, ...] = ()
    properties: tuple[tuple[str, str], ...] = ()
    """Pairs of a property, by id or name, and a value."""
    limit: int = LIMIT


def indexed(texts: Sequence[str], values: pl.DataFrame, target: Index, twice: bool, codes: bool) -> Index:
    """The queries with these texts, and with `values` (entity, property, text) of the target's properties.

    Values are read in the formats of the target. If `twice`, the texts follow once more as properties, whose
    names are normalised further. Their `codes` are read only if asked for.
    Nothing that is known of one query depends on another.
    """
    count, copies = len(texts), 1 + twice
    ids, nulls = np.arange(count * copies), [None] * count * copies
    kinds, details = (["instance"] * count + ["property"] * count * twice), ["row"] * count + nulls[count:]
    entities = [ids, [*texts] * copies, kinds, details, [True] * len(ids)]
    labels = [ids, [*texts] * copies, nulls, ["label"] * len(ids)]
    graph = Graph(
        pl.DataFrame(entities, ENTITIES, orient="col"),
        pl.DataFrame(labels, NAMES, orient="col"),
        local_ids=True,
    )
    names, nothing = Names.from_graph(graph), Bag.empty(len(ids))
    # Only in a table are the names and all other facts among the words of the values.
    words = names.words if target.is_table else names.words.clear()
    index = Index(graph).with_parts(
        names=names,
        sample=None,
        has_records=not values.is_empty(),
        fillers=_NO_FILLERS,
        cells=_no_cells(),
        context_words=nothing,
        definitions=nothing,
        instance_words=nothing,
        attribute_words=Bag.of(names.frame["entity"].gather(words["name"]), words["word"], len(ids)),
        identifiers=target.identifiers.clear(),
    )
    # Reading cells would be a good part of a small batch's time, and a name without a digit has no code.
    if values.is_empty() and not (codes and graph.names["text"].str.contains("[0-9]").any()):
        return index
    cells = _cells(graph, values, count, target.cells)
    found = identifiers(graph, cells).with_columns(holders=pl.lit(1, pl.UInt32))
    if values.is_empty():
        return index.with_parts(identifiers=found)
    bag = documents.attribute_words(graph, cells, names) if target.is_table else nothing
    return index.with_parts(cells=cells, identifiers=found, attribute_words=bag)


@cache
def _no_cells() -> Cells:
    return Cells(Graph(ENTITIES.to_frame()))


def _cells(graph: Graph, values: pl.DataFrame, count: int, formats: Cells) -> Cells:
    own = graph.names.head(count).select("entity", property=pl.lit(NAME, pl.UInt32), text="text")
    values = pl.concat([values, own]).with_columns(datatype=None, language=None, role=pl.lit("attribute"))
    # Of a row, several values of one property would be joined to a list.
    entities = graph.entities.with_columns(pl.lit(None, ENTITIES["detail"]).alias("detail"))
    return Cells(Graph(entities, values=values.cast(VALUES)), formats)
