"""What the target states about its entities, and how far a query's properties agree with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.attributes import Agreement, agreement
from graphkin.compare.fields import Field, field_keys, field_levels, task_fields
from graphkin.compare.fields.aligning import stated_fields
from graphkin.execution.threads import once
from graphkin.graph import VALUES
from graphkin.index import Index, Task
from graphkin.index.keyed import Keyed
from graphkin.index.vectors import id_pairs
from graphkin.lookup.queries import NAME, Query
from graphkin.model.fellegi_sunter import column_signals, unfitted

# A name or value that more entities than this share is never a match, and only this many are weighed.
MOST_HOLDERS = 100

_ASKED = pl.Schema({"entity": pl.UInt32, "property": pl.UInt32, "text": pl.String})


@dataclass(frozen=True, eq=False)
class _Column:
    """A field between queries and the target, and what the target alone shows about it."""

    field: Field
    own: Agreement
    """Of each entity with itself, which tells how rare its value is and how far strangers agree."""
    holders: Keyed
    """The `key` and `target` of each value that few entities have."""


class Facts:
    """The values and links of a graph. A link's value is the name of its object."""

    def __init__(self, index: Index) -> None:
        graph = index.graph
        iris, names = graph.entities["iri"], graph.titles
        links = graph.links.filter(pl.col("property").is_not_null(), pl.col("group").is_null())
        links = links.filter(graph.entities["detail"].ne_missing("blank").gather(links["object"]))
        named = links.select(entity="subject", property="property", text=names[links["object"]])
        self.stated = pl.concat([graph.values.select(_ASKED.names()), named]).drop_nulls()
        """The `entity`, `property` and `text` of each fact, as a person would read it."""
        used = self.stated["property"].unique()
        self.properties = pl.DataFrame({"property": used, "id": iris[used], "name": names[used]}).sort("id")
        self._numbers = {
            key: number
            for spelling in ("name", "id")
            for key, number in self.properties[spelling, "property"].rows()
        }
        objects = links["object"].unique()
        self._objects = dict(zip(iris[objects], names[objects], strict=True))
        # What a query asks for is evidence, even where the reader took it for bookkeeping.
        values = pl.concat([graph.values, named], how="diagonal").with_columns(role=pl.lit("attribute"))
        self.index = index
        """The target with all these facts as its attributes."""
        if len(named) or (graph.values["role"] != "attribute").any():
            self.index = Index(replace(graph, values=values.cast(VALUES)))
        self._of_property = cache(self._columns)

    def asked(self, query: Query) -> tuple[str, list[tuple[int, str]]]:
        """The name that a query gives, and its other values by property. An unknown property says nothing."""
        given = sorted(
            (self._numbers[pid], self._objects.get(value, value))
            for pid, value in query.properties
            if pid in self._numbers and value.strip()
        )
        is_name = self.index.cells.holds_names if given else bool
        name = query.text.strip() or " ".join(value for number, value in given if is_name(number))
        return name, [(number, value) for number, value in given if not is_name(number)]

    def holders(self, batch: Index, properties: Sequence[int]) -> pl.DataFrame:
        """The pairs of a query and an entity that has one of its values, unless many do."""
        found = [id_pairs(np.empty(0, int), np.empty(0, int))]
        for column in self._compared(properties):
            keys = field_keys(column.field, batch, 0).rename({"entity": "source"})
            found.append(keys.join(column.holders.having(keys["key"]), on="key").select(PAIR))
        return pl.concat(found)

    def signals(self, batch: Index, properties: Sequence[int], pairs: pl.DataFrame) -> list[pl.Series]:
        """The signals of the fields, as between the target and a table like it that shares half its rows."""
        columns = [*self._compared(properties), *self._of_names]
        if not columns:
            return []
        # Without the names, the fields are not to single out a pair among all, but only among its rivals.
        targets, sizes = (
            pairs["target"].to_numpy(),
            (len(self.index.graph) if self.has_name_field else 1,) * 2,
        )
        agreements = [
            replace(
                each.own,
                levels=field_levels(each.field, batch, self.index, pairs),
                chances=each.own.chances[targets],
            )
            for each in columns
        ]
        signals = column_signals(unfitted(agreements, sizes), agreements, sizes)
        # Near misses are told by counting the other pairs, of which a query is to know nothing.
        return [signal * 0 if signal.name == "near_miss" else signal for signal in signals]

    @property
    def has_name_field(self) -> bool:
        """Whether the names are among the fields, as they are in a table."""
        return bool(self._of_names)

    def _compared(self, properties: Sequence[int]) -> list[_Column]:
        columns = (column for number in sorted(properties) for column in self._of_property(number))
        return list({column.field: column for column in columns}.values())

    def _columns(self, number: int) -> list[_Column]:
        return [self._column(field, field) for field in stated_fields(self.index, self.index, number, number)]

    @once
    def _of_names(self) -> list[_Column]:
        fields = task_fields(Task(self.index, self.index), self._identity.clear())
        return [
            self._column(field, replace(field, source=(NAME,), formats=(frozenset(), field.formats[1])))
            for field in fields
            if field.holds_names
        ]

    def _column(self, own: Field, asked: Field) -> _Column:
        # Queries are another input, so the task below is one between the target and a copy.
        keys = field_keys(own, self.index, 1).select("key", target="entity")
        return _Column(
            asked,
            agreement(own, Task(self.index, self.index.with_parts()), self._identity, self._identity),
            Keyed(keys.filter(pl.len().over("key") <= MOST_HOLDERS), "key"),
        )

    @property
    def _identity(self) -> pl.DataFrame:
        ids = np.arange(len(self.index.graph))
        return id_pairs(ids, ids).with_columns(confidence=1.0)


def as_values(asked: Sequence[Sequence[tuple[int, str]]]) -> pl.DataFrame:
    """The `entity`, `property` and `text` of what each query has `asked`."""
    return pl.DataFrame([(at, *each) for at, own in enumerate(asked) for each in own], _ASKED, orient="row")
