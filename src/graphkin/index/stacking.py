"""Several graphs as one, and one with fewer entities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphkin.graph import Graph

# The columns of each frame that hold entities.
REFERENCES = {
    "names": ["entity"],
    "values": ["entity", "property"],
    "links": ["subject", "property", "object"],
}


def restricted(graph: Graph, kept: pl.Series) -> Graph:
    """Only the entities for which `kept` is true, in their order, and what is said of those alone."""
    ids = (kept.cum_sum() - 1).cast(pl.UInt32, strict=False).set(~kept, None)
    frames = {}
    for name, columns in REFERENCES.items():
        frame: pl.DataFrame = getattr(graph, name)
        stays = (kept.gather(frame[column]).fill_null(True) for column in columns)
        frames[name] = with_new_ids(frame.filter(*stays), columns, ids)
    return replace(
        graph,
        entities=graph.entities.with_columns(id=ids).filter(kept),
        inputs=None if graph.inputs is None else graph.inputs.filter(kept.head(len(graph.inputs))),
        **frames,  # type: ignore[arg-type]
    )


def stack(graphs: Mapping[str, Graph], headers: Sequence[Mapping[str, str]]) -> tuple[Graph, list[pl.Series]]:
    """One graph of these, by name, and for each its entities' ids in it.

    Entities with one IRI become one, and so do the columns to which `headers` gives one header. Where two
    tables have an id in common, every row's id starts with the name of its table.
    """
    first = next(iter(graphs.values()))
    if len(graphs) == 1:
        return first, [first.entities["id"]]
    rows = pl.concat([graph.entities.filter(detail="row")["iri"] for graph in graphs.values()])
    qualified = ["blank"] if rows.is_unique().all() else ["blank", "row"]
    listed = [
        graph.entities.with_columns(
            later=pl.col("detail").ne_missing("column"),
            input=pl.lit(number, pl.UInt32),
            iri=pl.when(pl.col("detail") == "column")
            .then(pl.col("iri").replace(own))
            .when(pl.col("detail").is_in(qualified))
            .then(pl.lit(f"{name}:") + pl.col("iri"))
            .otherwise("iri"),
        )
        for number, ((name, graph), own) in enumerate(zip(graphs.items(), headers, strict=True))
    ]
    # Columns come first, as in any table.
    key = ["later", "iri", "kind"]
    entities = pl.concat(listed).drop("id").sort([*key, "matchable"], descending=[False, False, False, True])
    entities = entities.unique(key, keep="first", maintain_order=True).with_row_index("id")
    ids = [
        each.select(key).join(entities, on=key, how="left", maintain_order="left")["id"] for each in listed
    ]
    frames = {
        name: pl.concat(
            with_new_ids(_own_groups(getattr(graph, name), number, len(graphs)), columns, own)
            for number, (graph, own) in enumerate(zip(graphs.values(), ids, strict=True))
        )
        for name, columns in REFERENCES.items()
    }
    # A row is in one input only, so nothing is said of it twice.
    is_tables = all(graph.local_ids for graph in graphs.values())
    frames = {
        name: frame if is_tables else frame.unique(maintain_order=True) for name, frame in frames.items()
    }
    stacked = replace(
        first,
        entities=entities.select(first.entities.columns),
        names=_one_header_each(frames["names"], entities).sort("entity", maintain_order=True),
        values=frames["values"].sort("property", "entity", maintain_order=True),
        links=frames["links"],
        origin=", ".join(graphs),
        iri=None,
        local_ids=is_tables,
        notes=tuple(note for graph in graphs.values() for note in graph.notes),
        inputs=entities["input"],
    )
    return stacked, ids


def with_new_ids(frame: pl.DataFrame, columns: Sequence[str], ids: pl.Series) -> pl.DataFrame:
    """With each entity in these columns replaced by its entry in `ids`."""
    return frame.with_columns(ids.gather(frame[column]).alias(column) for column in columns)


def _own_groups(frame: pl.DataFrame, number: int, inputs: int) -> pl.DataFrame:
    """Each input numbers its unions from the start."""
    return frame.with_columns(pl.col("group") * inputs + number) if "group" in frame else frame


def _one_header_each(names: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    of_column = ~entities["later"].gather(names["entity"])
    return names.filter(~of_column | (names["text"] == entities["iri"].gather(names["entity"]))).filter(
        (pl.col("entity") >= (~entities["later"]).sum()) | pl.col("entity").is_first_distinct()
    )
