"""What the target states about its entities, and how far a query's properties agree with it."""

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import Indel

from graphkin import text
from graphkin.graph import VALUES, Graph
from graphkin.index.cells import SPELLED_LENGTH, Cells
from graphkin.lookup.keyed import Keyed

# Log odds for a value that this entity alone has, which finds it without a name, and for a different one.
AGREEMENT, DISAGREEMENT = 11.0, -5.5
# Unrelated texts are this alike by chance.
CHANCE = 0.5


class Facts:
    """The values and links of a graph. A link's value is its object's id, and also its name."""

    def __init__(self, graph: Graph) -> None:
        iris = graph.entities["iri"]
        links = graph.links.filter(pl.col("property").is_not_null(), pl.col("group").is_null())
        links = links.filter(graph.entities["detail"].ne_missing("blank").gather(links["object"]))
        names = graph.titles
        by_id, by_name = (
            links.select(entity="subject", property="property", text=spellings[links["object"]])
            for spellings in (iris, names)
        )
        values = graph.values.select("entity", "property", "text")
        self.stated = pl.concat([values, by_name]).drop_nulls()
        """The `entity`, `property` and `text` of each fact, as a person would read it."""
        used = self.stated["property"].unique()
        self.properties = pl.DataFrame({"property": used, "id": iris[used], "name": names[used]}).sort("id")
        facts = (
            _comparable(graph, pl.concat([self.stated, by_id]))
            .group_by("entity", "property", "value")
            .agg(pl.col("literal").any())
            .with_columns(holders=pl.len().over("property", "value"))
            .rename({"entity": "target"})
        )
        self._by_target, self._by_value = Keyed(facts, "target"), Keyed(facts, "value")
        self._graph = graph

    def asked(self, properties: pl.DataFrame) -> pl.DataFrame:
        """From the `source`, `pid` and `text` of queries, the `property` and comparable `value` of each.

        A property is given by id or by name. One that the target lacks says nothing.
        """
        keys = pl.concat(self.properties.select("property", pid=key) for key in ("id", "name")).unique()
        found = properties.join(keys, on="pid")
        # Each value is a column of its own, or its neighbours would decide how a number or date is read.
        alone = found.select("text", entity="source").with_row_index("property")
        values = _comparable(self._graph, alone)
        return values.select(
            "value", "literal", source="entity", property=found["property"][values["property"]]
        )

    def holders(self, asked: pl.DataFrame, most: int) -> pl.DataFrame:
        """The pairs of a `source` and a `target` that has one of its values, unless more than `most` do."""
        rare = self._by_value.having(asked["value"]).filter(pl.col("holders") <= most)
        return asked.join(rare, on=["property", "value"]).select("source", "target")

    def worth(self, asked: pl.DataFrame, pairs: pl.DataFrame) -> pl.Series:
        """The log odds that the properties add to each pair. Of several values, the closest counts."""
        cells = (
            pairs.select("source", "target")
            .with_row_index("pair")
            .join(asked, on="source")
            .join(self._by_target.having(pairs["target"]), on=["target", "property"])
        )
        texts = (cells[side].str.head(SPELLED_LENGTH).to_list() for side in ("value", "value_right"))
        alike = pl.Series(process.cpdist(*texts, scorer=Indel.normalized_similarity, dtype=np.float64))
        worth = (
            pl.when(pl.col("value") == pl.col("value_right"))
            .then(AGREEMENT / pl.col("holders").sqrt())
            .when(pl.col("literal") | pl.col("literal_right"))
            .then(DISAGREEMENT)
            .otherwise(DISAGREEMENT * ((1 - alike) / (1 - CHANCE)).clip(0, 1))
        )
        best = cells.with_columns(worth=worth).group_by("pair", "property").agg(pl.col("worth").max())
        sums = best.group_by("pair").agg(pl.col("worth").sort().sum())
        return pl.zeros(len(pairs), eager=True).scatter(sums["pair"], sums["worth"]).cast(pl.Float32)


def _comparable(graph: Graph, values: pl.DataFrame) -> pl.DataFrame:
    """Each `value` in one spelling. A `literal` one, such as a number or code, is either equal or wrong."""
    values = values.with_columns(role=pl.lit("attribute"), datatype=None, language=None)
    cells = Cells(Graph(graph.entities, values=values.select(VALUES.names()).cast(VALUES))).frame
    number = pl.col("number").is_not_null()
    spelled = cells.select(
        "entity",
        "property",
        value=pl.when(number).then("text").otherwise(text.spelling(cells["text"])),
        literal=number | pl.col("text").str.contains(r"^\S*\d\S*$|://"),
    )
    # A column tells how to read 01/02/2024 or 1,234, and a query cannot. As typed, they are still equal.
    typed = values.filter(pl.col("text").str.contains(r"^[\d\s.,/-]+$")).select(
        "entity", "property", value=pl.col("text").str.strip_chars(), literal=True
    )
    return pl.concat([spelled, typed]).filter(pl.col("value") != "")
