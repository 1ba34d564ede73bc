"""What the user knows of the inputs: fields to ignore, to name by and to read as a type, and what to match.

Each rule changes a copy of the graph before it is indexed, so that no later stage needs to know of it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from graphkin.errors import GraphkinError
from graphkin.formats import vocabulary
from graphkin.formats.tables.columns import FAMILY_NAMES, GIVEN_NAMES
from graphkin.formats.tables.sheet import header_words
from graphkin.graph import ENTITIES, NAMES, VALUES, Graph, in_schema, iri_ends
from graphkin.index.attributes import linked_names, with_holders
from graphkin.index.cells import STATED_TYPE
from graphkin.index.hierarchy import Hierarchy
from graphkin.index.prepared import Index
from graphkin.settings import RULES, Settings

# An error lists at most so many fields or classes, the closest first.
MOST_LISTED = 40
# A field gave an input its names if so many of its values are in them. Some rows lack one or the other.
NAMING_SHARE = 0.95

_CURIE = re.compile(r"[A-Za-z][\w.-]*:(?!//)(.+)")
_NAME_ROLES = {iri: role for role, iris in vocabulary.NAMES.items() for iri in iris}


def has_rules(settings: Settings) -> bool:
    return any(getattr(settings, name) for name in RULES)


def check_rules(settings: Settings, sources: Sequence[Graph], targets: Sequence[Graph]) -> None:
    """Refuse a field that the inputs lack. Each side of `A=B`, and of a required field, must have its own."""
    for option, field in _field_rules(settings):
        whole = any(_has(graph, field) for graph in (*sources, *targets))
        if whole and option != "require":
            continue
        names = (field, field) if whole else _both_names(field)
        sides = (
            [(field, [*sources, *targets])] if names is None else zip(names, (sources, targets), strict=True)
        )
        for name, graphs in sides:
            if graphs and not any(_has(graph, name) for graph in graphs):
                hint = " Name the field of each side as A=B." if whole else ""
                raise GraphkinError(
                    f'{option}: there is no field "{name}".{hint}\n{_real_fields(graphs, name)}'
                )


def indexed_by_rules(settings: Settings, sources: Sequence[Index], targets: Sequence[Index]) -> list[Index]:
    """The sources and then the targets, as the settings say that they are."""
    if not has_rules(settings):
        return [*sources, *targets]
    check_rules(settings, *([index.graph for index in side] for side in (sources, targets)))
    return [
        _with_types_checked(Index(with_rules(index.graph, settings, side)), settings, side)
        for side, each in enumerate((sources, targets))
        for index in each
    ]


def _with_types_checked(index: Index, settings: Settings, side: int) -> Index:
    """A field of the wrong type would have no values, and so would meet any requirement."""
    for field, _, type_ in (each.rpartition(":") for each in settings.type):
        for property_ in properties_of(index.graph, field, side):
            if (example := index.cells.unreadable(property_)) is not None:
                title = index.graph.titles[property_]
                raise GraphkinError(
                    f'type: in {index.graph.origin}, no value of "{title}" can be read as '
                    f'{type_}. One of them is "{example}". Give another type, or leave it out.'
                )
    return index


def with_rules(graph: Graph, settings: Settings, side: int) -> Graph:
    """The source (0) or the target (1) as the settings say that it is."""
    for option, field in _field_rules(settings):
        if option != "ignore":
            graph = _with_id_column(graph, _own_name(graph, field, side))
    for field in settings.require:
        graph = _as_evidence(graph, properties_of(graph, field, side), "")
    for field, _, type_ in (each.rpartition(":") for each in settings.type):
        graph = _as_evidence(graph, properties_of(graph, field, side), type_)
    naming = [each for field in settings.name for each in properties_of(graph, field, side)]
    graph = named_by(graph, naming, "as asked")
    for field in settings.ignore:
        graph = _without(graph, _own_name(graph, field, side))
    within = (settings.source_within, settings.target_within)[side]
    return _within(graph, within, ("source", "target")[side]) if within else graph


def properties_of(graph: Graph, field: str, side: int) -> list[int]:
    """The ids of the properties that `FIELD` or `A=B` names in the source (0) or the target (1)."""
    return _entities(graph, _own_name(graph, field, side), "property")


def _field_rules(settings: Settings) -> list[tuple[str, str]]:
    typed = [("type", each.rpartition(":")[0]) for each in settings.type]
    return [
        (name, field) for name in ("ignore", "require", "name") for field in getattr(settings, name)
    ] + typed


def _both_names(field: str) -> tuple[str, str] | None:
    ours, equals, theirs = field.partition("=")
    return (ours.strip(), theirs.strip()) if equals else None


def _own_name(graph: Graph, field: str, side: int) -> str:
    """Among more than two inputs, one that lacks its side's name of a field may have the other."""
    names = _both_names(field)
    if names is None or _has(graph, field):
        return field
    return names[side] if _has(graph, names[side]) else names[1 - side]


