"""What any input becomes: four frames that no later stage can trace back to a format."""

from dataclasses import dataclass, field

import polars as pl

from graphkin.execution.threads import once

Kind = pl.Enum(["class", "property", "instance"])
Detail = pl.Enum(["concept", "row", "column", "object", "datatype", "annotation", "blank", "builtin"])
# In falling order of how surely the name means this entity alone. "synonym" is one without a scope.
NameRole = pl.Enum(
    ["label", "exact", "synonym", "local", "related", "narrow", "broad", "hidden", "abbreviation"]
)
# An attribute is a fact about the thing; an annotation is bookkeeping about its record (author, date).
ValueRole = pl.Enum(["definition", "xref", "attribute", "annotation"])
# "parent" is subclass, subproperty and skos:broader alike; "restriction" is `subject ⊑ property object`.
LinkRole = pl.Enum(
    ["parent", "type", "domain", "range", "inverse", "disjoint", "equivalent", "restriction", "fact"]
)
Quantifier = pl.Enum(["some", "only", "value", "min", "max", "exactly"])

ENTITIES = pl.Schema(
    {"id": pl.UInt32(), "iri": pl.String(), "kind": Kind, "detail": Detail, "matchable": pl.Boolean()}
)
NAMES = pl.Schema({"entity": pl.UInt32(), "text": pl.String(), "language": pl.String(), "role": NameRole})
VALUES = pl.Schema(
    {
        "entity": pl.UInt32(),
        "property": pl.UInt32(),
        "text": pl.String(),
        "datatype": pl.String(),
        "language": pl.String(),
        "role": ValueRole,
    }
)
LINKS = pl.Schema(
    {
        "subject": pl.UInt32(),
        "property": pl.UInt32(),
        "object": pl.UInt32(),
        "role": LinkRole,
        "quantifier": Quantifier,
        "cardinality": pl.UInt32(),
        "group": pl.UInt32(),
    }
)
RETIRED = pl.Schema({"iri": pl.String(), "successor": pl.String()})


def in_schema(frame: pl.DataFrame, schema: pl.Schema, **constants: object) -> pl.DataFrame:
    """The frame with these constant columns, as the schema has them. Absent columns are null."""
    return frame.select(
        (pl.col(name) if name in frame and name not in constants else pl.lit(constants.get(name)))
        .cast(dtype)
        .alias(name)
        for name, dtype in schema.items()
    )


def iri_ends(iris: pl.Series) -> pl.Series:
    """What follows the last slash or hash of each URL. Other ids stay whole."""
    return iris.str.replace(r"^\w+://.*[/#](.)", "$1")


def sample_spacing(rows: int) -> int:
    """Every so many rows of a table, in the order of their ids, are enough to tell what its columns hold."""
    return rows // 2000 + 1


@dataclass(frozen=True, eq=False)
class Graph:
    """An ontology, thesaurus, knowledge graph or table.

    `entities.id` is the row number in `entities`, and every other frame refers to entities by it.
    Properties are entities too, the built-in ones unmatchable. Links that share a `group` are the members
    of one union, so none of them holds alone. Classes whose "disjoint" links lead by owl:members to one node
    are disjoint with each other. A language is a lower-case primary tag, or null.
    """

    entities: pl.DataFrame
    names: pl.DataFrame = field(default_factory=NAMES.to_frame)
    values: pl.DataFrame = field(default_factory=VALUES.to_frame)
    links: pl.DataFrame = field(default_factory=LINKS.to_frame)
    origin: str = "graph"
    """The file it came from, as messages name it."""
    iri: str | None = None
    """The IRI of the ontology or concept scheme."""
    local_ids: bool = False
    """Whether ids mean something in this input only, as a table's do."""
    notes: tuple[str, ...] = ()
    """What the user should know about the reading, such as imports that were not loaded."""
    version: str | None = None
    """The IRI or the name of this release."""
    retired: pl.DataFrame = field(default_factory=RETIRED.to_frame)
    """The IRIs of obsolete and merged terms, each with every successor that is named for it, or with none."""
    id_column: str | None = None
    """The header of the column that gave a table's ids."""
    inputs: pl.Series | None = None
    """Where several inputs were stacked into this graph, the number of each entity's."""

    def __len__(self) -> int:
        return self.entities.height

    @once
    def labels(self) -> pl.Series:
        """The name to show for each entity, by id; English or untagged where there is a choice."""
        foreign = pl.col("language").ne("en").fill_null(False)
        shown = pl.col("role").is_in(["label", "local"])
        lone = self.names["entity"].is_unique()
        several = self.names.filter(~lone).sort(~shown, "role", foreign, "language", "text")
        best = pl.concat([self.names.filter(lone), several.unique("entity", keep="first")])
        return pl.repeat("", len(self), eager=True).scatter(best["entity"], best["text"]).alias("label")

    @once
    def titles(self) -> pl.Series:
        """Like `labels`, with the end of its IRI for an entity that has no name."""
        unnamed = (self.labels == "").arg_true()
        return self.labels.clone().scatter(unnamed, iri_ends(self.entities["iri"].gather(unnamed)))

    def ids(self, iris: pl.Series) -> pl.Series:
        """The id of each IRI, or null where this graph has no such entity.

        A table's column may be spelled like one of its row ids; the row wins.
        """
        known = self.entities.sort("kind", descending=True).unique("iri", keep="first").select("iri", "id")
        return iris.to_frame("iri").join(known, on="iri", how="left", maintain_order="left")["id"]

    def linked(self, *roles: str) -> pl.DataFrame:
        """The links that have one of these roles."""
        return self.links.filter(pl.col("role").is_in(roles))
