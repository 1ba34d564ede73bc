"""One order for the frames of a Graph, whatever the order of the file."""

import numpy as np
import polars as pl

from graphkin.graph import LINKS

# Blank nodes that look alike this many links away are interchangeable to any matcher.
MAX_REFINEMENTS = 8


def renumbered(
    entities: pl.DataFrame, names: pl.DataFrame, values: pl.DataFrame, links: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Number entities by IRI, name blank nodes and unions by their content, and sort out repeats."""
    if entities["detail"].eq("blank").any():
        entities = _with_blank_names(entities, names, values, links).sort("iri")
    old = entities["id"].to_numpy()
    new = np.zeros(old.max(initial=0) + 1, np.uint32)
    new[old] = np.arange(len(old))

    def moved(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return frame.with_columns(pl.Series(name, new[frame[name].to_numpy()]) for name in columns)

    links = _with_group_numbers(moved(links, "subject", "property", "object"))
    return (
        moved(entities, "id"),
        _tidy(moved(names, "entity")),
        _tidy(moved(values, "entity", "property")),
        _tidy(links),
    )


def _tidy(frame: pl.DataFrame) -> pl.DataFrame:
    frame = frame.sort(frame.columns)
    return frame.filter(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())))


def _with_group_numbers(links: pl.DataFrame) -> pl.DataFrame:
    grouped = links.filter(pl.col("group").is_not_null())
    if grouped.is_empty():
        return links
    shared = [name for name in LINKS if name not in ("object", "group")]
    unions = grouped.group_by("group", *shared).agg(pl.col("object").unique().sort()).drop("group").unique()
    several = pl.col("object").list.len() > 1
    unions = unions.sort(several, *shared, "object", descending=[True] + [False] * (len(shared) + 1))
    unions = unions.with_columns(group=pl.when(several).then(pl.int_range(pl.len(), dtype=pl.UInt32)))
    return pl.concat(
        [links.filter(pl.col("group").is_null()), unions.explode("object").select(LINKS.names())]
    )


def _with_blank_names(
    entities: pl.DataFrame, names: pl.DataFrame, values: pl.DataFrame, links: pl.DataFrame
) -> pl.DataFrame:
    """Rank blank nodes by a hash of their texts, refined by the hashes of their neighbours."""
    ids, is_blank = entities["id"].to_numpy(), entities["detail"].eq_missing("blank")
    blanks = ids[is_blank.to_numpy()]
    colour = np.zeros(ids.max() + 1, np.uint64)
    colour[ids] = entities["iri"].hash().to_numpy()
    colour[blanks] = 0
    blank = pl.Series(blanks).implode()
    for frame in (names, values):
        frame = frame.filter(pl.col("entity").is_in(blank)).unique()
        np.add.at(colour, frame["entity"].to_numpy(), frame.drop("entity").hash_rows().to_numpy())
    links = links.filter(pl.col("subject").is_in(blank) | pl.col("object").is_in(blank)).unique()
    subject, target = links["subject"].to_numpy(), links["object"].to_numpy()
    for _ in range(MAX_REFINEMENTS):
        seen = colour.copy()
        for seed, (near, far) in enumerate(((subject, target), (target, subject))):
            messages = links.select("property", far=pl.Series(colour[far])).hash_rows(seed)
            np.add.at(seen, near, messages.to_numpy())
        settled = len(np.unique(seen[blanks])) == len(np.unique(colour[blanks]))
        colour[blanks] = seen[blanks]
        if settled:
            break
    rank = pl.Series(colour[blanks]).rank("ordinal").cast(pl.String).str.zfill(len(str(len(blanks))))
    return entities.with_columns(entities["iri"].clone().scatter(is_blank.arg_true(), "_:b" + rank))