def _has(graph: Graph, name: str) -> bool:
    return bool(_entities(graph, name, "property") or _is_id_column(graph, name) or _name_role(graph, name))


def _entities(graph: Graph, name: str, kind: str) -> list[int]:
    """By header or IRI, or else by label or CURIE. Letter case counts only where it tells two apart."""
    entities = graph.entities.filter(kind=kind)
    iris, labels = entities["iri"], graph.labels.gather(entities["id"])
    ends = iri_ends(iris)
    curie = _CURIE.fullmatch(name)
    spellings = [(iris, name), (ends, name), (labels, name), (ends, name.replace(":", "_"))]
    spellings += [(ends.set(ends == iris, None), curie[1])] if curie else []
    lower = [(known.str.to_lowercase(), wanted.strip().lower()) for known, wanted in spellings]
    return next(
        (ids for known, wanted in spellings + lower if (ids := list(entities.filter(known == wanted)["id"]))),
        [],
    )


def _is_id_column(graph: Graph, name: str) -> bool:
    return graph.id_column is not None and graph.id_column.lower() == name.strip().lower()


def _name_role(graph: Graph, name: str) -> str | None:
    """The role of the names that a standard property such as skos:altLabel gives, if the graph has any."""
    end = re.split("[:/#]", name)[-1]
    role = next((role for iri, role in _NAME_ROLES.items() if re.split("[/#]", iri)[-1] == end), None)
    return role if role and not graph.local_ids and (graph.names["role"] == role).any() else None


def _real_fields(graphs: Sequence[Graph], wanted: str) -> str:
    lines: dict[str, None] = {}
    for graph in graphs:
        used = pl.concat([graph.values["property"], graph.links["property"].drop_nulls()]).unique()
        entities = graph.entities.filter(pl.col("id").is_in(used.implode()) | (pl.col("detail") == "column"))
        ends = iri_ends(entities["iri"]).to_list()
        fields = _closest([*filter(None, [graph.id_column]), *ends], wanted)
        lines[f"{graph.origin} has: {fields}." if fields else f"{graph.origin} has no fields."] = None
    return "\n".join(lines)


def _closest(names: Sequence[str], wanted: str) -> str:
    from rapidfuzz.distance import Indel

    names = sorted(
        set(names), key=lambda name: (Indel.normalized_distance(name.lower(), wanted.lower()), name)
    )
    return ", ".join(names[:MOST_LISTED]) + f" and {len(names) - MOST_LISTED:,} more" * (
        len(names) > MOST_LISTED
    )


def _with_id_column(graph: Graph, name: str) -> Graph:
    """Ids are no evidence, unless a rule says that they are."""
    if not _is_id_column(graph, name) or _entities(graph, name, "property"):
        return graph
    column = pl.DataFrame({"id": [len(graph)], "iri": [graph.id_column]})
    ids = graph.entities.filter(detail="row").select(entity="id", text="iri")
    return replace(
        graph,
        entities=pl.concat(
            [graph.entities, in_schema(column, ENTITIES, kind="property", detail="column", matchable=False)]
        ),
        values=pl.concat([graph.values, in_schema(ids, VALUES, property=len(graph), role="attribute")]),
    )


def _as_evidence(graph: Graph, properties: Sequence[int], type_: str) -> Graph:
    """With their values as attributes, of a type if one is given."""
    if not properties:
        return graph
    values = pl.concat([graph.values, linked_names(graph, properties)])
    chosen = pl.col("property").is_in(properties)
    return replace(
        graph,
        values=values.with_columns(
            role=pl.when(chosen).then(pl.lit("attribute", VALUES["role"])).otherwise("role"),
            datatype=pl.when(chosen).then(pl.lit(STATED_TYPE + type_)).otherwise("datatype"),
        ),
    )


def named_by(graph: Graph, properties: Sequence[int], reason: str) -> Graph:
    """The first property gives the labels and the others synonyms, but given and family names go together."""
    if not properties:
        return graph
    values = pl.concat([graph.values, linked_names(graph, properties)]).filter(
        pl.col("property").is_in(properties)
    )
    values = with_holders(graph, values).with_columns(pl.col("text").str.strip_chars())
    headers = {"".join(header_words(graph.titles[each])): each for each in properties}
    parts = [
        each for words in (GIVEN_NAMES, FAMILY_NAMES) for header, each in headers.items() if header in words
    ]
    labels = values.filter(property=properties[0])
    if len(parts) == 2:
        labels = pl.concat(values.filter(property=each) for each in parts)
        labels = labels.group_by("entity", maintain_order=True).agg(pl.col("text").str.join(" "))
    synonyms = values.filter(~pl.col("property").is_in(parts if len(parts) == 2 else properties[:1]))
    role, old = pl.col("role"), graph.names
    # A row's label was only a guess among its columns, whereas a graph states its labels.
    guessed = (graph.entities["detail"] == "row").fill_null(False).gather(old["entity"]) & (role == "label")
    renamed = pl.col("entity").is_in(labels["entity"].implode()) & (role == "label")
    old = old.filter(~guessed).with_columns(
        role=pl.when(renamed).then(pl.lit("synonym", NAMES["role"])).otherwise(role)
    )
    names = pl.concat(
        [old, in_schema(labels, NAMES, role="label"), in_schema(synonyms, NAMES, role="synonym")]
    )
    note = f"{graph.origin}: names from {_quoted(graph, properties)}, {reason}."
    return replace(graph, names=names.unique(maintain_order=True), notes=(*graph.notes, note))


def _quoted(graph: Graph, properties: Sequence[int]) -> str:
    return " and ".join(f'"{graph.titles[each]}"' for each in properties)


def _without(graph: Graph, name: str) -> Graph:
    """The values stay as annotations, which are no evidence but may still be copied to the result."""
    properties, names = _entities(graph, name, "property"), graph.names
    chosen = pl.col("property").is_in(properties)
    if role := _name_role(graph, name):
        names = names.filter(pl.col("role") != role)
    else:
        names = _without_names(
            graph, graph.values.filter(chosen), graph.values.filter(~chosen, role="attribute")
        )
    is_column = pl.col("id").is_in(properties) & (pl.col("detail") == "column").fill_null(False)
    return replace(
        graph,
        entities=graph.entities.with_columns(pl.col("matchable") & ~is_column),
        names=names,
        values=graph.values.with_columns(
            role=pl.when(chosen).then(pl.lit("annotation", VALUES["role"])).otherwise("role")
        ),
        links=graph.links.filter(~chosen.fill_null(False)),
    )


def _without_names(graph: Graph, ignored: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The graph's names, less what the ignored values gave to them."""
    name, value, names = pl.col("text"), pl.col("value"), graph.names.with_row_index("row")

    def giving(values: pl.DataFrame, gives: pl.Expr) -> pl.DataFrame:
        """The names that values gave, of the properties that gave names nearly throughout."""
        values = values.select("entity", "property", value=name.str.strip_chars())
        values = values.with_columns(holders=pl.col("entity").n_unique().over("property"))
        given = names.join(values, on="entity").filter(gives)
        return given.filter(pl.col("entity").n_unique().over("property") >= NAMING_SHARE * pl.col("holders"))

    is_label = pl.col("role") == "label"
    in_label = (name == value) | name.str.starts_with(value + " ") | name.str.ends_with(" " + value)
    # A full name stays the label when only the column of surnames beside it is ignored.
    labels = giving(ignored, is_label & in_label).join(
        giving(others, is_label & (name == value)), on="row", how="anti"
    )
    rest = (
        pl.when(name.str.starts_with(value))
        .then(name.str.strip_prefix(value))
        .otherwise(name.str.strip_suffix(value))
    )
    labels = labels.unique("row").with_columns(rest.str.strip_chars())
    synonyms = giving(
        ignored, ~is_label & (pl.col("role") != "local") & value.str.contains(name, literal=True)
    )
    names = names.with_columns(names["text"].clone().scatter(labels["row"], labels["text"]))
    return names.filter(name != "", ~pl.col("row").is_in(synonyms["row"].implode())).drop("row")


def _within(graph: Graph, tops: Sequence[str], side: str) -> Graph:
    """With only the entities of some namespaces or classes left to match."""
    inside = np.zeros(len(graph), bool)
    for top in tops:
        if classes := _entities(graph, top, "class"):
            inside |= Hierarchy(graph).below(np.array(classes))
            inside[classes] = True
        else:
            inside |= _in_namespace(graph, top, side).to_numpy()
    matchable = pl.col("matchable") & (pl.Series(inside) | (pl.col("detail") == "column").fill_null(False))
    return replace(graph, entities=graph.entities.with_columns(matchable=matchable))


def _in_namespace(graph: Graph, namespace: str, side: str) -> pl.Series:
    """A namespace is the start of IRIs or ids, or the prefix of an OBO ontology, such as "HP"."""
    iris, matchable = graph.entities["iri"], graph.entities["matchable"]
    obo = f"{vocabulary.OBO}{namespace.rstrip(':_')}_".lower()
    for inside in iris.str.to_lowercase().str.starts_with(obo), iris.str.starts_with(namespace):
        if (inside & matchable).any():
            return inside
    namespaces = (
        iris.filter(matchable).str.extract(r"^(.*/obo/[A-Za-z]+_|.*[/#:])").drop_nulls().unique().to_list()
    )
    classes = graph.titles.filter(matchable & (graph.entities["kind"] == "class")).to_list()
    known = {"namespaces": namespaces, "classes": classes}
    raise GraphkinError(
        f'{side}-within: {graph.origin} has no namespace or class "{namespace}".'
        + "".join(f"\nIts {what}: {_closest(names, namespace)}." for what, names in known.items() if names)
    )
